"""Runs a program where the `:device` flag says: on the emulator or on a GPU."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("//rocm_toolchain/private:runfiles_script.bzl", "runfiles_path", "write_runfiles_script")
load(":checks.bzl", "CHECK_ATTRS", "check_settings")

visibility("//...")

BareProgramInfo = provider(doc = "A program without the launcher that its rule may put before it.", fields = ["executable"])

_GPU_VARIABLES = [
    "CUDA_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEVICES",
    "HSA_OVERRIDE_GFX_VERSION",
    "HSA_XNACK",
    "ROCM_PATH",
    "ROCR_VISIBLE_DEVICES",
    "RULES_ROCM_HIP_RUNTIME",
]

ENV_ATTRS = {
    "env": attr.string_dict(doc = "Variables for `bazel run` or `bazel test`; `$(location)` may name `data`."),
}

DEVICE_ATTRS = CHECK_ATTRS | {
    "env_inherit": attr.string_list(doc = "Variables that a test takes from the caller."),
    "on_each_arch": attr.bool(doc = "On the emulator, run once on each GPU that the program has code for, and not only on the first."),
    "_device": attr.label(default = "//rocm_toolchain:device"),
    "_device_launcher": attr.label(default = "//rules/private/hip:device_launcher", executable = True, cfg = "target"),
}

def expand_env(ctx):
    """Returns `env` with `$(location)` and Make variables expanded."""
    return {
        key: ctx.expand_make_variables("env", ctx.expand_location(value, ctx.attr.data), {})
        for key, value in ctx.attr.env.items()
    }

def launch(ctx, name, launcher, executable, runfiles, *, on_gpu, paths = {}, for_emulator = ""):
    """Writes a script that starts a program under a launcher.

    Args:
      ctx: the rule's context.
      name: the script's file name.
      launcher: the launcher's target.
      executable: the program.
      runfiles: its runfiles.
      on_gpu: whether the launcher is the GPU's, which always checks that the program has code for one.
      paths: variables that name a File of the runfiles, unless they are already set.
      for_emulator: lines of shell that come first, unless `on_gpu`.

    Returns:
      A struct of the script, `executable`, and its `runfiles`.
    """
    defaults = "".join(["{0}=${{{0}-{1}}}\nexport {0}\n".format(variable, runfiles_path(ctx, file)) for variable, file in paths.items()])
    settings = "" if on_gpu else for_emulator + "export RULES_ROCM_CHECK_CODE=1\n"
    script = write_runfiles_script(ctx, name, defaults + settings + 'export RUNFILES_DIR="$runfiles"\nexec {} {} "$@"'.format(
        runfiles_path(ctx, launcher[DefaultInfo].files_to_run.executable),
        runfiles_path(ctx, executable),
    ))
    return struct(executable = script, runfiles = runfiles.merge(launcher[DefaultInfo].default_runfiles))

def run_on_device(ctx, executable, runfiles, *, is_test, own_environment = None, paths = {}):
    """Wraps a program in the device's launcher.

    Args:
      ctx: the context of a rule with ENV_ATTRS and DEVICE_ATTRS.
      executable: the program.
      runfiles: its runfiles.
      is_test: whether the rule is a test.
      own_environment: the program's RunEnvironmentInfo, if it has one.
      paths: for `launch`.

    Returns:
      The rule's providers.
    """
    on_gpu = ctx.attr._device[BuildSettingInfo].value == "gpu"
    for_emulator = check_settings(ctx) + ("export RULES_ROCM_IS_TEST=1\n" if is_test else "")
    if ctx.attr.on_each_arch:
        for_emulator += 'export RULES_ROCM_EMULATOR_ARCH="${RULES_ROCM_EMULATOR_ARCH:-each}"\n'
    started = launch(ctx, ctx.label.name, ctx.attr._device_launcher, executable, runfiles, on_gpu = on_gpu, paths = paths, for_emulator = for_emulator)
    environment = (own_environment.environment if own_environment else {}) | expand_env(ctx)
    inherited = ctx.attr.env_inherit + (own_environment.inherited_environment if own_environment else []) + (_GPU_VARIABLES if on_gpu else [])
    return [
        DefaultInfo(executable = started.executable, runfiles = started.runfiles),
        RunEnvironmentInfo(environment = environment, inherited_environment = inherited if is_test else []),
        # No cache key says which GPU ran a test, so its result must stay on this machine.
        testing.ExecutionInfo({"no-cache": "1"} if on_gpu else {}),
    ]
