"""hip_test."""

load("//rocm_toolchain/private:runfiles_script.bzl", "runfiles_path", "write_runfiles_script")
load(":hip_attrs.bzl", "HIP_TOOLCHAINS")
load(":hip_binary.bzl", "PROGRAM_ATTRS", "link_program")

visibility("//...")

_LAUNCHER = """[ -z "${{RULES_ROCM_HIP_RUNTIME:-}}" ] || exec {program} "$@"
exec {with_runtime} {program} "$@\""""

def _hip_test_impl(ctx):
    program = link_program(ctx, ctx.label.name + ".bin")
    launcher = write_runfiles_script(ctx, ctx.label.name, _LAUNCHER.format(
        program = runfiles_path(ctx, program.executable),
        with_runtime = runfiles_path(ctx, ctx.executable._with_runtime),
    ))
    return [
        DefaultInfo(executable = launcher, runfiles = program.runfiles.merge(ctx.attr._with_runtime[DefaultInfo].default_runfiles)),
        RunEnvironmentInfo(environment = program.env, inherited_environment = ctx.attr.env_inherit),
        program.cc_info,
    ]

hip_test = rule(
    implementation = _hip_test_impl,
    doc = "A HIP program that is a test. It runs with the pinned HIP runtime.",
    attrs = PROGRAM_ATTRS | {
        "env_inherit": attr.string_list(doc = "Variables that the test takes from the caller."),
        "_with_runtime": attr.label(default = "//rocm_toolchain/private:with_runtime", executable = True, cfg = "target"),
    },
    fragments = ["cpp"],
    test = True,
    toolchains = HIP_TOOLCHAINS,
)
