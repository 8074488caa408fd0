"""The attributes that choose the emulator's checks."""

load("@bazel_skylib//lib:shell.bzl", "shell")

visibility("//...")

# As in tools/emulator/internal/report.
KINDS = ["lds_race", "memory_race", "sync", "unwritten", "barrier", "wait", "hazard", "leak"]

CHECK_ATTRS = {
    "checks": attr.string_list(doc = "Changes to the emulator's checks, in order: `-KIND` turns one off and `+KIND` on, and `none` and `all` set every one. All but `leak` start on."),
    "suppressions": attr.string_list(doc = "Known findings to let pass, each as `KIND:KERNEL`. The kernel's name is demangled, and `*` stands for any text."),
}

def _validate(ctx):
    kinds = "The kinds are {}.".format(", ".join(KINDS))
    for word in ctx.attr.checks:
        if word in KINDS:
            fail("checks of {0}: \"{1}\" has no sign. Write \"+{1}\" to turn it on, \"-{1}\" to turn it off, or \"none\", \"+{1}\" for it alone.".format(ctx.label, word))
        if word not in ["all", "none"] and not (word.startswith(("+", "-")) and word[1:] in KINDS):
            fail("checks of {}: {} is not \"all\", \"none\", \"+KIND\" or \"-KIND\". {}".format(ctx.label, repr(word), kinds))
    for suppression in ctx.attr.suppressions:
        kind, _, pattern = suppression.partition(":")
        if kind.strip() not in KINDS or not pattern.strip() or ";" in pattern:
            fail("suppressions of {}: {} is not one KIND:KERNEL, such as \"lds_race:Reduce*\". {}".format(ctx.label, repr(suppression), kinds))

def check_settings(ctx):
    """Returns lines of shell that put a rule's settings before those of the environment.

    Args:
      ctx: the context of a rule with CHECK_ATTRS.
    """
    _validate(ctx)
    return "".join([
        'export {0}={1}"${{{0}:+{2}${0}}}"\n'.format(variable, shell.quote(separator.join(values)), separator)
        for variable, separator, values in [
            ("RULES_ROCM_EMULATOR_CHECKS", ",", ctx.attr.checks),
            ("RULES_ROCM_EMULATOR_SUPPRESSIONS", ";", ctx.attr.suppressions),
        ]
        if values
    ])
