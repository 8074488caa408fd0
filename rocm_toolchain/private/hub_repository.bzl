"""@rocm: aliases into the SDK that the `:version` flag picks. It downloads nothing."""

def _hub_repository_impl(repository_ctx):
    repository_ctx.template("BUILD.bazel", Label(":templates/hub.BUILD"), executable = False)
    repository_ctx.template(
        "private/BUILD.bazel",
        Label(":templates/hub_private.BUILD"),
        {'"%{sdks}"': repr(repository_ctx.attr.sdks)},
        executable = False,
    )

    # Copies, because a module's own lock need not be visible to others.
    for lock, version in repository_ctx.attr.locks.items():
        repository_ctx.file("private/{}.json".format(version), repository_ctx.read(lock), executable = False, legacy_utf8 = False)

hub_repository = repository_rule(
    implementation = _hub_repository_impl,
    attrs = {
        "locks": attr.label_keyed_string_dict(doc = "Each SDK's lock, and its ROCm version."),
        "sdks": attr.string_dict(doc = "ROCm version to repository prefix, the default first."),
    },
)
