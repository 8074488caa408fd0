"""@rocm: aliases into the SDK that the `:version` flag picks. It downloads nothing."""

def _hub_repository_impl(repository_ctx):
    repository_ctx.template("BUILD.bazel", Label(":templates/hub.BUILD"), executable = False)
    repository_ctx.template(
        "private/BUILD.bazel",
        Label(":templates/hub_private.BUILD"),
        {'"%{sdks}"': repr(repository_ctx.attr.sdks)},
        executable = False,
    )

hub_repository = repository_rule(
    implementation = _hub_repository_impl,
    attrs = {"sdks": attr.string_dict(doc = "ROCm version to repository prefix, the default first.")},
)
