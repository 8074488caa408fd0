"""The copy of rules_rocm that is being built, and the folder that outlives it."""

from __future__ import annotations

import os
import runpy
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]

# The rules' own lists of architectures, features and batches.
KEYS = runpy.run_path(
    str(ROOT / "rules/private/attention/keys.bzl"), {"visibility": lambda packages: None}
)


class BuildError(Exception):
    """Has the cause and the fix, for someone who knows nothing of Bazel."""


def cache() -> Path:
    """Lies in the launcher's cache."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("RULES_ROCM_CACHE") or home / "rules_rocm").absolute() / "pip"
