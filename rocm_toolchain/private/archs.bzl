"""GPU architectures: LLVM target IDs, such as gfx90a or gfx90a:xnack-."""

visibility("//...")

# Product names that people give in place of an architecture, by how they start.
_PRODUCTS = {
    "cdna1": "gfx908",
    "cdna2": "gfx90a",
    "cdna3": "gfx942",
    "cdna4": "gfx950",
    "mi100": "gfx908",
    "mi2": "gfx90a",
    "mi30": "gfx942",
    "mi325": "gfx942",
    "mi35": "gfx950",
    "mi50": "gfx906",
    "mi60": "gfx906",
    "navi21": "gfx1030",
    "navi31": "gfx1100",
    "rx6800": "gfx1030",
    "rx6900": "gfx1030",
    "rx7900": "gfx1100",
    "rx9070": "gfx1201",
    "w6800": "gfx1030",
    "w7900": "gfx1100",
}
_SRAMECC_PROCESSORS = ["gfx906", "gfx908", "gfx90a", "gfx942", "gfx950"]

def processor_of(arch):
    """Returns "gfx90a" for "gfx90a:xnack-"."""
    return arch.partition(":")[0]

def is_rdna(arch):
    """Tells whether this is a Radeon architecture, gfx10 or later."""
    return processor_of(arch).startswith("gfx1")

def _features_of(processor):
    return (["sramecc"] if processor in _SRAMECC_PROCESSORS else []) + (
        ["xnack"] if processor.startswith(("gfx801", "gfx810", "gfx9", "gfx101")) else []
    )

def _advice(processor, known):
    plain = "".join([c for c in processor.lower().elems() if c.isalnum()])
    plain = plain.removeprefix("amd").removeprefix("instinct").removeprefix("radeon")
    guesses = [plain, "gfx" + plain] + [arch for name, arch in _PRODUCTS.items() if plain.startswith(name)]
    for guess in guesses:
        if guess in known:
            return "Did you mean '{}'?".format(guess)
    return "Name one architecture in each entry; `rocminfo` prints your GPU's. This SDK has: {}.".format(", ".join(known))

def _check_arch(arch, known):
    """Returns the canonical target ID and an error, one of them None."""
    processor = processor_of(arch)
    if processor not in known:
        return None, "unknown GPU architecture '{}'. {}".format(processor, _advice(processor, known))
    allowed = _features_of(processor)
    features = {}
    for feature in arch.split(":")[1:]:
        if feature[:-1] not in allowed or not feature.endswith(("+", "-")) or feature[:-1] in features:
            choices = " and ".join(["{0}+ or {0}-".format(name) for name in allowed])
            return None, "bad target feature '{}' in '{}'. {} takes {}.".format(feature, arch, processor, choices or "none")
        features[feature[:-1]] = feature
    return ":".join([processor] + sorted(features.values())), None

def resolve_archs(archs, toolchain, where):
    """Checks architectures, and fails with the likely right name for a wrong one.

    Args:
      archs: target IDs, or "native", as the user wrote them.
      toolchain: the HipToolchainInfo.
      where: the attribute or flag that they came from, for messages.

    Returns:
      Canonical target IDs, sorted, each once.
    """
    if not archs:
        fail("{}: no GPU architecture. Name one, such as gfx90a.".format(where))
    if "native" in archs:
        if not toolchain.native_archs:
            fail("{}: 'native' needs an AMD GPU, and this machine's driver lists none. Name the architecture, such as gfx90a; `rocmctl doctor` looks at the machine.".format(where))
        archs = [arch for arch in archs if arch != "native"] + toolchain.native_archs
    resolved = {}
    by_processor = {}
    for arch in archs:
        target, error = _check_arch(arch, toolchain.archs)
        if error:
            fail("{}: {}".format(where, error))

        # The runtime could not choose between a build for any setting of a feature and one for a given setting.
        other = by_processor.setdefault(processor_of(target), target)
        if [f[:-1] for f in other.split(":")] != [f[:-1] for f in target.split(":")]:
            fail("{}: '{}' and '{}' overlap. Name the same features in both, or keep one.".format(where, other, target))
        resolved[target] = None
    return sorted(resolved)
