"""The module that the flash_attn package calls, on the attention C ABI of rules_rocm."""

from flash_attn_rocm._backward import bwd, varlen_bwd
from flash_attn_rocm._forward import fwd, varlen_fwd
from flash_attn_rocm._kvcache import fwd_kvcache

__all__ = ["bwd", "fwd", "fwd_kvcache", "varlen_bwd", "varlen_fwd"]
