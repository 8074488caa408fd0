"""Runs pytest against a flash_attn wheel, with a pinned CPU PyTorch, on the emulator."""

load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//rules:defs.bzl", "hip_device_test")

visibility("//tests/...")

def wheel_pytest(name, srcs, wheel, pytorch, data = [], env = {}, args = [], tags = [], **kwargs):
    """Declares a test in which the wheel and `cpu_device` can be imported.

    Args:
      name: The test's name.
      srcs: The files that pytest runs.
      wheel: A flash_attention_wheel.
      pytorch: "old" or "new": a pin file of //third_party/pytorch.
      data: Other files that the test reads, such as conftest.py.
      env: Environment variables.
      args: More arguments for pytest.
      tags: Tags of the test.
      **kwargs: Passed to hip_device_test.
    """
    python = "@pytorch_%s//:python" % pytorch
    sh_test(
        name = name + "_script",
        srcs = ["//tests/python:with_wheel.sh"],
        data = srcs + data + [python, wheel, "//tests/python:cpu_device.py"],
        env = env | {"PYTHON": "$(rootpath %s)" % python, "WHEEL": "$(rootpath %s)" % wheel},
        tags = ["manual"],
    )
    hip_device_test(
        name = name,
        test = name + "_script",
        args = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "--rootdir=."] +
               ["$(rootpaths %s)" % src for src in srcs] + args,
        data = srcs,
        # The environment is on this machine only.
        tags = tags + ["no-remote-exec"],
        **kwargs
    )
