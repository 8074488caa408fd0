"""Which kernel batches a choice of types, head sizes and features needs.

A key never depends on what else a library asks for, so libraries share compiled batches, and a
new type, head size or feature only adds batches. //tools/attention/fmha computes the same keys from the
instances' traits, and fails if the two disagree. //tools/pip runs this file as Python.
"""

visibility("//...")

# The architectures of each family of GPUs share their instances, and so their host objects.
GPU_FAMILIES = {
    "cdna": ["gfx908", "gfx90a", "gfx942", "gfx950"],
    "rdna": ["gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1200", "gfx1201"],
}
GPUS_OF = {arch: gpus for gpus, archs in GPU_FAMILIES.items() for arch in archs}

ARCHS = GPUS_OF.keys()
DTYPES = ["bf16", "fp16"]
HEAD_DIMS = list(range(8, 257, 8))
FEATURES = ["alibi", "backward", "deterministic", "dropout", "kvcache", "softcap", "varlen"]

# One of these may be given for one head size alone, as "dropout@64".
SIZED_FEATURES = ["alibi", "dropout", "softcap"]

# The set of the ready-made wheels and packages. The soft cap is Gemma 2's, and dropout BERT's.
WHEEL_SET = {
    "dtypes": DTYPES,
    "features": ["backward", "deterministic", "dropout@64", "kvcache", "softcap@256", "varlen"],
    "head_dims": [64, 128, 256],
}

HEAD_TILES = [32, 64, 128, 256]

# For each family, the feature that brings it and the features that multiply its batches. At most
# one feature of an inner list is on in a batch. "varlen" and "deterministic" need no batch.
_FAMILIES = {
    "fwd": (None, [["alibi", "softcap"], ["dropout"]]),
    "fwd_splitkv": ("kvcache", [["alibi", "softcap"]]),
    "bwd": ("backward", [["alibi", "softcap"], ["dropout"]]),
}

_SCORE_MOD = "_scoremod"

def _size_part(family, head_dim, variant):
    tile = min([tile for tile in HEAD_TILES if tile >= head_dim])

    # The other families need their padded instances for every head size, and a feature has only those.
    is_padded = head_dim != tile and family == "bwd" and not variant
    return "_d{}{}".format(tile, "_padded" if is_padded else "")

def _features_at(head_dim, features):
    return [name for name in FEATURES if name in features or "{}@{}".format(name, head_dim) in features]

def feature_names(features):
    """Returns the features without the head sizes that some are limited to."""
    return [feature.partition("@")[0] for feature in features]

def _variant_parts(axes, features):
    parts = [""]
    for axis in axes:
        choices = [""] + ["_" + feature for feature in axis if feature in features]
        parts = [part + choice for part in parts for choice in choices]
    return parts

def batch_keys(dtypes = DTYPES, head_dims = HEAD_DIMS, features = FEATURES):
    """Lists the batches that a library needs; by default, every batch.

    Args:
      dtypes: Values of DTYPES.
      head_dims: Values of HEAD_DIMS.
      features: Values of FEATURES, or of SIZED_FEATURES with a head size.

    Returns:
      Sorted keys, such as "bwd_bf16_d128_padded" and "fwd_bf16_d128_dropout".
    """
    return sorted({
        # CK has no backward pass for its soft cap, so that one is a score modifier.
        family + "_" + dtype + _size_part(family, head_dim, variant) + variant.replace("_softcap", _SCORE_MOD if family == "bwd" else "_softcap"): None
        for family, (needs, axes) in _FAMILIES.items()
        if needs == None or needs in features
        for head_dim in head_dims
        for variant in _variant_parts(axes, _features_at(head_dim, features))
        for dtype in dtypes
    })

def score_mod_keys(dtypes = DTYPES, head_dims = HEAD_DIMS, features = FEATURES):
    """Is `batch_keys` for a library with a score modifier.

    Args:
      dtypes: Values of DTYPES.
      head_dims: Values of HEAD_DIMS.
      features: Values of FEATURES.

    Returns:
      Sorted keys, such as "fwd_bf16_d128_scoremod_dropout".
    """
    with_alibi = batch_keys(dtypes, head_dims, ["alibi"] + [feature for feature in features if feature != "kvcache"])
    return sorted([key.replace("_alibi", _SCORE_MOD) for key in with_alibi if "_alibi" in key])

def gpu_families(archs):
    """Returns the keys of GPU_FAMILIES that these architectures belong to."""
    return sorted({GPUS_OF[arch]: None for arch in archs})

def has_score_mod(key):
    """Tells whether each score modifier compiles this batch for itself."""
    return _SCORE_MOD in key

def seed_key(key):
    """Names the batch whose templates are precompiled for this one.

    Args:
      key: A batch's key.

    Returns:
      The key of the batch that has its general instances without features. None for a plain batch: most
      libraries have no other of that kind, and one batch alone compiles faster without a seed.
    """
    words = key.split("_")
    if words[-1] not in FEATURES + ["padded"] or has_score_mod(key):
        return None
    plain = "_".join([word for word in words if word != "padded" and word not in FEATURES])
    return plain + ("_padded" if words[0] == "bwd" else "")
