"""Starts a component's programs under its own dynamic loader, so that no host library is used."""

LIBRARY_DIR = "usr/lib/x86_64-linux-gnu"
LOADER = LIBRARY_DIR + "/ld-linux-x86-64.so.2"

def write_wrapper(repository_ctx, name, program, exports = ""):
    """Writes bin/NAME, which runs PROGRAM of this repository.

    Args:
      repository_ctx: the repository rule's context.
      name: the wrapper's name.
      program: the ELF file's path in the repository.
      exports: variable assignments to put before the command; they may use $sdk.
    """
    repository_ctx.file("bin/" + name, "\n".join([
        "#!/bin/sh",
        'sdk="${0%/*}/.."',
        '{}exec "$sdk/{}" --inhibit-cache --library-path "$sdk/{}" --argv0 "$0" "$sdk/{}" "$@"\n'.format(
            exports,
            LOADER,
            LIBRARY_DIR,
            program,
        ),
    ]))

def needed_files(repository_ctx, programs):
    """Lists the programs with the loader and the libraries that they need.

    Args:
      repository_ctx: the repository rule's context.
      programs: paths of ELF files in the repository.

    Returns:
      Sorted paths in the repository. Fails if a library would come from the host.
    """
    files = {path: None for path in programs + [LOADER]}
    for program in programs:
        result = repository_ctx.execute(
            ["./" + LOADER, "--inhibit-cache", "--library-path", LIBRARY_DIR, "--list", "./" + program],
            environment = {"LD_PRELOAD": ""},
        )
        if result.return_code != 0:
            fail("{} cannot start: {} Write {} again with `rocmctl lock`.".format(program, result.stderr, repository_ctx.attr.lock))
        for line in result.stdout.splitlines():
            name, arrow, path = line.strip().rpartition(" (")[0].partition(" => ")
            if not arrow or name.endswith("ld-linux-x86-64.so.2"):
                continue
            if not path.startswith(LIBRARY_DIR):
                fail("{} needs {}, which {} does not pin. Write it again with `rocmctl lock`.".format(program, name, repository_ctx.attr.lock))
            files[path] = None
    return sorted(files)
