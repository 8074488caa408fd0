"""Runs another project's code on the emulator."""

load("@bazel_skylib//lib:shell.bzl", "shell")
load("@bazel_skylib//rules:native_binary.bzl", "native_test")

visibility("private")

def outside_suite(name, format, command = [], programs = None, take = [], one_in = 1, arch = "gfx90a", runtime = "6.4", env = {}, data = []):
    """Declares a manual test, which passes if just the cases in known_failures.txt fail.

    Args:
      name: The test's name, and the suite's in that list.
      format: One of runner/formats.go.
      command: What to run on the emulator. $(rootpath) is expanded.
      programs: Instead of that, a target with many programs.
      take: The sample: pairs of how many cases to take from each group, and an expression that
        they match. The first pair that matches counts; a case that none matches is taken.
      one_in: Keeps about one in this many of those.
      arch: The emulated GPU.
      runtime: The HIP runtime's version.
      env: Environment variables. $(rootpath) is expanded.
      data: Files that the command reads.
    """
    emulator = "//tools/emulator:with_" + runtime
    flags = ["-suite=" + name, "-format=" + format, "-one-in={}".format(one_in), "-known-failures=$(rootpath known_failures.txt)"]
    flags += ["-take={}:{}".format(count, cases.replace("$", "$$")) for count, cases in take]
    if programs:
        flags.append("-programs=$(rootpaths {})".format(programs))

    # The budget replaces the limit on a workgroup's time, so that a slow machine gives the same verdict.
    settings = {"RULES_ROCM_EMULATOR_ARCH": arch, "RULES_ROCM_EMULATOR_BUDGET": 1000000000}
    variables = ["{}={}".format(*item) for item in (env | settings).items()]

    # Without stdbuf, a fault would lose the reports of the cases before it.
    launcher = ["env"] + variables + ["stdbuf", "-oL", "$(rootpath {})".format(emulator)]
    native_test(
        name = name,
        src = "//tests/emulator/suites/runner",
        args = [shell.quote(arg) for arg in flags + launcher + command],
        data = data + [emulator, "known_failures.txt"] + ([programs] if programs else []),
        tags = ["manual", "no-remote-exec"],
        timeout = "eternal",
    )

def suite_names():
    """Returns the names of the suites that are declared so far."""
    return [name for name, rule in native.existing_rules().items() if rule["kind"] == "native_test"]
