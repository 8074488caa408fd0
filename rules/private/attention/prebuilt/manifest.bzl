"""Reads as much of a package's manifest as analysis needs. //tools/attention/prebuilt checks all of it."""

visibility("//...")

DATA_FOLDER = "share/rocm_flash_attention/"
MANIFEST_PATH = DATA_FOLDER + "manifest.json"
SDK_LOCK_PATH = DATA_FOLDER + "sdk.lock.json"

_FORMAT_VERSION = 1
_MAX_SIZE = 1 << 20
_WORD = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-._"
_FIELDS = {"files": "dict", "kernels": "dict", "label": "string", "library": "string", "min_runtime": "string", "rocm": "string"}

def is_plain_path(path):
    """Tells whether a path stays below its folder, and can go into a URL or a label as it is."""
    return all([part not in ["", ".", ".."] and not part.lstrip(_WORD) for part in path.split("/")])

def _damage(manifest):
    for name, kind in _FIELDS.items():
        if type(manifest.get(name)) != kind:
            return "'{}' is missing or is not of type {}".format(name, kind)
    for name, kind in {"archs": "string", "dtypes": "string", "features": "string", "head_dims": "int"}.items():
        values = manifest["kernels"].setdefault(name, [])
        if type(values) != "list" or any([type(value) != kind for value in values]):
            return "'{}' is not a list of type {}".format(name, kind)
    for path in manifest["files"]:
        if not is_plain_path(path):
            return "{} is not a plain relative path".format(repr(path))
    for path in [manifest["library"], SDK_LOCK_PATH]:
        if path not in manifest["files"]:
            return "'files' lacks " + path
    return None

def read_manifest(text):
    """Decodes a manifest.

    Args:
      text: the file's content.

    Returns:
      The manifest, as a dict, and a sentence on why it cannot be used. One of them is None.
    """
    if len(text) > _MAX_SIZE:
        return None, "Its manifest is over the limit of 1 MiB."
    manifest = json.decode(text.removeprefix("\357\273\277"), default = None)
    version = manifest.get("format_version") if type(manifest) == "dict" else None
    if type(version) != "int" or version < 1:
        damage = "it is not a JSON object with a format_version"
    elif version > _FORMAT_VERSION:
        return None, "Its manifest has format {}, and this rules_rocm reads up to {}. Upgrade rules_rocm.".format(version, _FORMAT_VERSION)
    else:
        damage = _damage(manifest)
    if damage:
        return None, "Its manifest is damaged: {}. Make the package again with flash_attention_package.".format(damage)
    return manifest, None
