"""fwd and varlen_fwd, with upstream's arguments and results."""

from __future__ import annotations

import torch
from torch import Tensor

from flash_attn_rocm import _abi, _call, _options

_forward = _call.Function("forward", _abi.ForwardArgs)


def fwd(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    out: Tensor | None,
    alibi_slopes: Tensor | None,
    p_dropout: float,
    softmax_scale: float,
    is_causal: bool,
    window_size_left: int,
    window_size_right: int,
    softcap: float,
    return_softmax: bool,
    gen: torch.Generator | None,
    /,
    *,
    params: _options.Params | None = None,
    sinks: Tensor | None = None,
) -> list[Tensor]:
    """Returns out, the log-sum-exp, dropout's random bytes, and dropout's seed and offset."""
    batch, seqlen_q, heads, _ = _options.shape_of("q", q, 4)
    _, seqlen_k, _, _ = _options.shape_of("k", k, 4)
    if out is None:
        out = _options.new_output(q, v)
    lse = q.new_empty((batch, heads, seqlen_q), dtype=torch.float32)
    args = _abi.ForwardArgs()
    _options.set_score_params(args, params)
    rng_state = _options.set_dropout(args.dropout, p_dropout, q, gen)
    random_bytes = None
    if return_softmax:
        random_bytes = _new_random_bytes(q, rng_state, (batch, heads, seqlen_q, seqlen_k))
    _options.set_scores(
        args.scores, softmax_scale, is_causal, window_size_left, window_size_right, softcap
    )
    _forward(
        "fwd",
        args,
        q,
        k=k,
        v=v,
        out=out,
        lse=lse,
        alibi_slopes=alibi_slopes,
        rng_state=rng_state,
        dropout_bytes=random_bytes,
        sinks=sinks,
    )
    return _results(out, lse, random_bytes, rng_state)


def varlen_fwd(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    out: Tensor | None,
    cu_seqlens_q: Tensor,
    cu_seqlens_k: Tensor,
    seqused_k: Tensor | None,
    leftpad_k: Tensor | None,
    block_table: Tensor | None,
    alibi_slopes: Tensor | None,
    max_seqlen_q: int,
    max_seqlen_k: int,
    p_dropout: float,
    softmax_scale: float,
    zero_tensors: bool,
    is_causal: bool,
    window_size_left: int,
    window_size_right: int,
    softcap: float,
    return_softmax: bool,
    gen: torch.Generator | None,
    /,
    *,
    params: _options.Params | None = None,
    sinks: Tensor | None = None,
) -> list[Tensor]:
    """As fwd, for sequences that are packed end to end."""
    if leftpad_k is not None:
        raise RuntimeError("leftpad_k is not supported on ROCm: use cu_seqlens_k and seqused_k")
    total_q, heads, _ = _options.shape_of("q", q, 3)
    args = _abi.ForwardArgs()
    _options.set_score_params(args, params)
    _options.set_longest(args.varlen, max_seqlen_q, max_seqlen_k)
    _options.set_scores(
        args.scores, softmax_scale, is_causal, window_size_left, window_size_right, softcap
    )
    if out is None:
        out = _options.new_output(q, v)
    lse = q.new_empty((heads, total_q), dtype=torch.float32)
    if zero_tensors:
        out.zero_()
        lse.fill_(-torch.inf)
    rng_state = _options.set_dropout(args.dropout, p_dropout, q, gen)
    random_bytes = None
    if return_softmax:
        random_bytes = _new_random_bytes(q, rng_state, (heads, total_q, args.varlen.max_seqlen_k))
    _forward(
        "varlen_fwd",
        args,
        q,
        k=k,
        v=v,
        out=out,
        lse=lse,
        cu_seqlens_q=cu_seqlens_q,
        cu_seqlens_k=cu_seqlens_k,
        seqused_k=seqused_k,
        block_table=block_table,
        alibi_slopes=alibi_slopes,
        rng_state=rng_state,
        dropout_bytes=random_bytes,
        sinks=sinks,
    )
    return _results(out, lse, random_bytes, rng_state)


def _new_random_bytes(q: Tensor, rng_state: Tensor | None, shape: tuple[int, ...]) -> Tensor:
    if rng_state is None:
        raise RuntimeError("return_softmax needs p_dropout > 0")
    # The kernels skip the bytes of masked scores.
    return q.new_zeros(shape, dtype=torch.uint8)


def _results(
    out: Tensor, lse: Tensor, random_bytes: Tensor | None, rng_state: Tensor | None
) -> list[Tensor]:
    if random_bytes is None:
        random_bytes = out.new_empty(0)
    if rng_state is None:
        # Not left uninitialised: PyTorch's checks expect equal calls to give equal results.
        rng_state = out.new_zeros(2, dtype=torch.int64)
    return [out, lse, random_bytes, rng_state]
