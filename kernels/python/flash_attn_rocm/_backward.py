"""bwd and varlen_bwd, with upstream's arguments and results."""

from __future__ import annotations

import torch
from torch import Tensor

from flash_attn_rocm import _abi, _call, _options

_backward = _call.Function("backward", _abi.BackwardArgs)

# flash_attn tells torch.compile that softmax_d is padded by this block size, so it must be.
_BLOCK = 128


def bwd(
    dout: Tensor,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    out: Tensor,
    softmax_lse: Tensor,
    dq: Tensor | None,
    dk: Tensor | None,
    dv: Tensor | None,
    alibi_slopes: Tensor | None,
    p_dropout: float,
    softmax_scale: float,
    is_causal: bool,
    window_size_left: int,
    window_size_right: int,
    softcap: float,
    deterministic: bool,
    gen: torch.Generator | None,
    rng_state: Tensor | None,
    /,
    *,
    params: _options.Params | None = None,
    sinks: Tensor | None = None,
    dsinks: Tensor | None = None,
) -> list[Tensor]:
    """Returns dq, dk, dv and softmax_d."""
    _, seqlen_q, _, _ = _options.shape_of("q", q, 4)
    args = _abi.BackwardArgs(deterministic=bool(deterministic))
    _options.set_score_params(args, params)
    _options.set_scores(
        args.scores, softmax_scale, is_causal, window_size_left, window_size_right, softcap
    )
    results = _new_results(q, k, v, softmax_lse, dq, dk, dv)
    _backward(
        "bwd",
        args,
        q,
        k=k,
        v=v,
        out=out,
        lse=softmax_lse,
        dout=dout,
        alibi_slopes=alibi_slopes,
        rng_state=_options.set_dropout(args.dropout, p_dropout, q, gen, rng_state),
        sinks=sinks,
        dsinks=dsinks,
        **results,
    )
    return _padded(results, -seqlen_q % _BLOCK)


def varlen_bwd(
    dout: Tensor,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    out: Tensor,
    softmax_lse: Tensor,
    dq: Tensor | None,
    dk: Tensor | None,
    dv: Tensor | None,
    cu_seqlens_q: Tensor,
    cu_seqlens_k: Tensor,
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
    deterministic: bool,
    gen: torch.Generator | None,
    rng_state: Tensor | None,
    /,
    *,
    params: _options.Params | None = None,
    sinks: Tensor | None = None,
    dsinks: Tensor | None = None,
) -> list[Tensor]:
    """As bwd, for sequences that are packed end to end."""
    args = _abi.BackwardArgs(deterministic=bool(deterministic))
    _options.set_score_params(args, params)
    _options.set_longest(args.varlen, max_seqlen_q, max_seqlen_k)
    _options.set_scores(
        args.scores, softmax_scale, is_causal, window_size_left, window_size_right, softcap
    )
    results = _new_results(q, k, v, softmax_lse, dq, dk, dv)
    if zero_tensors:
        for result in results.values():
            result.zero_()
    _backward(
        "varlen_bwd",
        args,
        q,
        k=k,
        v=v,
        out=out,
        lse=softmax_lse,
        dout=dout,
        cu_seqlens_q=cu_seqlens_q,
        cu_seqlens_k=cu_seqlens_k,
        alibi_slopes=alibi_slopes,
        rng_state=_options.set_dropout(args.dropout, p_dropout, q, gen, rng_state),
        sinks=sinks,
        dsinks=dsinks,
        **results,
    )
    return _padded(results, _BLOCK * (cu_seqlens_q.numel() - 1))


def _new_results(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    lse: Tensor,
    dq: Tensor | None,
    dk: Tensor | None,
    dv: Tensor | None,
) -> dict[str, Tensor]:
    return {
        "dq": torch.empty_like(q) if dq is None else dq,
        "dk": torch.empty_like(k) if dk is None else dk,
        "dv": torch.empty_like(v) if dv is None else dv,
        "softmax_d": lse.new_empty(lse.shape),
    }


def _padded(results: dict[str, Tensor], padding: int) -> list[Tensor]:
    *gradients, softmax_d = results.values()
    if padding:
        softmax_d = torch.nn.functional.pad(softmax_d, (0, padding))
    return [*gradients, softmax_d]
