"""Reads from a model's config.json which attention calls it makes.

It needs only the standard library, but for a name on the hub. //tools/pip uses it too.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flash_attn_rocm import _model_types
from flash_attn_rocm._kernel_set import DTYPES, Need

_MAX_BYTES, _MAX_DEPTH, _MAX_HEAD_DIM = 16 << 20, 8, 256
_DTYPES = {"bfloat16": ("bf16",), "float16": ("fp16",), "float32": DTYPES}

# Where several are given, the first counts: Qwen2-VL's tower has its output's width as hidden_size.
_WIDTHS = ("embed_dim", "hidden_size", "d_model", "n_embd", "n_embed", "dim")
_HEADS = ("num_attention_heads", "num_heads", "n_heads", "n_head", "attention_heads")
_HALVES = ("encoder_attention_heads", "decoder_attention_heads")
_HEAD_DIMS = ("attention_head_dim", "head_dim", "kv_channels")
_LATENT = ("qk_nope_head_dim", "qk_rope_head_dim")
_DROPOUTS = ("attention_dropout", "attention_probs_dropout_prob", "attn_pdrop")
_SOFTCAP = "attn_logit_softcapping"
_KNOWN = {*_HEADS, *_HALVES, *_HEAD_DIMS, *_LATENT, _SOFTCAP, "alibi", "qk_head_dim", "v_head_dim"}

# A field with such a name may change the calls, unless it is about something other than attention.
_SUSPECT = re.compile(
    r"head_?(dim|size)|heads|soft_?cap|logit_cap|alibi|relative_(att|pos)|rel_pos"
)
_HARMLESS = re.compile(
    r"key_value|kv_heads|query_heads|mamba|ssm|^linear_|^final_|^index_|router|^alibi_bias_max$"
    r"|^pruned_heads$|^(prediction|global_pointer)_head"
)
_NO_PARTS = re.compile(r"quantization|compression|generation|rope|task_specific|label|auto_map")
_TOWERS = re.compile(r"vision|visual|audio|encoder")


class ModelError(Exception):
    """A configuration cannot be had, or not understood."""


class _Part:
    """One object of the configuration, such as its `text_config`."""

    def __init__(self, path: str, fields: dict[str, Any]) -> None:
        self.path = path
        self.kind = str(fields.get("model_type"))
        # MPT and DBRX keep some fields apart.
        apart = fields.get("attn_config")
        self.fields = {
            **_model_types.DEFAULTS.get(self.kind, {}),
            **fields,
            **(apart if isinstance(apart, dict) else {}),
        }

    def refuse(self, name: str, why: str) -> ModelError:
        value = json.dumps(self.fields[name])[:60] if name in self.fields else "missing"
        return ModelError(f"{self.path}{name} is {value}, {why}")

    def first(self, names: tuple[str, ...]) -> str | None:
        return next((name for name in names if self.fields.get(name) is not None), None)

    def count(self, name: str, least: int = 1) -> int:
        value = self.fields.get(name)
        if type(value) is not int or value < least:
            raise self.refuse(name, "but the head size needs it as a positive whole number")
        return value

    def is_on(self, name: str) -> bool:
        value = self.fields.get(name)
        if not isinstance(value, (int, float, type(None))):
            raise self.refuse(name, "but must be a number, true or false")
        return bool(value)

    def head_dims(self) -> Iterator[tuple[str, int]]:
        """Yields each head size of its queries and keys, with the field that gives it."""
        if latent := self.first(_LATENT):
            yield latent, sum(self.count(name, least=0) for name in _LATENT)
        elif stated := self.first(_HEAD_DIMS):
            yield stated, self.count(stated)
        else:
            halves = [name for name in _HALVES if name in self.fields]
            for heads in halves or filter(None, [self.first(_HEADS)]):
                width = self.first(_WIDTHS) or "hidden_size"
                size, rest = divmod(self.count(width), self.count(heads))
                if rest:
                    raise self.refuse(width, f"which {heads} does not divide")
                yield width, size

    def features(self, trains: bool) -> set[str]:
        for name, value in self.fields.items():
            if (
                value
                and name not in _KNOWN
                and _SUSPECT.search(name)
                and not _HARMLESS.search(name)
            ):
                raise self.refuse(name, "and what that does to attention is not known")
        positions = self.fields.get("position_embedding_type")
        if str(positions).startswith("relative"):
            raise self.refuse("position_embedding_type", "but no kernel adds a learnt bias")
        has = {
            "alibi": self.is_on("alibi")
            or positions == "alibi"
            or self.kind in _model_types.ALWAYS_ALIBI,
            "softcap": self.is_on(_SOFTCAP),
            "dropout": trains and any(map(self.is_on, _DROPOUTS)),
            "backward": trains,
            "varlen": True,
        }
        if has["alibi"] and has["softcap"]:
            raise self.refuse(_SOFTCAP, "but no kernel has both a soft cap and ALiBi")
        return {name for name, needed in has.items() if needed}

    def dtypes(self, inherited: tuple[str, ...]) -> tuple[str, ...]:
        name = self.first(("dtype", "torch_dtype"))
        # transformers loads every part in the whole model's type.
        if name is None or inherited != DTYPES:
            return inherited
        if str(self.fields[name]) not in _DTYPES:
            raise self.refuse(name, f"but must be one of {', '.join(_DTYPES)}")
        return _DTYPES[self.fields[name]]

    def parts(self) -> Iterator[_Part]:
        for name, value in self.fields.items():
            if isinstance(value, dict) and name != "attn_config" and not _NO_PARTS.search(name):
                yield _Part(f"{self.path}{name}.", value)


def _needs(
    part: _Part, trains: bool, dtypes: tuple[str, ...], decodes: bool, depth: int
) -> Iterator[tuple[str, Need]]:
    if depth > _MAX_DEPTH:
        raise ModelError(f"{part.path[:-1]} is nested over the limit of {_MAX_DEPTH} deep")
    if part.kind in _model_types.WITHOUT_ATTENTION:
        return
    if part.kind in _model_types.IRREGULAR:
        raise part.refuse("model_type", "whose head sizes do not follow from its fields")
    dtypes = part.dtypes(dtypes)
    is_encoder = part.kind in _model_types.ENCODERS or _TOWERS.search(part.path)
    decodes = part.is_on("is_decoder") or (decodes and not is_encoder)
    features = frozenset(part.features(trains) | ({"kvcache"} if decodes else set()))
    found = {}
    for index, (field, size) in enumerate(part.head_dims()):
        if not 0 < size <= _MAX_HEAD_DIM:
            why = f"which gives a head size of {size}; the kernels' largest is {_MAX_HEAD_DIM}"
            raise part.refuse(field, why)
        name = f"{part.path}decoder" if index else part.path[:-1] or "model"
        # flash_attn pads other sizes to a multiple of 8.
        found[name] = Need(size + -size % 8, features, dtypes)
    for inner in part.parts():
        found.update(_needs(inner, trains, dtypes, decodes, depth + 1))
    is_a_model = not depth or "model_type" in part.fields or part.path.endswith("text_config.")
    if is_a_model and not found:
        raise part.refuse(_HEADS[0], "and no other field gives a head size")
    yield from found.items()


def needs_of(config: dict[str, Any], trains: bool) -> dict[str, Need]:
    """Returns the calls of each part of a model."""
    return dict(_needs(_Part("", config), trains, DTYPES, decodes=True, depth=0))


def find_config(model: str) -> Path:
    """Takes a file, a folder, or a name on the Hugging Face hub."""
    path = Path(model).expanduser()
    if model and path.exists():
        return path / "config.json" if path.is_dir() else path
    if not is_hub_name(model):
        raise ModelError(f"there is no folder {model!r}, and that is no name on the hub")
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise ModelError(
            f"there is no folder {model!r}. For a name on the hub, pip install huggingface_hub"
        ) from None
    try:
        return Path(hf_hub_download(model, "config.json"))
    except Exception as error:  # Its errors have no common base.
        raise ModelError(
            f"there is no folder {model!r}, and the hub gave no config.json for it. Check the "
            f"name, run `hf auth login` for a gated model, or give its folder: {error}"
        ) from error


def is_hub_name(model: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", model))


def read(model: str, trains: bool) -> dict[str, Need]:
    """Is `needs_of` for what `find_config` takes."""
    path = find_config(model)
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"it is over the limit of {_MAX_BYTES >> 20} MiB")
        config = json.loads(path.read_bytes())
        if not isinstance(config, dict):
            raise TypeError("it holds no JSON object")
    except (OSError, TypeError, ValueError, RecursionError) as error:
        raise ModelError(f"cannot read {path} as a model's config.json: {error}") from None
    try:
        return needs_of(config, trains)
    except ModelError as error:
        raise ModelError(
            f"{model}: {error}. Correct the file, or name head_dims and features in place of the model"
        ) from None
