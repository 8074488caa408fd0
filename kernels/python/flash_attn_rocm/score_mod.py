"""Attention with values for the score_mod_params of this wheel's flash_attention_library."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from torch import Tensor

from flash_attn_rocm import _backward, _forward, _options

__all__ = ["attention"]


class _Call(NamedTuple):
    params: _options.Params
    dropout_p: float
    scale: float
    mask: tuple[bool, int, int]
    deterministic: bool
    varlen: tuple[Tensor, Tensor, int, int] | None


class _Attention(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, q: Tensor, k: Tensor, v: Tensor, call: _Call) -> Tensor:
        scores, rest = (call.dropout_p, call.scale), (*call.mask, 0.0, False, None)
        if call.varlen is None:
            batch = (q, k, v, None, None, *scores, *rest)
            results = _forward.fwd(*batch, params=call.params)
        else:
            lengths = (*call.varlen[:2], None, None, None, None, *call.varlen[2:])
            packed = (q, k, v, None, *lengths, *scores, False, *rest)
            results = _forward.varlen_fwd(*packed, params=call.params)
        out, lse, _, rng_state = results
        ctx.save_for_backward(q, k, v, out, lse, rng_state)
        ctx.call = call
        return out

    @staticmethod
    def backward(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
        if torch.is_grad_enabled():
            raise RuntimeError("attention has no second derivative: leave create_graph off")
        call: _Call = ctx.call
        q, k, v, out, lse, rng_state = ctx.saved_tensors
        tensors = (dout.contiguous(), q, k, v, out, lse, None, None, None)
        scores = (call.dropout_p, call.scale)
        rest = (*call.mask, 0.0, call.deterministic, None, rng_state)
        if call.varlen is None:
            batch = (*tensors, None, *scores, *rest)
            results = _backward.bwd(*batch, params=call.params)
        else:
            lengths = (*call.varlen[:2], None, *call.varlen[2:])
            packed = (*tensors, *lengths, *scores, False, *rest)
            results = _backward.varlen_bwd(*packed, params=call.params)
        return (*results[:3], None)


def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    *,
    params: _options.Params | None = None,
    dropout_p: float = 0.0,
    softmax_scale: float | None = None,
    causal: bool = False,
    window_size: tuple[int, int] = (-1, -1),
    deterministic: bool = False,
    varlen: tuple[Tensor, Tensor, int, int] | None = None,
) -> Tensor:
    """Is flash_attn_func with `params`, which its backward pass gets too.

    With `varlen`, which is (cu_seqlens_q, cu_seqlens_k, max_seqlen_q, max_seqlen_k), it is
    flash_attn_varlen_func. Parameters that are not named keep their defaults.
    """
    scale = q.shape[-1] ** -0.5 if softmax_scale is None else softmax_scale
    call = _Call(
        dict(params or {}), dropout_p, scale, (causal, *window_size), deterministic, varlen
    )
    return _Attention.apply(q, k, v, call)
