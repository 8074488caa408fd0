"""Joins gpurun and the pinned runtime into one program."""

load("//rocm_toolchain/private:runfiles_script.bzl", "runfiles_path", "write_runfiles_script")

visibility("private")

def _gpu_launcher_impl(ctx):
    gpurun, with_runtime = ctx.executable.gpurun, ctx.executable._with_runtime
    script = write_runfiles_script(ctx, ctx.label.name, 'exec {} {} "$@"'.format(runfiles_path(ctx, gpurun), runfiles_path(ctx, with_runtime)))
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles([gpurun]).merge(ctx.attr._with_runtime[DefaultInfo].default_runfiles))]

gpu_launcher = rule(
    implementation = _gpu_launcher_impl,
    doc = "A program that runs its arguments, a command, on a GPU.",
    attrs = {
        "gpurun": attr.label(cfg = "exec", executable = True),
        "_with_runtime": attr.label(default = "//rocm_toolchain/private:with_runtime", cfg = "target", executable = True),
    },
    executable = True,
)
