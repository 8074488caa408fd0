"""What this wheel was built from and for."""

import functools
import importlib.metadata
import json
import shlex
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from flash_attn_rocm._kernel_set import KernelSet

FOLDER = Path(__file__).parent
_FORMAT_VERSION = 1


def damaged(problem: object) -> RuntimeError:
    return RuntimeError(f"flash_attn is damaged ({problem}): install its wheel again")


@functools.cache
def description() -> dict[str, Any]:
    path = FOLDER / "build.json"
    try:
        build = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise damaged(f"cannot read {path}: {error}") from None
    if not isinstance(build, dict) or build.get("format_version") != _FORMAT_VERSION:
        raise damaged(f"{path} is not of format version {_FORMAT_VERSION}")
    return build


def kernels() -> KernelSet:
    return KernelSet.of(description())


def advice(wanted: KernelSet, change_to_library: str) -> str:
    """Says how to get a wheel with these kernels in place of this one."""
    label = description()["label"]
    in_bazel = f"{change_to_library} ({label})"
    if "score_mod" in description():
        return in_bazel
    source = _pip_source()
    # pip would otherwise reuse the wheel that it built from a commit, whatever the settings are.
    command = shlex.join(["pip", "install", "--no-cache-dir", source or ".", *wanted.pip_options()])
    with_pip = f"run `{command}`" + ("" if source else " in a checkout of rules_rocm")
    is_ours = label.startswith(("//kernels:", "//pip_request:"))
    return with_pip if is_ours else f"{in_bazel}, or {with_pip}"


def _pip_source() -> str:
    """Returns the repository, folder or source archive that pip built this wheel from, or ""."""
    installed = importlib.metadata.distributions(name="flash_attn", path=[str(FOLDER.parent)])
    record = next((found.read_text("direct_url.json") for found in installed), None)
    origin = json.loads(record or "{}")
    url: str = origin.get("url", "")
    if "vcs_info" in origin:
        return f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
    if "dir_info" in origin:
        return url2pathname(urlsplit(url).path)
    return "" if url.endswith(".whl") else url
