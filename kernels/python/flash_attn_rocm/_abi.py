"""The structs and constants of rocm_flash_attention.h."""

import ctypes
from collections.abc import Iterator
from ctypes import Structure, c_char_p, c_double, c_float, c_int32, c_int64, c_uint64, c_void_p
from typing import Any

ERROR_MISSING_INSTANCE = 4
ERROR_WRONG_DEVICE = 8

DTYPE_FP16 = 1
DTYPE_BF16 = 2
DTYPE_FP32 = 3
DTYPE_INT32 = 4
DTYPE_INT64 = 5
DTYPE_UINT8 = 6

MASK_NONE = 0
MASK_CAUSAL = 1
MASK_WINDOW = 2


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Tensor(Structure):
    _fields_ = (
        ("data", c_void_p),
        *_fields(c_int32, "dtype rank"),
        *_fields(c_int64 * 4, "shape strides"),
    )


class Scores(Structure):
    _fields_ = (
        *_fields(c_float, "scale softcap"),
        *_fields(c_int32, "mask window_left window_right reserved"),
        ("alibi_slopes", Tensor),
    )


class ScoreParam(Structure):
    _fields_ = (("name", c_char_p), ("value", c_double))


class Varlen(Structure):
    _fields_ = (
        *_fields(Tensor, "cu_seqlens_q cu_seqlens_k"),
        *_fields(c_int32, "max_seqlen_q max_seqlen_k"),
    )


class Dropout(Structure):
    _fields_ = (("probability", c_float), ("reserved", c_int32), ("rng_state", Tensor))


class Launch(Structure):
    _fields_ = (*_fields(c_void_p, "stream workspace"), ("workspace_size", c_uint64))


_HEADER = (("struct_size", c_uint64), ("launch", Launch))
_ATTENTION = (
    *_HEADER,
    *_fields(Tensor, "q k v out lse"),
    ("scores", Scores),
    ("varlen", Varlen),
    ("dropout", Dropout),
)
_SCORE_PARAMS = (("score_params", ctypes.POINTER(ScoreParam)), ("num_score_params", c_uint64))


class ForwardArgs(Structure):
    _fields_ = (
        *_ATTENTION,
        *_fields(Tensor, "dropout_bytes seqused_k block_table"),
        *_SCORE_PARAMS,
        ("sinks", Tensor),
    )


class BackwardArgs(Structure):
    _fields_ = (
        *_ATTENTION,
        *_fields(Tensor, "dout dq dk dv softmax_d"),
        *_fields(c_int32, "deterministic reserved"),
        *_SCORE_PARAMS,
        *_fields(Tensor, "sinks dsinks"),
    )


class KvcacheArgs(Structure):
    _fields_ = (
        *_HEADER,
        *_fields(Tensor, "q k_cache v_cache out lse"),
        ("scores", Scores),
        *_fields(Tensor, "cache_seqlens cache_batch_idx block_table"),
        *_fields(Tensor, "k_new v_new rotary_cos rotary_sin"),
        *_fields(c_int32, "rotary_interleaved num_splits"),
        *_fields(Tensor, "sinks cache_leftpad"),
    )


class Plan(Structure):
    _fields_ = (
        *_fields(c_uint64, "struct_size workspace_size"),
        *_fields(c_int32, "num_splits num_instances"),
        ("instances", c_int32 * 8),
    )


def tensor_offsets(struct: Any, base: int = 0) -> Iterator[tuple[str, int]]:
    """Yields the name and offset of each tensor in a struct type, at any depth."""
    for name, kind in struct._fields_:
        offset = base + getattr(struct, name).offset
        if kind is Tensor:
            yield name, offset
        elif issubclass(kind, Structure):
            yield from tensor_offsets(kind, offset)
