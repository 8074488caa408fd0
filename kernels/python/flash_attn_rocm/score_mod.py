"""Attention with values for the score_mod_params of this wheel's flash_attention_library."""

from flash_attn_rocm.functional import attention

__all__ = ["attention"]
