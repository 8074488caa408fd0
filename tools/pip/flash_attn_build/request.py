"""Turns pip's settings into a set of kernels, and that into Bazel targets."""

from __future__ import annotations

import dataclasses
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Union

from flash_attn_rocm import _models
from flash_attn_rocm._kernel_set import KernelSet

from flash_attn_build import machine
from flash_attn_build.checkout import KEYS, BuildError

Settings = Mapping[str, Union[str, Sequence[str]]]

_NAMES = ("model", "train", "archs", "dtypes", "head_dims", "features")
_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_TYPE_NAMES = {"bfloat16": "bf16", "float16": "fp16"}


def _values(settings: Settings, name: str) -> list[str]:
    given = settings.get(name, [])
    return [given] if isinstance(given, str) else list(given)


def _words(texts: Sequence[str]) -> list[str]:
    return re.findall(r"[^,;\s]+", " ".join(texts).lower())


def _checked(
    name: str, words: Sequence[str], allowed: Sequence[Any], advice: str = ""
) -> list[Any]:
    by_text = {str(value): value for value in allowed}
    for word in words:
        if word not in by_text:
            raise BuildError(
                f"{name} has {word!r}. {advice or 'Choose from ' + ', '.join(by_text)}."
            )
    return [by_text[word] for word in words]


def _archs(settings: Settings, required: bool) -> list[str]:
    source, named = "archs", _words(_values(settings, "archs"))
    if not named:
        source, named = "GPU_ARCHS", _words([os.environ.get("GPU_ARCHS", "")]) or ["native"]
    # The kernels run with any setting of features such as ":xnack-".
    archs = [word.partition(":")[0] for word in named if word != "native"]
    if "native" in named:
        gpus = machine.gpus()
        usable = [gpu for gpu in gpus if gpu in KEYS["ARCHS"]]
        if required and not usable:
            has = f"no kernels exist for {', '.join(gpus)}" if gpus else "no AMD GPU is to be seen"
            raise BuildError(
                f"{has} on this machine. Name the GPUs to build for, as in GPU_ARCHS=gfx90a or "
                f"-C archs=gfx90a. Choose from {', '.join(KEYS['ARCHS'])}."
            )
        archs += usable
    return _checked(source, archs, list(KEYS["ARCHS"]))


def models_of(settings: Settings) -> list[str]:
    # pip runs us in the checkout, or in its own clone. A folder is relative to where the user is.
    here = Path(os.environ.get("PWD", "."))
    names = _values(settings, "model")
    return [str(here / name) if name and (here / name).exists() else name for name in names]


def _for_models(models: list[str], trains: bool) -> KernelSet:
    kernels = KernelSet.exactly_for(
        need for model in models for need in _models.read(model, trains).values()
    )
    # It costs no compile, and some trainers ask for it.
    return dataclasses.replace(kernels, features=kernels.features + ("deterministic",) * trains)


def kernels_for(settings: Settings, needs_archs: bool = True) -> KernelSet:
    _checked("-C", list(settings), _NAMES)
    truths = _checked("train", _words(_values(settings, "train")), list(_TRUTH), "Write train=true")
    trains = any(_TRUTH[word] for word in truths)
    archs = _archs(settings, needs_archs)
    models = models_of(settings)
    chosen = dataclasses.asdict(_for_models(models, trains)) if models else dict(KEYS["WHEEL_SET"])

    stated = {name: _words(_values(settings, name)) for name in _NAMES[3:] if name in settings}
    if stated.get("dtypes"):
        types = [_TYPE_NAMES.get(word, word) for word in stated["dtypes"]]
        chosen["dtypes"] = _checked("dtypes", types, KEYS["DTYPES"])
    if stated.get("head_dims"):
        advice = "A head size is a multiple of 8 from 8 to 256"
        chosen["head_dims"] = _checked("head_dims", stated["head_dims"], KEYS["HEAD_DIMS"], advice)
    sized = [f"{name}@{size}" for name in KEYS["SIZED_FEATURES"] for size in chosen["head_dims"]]
    possible = KEYS["FEATURES"] + sized
    if "features" in stated:
        chosen["features"] = _checked("features", stated["features"], possible)
    # That of a head size which `head_dims` has replaced goes with it.
    features = [name for name in chosen["features"] if name in possible] + ["backward"] * trains
    if "deterministic" in features and "backward" not in features:
        raise BuildError(
            "features has deterministic, which needs backward. Add that, or remove it."
        )
    return KernelSet.of({**chosen, "archs": archs, "features": features})


def build_file(kernels: KernelSet) -> str:
    attributes = "".join(
        f"    {name} = {json.dumps(held)},\n"
        for name, held in dataclasses.asdict(kernels).items()
        if held
    )
    return f"""\
load("@rules_rocm//rules:defs.bzl", "flash_attention_kernels", "flash_attention_library", "flash_attention_wheel")

flash_attention_library(
    name = "attention",
{attributes})

flash_attention_kernels(
    name = "kernels",
    library = ":attention",
)

flash_attention_wheel(
    name = "wheel",
    digest_in_version = True,
    library = ":kernels",
)
"""
