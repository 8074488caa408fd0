"""hip_library."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private/hip/coverage:sources.bzl", "instrumented_files")
load(":attrs.bzl", "HIP_ATTRS", "HIP_TOOLCHAINS", "collect_runfiles", "expand_options")
load(":cuda_deps.bzl", "library_headers")
load(":rdc.bzl", "HipRdcInfo", "contexts_before_device_link", "device_link", "rdc_units")
load(":sources.bzl", "as_compilation_outputs", "compile_sources")

visibility("//...")

def _archive(ctx, compiled, name, objects, linking_contexts):
    """Returns the linking context, and the archives in it that are new."""
    context, outputs = cc_common.create_linking_context_from_compilation_outputs(
        name = name,
        compilation_outputs = as_compilation_outputs(objects),
        linking_contexts = linking_contexts,
        user_link_flags = expand_options(ctx, "linkopts"),
        additional_inputs = ctx.files.additional_linker_inputs,
        alwayslink = ctx.attr.alwayslink,
        disallow_dynamic_library = True,
        **compiled.cc
    )
    if not objects:
        return context, []
    return context, [outputs.library_to_link.static_library or outputs.library_to_link.pic_static_library]

def _hip_library_impl(ctx):
    compiled = compile_sources(ctx)
    deps = ctx.attr.deps + ctx.attr.implementation_deps + [ctx.attr._runtime, ctx.attr._coverage]
    units = rdc_units(ctx, compiled, deps)
    unlinked = contexts_before_device_link(deps)
    if ctx.attr.rdc:
        objects, below = compiled.objects + device_link(ctx, compiled, units), unlinked
    else:
        objects, below = compiled.objects, [dep[CcInfo].linking_context for dep in deps]
    linking_context, archives = _archive(ctx, compiled, ctx.label.name, objects, below)
    providers = [
        DefaultInfo(files = depset(archives), runfiles = collect_runfiles(ctx).merge(compiled.runfiles)),
        CcInfo(compilation_context = compiled.compilation_context, linking_context = linking_context),
        OutputGroupInfo(**compiled.output_groups),
        instrumented_files(ctx),
    ]
    if units:
        rest, _ = _archive(ctx, compiled, ctx.label.name + ".without_rdc", compiled.objects, unlinked)
        providers.append(HipRdcInfo(linking_context = rest, units = units))
    return providers

hip_library = rule(
    implementation = _hip_library_impl,
    doc = "A static library of HIP code, which `hip_*`, `cc_*` and cgo targets can depend on.",
    attrs = HIP_ATTRS | {
        "alwayslink": attr.bool(doc = "Link every object, even one that nothing refers to."),
        "hdrs": attr.label_list(allow_files = True, doc = "Headers that dependents may include."),
        "implementation_deps": attr.label_list(providers = [CcInfo], aspects = [library_headers], doc = "Like `deps`, but dependents do not see their headers and defines."),
        "include_prefix": attr.string(doc = "Added to the paths of `hdrs`, as in `cc_library`."),
        "strip_include_prefix": attr.string(doc = "Removed from the paths of `hdrs`, as in `cc_library`."),
        "textual_hdrs": attr.label_list(allow_files = True, doc = "Headers that cannot be compiled alone."),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = HIP_TOOLCHAINS,
)
