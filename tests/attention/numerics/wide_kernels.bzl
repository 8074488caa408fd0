"""The kernels of the wide tests."""

load("//rules/private/attention:instances.bzl", "flash_attention_instances")
load("//rules/private/attention:keys.bzl", "DTYPES", "FEATURES", "HEAD_DIMS")
load("//rules/private/attention:link.bzl", "flash_attention_link")

visibility("//tests/...")

# Features multiply a flash_attention_library's batches, so this library names its own.
WIDE_BATCHES = [
    "bwd_bf16_d128_padded",
    "bwd_bf16_d256",
    "bwd_fp16_d32",
    "bwd_fp16_d32_alibi",
    "bwd_fp16_d32_alibi_dropout",
    "bwd_fp16_d32_dropout",
    "bwd_fp16_d32_padded",
    "bwd_fp16_d32_scoremod",
    "bwd_fp16_d64_padded",
    "fwd_bf16_d128",
    "fwd_bf16_d256",
    "fwd_fp16_d32",
    "fwd_fp16_d32_alibi",
    "fwd_fp16_d32_alibi_dropout",
    "fwd_fp16_d32_dropout",
    "fwd_fp16_d32_softcap",
    "fwd_fp16_d64",
    "fwd_splitkv_bf16_d128",
    "fwd_splitkv_bf16_d256",
    "fwd_splitkv_fp16_d32",
    "fwd_splitkv_fp16_d32_alibi",
    "fwd_splitkv_fp16_d32_softcap",
    "fwd_splitkv_fp16_d64",
]

def wide_kernels(name, arch = "gfx90a", batches = WIDE_BATCHES, **kwargs):
    """Builds the part of //kernels:fa2_ARCH_full that wide_cases_test.go calls.

    Args:
      name: The library's name.
      arch: Its architecture.
      batches: Its batch keys, for another part.
      **kwargs: Attributes common to all rules.
    """
    flash_attention_instances(
        name = name + "_instances",
        archs = [arch],
        batches = batches,
        dtypes = DTYPES,
        head_dims = HEAD_DIMS,
        kernel_features = FEATURES,
        library = name,
        **kwargs
    )
    flash_attention_link(name = name, instances = name + "_instances", **kwargs)
