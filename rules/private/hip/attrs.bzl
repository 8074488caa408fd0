"""The attributes that hip_library, hip_binary and hip_test share."""

load("@rules_cc//cc:find_cc_toolchain.bzl", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE")
load(":compile.bzl", "RESOURCE_SETS")
load(":cuda_deps.bzl", "library_headers")

visibility("//...")

HIP_EXTENSIONS = ["hip", "cu", "cc", "cpp", "cxx"]
HEADER_EXTENSIONS = ["h", "hh", "hpp", "hxx", "cuh", "inc", "inl", "ipp"]

HIP_TOOLCHAINS = use_cc_toolchain() + [HIP_TOOLCHAIN_TYPE]

HIP_ATTRS = {
    "additional_compiler_inputs": attr.label_list(allow_files = True, doc = "More files that compiles read; `copts` may name them with `$(location)`."),
    "additional_linker_inputs": attr.label_list(allow_files = True, doc = "More files that the link reads; `linkopts` may name them with `$(location)`."),
    "archs": attr.string_list(doc = "GPU architectures, such as `gfx90a`, `gfx90a:xnack-` or `native`. By default those of the `:archs` flag."),
    "compile_memory_gb": attr.int(default = 1, values = RESOURCE_SETS.keys(), doc = "The memory that Bazel reserves for each compile."),
    "compute_capability": attr.string(doc = "What CUDA code takes the GPU for, in `__CUDA_ARCH__` and the device's properties. By default `8.0`."),
    "copts": attr.string_list(doc = "Arguments for this target's compiles, host and device."),
    "data": attr.label_list(allow_files = True, doc = "Files needed at run time."),
    "defines": attr.string_list(doc = "Macros for this target and all that depend on it."),
    "deps": attr.label_list(providers = [CcInfo], aspects = [library_headers], doc = "`hip_library` and `cc_*` targets."),
    "hipify": attr.bool(doc = "Whether to translate the sources and headers from CUDA. If it is not given, a target with a `.cu` file is translated."),
    "hipify_if_cuda": attr.bool(doc = "Private."),
    "includes": attr.string_list(doc = "Include folders, relative to the package, for this target and all that depend on it."),
    "linkopts": attr.string_list(doc = "Arguments for the link."),
    "local_defines": attr.string_list(doc = "Macros for this target alone."),
    "rdc": attr.bool(doc = "Relocatable device code: lets device code call into other sources and `rdc` libraries."),
    "srcs": attr.label_list(
        allow_files = ["." + extension for extension in HIP_EXTENSIONS + ["c"] + HEADER_EXTENSIONS],
        doc = "Sources and private headers. `.c` files are compiled as C, all other sources as HIP. With a `.cu` file, all are translated from CUDA first.",
    ),
    "translator": attr.label(doc = "Private."),
    "warp_size": attr.string(values = ["", "32", "native"], doc = "The lanes of a warp in CUDA code. By default 32, but code that knows AMD's wavefronts must choose."),
    "_archs": attr.label(default = "//rocm_toolchain:archs"),
    "_build_flags": attr.label(default = "//rules/private/hip:build_flags"),
    "_cc_toolchain": attr.label(default = "@rules_cc//cc:current_cc_toolchain"),
    "_coverage": attr.label(default = "//rules/private/hip/coverage", providers = [CcInfo]),
    "_line_tables": attr.label(default = "//rocm_toolchain:line_tables"),
    "_runtime": attr.label(default = "//rocm_toolchain/stub", providers = [CcInfo]),
}

def expand_options(ctx, attribute):
    """Expands `$(location)` and Make variables, and splits into words, as cc rules do.

    Args:
      ctx: the rule's context.
      attribute: the name of a string list attribute.

    Returns:
      A list of strings.
    """
    targets = depset(ctx.attr.additional_compiler_inputs + getattr(ctx.attr, "additional_linker_inputs", [])).to_list()
    words = []
    for option in getattr(ctx.attr, attribute):
        expanded = ctx.tokenize(ctx.expand_make_variables(attribute, ctx.expand_location(option, targets), {}))
        if attribute.endswith("defines") and len(expanded) != 1:
            fail("{} of {}: {} is not one word. Quote its spaces as in a shell.".format(attribute, ctx.label, repr(option)))
        words += expanded
    return words

def collect_runfiles(ctx, files = []):
    """Returns the runfiles of `files`, `data` and all dependencies."""
    targets = ctx.attr.data + ctx.attr.deps + getattr(ctx.attr, "implementation_deps", []) + [ctx.attr._coverage]
    return ctx.runfiles(files + ctx.files.data).merge_all([target[DefaultInfo].default_runfiles for target in targets])
