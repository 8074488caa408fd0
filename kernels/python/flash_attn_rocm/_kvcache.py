"""fwd_kvcache, with upstream's arguments and results."""

from __future__ import annotations

from typing import Any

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
    *,
    sinks: Tensor | None = None,
) -> list[Tensor]:
    """Appends k and v to the cache, attends to it, and returns out and the log-sum-exp."""
    rows = (q, k_cache, v_cache, k, v, cache_seqlens, rotary_cos, rotary_sin)
    tables = (cache_batch_idx, cache_leftpad, block_table, alibi_slopes, sinks)
    scores = (softmax_scale, is_causal, window_size_left, window_size_right, softcap)
    arguments = (*rows, *tables, *scores, rotary_interleaved, num_splits)
    if not torch.compiler.is_compiling():
        return list(_attend(*arguments, out))
    operators = torch.ops.flash_attn_rocm
    result, lse = (operators.read_kvcache if k is None else operators.extend_kvcache)(*arguments)
    return [result if out is None else out.copy_(result), lse]


def _attend(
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
    sinks: Tensor | None,
    softmax_scale: float,
    is_causal: bool,
    window_size_left: int,
    window_size_right: int,
    softcap: float,
    rotary_interleaved: bool,
    num_splits: int,
    out: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    batch, seqlen_q, heads, head_dim = _options.shape_of("q", q, 4)
    value_dim = _options.shape_of("v_cache", v_cache, 4)[-1]
    args = _abi.KvcacheArgs(
        rotary_interleaved=bool(rotary_interleaved) and rotary_cos is not None,
        num_splits=min(max(num_splits, 0), _options.INT32_MAX),
    )
    _options.set_scores(
        args.scores, softmax_scale, is_causal, window_size_left, window_size_right, softcap
    )
    if out is None:
        out = _options.new_output(q, v_cache)
    lse = q.new_empty((batch, heads, seqlen_q), dtype=torch.float32)

    given = {"q": q, "k_cache": k_cache, "v_cache": v_cache, "k_new": k, "v_new": v, "out": out}
    used = {name: tensor for name, tensor in given.items() if tensor is not None}
    is_unaligned = head_dim % 8 or value_dim % 8
    if is_unaligned:
        # No kernel loads such rows. As upstream does, this copies the whole cache.
        if rotary_cos is not None and 2 * rotary_cos.size(-1) > head_dim:
            raise RuntimeError(f"rotary_cos rotates more than the head's {head_dim} elements")
        _options.require_keys_like_queries(q, k_cache, v_cache)
        for name, tensor in used.items():
            wanted = value_dim if name in ("v_cache", "v_new", "out") else head_dim
            if tensor.size(-1) != wanted:
                raise RuntimeError(f"{name} has head size {tensor.size(-1)}, but needs {wanted}")
            used[name] = _options.padded(tensor)
    _kvcache(
        "fwd_kvcache",
        args,
        lse=lse,
        cache_seqlens=cache_seqlens,
        cache_batch_idx=cache_batch_idx,
        cache_leftpad=cache_leftpad,
        block_table=block_table,
        rotary_cos=rotary_cos,
        rotary_sin=rotary_sin,
        alibi_slopes=alibi_slopes,
        sinks=sinks,
        **used,
    )
    if is_unaligned:
        with torch.no_grad():
            for name in ["out"] if k is None else ["out", "k_cache", "v_cache"]:
                written = given[name]
                assert written is not None
                written.copy_(used[name][..., : written.size(-1)])
    return out, lse


def _describe_results(q: Tensor, _k_cache: Tensor, v_cache: Tensor, *_: Any) -> tuple[Tensor, ...]:
    batch, seqlen_q, heads, _head_dim = q.shape
    lse = q.new_empty((batch, heads, seqlen_q), dtype=torch.float32)
    return _options.new_output(q, v_cache), lse


def _define_operator(name: str, caches: str, written: tuple[str, ...]) -> None:
    schema = (
        f"(Tensor q, {caches}, Tensor? k, Tensor? v, Tensor? cache_seqlens, Tensor? rotary_cos, "
        "Tensor? rotary_sin, Tensor? cache_batch_idx, Tensor? cache_leftpad, Tensor? block_table, "
        "Tensor? alibi_slopes, Tensor? sinks, float softmax_scale, bool is_causal, "
        "SymInt window_size_left, SymInt window_size_right, float softcap, "
        "bool rotary_interleaved, SymInt num_splits) -> (Tensor, Tensor)"
    )
    torch.library.custom_op(
        f"flash_attn_rocm::{name}", _attend, mutates_args=written, schema=schema
    ).register_fake(_describe_results)


# For torch.compile, which may copy a tensor that an operator says that it writes.
_define_operator("read_kvcache", "Tensor k_cache, Tensor v_cache", ())
_define_operator("extend_kvcache", "Tensor(a!) k_cache, Tensor(b!) v_cache", ("k_cache", "v_cache"))
