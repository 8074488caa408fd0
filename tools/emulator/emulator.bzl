"""Lays out the emulator as a folder that can stand in for ROCm's lib."""

load("//rocm_toolchain/private:runfiles_script.bzl", "runfiles_path", "write_runfiles_script")

visibility("private")

_SONAMES = ["libamdhip64.so.6", "libamdhip64.so.7", "libamdhip64.so"]

_LAUNCHER = """export RULES_ROCM_HIP_RUNTIME={library}
export LD_LIBRARY_PATH="${{RULES_ROCM_HIP_RUNTIME%/*}}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"
exec "$@\""""

def _link(ctx, name, target):
    link = ctx.actions.declare_file("lib/" + name)
    ctx.actions.symlink(output = link, target_file = target, is_executable = True)
    return link

def _emulator_impl(ctx):
    libraries = [_link(ctx, soname, ctx.file.library) for soname in _SONAMES]
    server = _link(ctx, "emulator_server", ctx.executable.server)
    launcher = write_runfiles_script(ctx, ctx.label.name, _LAUNCHER.format(library = runfiles_path(ctx, libraries[0])))
    return [DefaultInfo(executable = launcher, runfiles = ctx.runfiles(libraries + [server]))]

emulator = rule(
    implementation = _emulator_impl,
    doc = "A program that runs its arguments, a command, on the emulator.",
    attrs = {
        "library": attr.label(allow_single_file = True),
        # Shares Go's standard library with the programs that actions run, whatever the build flags.
        "server": attr.label(cfg = "exec", executable = True),
    },
    executable = True,
)
