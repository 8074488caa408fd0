"""Which kernel batches a choice of types, head sizes and features needs.

A key never depends on what else a library asks for, so libraries share compiled batches, and a
new type, head size or feature only adds batches. //tools/fmha computes the same keys from CK's
file names, and fails if the two disagree.
"""

visibility("//...")

ARCHS = ["gfx90a", "gfx942", "gfx950"]
DTYPES = ["bf16", "fp16"]
HEAD_DIMS = list(range(8, 257, 8))
FEATURES = ["alibi", "backward", "deterministic", "dropout", "kvcache", "softcap", "varlen"]

HEAD_TILES = [32, 64, 128, 256]

# For each family, the feature that brings it and the features that multiply its batches. At most
# one feature of an inner list is on in a batch.
_FAMILIES = {
    "fwd": (None, [["varlen"], ["alibi", "softcap"], ["dropout"]]),
    "fwd_splitkv": ("kvcache", [["varlen"], ["alibi", "softcap"]]),
    "fwd_appendkv": ("kvcache", []),
    "bwd": ("backward", [["varlen"], ["alibi"], ["dropout"], ["deterministic"]]),
}

def _size_parts(family, head_dim):
    tile = min([tile for tile in HEAD_TILES if tile >= head_dim])
    exact, padded = "_d%d" % tile, "_d%d_padded" % tile
    if family == "fwd":
        return [exact]  # One instance serves every head size up to its tile.
    if head_dim != tile:
        return [padded]
    if family == "fwd_appendkv":
        return [exact, padded]  # Only the padded instances take any number of queries.
    return [exact]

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
      features: Values of FEATURES.

    Returns:
      Sorted keys, such as "bwd_bf16_d128_padded_varlen".
    """
    return sorted({
        family + "_" + dtype + size + variant: None
        for family, (needs, axes) in _FAMILIES.items()
        if needs == None or needs in features
        for variant in _variant_parts(axes, features)
        for dtype in dtypes
        for head_dim in head_dims
        for size in _size_parts(family, head_dim)
    })
