"""hip_binary."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private/hip/coverage:sources.bzl", "instrumented_files")
load(":attrs.bzl", "HIP_ATTRS", "HIP_TOOLCHAINS", "collect_runfiles", "expand_options")
load(":device.bzl", "BareProgramInfo", "ENV_ATTRS", "expand_env", "launch")
load(":rdc.bzl", "contexts_before_device_link", "device_link", "rdc_units")
load(":sources.bzl", "as_compilation_outputs", "compile_sources")

visibility("//...")

PROGRAM_ATTRS = HIP_ATTRS | ENV_ATTRS

def _shared_libraries(linking_contexts):
    return [
        library.dynamic_library
        for linker_input in depset(transitive = [context.linker_inputs for context in linking_contexts]).to_list()
        for library in linker_input.libraries
        if library.dynamic_library and not (library.static_library or library.pic_static_library)
    ]

def link_program(ctx, name, more_outputs = None):
    """Compiles and links an executable.

    Args:
      ctx: the context of a rule with PROGRAM_ATTRS.
      name: the executable's file name.
      more_outputs: a function from the result of `compile_sources` to more CcCompilationOutputs.

    Returns:
      A struct of `executable`, `runfiles`, and `providers` for the rule to return.
    """
    compiled = compile_sources(ctx)
    deps = ctx.attr.deps + [ctx.attr._runtime, ctx.attr._coverage]
    linking_contexts = contexts_before_device_link(deps)
    own = as_compilation_outputs(compiled.objects + device_link(ctx, compiled, rdc_units(ctx, compiled, deps)))
    executable = cc_common.link(
        name = name,
        compilation_outputs = cc_common.merge_compilation_outputs(compilation_outputs = [own] + (more_outputs(compiled) if more_outputs else [])),
        linking_contexts = linking_contexts,
        user_link_flags = expand_options(ctx, "linkopts"),
        additional_inputs = ctx.files.additional_linker_inputs,
        **compiled.cc
    ).executable
    return struct(
        executable = executable,
        runfiles = collect_runfiles(ctx, [executable] + _shared_libraries(linking_contexts)).merge(compiled.runfiles),
        providers = [CcInfo(compilation_context = compiled.compilation_context), OutputGroupInfo(**compiled.output_groups), instrumented_files(ctx)],
    )

def _hip_binary_impl(ctx):
    program = link_program(ctx, ctx.label.name)
    started = program
    if ctx.attr._launcher[DefaultInfo].files:
        started = launch(ctx, ctx.label.name + ".on_emulator", ctx.attr._launcher, program.executable, program.runfiles, on_gpu = False)
    return [
        BareProgramInfo(executable = program.executable),
        DefaultInfo(files = depset([program.executable]), executable = started.executable, runfiles = started.runfiles),
        RunEnvironmentInfo(environment = expand_env(ctx)),
    ] + program.providers

hip_binary = rule(
    implementation = _hip_binary_impl,
    doc = "A HIP program. It names no HIP runtime, and finds one when it first calls HIP. With `:device=emulator`, `bazel run` starts it on the emulator.",
    attrs = PROGRAM_ATTRS | {"_launcher": attr.label(default = "//rules/private/hip:binary_launcher")},
    executable = True,
    fragments = ["cpp"],
    toolchains = HIP_TOOLCHAINS,
)
