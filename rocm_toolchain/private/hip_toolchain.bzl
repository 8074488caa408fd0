"""The HIP toolchain."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@rocm_native//:archs.bzl", "NATIVE_ARCHS")
load(":clang_flags.bzl", "DRIVER_FLAGS")
load(":providers.bzl", "HipToolchainInfo")

_OLDEST_RUNTIME = (6, 1)
_FIRST_RUNTIME_WITH_CODE_OBJECT_6 = (6, 3)

# From version 21 clang allocates the halves of RDNA's registers apart, and then can read the wrong
# half: rocPRIM's block_adjacent_difference of bf16 adds an item to itself.
_FIRST_CLANG_WITH_REGISTER_HALVES = 21

# -Xarch_device refuses -Xclang, and -Wp reaches the same process.
_WHOLE_REGISTERS = ["-Xarch_device", "-Wp,-target-feature,-real-true16"]

def _min_runtime(text):
    parts = text.split(".")
    if len(parts) in [2, 3] and all([part.isdigit() for part in parts]):
        version = (int(parts[0]), int(parts[1]))
        if version >= _OLDEST_RUNTIME:
            return version
    fail("--@rules_rocm//rocm_toolchain:min_runtime is '{}'. Give a ROCm version from 6.1 on, such as 6.3.".format(text))

def _hipcc(ctx, hip_path, bitcode_dir):
    if ctx.attr._compiler[BuildSettingInfo].value != "hipcc":
        return None
    if not ctx.attr.hipcc:
        fail("--@rules_rocm//rocm_toolchain:compiler is hipcc, but this SDK's lock has none. Write it again with `rocmctl lock`.")
    return struct(
        tool = ctx.files.hipcc[0],
        files = ctx.attr.hipcc[DefaultInfo].files,
        env = {
            # Older releases read this one, and clang the other.
            "DEVICE_LIB_PATH": bitcode_dir,
            "HIP_CLANG_PATH": ctx.files.tools[0].dirname,
            "HIP_DEVICE_LIB_PATH": bitcode_dir,
            "HIP_PATH": hip_path,
            "HIP_PLATFORM": "amd",
            "ROCM_PATH": hip_path,
        },
    )

def _hip_toolchain_impl(ctx):
    root = ctx.label.workspace_root + "/"
    hip_path = ctx.file.hip_version_file.path.removesuffix("/share/hip/version")
    min_runtime = _min_runtime(ctx.attr._min_runtime[BuildSettingInfo].value)
    clang_version = int(ctx.attr.resource_dir.rpartition("/")[2].partition(".")[0])
    return [platform_common.ToolchainInfo(hip = HipToolchainInfo(
        archs = ctx.attr.archs,
        binary_tool_files = ctx.attr.binary_tool_files[DefaultInfo].files,
        builtins = ctx.file.builtins,
        clang_version = clang_version,
        compiler_files = ctx.attr.compiler_files[DefaultInfo].files,
        driver_flags = DRIVER_FLAGS + [
            "-resource-dir=" + root + ctx.attr.resource_dir,
            "--sysroot=" + ctx.attr.sysroot.label.workspace_root,
        ],
        hip_flags = [
            "--rocm-path=" + hip_path,
            "--hip-path=" + hip_path,
            "--rocm-device-lib-path=" + root + ctx.attr.bitcode_dir,
            "-mcode-object-version={}".format(6 if min_runtime >= _FIRST_RUNTIME_WITH_CODE_OBJECT_6 else 5),
        ] + [flag for flag in ["--no-offload-new-driver"] if flag in ctx.attr.optional_flags],
        hipcc = _hipcc(ctx, hip_path, root + ctx.attr.bitcode_dir),
        host_runtimes = ctx.files.host_runtimes,
        linker_files = ctx.attr.linker_files[DefaultInfo].files,
        min_runtime = min_runtime,
        native_archs = NATIVE_ARCHS,
        optional_flags = ctx.attr.optional_flags,
        rdna_flags = _WHOLE_REGISTERS if clang_version >= _FIRST_CLANG_WITH_REGISTER_HALVES else [],
        report_tool_files = ctx.attr.report_tool_files[DefaultInfo].files,
        report_tools = {tool.basename: tool for tool in ctx.files.report_tools},
        tools = {tool.basename: tool for tool in ctx.files.tools},
        user_copts = ctx.attr._copts[BuildSettingInfo].value,
    ))]

hip_toolchain = rule(
    implementation = _hip_toolchain_impl,
    doc = "Gathers a HipToolchainInfo, whose fields explain the attributes of the same name.",
    attrs = {
        "archs": attr.string_list(),
        "binary_tool_files": attr.label(),
        "bitcode_dir": attr.string(doc = "The device libraries, relative to this repository."),
        "builtins": attr.label(allow_single_file = True),
        "compiler_files": attr.label(),
        "hip_version_file": attr.label(allow_single_file = True, doc = "HIP's share/hip/version."),
        "hipcc": attr.label(doc = "Its wrapper, then the files that it needs."),
        "host_runtimes": attr.label_list(allow_files = True),
        "linker_files": attr.label(),
        "optional_flags": attr.string_list(),
        "report_tool_files": attr.label(),
        "report_tools": attr.label_list(allow_files = True),
        "resource_dir": attr.string(doc = "clang's own headers, relative to this repository."),
        "sysroot": attr.label(doc = "Any target in the sysroot's repository."),
        "tools": attr.label_list(allow_files = True),
        "_compiler": attr.label(default = "//rocm_toolchain:compiler"),
        "_copts": attr.label(default = "//rocm_toolchain:copts"),
        "_min_runtime": attr.label(default = "//rocm_toolchain:min_runtime"),
    },
)
