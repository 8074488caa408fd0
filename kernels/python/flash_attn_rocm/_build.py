"""What this wheel was built from and for."""

import functools
import json
from pathlib import Path
from typing import Any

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
