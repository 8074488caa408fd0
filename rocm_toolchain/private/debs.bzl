"""Downloads a component's Debian packages and unpacks them into one tree."""

load("//tools/mirrors:mirrors.bzl", "find_mirrors")

DEB_ATTRS = {
    "lock": attr.string(doc = "The lock's label, for messages."),
    "packages": attr.string_dict(doc = "Pool path to sha256."),
    "snapshot": attr.string(doc = "When Debian's snapshot archive held these files."),
}

def unpack_debs(repository_ctx):
    """Fills the repository from the attributes in DEB_ATTRS.

    Args:
      repository_ctx: the repository rule's context.
    """
    mirrors = find_mirrors(repository_ctx, "debian", repository_ctx.attr.snapshot)
    downloads = [
        (path, sha256, repository_ctx.download(
            url = [mirror + "/" + path for mirror in mirrors],
            output = ".debs/{}.deb".format(sha256),
            sha256 = sha256,
            allow_fail = True,
            block = False,
        ))
        for path, sha256 in repository_ctx.attr.packages.items()
    ]
    failed = [(path, sha256) for path, sha256, download in downloads if not download.wait().success]
    if failed:
        fail(("Could not get {path} with sha256 {sha256} from {mirrors} ({count} of {total} packages " +
              "failed; the warnings above say why). If the download broke off, run again. If the " +
              "file is gone or differs, set RULES_ROCM_DEBIAN_MIRROR to a mirror that has it, or " +
              "write {lock} again with `rocmctl lock`.").format(
            path = failed[0][0],
            sha256 = failed[0][1],
            mirrors = " or ".join(mirrors),
            count = len(failed),
            total = len(downloads),
            lock = repository_ctx.attr.lock,
        ))

    for path, sha256, _ in downloads:
        repository_ctx.report_progress("Unpacking " + path.rpartition("/")[2])
        members = ".debs/" + sha256
        repository_ctx.extract(members + ".deb", output = members)
        payloads = [f for f in repository_ctx.path(members).readdir() if f.basename.startswith("data.tar")]
        if not payloads:
            fail("{} is not a Debian package: it has no data.tar. Check {}.".format(path, repository_ctx.attr.lock))
        repository_ctx.extract(payloads[0])
    repository_ctx.delete(".debs")
