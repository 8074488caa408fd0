"""The debugging information from which the emulator's reports take their lines."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("//rocm_toolchain/private:clang_flags.bzl", "CLANG_ENV")
load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE", "find_hip_toolchain")

visibility("//...")

# Only -g names the __shared__ variables.
_LEVELS = ["-Xarch_host", "-gline-tables-only", "-Xarch_device", "-g"]

# LLVM schedules instructions differently while it tracks where local variables are. This makes it
# give that up in every function, so the machine code is that of a build with no -g.
_NO_LOCATIONS = "-mllvm=-debug-ata-max-blocks=0"

def _wanted(ctx):
    setting, mode = ctx.attr._line_tables[BuildSettingInfo].value, ctx.var["COMPILATION_MODE"]
    if mode == "dbg" or setting == "none":
        return False

    # What -c opt builds may be shipped, and no tool strips the code objects inside a library.
    return setting == "all" or mode != "opt" or ctx.attr.testonly or ctx.configuration.coverage_enabled

def line_flags(ctx, copts):
    """Returns the arguments that give a target's HIP sources their lines.

    Args:
      ctx: the context of a rule with HIP_ATTRS.
      copts: the target's own.

    Returns:
      A struct of `compile`, which come before the user's arguments, and `device_link`.
    """
    if not _wanted(ctx):
        return struct(compile = [], device_link = [])
    users = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + copts + find_hip_toolchain(ctx).user_copts
    if any([flag in ["-g", "-g2", "-g3"] or flag.startswith(("-gdwarf", "-ggdb")) for flag in users]):
        return struct(compile = _LEVELS, device_link = [])
    return struct(compile = _LEVELS + ["-Xarch_device", _NO_LOCATIONS], device_link = ["-Xoffload-linker", "-" + _NO_LOCATIONS])

def host_lines(ctx, objects):
    """Keeps the host's lines from Bazel, which strips every link in its default mode.

    They go into a file of their own, which the emulator matches with a program by its symbols.

    Args:
      ctx: the context of a rule with HIP_ATTRS.
      objects: the target's own.

    Returns:
      Runfiles.
    """
    if not objects or ctx.var["COMPILATION_MODE"] != "fastbuild" or not _wanted(ctx):
        return ctx.runfiles()
    toolchain = find_hip_toolchain(ctx)
    output = ctx.actions.declare_file("_hip_objs/{}.lines".format(ctx.label.name))

    # It never runs, so nothing has to resolve.
    flags = ["--noinhibit-exec", "--no-warnings", "--unresolved-symbols=ignore-all", "--allow-multiple-definition", "--entry=0", "--threads=1"]
    ctx.actions.run(
        executable = toolchain.tools["ld.lld"],
        arguments = [ctx.actions.args().add_all(flags).add("-o", output).add_all(objects)],
        inputs = depset(objects, transitive = [toolchain.compiler_files]),
        outputs = [output],
        env = CLANG_ENV,
        mnemonic = "HipHostLines",
        progress_message = "Keeping the lines of %{label}",
        toolchain = HIP_TOOLCHAIN_TYPE,
    )

    # tools/emulator/internal/debuginfo knows the folder. The hash tells configurations apart too.
    return ctx.runfiles(root_symlinks = {"rules_rocm_lines/{}.{}".format(output.basename, hash(output.path)): output})
