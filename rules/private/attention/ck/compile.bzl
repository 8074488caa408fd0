"""Compiles the sources of attention libraries, optimised in every compilation mode."""

load("//rocm_toolchain/private:providers.bzl", "find_hip_toolchain", "supported_flags")
load("//rules/private/hip:compile.bzl", "hip_compile")

visibility("//...")

# CK's device code does not compile at -O0, and its assertions would abort the caller's process.
_BASE_FLAGS = ["-O3", "-DNDEBUG", "-fvisibility=hidden"]

CK_INCLUDES = [
    "include",
    "example/ck_tile/01_fmha",
]

_CK_DEFINES = [
    "-DCK_TILE_FMHA_FWD_FAST_EXP2=1",
    "-DCK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=3",
    # By default the forward kernels truncate fp16 weights, which biases the output towards zero.
    "-DCK_TILE_FMHA_FLOAT_TO_FLOAT16_RTN=1",
]

# Upstream's flags, less -amdgpu-early-inline-all, with which clang 21 and 22 do not finish.
# scheduling.bzl has one more.
_CK_OPTIONAL_DEVICE_FLAGS = [
    "-fno-offload-uniform-block",
    "-mllvm --lsr-drop-solution=1",
    "-mllvm -amdgpu-function-calls=false",
]

CK_HEADERS = attr.label(default = "@composable_kernel//:headers")

def compile_optimised(ctx, *, copts = [], **kwargs):
    """Compiles one source that includes this module's headers by their full paths.

    Args:
      ctx: The context of a rule that uses the HIP toolchain.
      copts: More arguments.
      **kwargs: For `hip_compile`.
    """
    module_root = Label("//:BUILD.bazel").workspace_root or "."
    hip_compile(
        ctx,
        find_hip_toolchain(ctx),
        copts = _BASE_FLAGS + ["-iquote", module_root] + copts,
        **kwargs
    )

def ck_flags(ctx, mode):
    """Returns the arguments for a source that includes CK.

    Args:
      ctx: The context of a rule whose `_ck_headers` is CK_HEADERS.
      mode: "host" or "device".

    Returns:
      A list of strings.
    """
    root = ctx.attr._ck_headers.label.workspace_root
    flags = _CK_DEFINES + ["-isystem{}/{}".format(root, path) for path in CK_INCLUDES]
    if mode == "host":
        return flags
    return flags + ["-fgpu-flush-denormals-to-zero"] + supported_flags(find_hip_toolchain(ctx), _CK_OPTIONAL_DEVICE_FLAGS)
