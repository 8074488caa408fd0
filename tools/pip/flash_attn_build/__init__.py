"""Builds the flash_attn wheel for pip and uv: a back end as PEP 517 describes it."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from flash_attn_rocm import _models

from flash_attn_build import bazel, request
from flash_attn_build.checkout import BuildError


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (BuildError, _models.ModelError, OSError) as error:
        sys.exit(f"flash-attn: {error}")
    except KeyboardInterrupt:
        sys.exit(
            "flash-attn: interrupted. The same command goes on from the kernels that are done."
        )


def get_requires_for_build_wheel(config_settings: request.Settings | None = None) -> list[str]:
    from_hub = any(map(_models.is_hub_name, request.models_of(config_settings or {})))
    return ["huggingface_hub"] if from_hub else []


def build_wheel(
    wheel_directory: str,
    config_settings: request.Settings | None = None,
    metadata_directory: str | None = None,
) -> str:
    with plain_errors():
        return bazel.build(request.kernels_for(config_settings or {}), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: request.Settings | None = None) -> str:
    sys.exit(
        "flash-attn: there is no source distribution. pip installs a release's archive as it is."
    )
