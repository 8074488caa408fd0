"""Relocatable device code, which must be linked for the GPU once, all together."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rocm_toolchain/private:providers.bzl", "find_hip_toolchain")
load(":compile.bzl", "clang_args", "run_clang")

visibility("//...")

HipRdcInfo = provider(
    doc = "A library before its device link. Its CcInfo has that link done, for cc rules that cannot.",
    fields = {
        "linking_context": "CcLinkingContext: all else that the library links.",
        "units": "depset of structs of `label`, `archs` and `objects`: each rdc library below.",
    },
)

def rdc_units(ctx, compiled, deps):
    """Returns the `units` of a target, from the result of `compile_sources` and its dependencies."""
    own = [struct(label = ctx.label, archs = tuple(compiled.archs), objects = tuple(compiled.rdc_objects))]
    return depset(own if compiled.rdc_objects else [], transitive = [dep[HipRdcInfo].units for dep in deps if HipRdcInfo in dep])

def contexts_before_device_link(deps):
    """Returns the linking contexts of `deps`, less what their `units` hold."""
    return [(dep[HipRdcInfo] if HipRdcInfo in dep else dep[CcInfo]).linking_context for dep in deps]

def device_link(ctx, compiled, units):
    """Links the device code of `units`.

    Args:
      ctx: the rule's context.
      compiled: the result of `compile_sources`.
      units: from `rdc_units`.

    Returns:
      A list of one plain object that holds all their host and device code; empty for no units.
    """
    units = units.to_list()
    if not units:
        return []
    for unit in units:
        if unit.archs != units[0].archs:
            fail("{} links the device code of {} (for {}) and of {} (for {}). Give both the same archs.".format(
                ctx.label,
                units[0].label,
                ", ".join(units[0].archs),
                unit.label,
                ", ".join(unit.archs),
            ))
    toolchain = find_hip_toolchain(ctx)
    objects = [file for unit in units for file in unit.objects]
    output = ctx.actions.declare_file("_hip_objs/{}.device_link.o".format(ctx.label.name))
    flags = toolchain.hip_flags + compiled.device_link_flags + ["--offload-arch=" + arch for arch in units[0].archs] + [
        "-O0" if ctx.var["COMPILATION_MODE"] == "dbg" else "-O3",
        "-fgpu-rdc",
        "--hip-link",
        "-no-hip-rt",
        "-fuse-ld=lld",
        "-r",
    ]
    run_clang(
        ctx,
        toolchain,
        clang_args(ctx, toolchain, flags + objects + ["-o", output]),
        inputs = depset(objects, transitive = [toolchain.compiler_files]),
        outputs = [output],
        memory_gb = ctx.attr.compile_memory_gb,
        mnemonic = "HipDeviceLink",
        progress_message = "Linking device code of %{label}",
    )
    return [output]
