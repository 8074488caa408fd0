"""Attention with what upstream's functions have no argument for: sinks, and a modifier's values."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from torch import Tensor

from flash_attn_rocm import _backward, _forward, _kvcache, _options

__all__ = ["attention", "attention_with_kvcache"]


class _Call(NamedTuple):
    params: _options.Params
    dropout_p: float
    scale: float
    mask: tuple[bool, int, int]
    softcap: float
    alibi_slopes: Tensor | None
    deterministic: bool
    varlen: tuple[Tensor, Tensor, int, int] | None


class _Attention(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(
        ctx: Any, q: Tensor, k: Tensor, v: Tensor, sinks: Tensor | None, call: _Call
    ) -> Tensor:
        scores, rest = (call.dropout_p, call.scale), (*call.mask, call.softcap, False, None)
        if call.varlen is None:
            batch = (q, k, v, None, call.alibi_slopes, *scores, *rest)
            results = _forward.fwd(*batch, params=call.params, sinks=sinks)
        else:
            lengths = (*call.varlen[:2], None, None, None, call.alibi_slopes, *call.varlen[2:])
            packed = (q, k, v, None, *lengths, *scores, False, *rest)
            results = _forward.varlen_fwd(*packed, params=call.params, sinks=sinks)
        out, lse, _, rng_state = results
        ctx.save_for_backward(q, k, v, sinks, out, lse, rng_state)
        ctx.call = call
        return out

    @staticmethod
    def backward(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
        if torch.is_grad_enabled():
            raise RuntimeError("attention has no second derivative: leave create_graph off")
        call: _Call = ctx.call
        q, k, v, sinks, out, lse, rng_state = ctx.saved_tensors
        dsinks = torch.empty_like(sinks) if ctx.needs_input_grad[3] else None
        tensors = (dout.contiguous(), q, k, v, out, lse, None, None, None)
        scores = (call.dropout_p, call.scale)
        rest = (*call.mask, call.softcap, call.deterministic, None, rng_state)
        if call.varlen is None:
            batch = (*tensors, call.alibi_slopes, *scores, *rest)
            results = _backward.bwd(*batch, params=call.params, sinks=sinks, dsinks=dsinks)
        else:
            lengths = (*call.varlen[:2], call.alibi_slopes, *call.varlen[2:])
            packed = (*tensors, *lengths, *scores, False, *rest)
            results = _backward.varlen_bwd(*packed, params=call.params, sinks=sinks, dsinks=dsinks)
        return (*results[:3], dsinks, None)


def _in_fp32(sinks: Tensor | None) -> Tensor | None:
    return None if sinks is None else sinks.float().contiguous()


# torch.compile could not trace the C calls.
@torch.compiler.disable  # type: ignore[untyped-decorator]
def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    *,
    sinks: Tensor | None = None,
    params: _options.Params | None = None,
    dropout_p: float = 0.0,
    softmax_scale: float | None = None,
    causal: bool = False,
    window_size: tuple[int, int] = (-1, -1),
    softcap: float = 0.0,
    alibi_slopes: Tensor | None = None,
    deterministic: bool = False,
    varlen: tuple[Tensor, Tensor, int, int] | None = None,
) -> Tensor:
    """Is flash_attn_func with `sinks`, a score for each head, and a score modifier's `params`.

    With `varlen`, which is (cu_seqlens_q, cu_seqlens_k, max_seqlen_q, max_seqlen_k), it is
    flash_attn_varlen_func. Parameters that are not named keep their defaults.
    """
    scale = q.shape[-1] ** -0.5 if softmax_scale is None else softmax_scale
    mask = (causal, *window_size)
    call = _Call(
        dict(params or {}), dropout_p, scale, mask, softcap, alibi_slopes, deterministic, varlen
    )
    _options.require_keys_like_queries(q, k, v)
    out = _Attention.apply(*map(_options.padded, (q, k, v)), _in_fp32(sinks), call)
    return out[..., : v.shape[-1]]


def attention_with_kvcache(
    q: Tensor,
    k_cache: Tensor,
    v_cache: Tensor,
    k: Tensor | None = None,
    v: Tensor | None = None,
    *,
    sinks: Tensor | None = None,
    rotary_cos: Tensor | None = None,
    rotary_sin: Tensor | None = None,
    cache_seqlens: Tensor | None = None,
    cache_batch_idx: Tensor | None = None,
    cache_leftpad: Tensor | None = None,
    block_table: Tensor | None = None,
    softmax_scale: float | None = None,
    causal: bool = False,
    window_size: tuple[int, int] = (-1, -1),
    softcap: float = 0.0,
    rotary_interleaved: bool = True,
    alibi_slopes: Tensor | None = None,
    num_splits: int = 0,
) -> Tensor:
    """Is flash_attn_with_kvcache with `sinks`."""
    scale = q.shape[-1] ** -0.5 if softmax_scale is None else softmax_scale
    rows = (q, k_cache, v_cache, k, v, cache_seqlens, rotary_cos, rotary_sin)
    tensors = (*rows, cache_batch_idx, cache_leftpad, block_table, alibi_slopes, None)
    arguments = (*tensors, scale, causal, *window_size, softcap, rotary_interleaved, num_splits)
    return _kvcache.fwd_kvcache(*arguments, sinks=_in_fp32(sinks))[0]
