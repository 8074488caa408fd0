"""How flash-attention's setup.py compiles one instance, with our compiler."""

load("//rocm_toolchain/private:providers.bzl", "supported_flags")
load("//rules/private/attention/ck:compile.bzl", "CK_INCLUDES")

visibility("private")

_FLAGS = [
    "-fPIC",  # PyTorch's extension builder adds it.
    "-O3",
    "-std=c++17",
    "-DCK_TILE_FMHA_FWD_FAST_EXP2=1",
    "-DCK_ENABLE_BF16",
    "-DCK_ENABLE_BF8",
    "-DCK_ENABLE_FP16",
    "-DCK_ENABLE_FP32",
    "-DCK_ENABLE_FP64",
    "-DCK_ENABLE_FP8",
    "-DCK_ENABLE_INT8",
    "-DCK_USE_XDL",
    "-DUSE_PROF_API=1",
    "-D__HIP_PLATFORM_HCC__=1",
    "-DCK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=3",
]

# Less -amdgpu-early-inline-all, with which clang 21 and 22 do not finish, and
# -amdgpu-coerce-illegal-types, which setup.py passes to ROCm 6.2 alone.
_OPTIONAL_FLAGS = [
    "-fgpu-flush-denormals-to-zero",
    "-mllvm --lsr-drop-solution=1",
    "-fno-offload-uniform-block",
    "-mllvm -enable-post-misched=0",
    "-mllvm -amdgpu-function-calls=false",
]

def upstream_command(toolchain, ck_headers):
    """Returns the command that lacks only architectures, source and output.

    Args:
      toolchain: The HipToolchainInfo.
      ck_headers: The target of CK's unpatched headers.

    Returns:
      A struct of `argv`, `env` and `inputs`.
    """
    return struct(
        argv = [toolchain.tools["clang++"].path] + toolchain.driver_flags + ["-x", "hip"] + toolchain.hip_flags +
               _FLAGS + supported_flags(toolchain, _OPTIONAL_FLAGS) +
               ["-I{}/{}".format(ck_headers.label.workspace_root, path) for path in CK_INCLUDES],
        env = {"PATH": "/dev/null"},
        inputs = depset(transitive = [toolchain.compiler_files, ck_headers[DefaultInfo].files]).to_list(),
    )
