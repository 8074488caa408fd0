"""Small shell scripts that start something from their runfiles."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@bazel_skylib//lib:shell.bzl", "shell")

visibility("//...")

_PROLOGUE = """#!/bin/sh
runfiles=$0.runfiles
[ -d "$runfiles" ] || runfiles=${RUNFILES_DIR:-${0%.runfiles/*}.runfiles}
case $runfiles in /*) ;; *) runfiles=$PWD/$runfiles ;; esac
"""

def runfiles_path(ctx, file):
    """Returns a shell word for the absolute path of `file`, for `write_runfiles_script`."""
    return '"$runfiles"/' + shell.quote(paths.normalize(paths.join(ctx.workspace_name, file.short_path)))

def write_runfiles_script(ctx, name, body):
    """Writes a script in which $runfiles is its runfiles folder.

    Args:
      ctx: the rule's context.
      name: the script's file name.
      body: shell commands.

    Returns:
      The script.
    """
    script = ctx.actions.declare_file(name)
    ctx.actions.write(script, _PROLOGUE + body + "\n", is_executable = True)
    return script
