"""The `rocm` module extension, which turns SDK locks into repositories."""

load("//rocm_toolchain/private:hub_repository.bzl", "hub_repository")
load("//rocm_toolchain/private:lock.bzl", "read_lock")
load("//rocm_toolchain/private:sdk_repositories.bzl", "declare_sdk_repositories")

_SHIPPED_LOCKS = {
    "6.4": Label("//rocm_toolchain/locks:rocm-6.4.lock.json"),
}

def _lock_label(module, tag):
    where = "rocm.sdk in module '{}'".format(module.name)
    if bool(tag.version) == bool(tag.lock):
        fail("{}: set either version or lock.".format(where))
    if tag.version and tag.version not in _SHIPPED_LOCKS:
        fail("{}: rules_rocm has no lock for ROCm '{}'. Use {}, or give your own with lock = \"//:rocm.lock.json\".".format(
            where,
            tag.version,
            " or ".join([repr(version) for version in _SHIPPED_LOCKS]),
        ))
    return tag.lock or _SHIPPED_LOCKS[tag.version]

def _rocm_impl(module_ctx):
    # The root module comes first, so its choice of a version's lock, and of the default, wins.
    sdks = {}
    locks = {}
    for module in module_ctx.modules:
        labels = {}
        for tag in module.tags.sdk:
            label = _lock_label(module, tag)
            lock = read_lock(module_ctx.read(label), label)
            if labels.setdefault(lock.version, label) != label:
                fail("rocm.sdk in module '{}': {} and {} are both ROCm {}. Keep one.".format(
                    module.name,
                    labels[lock.version],
                    label,
                    lock.version,
                ))
            if lock.version not in sdks:
                sdks[lock.version] = declare_sdk_repositories(lock, label)
                locks[label] = lock.version
    hub_repository(name = "rocm", locks = locks, sdks = sdks)
    return module_ctx.extension_metadata(reproducible = True)

rocm = module_extension(
    implementation = _rocm_impl,
    doc = "Declares ROCm SDKs. Nothing is downloaded until a target needs it.",
    tag_classes = {
        "sdk": tag_class(
            doc = "One SDK. The root module's first is the default.",
            attrs = {
                "lock": attr.label(doc = "A lock written by `rocmctl lock`."),
                "version": attr.string(doc = "A ROCm version whose lock ships with rules_rocm."),
            },
        ),
    },
)
