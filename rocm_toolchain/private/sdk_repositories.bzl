"""One repository for each component of an SDK, so that each is fetched only when needed."""

load(":compiler_repository.bzl", "compiler_repository")
load(":debs.bzl", "DEB_ATTRS", "unpack_debs")
load(":loader.bzl", "LIBRARY_DIR", "LOADER", "needed_files", "write_wrapper")

def _write_build_file(repository_ctx, template, substitutions = {}):
    repository_ctx.template("BUILD.bazel", template, substitutions, executable = False)

def _hip_impl(repository_ctx):
    unpack_debs(repository_ctx)
    _write_build_file(repository_ctx, Label(":templates/hip.BUILD"), {"%{prefix}": repository_ctx.attr.prefix})

def _python_impl(repository_ctx):
    unpack_debs(repository_ctx)
    name = [f.basename for f in repository_ctx.path("usr/bin").readdir() if f.basename.startswith("python3.")][0]
    write_wrapper(repository_ctx, "python", "usr/bin/" + name, 'PYTHONHOME="$sdk/usr" PYTHONNOUSERSITE=1 PYTHONDONTWRITEBYTECODE=1 PYTHONHASHSEED=0 ')
    _write_build_file(repository_ctx, Label(":templates/python.BUILD"), {
        "%{name}": name,
        '"%{needed}"': repr(needed_files(repository_ctx, ["usr/bin/" + name])),
    })

def _runtime_impl(repository_ctx):
    unpack_debs(repository_ctx)
    sonames = [
        file.basename
        for file in repository_ctx.path(LIBRARY_DIR).readdir()
        if file.basename.startswith("libamdhip64.so.") and file.basename.count(".") == 2
    ]
    repository_ctx.template("bin/with_runtime", Label(":templates/with_runtime.sh"), {
        "%{library_dir}": LIBRARY_DIR,
        "%{loader}": LOADER,
        "%{soname}": sonames[0],
    })
    _write_build_file(repository_ctx, Label(":templates/runtime.BUILD"), {"%{library_dir}": LIBRARY_DIR})

def _sysroot_impl(repository_ctx):
    unpack_debs(repository_ctx)
    _write_build_file(repository_ctx, Label(":templates/sysroot.BUILD"))

_hip_repository = repository_rule(_hip_impl, attrs = DEB_ATTRS | {"prefix": attr.string()})
_python_repository = repository_rule(_python_impl, attrs = DEB_ATTRS)
_runtime_repository = repository_rule(_runtime_impl, attrs = DEB_ATTRS)
_sysroot_repository = repository_rule(_sysroot_impl, attrs = DEB_ATTRS)

def declare_sdk_repositories(lock, label):
    """Declares the repositories of one SDK.

    Args:
      lock: the result of `read_lock`.
      label: the lock's label, for messages.

    Returns:
      What the repositories' names start with.
    """
    sdk = "rocm_" + lock.version.replace(".", "_")
    for name, repository, attrs in [
        ("compiler", compiler_repository, {"llvm_prefix": lock.llvm_prefix, "sdk": sdk}),
        ("hip", _hip_repository, {"prefix": lock.hip_prefix}),
        ("python", _python_repository, {}),
        ("runtime", _runtime_repository, {}),
        ("sysroot", _sysroot_repository, {}),
    ]:
        component = lock.components[name]
        repository(
            name = "{}_{}".format(sdk, name),
            lock = str(label),
            packages = component.packages,
            snapshot = component.snapshot,
            **attrs
        )
    return sdk
