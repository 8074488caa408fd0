"""The ROCm kernels behind flash_attn. `python -m flash_attn_rocm` reports on them and tests them.

Its public modules are functional, score_mod and transformers.
"""
