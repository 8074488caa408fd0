"""Finds a package of prebuilt kernels that serves a request. Bazel then checks it in full."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flash_attn_rocm._kernel_set import KernelSet

from flash_attn_build.checkout import ROOT, BuildError
from flash_attn_build.progress import say

PREFIX_VARIABLE, _URL_VARIABLE = "RULES_ROCM_KERNELS_PREFIX", "RULES_ROCM_KERNELS_URL"
_MANIFEST = "share/rocm_flash_attention/manifest.json"
_LIST, _LIST_FORMAT = "kernels.json", 1


def _serves(held: KernelSet, wanted: KernelSet) -> bool:
    return set(wanted.archs) <= set(held.archs) and all(map(held.serves, wanted.needs()))


def _read(path: Path, key: str, source: str) -> Any:
    try:
        document = json.loads(path.read_bytes())
        if document["format_version"] != _LIST_FORMAT:
            raise ValueError("its format is newer than this rules_rocm's")
        return document[key]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BuildError(
            f"cannot read {path.name} of {source} ({error}). Correct or unset it."
        ) from None


def _download(name: str, destination: Path) -> None:
    url = f"{os.environ[_URL_VARIABLE].rstrip('/')}/{name}"
    script = ["bash", str(ROOT / "tools/mirrors/download.sh"), str(destination)]
    environment = {**os.environ, "DOWNLOAD_URL": url}
    if subprocess.run(script, env=environment, stdout=subprocess.DEVNULL, check=False).returncode:
        raise BuildError(
            f"cannot get {name} from {_URL_VARIABLE}. Correct it, or unset it to compile."
        )


def _unpack(entry: dict[str, Any], folder: Path) -> Path:
    if not re.fullmatch(r"\w[\w.+-]*", entry["file"]):
        raise ValueError(f"{entry['file']!r} is no plain name")
    archive, prefix = folder / "package.tar.gz", folder / "package"
    _download(entry["file"], archive)
    if hashlib.sha256(archive.read_bytes()).hexdigest() != entry["sha256"]:
        raise ValueError(f"{entry['file']} does not have the sha256 that it lists")
    prefix.mkdir()
    subprocess.run(["tar", "--no-same-owner", "-xzf", archive, "-C", prefix], check=True)
    return prefix


def _serving(wanted: KernelSet, folder: Path) -> Iterator[tuple[Path, KernelSet]]:
    for prefix in filter(None, os.environ.get(PREFIX_VARIABLE, "").split(":")):
        held = KernelSet.of(_read(Path(prefix, _MANIFEST), "kernels", PREFIX_VARIABLE))
        if _serves(held, wanted):
            yield Path(prefix).absolute(), held
    if os.environ.get(_URL_VARIABLE):
        _download(_LIST, folder / _LIST)
        for entry in _read(folder / _LIST, "packages", _URL_VARIABLE):
            if _serves(held := KernelSet.of(entry["kernels"]), wanted):
                yield _unpack(entry, folder), held


def find(wanted: KernelSet, folder: Path) -> tuple[Path, KernelSet] | None:
    """Returns an unpacked package and what it holds. A download goes into `folder`."""
    try:
        found = next(_serving(wanted, folder), None)
    except (AttributeError, KeyError, TypeError, ValueError, subprocess.SubprocessError) as error:
        raise BuildError(
            f"the prebuilt kernels are damaged ({error}). "
            f"To compile, unset {PREFIX_VARIABLE} and {_URL_VARIABLE}."
        ) from None
    if found is None and (os.environ.get(PREFIX_VARIABLE) or os.environ.get(_URL_VARIABLE)):
        say("no prebuilt package has all of these kernels, so they are compiled")
    return found
