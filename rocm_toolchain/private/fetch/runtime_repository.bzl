"""The repository of the HIP runtime. It takes LLVM, and all else that both pin, from the compiler's."""

load(":component.bzl", "COMPONENT_ATTRS", "fill_component", "find_library_dir", "write_build_file")
load(":loader.bzl", "LIBRARY_DIR")
load(":shared_libraries.bzl", "loaded_libraries", "newest_soname")

# The runtime opens comgr only when it needs it. Debian pins hipRTC as a library instead.
_ROOTS = ["libamdhip64", "libamd_comgr", "libhiprtc"]

# A process has only one C library, which is the host's.
_GLIBC = ("ld-linux", "libc.so", "libdl.so", "libm.so", "libpthread.so", "librt.so", "libutil.so")

def _runtime_repository_impl(repository_ctx):
    # Makes Bazel wait for the compiler's repository: while that is fetched again, links into it lead nowhere.
    repository_ctx.watch(repository_ctx.attr.readelf)
    layout = fill_component(repository_ctx)
    prefix = repository_ctx.path(layout.hip_prefix)
    runtime = newest_soname(prefix, _ROOTS[0], oldest_major = 6)
    if not runtime:
        fail("{} has no HIP runtime from ROCm 6 on. Write it again with `rocmctl lock`.".format(repository_ctx.attr.lock))
    roots = runtime + [name for library in _ROOTS[1:] for name in newest_soname(prefix, library)]
    folders = [prefix.get_child(find_library_dir(prefix, runtime[0]))] + [
        repository.get_child(folder)
        for repository in [repository_ctx.path("."), repository_ctx.path(repository_ctx.attr.readelf).dirname.dirname]
        for folder in layout.library_dirs + [LIBRARY_DIR]
    ]
    for name, path in loaded_libraries(repository_ctx, roots, folders, skip = _GLIBC).items():
        repository_ctx.symlink(path, "by_soname/" + name)
    write_build_file(repository_ctx, "runtime.BUILD")

runtime_repository = repository_rule(
    implementation = _runtime_repository_impl,
    attrs = COMPONENT_ATTRS | {"readelf": attr.label(doc = "The compiler's bin/llvm-readelf.")},
)

def without_packages_of(pins, other):
    """Returns a component's pins, less the packages that another component has too."""
    return pins | {
        kind: {path: sha256 for path, sha256 in pins[kind].items() if other.get(kind, {}).get(path) != sha256}
        for kind in ["packages", "amd_packages", "amdrocm_packages"]
        if kind in pins
    }
