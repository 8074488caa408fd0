"""fwd_kvcache, with upstream's arguments and results."""

from __future__ import annotations

import torch
from torch import Tensor

from flash_attn_rocm import _abi, _call, _options

_kvcache = _call.Function("kvcache", _abi.KvcacheArgs)


def fwd_kvcache(
    q: Tensor,
    k_cache: Tensor,
    v_cache: Tensor,
    k: Tensor | None,
    v: Tensor | None,
    cache_seqlens: Tensor | None,
    rotary_cos: Tensor | None,
    rotary_sin: Tensor | None,
    cache_batch_idx: Tensor | None,
    cache_leftpad: Tensor | None,
    block_table: Tensor | None,
    alibi_slopes: Tensor | None,
    out: Tensor | None,
    softmax_scale: float,
    is_causal: bool,
    window_size_left: int,
    window_size_right: int,
    softcap: float,
    rotary_interleaved: bool,
    num_splits: int,
    /,
) -> list[Tensor]:
    """Appends k and v to the cache, attends to it, and returns out and the log-sum-exp."""
    _options.refuse_leftpad("cache_leftpad", cache_leftpad)
    batch, seqlen_q, heads, head_dim = _options.shape_of("q", q, 4)
    args = _abi.KvcacheArgs(
        rotary_interleaved=bool(rotary_interleaved) and rotary_cos is not None,
        num_splits=min(max(num_splits, 0), _options.INT32_MAX),
    )
    _options.set_scores(
        args.scores, softmax_scale, is_causal, window_size_left, window_size_right, softcap
    )
    if out is None:
        out = torch.empty_like(q)
    lse = q.new_empty((batch, heads, seqlen_q), dtype=torch.float32)

    given = {"q": q, "k_cache": k_cache, "v_cache": v_cache, "k_new": k, "v_new": v, "out": out}
    used = {name: tensor for name, tensor in given.items() if tensor is not None}
    if head_dim % 8:
        # flash_attn pads for the other functions. As upstream does, this copies the whole cache.
        if rotary_cos is not None and 2 * rotary_cos.size(-1) > head_dim:
            raise RuntimeError(f"rotary_cos rotates more than the head's {head_dim} elements")
        used = {name: _padded(name, tensor, head_dim) for name, tensor in used.items()}
    _kvcache(
        "fwd_kvcache",
        args,
        lse=lse,
        cache_seqlens=cache_seqlens,
        cache_batch_idx=cache_batch_idx,
        block_table=block_table,
        rotary_cos=rotary_cos,
        rotary_sin=rotary_sin,
        alibi_slopes=alibi_slopes,
        **used,
    )
    if head_dim % 8:
        with torch.no_grad():
            out.copy_(used["out"][..., :head_dim])
            if k is not None:
                k_cache.copy_(used["k_cache"][..., :head_dim])
                v_cache.copy_(used["v_cache"][..., :head_dim])
    return [out, lse]


def _padded(name: str, tensor: Tensor, head_dim: int) -> Tensor:
    if tensor.size(-1) != head_dim:
        raise RuntimeError(f"{name} has head size {tensor.size(-1)}, but q has {head_dim}")
    return torch.nn.functional.pad(tensor, (0, -head_dim % 8)).contiguous()
