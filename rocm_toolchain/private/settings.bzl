"""The select() settings for architecture, family, wavefront size and ROCm version."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@rocm_native//:archs.bzl", "NATIVE_ARCHS")
load(":archs.bzl", "is_rdna", "processor_of")

visibility("//rocm_toolchain/...")

_GENERATIONS = {
    "cdna1": ["gfx908"],
    "cdna2": ["gfx90a"],
    "cdna3": ["gfx942"],
    "cdna4": ["gfx950"],
    "gcn5": ["gfx900", "gfx906"],
    "rdna1": ["gfx1010", "gfx1011", "gfx1012"],
    "rdna2": ["gfx1030", "gfx1031", "gfx1032", "gfx1034", "gfx1035", "gfx1036"],
    "rdna3": ["gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151"],
    "rdna4": ["gfx1200", "gfx1201"],
}
_VERSIONS = ["6.2", "6.3", "6.4", "7.0", "7.1", "7.2"]

def _arch_facts(arch):
    """Lists what is true of a build for this architecture, the most special fact first."""
    processor = processor_of(arch)
    families = [family for name, processors in _GENERATIONS.items() if processor in processors for family in [name, name[:-1]]]
    return ["arch_" + processor] + ["family_" + family for family in families] + ["wave32" if is_rdna(arch) else "wave64"]

def _numbers(version):
    return [int(part) for part in version.split(".")]

def _version_facts(version):
    return ["rocm_at_least_" + older.replace(".", "_") for older in reversed(_VERSIONS) if _numbers(older) <= _numbers(version)]

def _fact_impl(ctx):
    archs = ctx.attr._archs[BuildSettingInfo].value
    facts = [fact for arch in archs + (NATIVE_ARCHS if "native" in archs else []) if arch != "native" for fact in _arch_facts(arch)]
    for lock in ctx.files.lock:
        facts += _version_facts(lock.basename.removesuffix(".json"))
    return [config_common.FeatureFlagInfo(value = "true" if ctx.attr.fact in facts else "false")]

_fact = rule(
    implementation = _fact_impl,
    attrs = {
        "fact": attr.string(),
        "lock": attr.label(allow_files = True),
        "_archs": attr.label(default = "//rocm_toolchain:archs"),
    },
)

def select_settings(name):
    """Declares the settings.

    Args:
      name: what the names of their private flags start with.
    """
    chains = [_arch_facts(arch) for archs in _GENERATIONS.values() for arch in archs] + [_version_facts(_VERSIONS[-1])]

    # Each setting also asks for all that it implies, so that select() prefers it to those.
    implied = {fact: chain[i:] for chain in chains for i, fact in enumerate(chain)}
    for fact in implied:
        lock = select({":rocm_on": "@rocm//private:lock", "//conditions:default": None}) if fact.startswith("rocm_") else None
        _fact(name = name + "_" + fact, fact = fact, lock = lock, visibility = ["//visibility:private"])
    for setting, facts in (implied | {"wave32_and_wave64": ["wave32", "wave64"]}).items():
        native.config_setting(name = setting, flag_values = {":enabled": "true"} | {name + "_" + fact: "true" for fact in facts})
