"""Compiles the sources of a hip_library, hip_binary or hip_test."""

load("@bazel_skylib//lib:structs.bzl", "structs")
load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rocm_toolchain/private:archs.bzl", "resolve_archs")
load("//rocm_toolchain/private:providers.bzl", "find_hip_toolchain")
load("//rules/private/hip/coverage:sources.bzl", "coverage_flags")
load(":attrs.bzl", "HEADER_EXTENSIONS", "expand_options")
load(":build_flags.bzl", "flags_of_build")
load(":compile.bzl", "hip_compile")
load(":cuda_deps.bzl", "translate_deps")
load(":headers.bzl", "neighbour_folders", "public_context")
load(":hipify.bzl", "hip_files")
load(":lines.bzl", "host_lines", "line_flags")

visibility("//...")

# Unoptimised device code is too slow even for tests, so fastbuild optimises, as hipcc does.
_MODE_FLAGS = {
    "dbg": ["-O0", "-g"],
    "fastbuild": ["-O3"],
    "opt": ["-O3", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"],
}

_CUDA_FLAGS = [
    "-DRULES_ROCM_CUDA_SOURCE",
    # nvcc does not optimise host code unless it is asked to, so CUDA programs get by with signed overflow there.
    "-Xarch_host",
    "-fwrapv",
]

def _archs(ctx, toolchain):
    if ctx.attr.archs:
        return resolve_archs(ctx.attr.archs, toolchain, "archs of {}".format(ctx.label))
    return resolve_archs(ctx.attr._archs[BuildSettingInfo].value, toolchain, "--@rules_rocm//rocm_toolchain:archs")

def _cuda_defines(ctx):
    """Returns what rocm_toolchain/cuda reads of the target's attributes."""
    defines = ["RULES_ROCM_WARP_SIZE=" + ctx.attr.warp_size.replace("native", "0")] if ctx.attr.warp_size else []
    if ctx.attr.compute_capability:
        major, _, minor = ctx.attr.compute_capability.partition(".")
        if not (major.isdigit() and minor.isdigit() and len(major) <= 2 and len(minor) == 1):
            fail("compute_capability of {} is {}. Give one such as \"7.5\".".format(ctx.label, repr(ctx.attr.compute_capability)))
        defines.append("RULES_ROCM_COMPUTE_CAPABILITY={}".format(int(major) * 100 + int(minor) * 10))
    return defines

def _object_path(ctx, src):
    # The whole path, since two sources may share a name.
    path = src.short_path.replace("../", "external/", 1) if src.short_path.startswith("../") else src.short_path
    path = "_hip_objs/{}/{}.o".format(ctx.label.name, path)

    # Not every C++ toolchain quotes these in a link's parameter file.
    for character, code in {"%": "%25", " ": "%20", "'": "%27", '"': "%22"}.items():
        path = path.replace(character, code)
    return path

def prepare_sources(ctx):
    """Translates CUDA, and works out what all of a target's compiles share.

    Args:
      ctx: the context of a rule with HIP_ATTRS, or with those of them that concern compiles.

    Returns:
      A struct of `archs`; `srcs`, less the headers; `compile`, a function of a source, more copts
      and `hip_compile`'s other arguments; `compilation_context`, for dependents; `cc`, the arguments
      that all of cc_common's actions take; `device_link_flags`; and `output_groups`.
    """
    toolchain = find_hip_toolchain(ctx)
    cc_toolchain = find_cc_toolchain(ctx)
    cc = {
        "actions": ctx.actions,
        "cc_toolchain": cc_toolchain,
        "feature_configuration": cc_common.configure_features(
            ctx = ctx,
            cc_toolchain = cc_toolchain,
            requested_features = ctx.features,
            unsupported_features = ctx.disabled_features + ["parse_headers"],
        ),
    }
    files = hip_files(ctx)
    for_dependents = public_context(
        ctx,
        files,
        cc,
        defines = expand_options(ctx, "defines"),
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps + [ctx.attr._runtime]],
    )
    own_context = cc_common.merge_compilation_contexts(compilation_contexts = [for_dependents] + [
        dep[CcInfo].compilation_context
        for dep in getattr(ctx.attr, "implementation_deps", [])
    ])
    cuda_deps = translate_deps(ctx) if files.translations and ctx.attr.translator else struct(copts = [], inputs = [])
    coverage = coverage_flags(ctx, files.translations, cuda_deps.inputs)
    inputs = depset([src for src in files.srcs if src.extension in HEADER_EXTENSIONS] + ctx.files.additional_compiler_inputs + cuda_deps.inputs + coverage.inputs)
    defines = ['BAZEL_CURRENT_REPOSITORY="{}"'.format(ctx.label.workspace_name)] + _cuda_defines(ctx) + expand_options(ctx, "local_defines")
    own_copts = coverage.copts + ["-D" + define for define in defines] + expand_options(ctx, "copts")
    lines = line_flags(ctx, own_copts)
    of_build = {language: flags_of_build(ctx, cc, language) for language in ["c", "hip"]}

    def compile(src, copts, **kwargs):
        neighbours = [word for folder in neighbour_folders(ctx, files, src) for word in ["-iquote", folder]]
        for_cuda = _CUDA_FLAGS if src in files.translations else []
        for_lines = [] if src.extension == "c" else lines.compile
        build = of_build["c" if src.extension == "c" else "hip"]
        hip_compile(
            ctx,
            toolchain,
            src = src,
            compilation_context = own_context,
            copts = neighbours + for_cuda + for_lines + cuda_deps.copts + _MODE_FLAGS[ctx.var["COMPILATION_MODE"]] + build.copts + copts + own_copts,
            inputs = depset(build.inputs, transitive = [inputs]),
            memory_gb = ctx.attr.compile_memory_gb,
            **kwargs
        )

    return struct(
        archs = _archs(ctx, toolchain),
        cc = cc,
        compilation_context = for_dependents,
        compile = compile,
        device_link_flags = lines.device_link,
        # The name that cc rules give to all that their compiles read. `rocmctl compdb` builds it.
        output_groups = {"compilation_prerequisites_INTERNAL_": depset(files.srcs + of_build["c"].inputs + of_build["hip"].inputs, transitive = [inputs, own_context.headers])},
        srcs = [src for src in files.srcs if src.extension not in HEADER_EXTENSIONS],
    )

def compile_sources(ctx):
    """Compiles `srcs`.

    Args:
      ctx: the context of a rule with HIP_ATTRS.

    Returns:
      The fields of `prepare_sources`, with `objects`; `rdc_objects`, which still need a device link;
      and `runfiles`.
    """
    sources = prepare_sources(ctx)
    objects, rdc_objects = [], []
    for src in sources.srcs:
        is_hip = src.extension != "c"
        is_rdc = is_hip and ctx.attr.rdc
        output = ctx.actions.declare_file(_object_path(ctx, src))
        sources.compile(
            src,
            ["-fgpu-rdc"] if is_rdc else [],
            output = output,
            mode = "hip" if is_hip else "c",
            archs = sources.archs if is_hip else [],
            may_use_hipcc = True,
        )
        (rdc_objects if is_rdc else objects).append(output)
    return struct(objects = objects, rdc_objects = rdc_objects, runfiles = host_lines(ctx, objects + rdc_objects), **structs.to_dict(sources))

def as_compilation_outputs(objects):
    """Wraps our objects, which are all position-independent, for cc_common's links."""
    return cc_common.create_compilation_outputs(objects = depset(objects), pic_objects = depset(objects))
