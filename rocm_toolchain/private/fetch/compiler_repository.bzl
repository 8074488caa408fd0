"""The repository of clang, lld and the device libraries, which also holds the toolchains."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load(":component.bzl", "COMPONENT_ATTRS", "bitcode_folders", "fill_component", "find_files", "write_build_file")
load(":loader.bzl", "needed_files", "write_wrapper")

_FIX = "Write the lock again with `rocmctl lock`; for rocm.local, install all of one ROCm release."

# The driver starts the others by itself.
_DRIVER_TOOLS = ["clang", "clang++", "clang-offload-bundler", "ld.lld", "lld", "llvm-objcopy"]
_BINARY_TOOLS = ["llvm-ar", "llvm-dwp", "llvm-mc", "llvm-mca", "llvm-nm", "llvm-objdump", "llvm-readelf", "llvm-strip"]

# Tests run these, and no build action does.
_REPORT_TOOLS = ["llvm-cov", "llvm-profdata", "llvm-symbolizer"]

# Flags that only some builds of clang have.
_OPTIONAL_FLAGS = [
    "--no-offload-new-driver",
    "--offload-compress",
    "-fgpu-flush-denormals-to-zero",
    "-fno-offload-uniform-block",
    "-mllvm --lsr-drop-solution=1",
    "-mllvm -amdgpu-coerce-illegal-types=1",
    "-mllvm -amdgpu-function-calls=false",
    "-mllvm -enable-post-misched=0",
]

def _find_file(repository_ctx, folders, name, containing = ""):
    found = [path for path in find_files(repository_ctx, folders, name) if containing in path]
    if not found:
        fail("The compiler of {} has no {}. {}".format(repository_ctx.attr.lock, name, _FIX))
    return found[0]

def _write_tools(repository_ctx, layout):
    """Returns the files of each tool."""
    files = {}
    for tool in _DRIVER_TOOLS + _BINARY_TOOLS + _REPORT_TOOLS:
        program = layout.llvm_prefix + "/bin/" + tool
        files[tool] = ["bin/" + tool]
        if repository_ctx.path(program).exists:
            write_wrapper(repository_ctx, tool, program, layout = layout)
            files[tool] += needed_files(repository_ctx, [program], layout)
        elif tool not in _DRIVER_TOOLS:
            # Few builds need these, and not every ROCm has them all.
            repository_ctx.file("bin/" + tool, '#!/bin/sh\necho "this ROCm has no {}; use another SDK." >&2\nexit 127\n'.format(tool))
        else:
            fail("The compiler of {} has no {}. {}".format(repository_ctx.attr.lock, program, _FIX))

    # Go's linker tries the C compiler out with most of its flags removed.
    repository_ctx.file("bin/cc", '#!/bin/sh\nexec "${0%/*}/clang" -no-canonical-prefixes "$@"\n')

    # Bazel's coverage script starts it through a link.
    repository_ctx.file("bin/gcov", '#!/bin/sh\nself=$(readlink -f "$0")\nexec "${self%/*}/llvm-cov" gcov "$@"\n')
    return files

def _compile_probe(repository_ctx, flags):
    return repository_ctx.execute(
        ["env", "-i", "bin/clang", "-no-canonical-prefixes", "--no-default-config", "-Werror"] +
        ["-x", "hip", "--offload-arch=gfx90a", "--offload-device-only", "-nogpuinc", "-nostdinc"] +
        flags + ["-c", "/dev/null", "-o", "probe.o"],
    )

def _compiler_repository_impl(repository_ctx):
    layout = fill_component(repository_ctx)
    files = _write_tools(repository_ctx, layout)
    bitcode_dir = paths.dirname(_find_file(repository_ctx, bitcode_folders(layout.hip_prefix, layout.llvm_prefix), "ocml.bc"))
    probe = _compile_probe(repository_ctx, ["--rocm-device-lib-path=" + bitcode_dir])
    if probe.return_code != 0:
        fail("The clang of {} cannot use its device libraries. {}\n{}".format(repository_ctx.attr.lock, _FIX, probe.stderr))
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
    clang_dir = [layout.llvm_prefix + "/lib/clang"]
    builtins = _find_file(repository_ctx, clang_dir, "libclang_rt.builtins*.a", containing = "x86_64")
    write_build_file(repository_ctx, "compiler.BUILD", {
        "%{bitcode_dir}": bitcode_dir,
        "%{builtins}": builtins,
        "%{resource_dir}": _find_file(repository_ctx, clang_dir, "__clang_hip_runtime_wrapper.h").rpartition("/include/")[0],
        "%{runtime_dir}": paths.dirname(builtins),
        "%{sdk}": repository_ctx.attr.sdk,
        '"%{archs}"': repr(sorted(archs)),
        '"%{hipcc}"': repr("@{}_hipcc//:hipcc".format(repository_ctx.attr.sdk) if repository_ctx.attr.has_hipcc else None),
        '["%{driver_tools}"]': repr(_DRIVER_TOOLS),
        '["%{report_tools}"]': repr(_REPORT_TOOLS),
        '"%{optional_flags}"': repr(flags),
        '{"%{tool_files}": []}': repr(files),
    })

compiler_repository = repository_rule(
    implementation = _compiler_repository_impl,
    attrs = COMPONENT_ATTRS | {"has_hipcc": attr.bool()},
)
