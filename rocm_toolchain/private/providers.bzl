"""What the HIP toolchain gives to rules."""

visibility("//...")

HIP_TOOLCHAIN_TYPE = Label("//rocm_toolchain:toolchain_type")

HipToolchainInfo = provider(
    doc = "A pinned clang with its sysroot, HIP headers and device libraries.",
    fields = {
        "archs": "list[str]: processors that the device libraries support.",
        "binary_tool_files": "depset[File]: inputs for running any of `tools` on its own.",
        "builtins": "File: compiler-rt's archive, for host code that converts half floats.",
        "clang_version": "int: the compiler's major version.",
        "compiler_files": "depset[File]: inputs of a compile.",
        "driver_flags": "list[str]: for every run of clang: target, sysroot, resource folder.",
        "hip_flags": "list[str]: for HIP compiles: HIP path, device libraries, code-object version.",
        "hipcc": "struct of `tool`, `files` and `env` if the :compiler flag asks for hipcc, else None.",
        "host_runtimes": "list[File]: compiler-rt's libraries for the host, such as those of sanitizers.",
        "linker_files": "depset[File]: inputs of a host link by `tools['clang++']`.",
        "min_runtime": "tuple[int, int]: the oldest ROCm that must load the result.",
        "native_archs": "list[str]: the architectures of this machine's GPUs.",
        "optional_flags": "list[str]: the probed flags that this clang takes, words joined by a space.",
        "rdna_flags": "list[str]: for HIP compiles that include a Radeon architecture.",
        "report_tool_files": "depset[File]: inputs for running any of `report_tools`.",
        "report_tools": "dict[str, File]: llvm-cov, llvm-profdata and llvm-symbolizer by name.",
        "tools": "dict[str, File]: clang, clang++, clang-offload-bundler, ld.lld and llvm-* by name.",
        "user_copts": "list[str]: the value of the :copts flag.",
    },
)

def find_hip_toolchain(ctx):
    """Returns the HipToolchainInfo of a rule that lists `HIP_TOOLCHAIN_TYPE` in `toolchains`."""
    return ctx.toolchains[HIP_TOOLCHAIN_TYPE].hip

def supported_flags(toolchain, flags):
    """Returns the words of those `flags` that the compiler was probed to take.

    Args:
      toolchain: a HipToolchainInfo.
      flags: entries of the probe list in compiler_repository.bzl, such as "-mllvm -x=0".
    """
    return [word for flag in flags if flag in toolchain.optional_flags for word in flag.split(" ")]
