"""Ways to make a file that run no command."""

def _user_repository_impl(repository_ctx):
    repository_ctx.file("BUILD.bazel")
    repository_ctx.file("name.bzl", "NAME = " + repr(repository_ctx.getenv("USER")))

user_repository = repository_rule(implementation = _user_repository_impl)

def _file_impl(ctx):
    file = ctx.actions.declare_file(ctx.label.name)
    if ctx.file.link_to:
        ctx.actions.symlink(output = file, target_file = ctx.file.link_to)
    else:
        ctx.actions.write(file, ctx.attr.text)
    return [DefaultInfo(files = depset([file]))]

file = rule(
    implementation = _file_impl,
    attrs = {
        "link_to": attr.label(allow_single_file = True),
        "text": attr.string(),
    },
)
