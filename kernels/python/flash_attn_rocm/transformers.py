"""Importing this gives transformers `attn_implementation="rocm_attention"`, which has sinks.

With "flash" in its name, transformers would look for it among the hub's kernels.
"""

from __future__ import annotations

import os
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import bidirectional_mask_function, flash_attention_mask

from flash_attn_rocm.functional import attention

NAME = "rocm_attention"


def _forward(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    dropout: float = 0.0,
    scaling: float | None = None,
    sliding_window: int | None = None,
    softcap: float | None = None,
    is_causal: bool | None = None,
    s_aux: Tensor | None = None,
    **others: Any,
) -> tuple[Tensor, None]:
    q, k, v = (_in_16_bits(x).transpose(1, 2) for x in (query, key, value))
    reach = sliding_window - 1 if sliding_window else -1
    options: dict[str, Any] = {
        "sinks": s_aux,
        "dropout_p": dropout,
        "softmax_scale": scaling,
        "causal": module.is_causal if is_causal is None else is_causal,
        "window_size": (reach, reach),
        "softcap": softcap or 0.0,
        "deterministic": os.environ.get("FLASH_ATTENTION_DETERMINISTIC") == "1",
    }
    if others.get("position_bias") is not None:
        raise RuntimeError(f"{NAME} cannot add a position_bias to the scores: use sdpa")
    if attention_mask is not None:
        return _attend_to_padded(q, k, v, attention_mask, options), None
    if (varlen := _packed_sequences(q, k, others)) is not None:
        out = attention(*(x.flatten(0, 1) for x in (q, k, v)), varlen=varlen, **options)
        return out.unflatten(0, q.shape[:2]), None
    return attention(q, k, v, **options), None


def _in_16_bits(tensor: Tensor) -> Tensor:
    """Under autocast, a norm or a rotary embedding leaves its result in float32."""
    kind = tensor.device.type
    return tensor.to(torch.get_autocast_dtype(kind)) if torch.is_autocast_enabled(kind) else tensor


def _attend_to_padded(
    q: Tensor, k: Tensor, v: Tensor, mask: Tensor, options: dict[str, Any]
) -> Tensor:
    if mask.dim() != 2:
        raise RuntimeError(f"{NAME} takes only a padding mask of [batch, keys]: use sdpa")
    keys = mask.bool()
    # A mask aligns the last query with the last key, so the queries must lose their padding too.
    is_masked = options["causal"] or options["window_size"] != (-1, -1)
    queries = keys[:, -q.shape[1] :] if is_masked else keys.new_ones(q.shape[:2])
    # A static cache has more rows than the mask.
    k, v = (x[:, : keys.shape[1]][keys] for x in (k, v))
    varlen = (_offsets(queries.sum(1)), _offsets(keys.sum(1)), queries.shape[1], keys.shape[1])
    out = q.new_zeros(q.shape[:-1] + v.shape[-1:])
    out[queries] = attention(q[queries], k, v, varlen=varlen, **options)
    return out


def _offsets(lengths: Tensor) -> Tensor:
    return torch.nn.functional.pad(lengths.cumsum(0, dtype=torch.int32), (1, 0))


def _packed_sequences(
    q: Tensor, k: Tensor, others: dict[str, Any]
) -> tuple[Tensor, Tensor, int, int] | None:
    """Returns the bounds of sequences that share a row: those stated, or where positions restart."""
    if others.get("cu_seq_lens_q") is not None:
        bounds = others["cu_seq_lens_q"].int(), others["cu_seq_lens_k"].int()
        return (*bounds, int(others["max_length_q"]), int(others["max_length_k"]))
    positions = others.get("position_ids")
    if positions is None or positions.dim() != 2 or q.shape[1] != k.shape[1]:
        return None
    starts = torch.ones(q.shape[:2], dtype=torch.bool, device=q.device)
    starts[:, 1:] = positions.diff() < 0
    starts[:, 1:] |= positions[:, 1:] == 0
    offsets = torch.cat([starts.flatten(), starts.new_ones(1)]).nonzero().flatten().int()
    return None if len(offsets) == len(q) + 1 else (offsets, offsets, q.shape[1], q.shape[1])


def _padding_mask(**call: Any) -> Tensor | None:
    """Refuses a pattern that the kernels' masks would lose."""
    pattern, seen = call["mask_function"], call["q_offset"] + call["q_length"]
    chunk = getattr(call.get("config"), "attention_chunk_size", None)
    if call.get("use_vmap") or pattern.__name__ == "or_mask" or (chunk and seen > chunk):
        raise RuntimeError(f"{NAME} has only causal and sliding masks, not this model's: use sdpa")
    has_spare_rows = seen < call["kv_offset"] + call["kv_length"]  # As a static cache has.
    if call["attention_mask"] is None and has_spare_rows and pattern != bidirectional_mask_function:
        shape = (call["batch_size"], int(seen))
        return torch.ones(shape, dtype=torch.bool, device=call["device"])
    return flash_attention_mask(**call)


AttentionInterface.register(NAME, _forward)
AttentionMaskInterface.register(NAME, _padding_mask)
