"""Makes a wrapper script of an SDK, with the files that it needs, an executable target."""

load(":runfiles_script.bzl", "runfiles_path", "write_runfiles_script")

def _sdk_program_impl(ctx):
    script = write_runfiles_script(ctx, ctx.label.name, 'exec {} "$@"'.format(runfiles_path(ctx, ctx.file.wrapper)))
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles([ctx.file.wrapper] + ctx.files.data))]

sdk_program = rule(
    implementation = _sdk_program_impl,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "wrapper": attr.label(allow_single_file = True, mandatory = True),
    },
    executable = True,
)
