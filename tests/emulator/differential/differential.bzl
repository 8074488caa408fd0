"""Declares a differential suite for each kind of emulated GPU."""

load("//rules:defs.bzl", "hip_test")

visibility("private")

_QUICK_ARCHS = ["gfx90a", "gfx942", "gfx1100", "gfx1201"]

_RDNA = ["gfx1100", "gfx1151", "gfx1201"]

# Debian's libraries address the halves of registers, which the rules turn off.
_HALVES = "-Wp,-target-feature,+real-true16"

# name: (architectures, flags)
_VARIANTS = {
    "cdna": (["gfx908", "gfx90a", "gfx942", "gfx950"], []),
    "halves": (_RDNA, ["-Xarch_device", _HALVES]),
    "rdna": (_RDNA, []),
    "wide": (_RDNA, ["-mwavefrontsize64"]),
}

# Both compilers must be held to one result: no fusing of their own, no excess precision, and overflow
# that wraps. The sysroot's libgcc has no half-precision conversions, so the CPU uses its own.
_COPTS = ["-ffp-contract=off", "-fwrapv", "-Xarch_host", "-fexcess-precision=16", "-Xarch_host", "-mf16c"]

def differential_suite(name, src, copts = [], quick = True):
    """Declares the tests of a suite.

    `NAME_test` runs one seed of inputs. The manual `NAME_VARIANT_test` run many, on more GPUs.

    Args:
      name: the suite's name.
      src: its source.
      copts: more compiler flags.
      quick: whether to declare the test with one seed.

    Returns:
      The labels of the manual tests.
    """
    common = {"deps": [":harness"], "on_each_arch": True, "srcs": [src]}
    if quick:
        hip_test(name = name + "_test", archs = _QUICK_ARCHS, copts = _COPTS + copts + ["-Xarch_gfx1100", _HALVES], **common)
    for variant, (archs, flags) in _VARIANTS.items():
        hip_test(name = "%s_%s_test" % (name, variant), archs = archs, copts = _COPTS + copts + flags, args = ["4"], tags = ["manual"], **common)
    return [":%s_%s_test" % (name, variant) for variant in _VARIANTS]
