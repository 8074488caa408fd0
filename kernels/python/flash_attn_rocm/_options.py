"""Turns upstream's arguments into the C ABI's, which rejects any field that has no effect."""

from __future__ import annotations

from collections.abc import Mapping

import torch

from flash_attn_rocm import _abi

Params = Mapping[str, float]

# ctypes would silently wrap a larger number.
INT32_MAX = 2**31 - 1


def shape_of(name: str, tensor: torch.Tensor, rank: int) -> tuple[int, ...]:
    shape: tuple[int, ...] = tensor.shape
    if len(shape) != rank:
        raise RuntimeError(f"{name} has shape {list(shape)}, but must have {rank} dimensions")
    return shape


def set_scores(
    scores: _abi.Scores, scale: float, causal: bool, left: int, right: int, softcap: float
) -> None:
    scores.scale = scale
    scores.softcap = softcap
    if left >= 0 or (right >= 0 and not causal):
        scores.mask = _abi.MASK_WINDOW
        scores.window_left = min(max(left, -1), INT32_MAX)
        scores.window_right = 0 if causal else min(max(right, -1), INT32_MAX)
    elif causal:
        scores.mask = _abi.MASK_CAUSAL


def set_score_params(args: _abi.ForwardArgs | _abi.BackwardArgs, params: Params | None) -> None:
    if not params:
        return
    for name, value in params.items():
        # A tensor would be read on the host, and get no gradient.
        if not isinstance(name, str) or "\0" in name or not isinstance(value, (int, float)):
            raise RuntimeError(
                f"params has {name!r}: {value!r}: give a name, and a Python int or float"
            )
    entries = [_abi.ScoreParam(name.encode(), value) for name, value in params.items()]
    args.score_params = (_abi.ScoreParam * len(entries))(*entries)
    args.num_score_params = len(entries)


def set_longest(varlen: _abi.Varlen, max_seqlen_q: int, max_seqlen_k: int) -> None:
    if not (0 <= max_seqlen_q <= INT32_MAX and 0 <= max_seqlen_k <= INT32_MAX):
        raise RuntimeError(
            f"max_seqlen_q and max_seqlen_k are {max_seqlen_q} and {max_seqlen_k}, "
            f"but must be from 0 to {INT32_MAX}"
        )
    varlen.max_seqlen_q = max(max_seqlen_q, 1)
    varlen.max_seqlen_k = max(max_seqlen_k, 1)


def set_dropout(
    dropout: _abi.Dropout,
    probability: float,
    q: torch.Tensor,
    generator: torch.Generator | None,
    rng_state: torch.Tensor | None = None,
) -> torch.Tensor | None:
    """Returns the seed and offset to use, or None without dropout."""
    dropout.probability = probability
    if not dropout.probability:
        return None
    if rng_state is not None:
        return rng_state
    # The host cannot read a generator during graph capture. Drawn on the device, the values are
    # new in every replay.
    return q.new_empty(2, dtype=torch.int64).random_(generator=generator)


def new_output(q: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
    if v.shape[-1:] == q.shape[-1:]:
        return torch.empty_like(q)
    return q.new_empty(q.shape[:-1] + v.shape[-1:])


def padded(tensor: torch.Tensor) -> torch.Tensor:
    """Pads the head size with zeros, to the multiple of 8 that the C ABI needs."""
    missing = -tensor.shape[-1] % 8
    if missing or tensor.stride(-1) != 1:
        return torch.nn.functional.pad(tensor, (0, missing)).contiguous()
    return tensor


def require_keys_like_queries(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> None:
    """Checks what padding would hide from the C ABI."""
    if not q.shape[-1] == k.shape[-1] >= v.shape[-1]:
        raise RuntimeError(
            f"q, k and v have head sizes {q.shape[-1]}, {k.shape[-1]} and {v.shape[-1]}, "
            "but k's must equal q's, and v's must be no larger"
        )
