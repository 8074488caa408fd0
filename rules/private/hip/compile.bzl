"""Actions that run the HIP toolchain's clang."""

load("//rocm_toolchain/private:archs.bzl", "is_rdna")
load("//rocm_toolchain/private:clang_flags.bzl", "CLANG_ENV", "REPRODUCIBLE_COMPILE_FLAGS")
load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE")

visibility("//...")

# Bazel takes an action's needs only from a top-level function.
def _needs_1_gb(_os, _inputs):
    return {"memory": 1024}

def _needs_2_gb(_os, _inputs):
    return {"memory": 2048}

def _needs_3_gb(_os, _inputs):
    return {"memory": 3072}

def _needs_4_gb(_os, _inputs):
    return {"memory": 4096}

def _needs_8_gb(_os, _inputs):
    return {"memory": 8192}

def _needs_16_gb(_os, _inputs):
    return {"memory": 16384}

RESOURCE_SETS = {1: _needs_1_gb, 2: _needs_2_gb, 3: _needs_3_gb, 4: _needs_4_gb, 8: _needs_8_gb, 16: _needs_16_gb}

_MODES = {
    "c": struct(mnemonic = "HipCompileC", flags = ["-x", "c"]),
    "c++": struct(mnemonic = "HipCompileCpp", flags = ["-x", "c++", "-std=c++17"]),
    "device": struct(mnemonic = "HipCompileDevice", flags = ["-x", "hip", "-std=c++17", "--offload-device-only", "--no-gpu-bundle-output"]),
    "hip": struct(mnemonic = "HipCompile", flags = ["-x", "hip", "-std=c++17"]),
    "host": struct(mnemonic = "HipCompileHost", flags = ["-x", "hip", "-std=c++17", "--offload-host-only"]),
}

# The driver has no way to precompile a HIP header, and -S keeps it from linking the result.
_PRECOMPILE_FLAGS = ["-S", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates"]

# A precompiled header holds absolute paths. These are the same in every sandbox.
_PRECOMPILE_ENV = {"PWD": "/proc/self/cwd"}

def quote(argument):
    """Quotes for clang's parameter files, where a backslash escapes even within single quotes.

    Args:
      argument: a string or a File.

    Returns:
      A string.
    """
    if type(argument) == "File":
        argument = argument.path
    if argument and not any([c in argument for c in " \t\r\n'\"\\".elems()]):
        return argument
    return '"{}"'.format(argument.replace("\\", "\\\\").replace('"', '\\"'))

def clang_args(ctx, toolchain, arguments):
    """Returns an Args, always in a parameter file, of the driver's flags and then `arguments`.

    Args:
      ctx: the rule's context.
      toolchain: the HipToolchainInfo.
      arguments: strings and Files.
    """
    args = ctx.actions.args().use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    return args.add_all(toolchain.driver_flags + arguments, map_each = quote)

def _run_hipcc(ctx, toolchain, args, archs, inputs, memory_gb, **kwargs):
    # hipcc hands its arguments to a shell, and quotes them badly. It sees only those that it acts
    # on; clang reads the rest from the parameter file.
    ctx.actions.run(
        executable = toolchain.hipcc.tool,
        arguments = ["-c", "-x", "hip"] + ["--offload-arch=" + arch for arch in archs] + [args],
        env = CLANG_ENV | toolchain.hipcc.env,
        inputs = depset(transitive = [inputs, toolchain.hipcc.files]),
        resource_set = RESOURCE_SETS[memory_gb],
        toolchain = HIP_TOOLCHAIN_TYPE,
        **kwargs
    )

def run_clang(ctx, toolchain, args, *, driver = "clang", env = {}, memory_gb = 1, **kwargs):
    """Runs clang in a fixed environment.

    Args:
      ctx: the rule's context.
      toolchain: the HipToolchainInfo.
      args: from `clang_args`.
      driver: "clang", or "clang++" to link C++.
      env: more variables.
      memory_gb: the memory to reserve, a key of RESOURCE_SETS.
      **kwargs: for `ctx.actions.run`.
    """
    ctx.actions.run(
        executable = toolchain.tools[driver],
        arguments = [args],
        env = CLANG_ENV | env,
        resource_set = RESOURCE_SETS[memory_gb],
        toolchain = HIP_TOOLCHAIN_TYPE,
        **kwargs
    )

def hip_compile(ctx, toolchain, *, src, output, mode = "hip", archs = [], cuid = None, compilation_context = None, copts = [], inputs = depset(), memory_gb = 1, may_use_hipcc = False):
    """Compiles one source to position-independent code. The caller picks the optimisation level.

    Args:
      ctx: the rule's context.
      toolchain: the HipToolchainInfo.
      src: the source file.
      output: the file to write. A `.pch` file is a precompiled header, for "device" or "host".
      mode: "hip" (an object with its device code), "device" (a bare code object for one
        architecture), "host" (an object that leaves __hip_fatbin_<hash of cuid> undefined),
        "c" or "c++".
      archs: target IDs from `resolve_archs`. A "host" compile needs none.
      cuid: the unit's name in symbols. The "device" and "host" compiles of a source share one.
        By default it comes from the output's path, less the configuration.
      compilation_context: a CcCompilationContext: headers, include paths and defines.
      copts: more arguments, before those of the :copts flag.
      inputs: a depset of more files that the compile reads.
      memory_gb: the memory to reserve, a key of RESOURCE_SETS.
      may_use_hipcc: whether a "hip" compile follows the :compiler flag.
    """
    flags = _MODES[mode].flags + ["-fPIC"] + REPRODUCIBLE_COMPILE_FLAGS
    if mode not in ["c", "c++"]:
        flags += toolchain.hip_flags + ["-cuid=" + (cuid or output.short_path)]
        flags += ["--offload-arch=" + arch for arch in archs]
    if any([is_rdna(arch) for arch in archs]):
        flags += toolchain.rdna_flags
    args = clang_args(ctx, toolchain, flags)
    all_inputs = [inputs, toolchain.compiler_files]
    if compilation_context:
        all_inputs.append(compilation_context.headers)
        for flag, values in [
            ("-D", compilation_context.defines),
            ("-iquote", compilation_context.quote_includes),
            ("-I", compilation_context.includes),
            ("-isystem", compilation_context.system_includes),
            ("-isystem", compilation_context.external_includes),
        ]:
            args.add_all(values, before_each = flag, map_each = quote)
    precompiles = output.extension == "pch"
    args.add_all(copts + toolchain.user_copts + (_PRECOMPILE_FLAGS if precompiles else ["-c"]) + [src, "-o", output], map_each = quote)
    action = {
        "inputs": depset([src], transitive = all_inputs),
        "memory_gb": memory_gb,
        "mnemonic": "HipPrecompile" if precompiles else _MODES[mode].mnemonic,
        "outputs": [output],
        "progress_message": ("Precompiling " if precompiles else "Compiling ") + src.short_path + (" for " + ", ".join(archs) if archs else ""),
    }
    if may_use_hipcc and toolchain.hipcc and mode == "hip":
        _run_hipcc(ctx, toolchain, args, archs, **action)
    else:
        run_clang(ctx, toolchain, args, env = _PRECOMPILE_ENV if precompiles else {}, **action)
