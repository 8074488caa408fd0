"""The ROCm kernels behind flash_attn. `python -m flash_attn_rocm` reports on them and tests them.

All modules in this package but score_mod are private.
"""
