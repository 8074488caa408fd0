"""Reads an SDK lock. `rocmctl lock --check` validates one in full."""

_FORMAT_VERSION = 1
_COMPONENTS = ["compiler", "hip", "python", "runtime", "sysroot"]
_WORD = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-._~"

def _refuse(label, problem):
    fail("SDK lock {}: {}. Write it again with `rocmctl lock`.".format(label, problem))

def _field(label, parent, name, kind):
    if type(parent) != "dict" or type(parent.get(name)) != kind:
        _refuse(label, "'{}' is missing or is not of type {}".format(name, kind))
    return parent[name]

def _path(label, parent, name):
    """A field that goes into URLs, scripts and BUILD files, and so must be plain."""
    value = _field(label, parent, name, "string")
    if any([part in ["", ".", ".."] or part.lstrip(_WORD) for part in value.split("/")]):
        _refuse(label, "'{}' is {}, not a plain relative path".format(name, repr(value)))
    return value

def _package(label, package):
    sha256 = _field(label, package, "sha256", "string")
    if len(sha256) != 64 or sha256.lstrip("0123456789abcdef"):
        _refuse(label, "{} is not a sha256".format(repr(sha256)))
    return _path(label, package, "path"), sha256

def _component(label, component):
    archive = _field(label, component, "archive", "dict")
    if archive.get("kind") != "debian":
        _refuse(label, "archive kind {} is unknown".format(repr(archive.get("kind"))))
    return struct(
        snapshot = _path(label, archive, "snapshot"),
        packages = dict([_package(label, p) for p in _field(label, component, "packages", "list")]),
    )

def read_lock(text, label):
    """Decodes a lock, and fails with the cause if it cannot be used.

    Args:
      text: the file's content.
      label: the file, for messages.

    Returns:
      A struct of `version` (major.minor), `llvm_prefix`, `hip_prefix` and `components`, which maps
      a name to a struct of `snapshot` and `packages` (pool path to sha256).
    """

    # An editor may have put a byte-order mark, three bytes here, before the first brace.
    start = text.find("{")
    lock = json.decode(text[start:], default = None) if text[:start].strip() in ["", "\357\273\277"] else None
    if type(lock) != "dict":
        _refuse(label, "it is not a JSON object in UTF-8")
    format_version = _field(label, lock, "format_version", "int")
    if format_version > _FORMAT_VERSION:
        fail("SDK lock {} has format {}, and this rules_rocm reads up to {}. Upgrade rules_rocm.".format(
            label,
            format_version,
            _FORMAT_VERSION,
        ))
    components = {
        _path(label, component, "name"): _component(label, component)
        for component in _field(label, lock, "components", "list")
    }
    for name in _COMPONENTS:
        if name not in components:
            _refuse(label, "it has no component '{}'".format(name))
    layout = _field(label, lock, "layout", "dict")
    return struct(
        version = ".".join(_path(label, lock, "rocm_version").split(".")[:2]),
        llvm_prefix = _path(label, layout, "llvm_prefix"),
        hip_prefix = _path(label, layout, "hip_prefix"),
        components = components,
    )
