"""The repository of clang, lld and the device libraries, which also holds the toolchains."""

load(":debs.bzl", "DEB_ATTRS", "unpack_debs")
load(":loader.bzl", "needed_files", "write_wrapper")

# The driver starts the others by itself.
_DRIVER_TOOLS = ["clang", "clang++", "clang-offload-bundler", "ld.lld", "lld", "llvm-objcopy"]
_BINARY_TOOLS = ["llvm-ar", "llvm-dwp", "llvm-mc", "llvm-nm", "llvm-objdump", "llvm-readelf", "llvm-strip"]

# Flags that only some builds of clang have.
_OPTIONAL_FLAGS = [
    "--no-offload-new-driver",
    "--offload-compress",
    "-fgpu-flush-denormals-to-zero",
    "-fno-offload-uniform-block",
    "-mllvm --lsr-drop-solution=1",
    "-mllvm -amdgpu-coerce-illegal-types=1",
    "-mllvm -amdgpu-function-calls=false",
    "-mllvm -amdgpu-sched-strategy=iterative-minreg",
    "-mllvm -disable-machine-cse",
    "-mllvm -disable-machine-licm",
    "-mllvm -enable-post-misched=0",
    "-mllvm -greedy-reverse-local-assignment",
]

def _find_dir(repository_ctx, name):
    """The folder of the one file of this name, since each ROCm puts things elsewhere."""
    found = repository_ctx.execute(["find", ".", "-type", "f", "-name", name]).stdout.splitlines()
    if len(found) != 1:
        fail("The compiler of {} has {} files named {}, not one. Write the lock again with `rocmctl lock`.".format(
            repository_ctx.attr.lock,
            len(found),
            name,
        ))
    return found[0].removeprefix("./").rpartition("/")[0]

def _compile_probe(repository_ctx, flags):
    return repository_ctx.execute(
        ["env", "-i", "bin/clang", "-no-canonical-prefixes", "--no-default-config", "-Werror"] +
        ["-x", "hip", "--offload-arch=gfx90a", "--offload-device-only", "-nogpuinc", "-nostdinc"] +
        flags + ["-c", "/dev/null", "-o", "probe.o"],
    )

def _compiler_repository_impl(repository_ctx):
    unpack_debs(repository_ctx)
    bin_dir = repository_ctx.attr.llvm_prefix + "/bin/"
    files = {}
    for tool in _DRIVER_TOOLS + _BINARY_TOOLS:
        write_wrapper(repository_ctx, tool, bin_dir + tool)
        files[tool] = ["bin/" + tool] + needed_files(repository_ctx, [bin_dir + tool])

    # Go's linker tries the C compiler out with most of its flags removed.
    repository_ctx.file("bin/cc", '#!/bin/sh\nexec "${0%/*}/clang" -no-canonical-prefixes "$@"\n')

    bitcode_dir = _find_dir(repository_ctx, "ocml.bc")
    probe = _compile_probe(repository_ctx, ["--rocm-device-lib-path=" + bitcode_dir])
    if probe.return_code != 0:
        fail("The clang of {} cannot use that lock's device libraries:\n{}".format(repository_ctx.attr.lock, probe.stderr))
    flags = [
        flag
        for flag in _OPTIONAL_FLAGS
        if _compile_probe(repository_ctx, ["-nogpulib"] + flag.split(" ")).return_code == 0
    ]
    repository_ctx.delete("probe.o")

    archs = [
        "gfx" + file.basename.removeprefix("oclc_isa_version_").removesuffix(".bc")
        for file in repository_ctx.path(bitcode_dir).readdir()
        if file.basename.startswith("oclc_isa_version_")
    ]
    repository_ctx.template("BUILD.bazel", Label(":templates/compiler.BUILD"), {
        "%{bitcode_dir}": bitcode_dir,
        "%{builtins_dir}": _find_dir(repository_ctx, "libclang_rt.builtins-x86_64.a"),
        "%{resource_dir}": _find_dir(repository_ctx, "__clang_hip_runtime_wrapper.h").removesuffix("/include"),
        "%{sdk}": repository_ctx.attr.sdk,
        '"%{archs}"': repr(sorted(archs)),
        '["%{driver_tools}"]': repr(_DRIVER_TOOLS),
        '"%{optional_flags}"': repr(flags),
        '{"%{tool_files}": []}': repr(files),
    }, executable = False)

compiler_repository = repository_rule(
    implementation = _compiler_repository_impl,
    attrs = DEB_ATTRS | {
        "llvm_prefix": attr.string(doc = "The folder that holds bin/clang."),
        "sdk": attr.string(doc = "What the names of this SDK's repositories start with."),
    },
)
