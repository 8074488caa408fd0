"""This machine's GPUs, and how many compiles fit on it."""

from __future__ import annotations

import contextlib
import math
import os
import re
from pathlib import Path

from flash_attn_build.checkout import BuildError

_BAZELS_MEMORY, _A_COMPILES_MEMORY = 1.5e9, 1.5e9


def _host(path: str) -> Path:
    return Path(os.environ.get("RULES_ROCM_HOST_ROOT") or "/", path)


def _read(path: Path) -> str:
    """A container may lack the file, or hide it."""
    with contextlib.suppress(OSError):
        return path.read_text(encoding="ascii")
    return ""


def _number(text: str, name: str) -> int:
    found = re.search(rf"^{name}\s+(\d+)", text, re.MULTILINE)
    return int(found[1]) if found else 0


def gpus() -> list[str]:
    """Returns the architectures that the HIP runtime will report."""
    nodes = map(_read, _host("sys/class/kfd/kfd/topology/nodes").glob("*/properties"))
    versions = {
        _number(node, "gfx_target_version") for node in nodes if _number(node, "simd_count")
    }
    found = [(number // 10000, number // 100 % 100, number % 100) for number in versions if number]
    override = re.fullmatch(r"(\d+)\.(\d+)\.(\d+)", os.environ.get("HSA_OVERRIDE_GFX_VERSION", ""))
    if found and override:
        found = [(int(override[1]), int(override[2]), int(override[3]))]
    return sorted(f"gfx{major}{minor:x}{stepping:x}" for major, minor, stepping in found)


def _limits(*files: str) -> list[list[int]]:
    """Returns the numbers in these files of our control group and of those above it."""
    own = re.search(r"^0::/(.*)", _read(_host("proc/self/cgroup")), re.MULTILINE)
    group = Path(own[1] if own else "")
    folders = [_host("sys/fs/cgroup") / folder for folder in (group, *group.parents)]
    texts = (_read(folder / file).split() for folder in folders for file in files)
    return [[int(word) for word in words] for words in texts if words and words[0].isdigit()]


def jobs() -> int:
    if stated := os.environ.get("MAX_JOBS", "").strip():
        if not stated.isdecimal() or not 0 < int(stated) <= 1000:
            raise BuildError(
                f"MAX_JOBS is {stated!r}. Set it to a number from 1 to 1000, or unset it."
            )
        return int(stated)
    memory = min(
        [1024 * _number(_read(_host("proc/meminfo")), "MemAvailable:")]
        + [limit for (limit,) in _limits("memory.max", "memory/memory.limit_in_bytes")]
    )
    quotas = [math.ceil(quota / period) for quota, period in _limits("cpu.max")]
    fitting = int((memory - _BAZELS_MEMORY) / _A_COMPILES_MEMORY)
    return max(1, min(len(os.sched_getaffinity(0)), fitting, *quotas))
