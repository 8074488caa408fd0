"""Writes the attention instances of Composable Kernel's generator as JSON, in its own order.

usage: ck_instances.py GENERATOR OUTPUT [FOLDER]

GENERATOR is CK's generate.py. FOLDER gets the files that it writes for the same instances.
"""

import dataclasses
import importlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# The GPU for which CK generates each family's instances. The others of the family run the same.
TARGETS = {"cdna": "gfx90a", "rdna": "gfx1201"}
MODULES = ["fwd", "fwd_splitkv", "bwd"]
# Receipt 2 is flash-attention's own.
REQUEST = {"receipt": 2, "optdim_list": [32, 64, 128, 256]}
MASK = {"mask_impl": "simplified"}

# Each trait that the C ABI chooses by, with CK's field and the values that turn it on.
FLAGS = {
    "varlen": ("F_mode", ["group"]),
    "mask": ("F_mask", ["s_mask"]),
    "alibi": ("F_bias", ["alibi"]),
    "dropout": ("F_dropout", ["t", "dropout_wg16"]),
    "softcap": ("F_logits", ["t"]),
    "paged": ("F_pagedkv", ["t"]),
    "lse": ("F_lse", ["t"]),
}
PADDING = ["F_spad", "F_skpad", "F_dpad", "F_dvpad"]
DESCRIPTIVE = ["F_dtype", "F_vlayout", "tag", "mask_impl"]
OFF = ["f", "no", "s_no", "batch"]

# The aliases of the kernel's type lie between the test of the GPU and CK's own launcher, which logs,
# throws, and instantiates kernels that no call reaches.
DECLARATIONS = re.compile(
    r"^#if [^\n]*\n(.*?)^using \w+ =\s*fmha_\w+_traits_<", re.DOTALL | re.MULTILINE
)
KERNEL = re.compile(r"struct (instance) \{|using (fmha_\w*kernel\w*) =")


def load(name: str) -> Any:
    return importlib.import_module("codegen.ops.fmha_" + name)


def generate(target: str) -> Iterator[tuple[str, list[Any]]]:
    """Yields each family of kernels with its instances."""
    asked = {"targets": [target], "kernel_filter": "", **REQUEST}
    yield "fwd", load("fwd").get_fwd_blobs(**asked, **MASK)[1]
    yield "fwd_splitkv", load("fwd_splitkv").get_fwd_splitkv_blobs(**asked, **MASK)
    backward = load("bwd").get_bwd_blobs(targets=[target], filter_list="", **REQUEST, **MASK)
    yield "bwd", backward[2]  # The C ABI has its own kernels for the steps before and after.


def fields_of(part: Any) -> dict[str, Any]:
    """Returns the fields of an instance, with those of its tile and its pipeline."""
    fields = {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}
    for name in ["F_tile", "F_pipeline"]:
        if name in fields:
            fields.update(fields_of(fields.pop(name)))
    return fields


def is_wanted(fields: dict[str, Any]) -> bool:
    """Tells whether the instance has no trait, such as a newer CK's sinks, that no call turns on."""
    known = dict(FLAGS.values())
    others = (
        value in OFF or value in known.get(name, [])
        for name, value in fields.items()
        if isinstance(value, str) and name not in PADDING + DESCRIPTIVE
    )
    return (
        all(others)
        and fields["F_dtype"] in ["fp16", "bf16"]
        and fields.get("F_vlayout", "row") == "row"
        and str(fields.get("F_constraint", "true")) == "true"
        and fields.get("F_dpad") != 1  # Every head size is a multiple of 8.
    )


def describe(gpus: str, family: str, kernel: Any, fields: dict[str, Any]) -> dict[str, Any]:
    found = DECLARATIONS.search(kernel.template)
    alias = found and KERNEL.search(found[1])
    if not found or not alias:
        raise ValueError(f"{kernel.filename} declares no kernel before its launcher's traits")
    return {
        "name": Path(kernel.filename).stem,
        "gpus": gpus,
        "family": family,
        "dtype": fields["F_dtype"],
        "head_dim": fields["F_hdim"],
        "tile_q": fields["F_bm0"],
        "tile_k": fields["F_bn0"],
        **{trait: fields.get(name) in on for trait, (name, on) in FLAGS.items()},
        # A kernel that has no such trait serves every length.
        "pad_q": fields.get("F_spad", "t") == "t",
        "pad_k": fields.get("F_skpad", "t") == "t",
        "pad_head": fields["F_dvpad"] in ["t", 8],
        "declarations": found[1].strip(),
        "kernel": alias[1] or alias[2],
    }


def instances() -> Iterator[dict[str, Any]]:
    for gpus, target in TARGETS.items():
        for family, kernels in generate(target):
            for kernel in kernels:
                if is_wanted(fields := fields_of(kernel)):
                    yield describe(gpus, family, kernel, fields)


def write_files(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name in MODULES:
        load(name).write_blobs(list(TARGETS.values()), folder, "", **REQUEST, **MASK)


def main(generator: str, output: str, folder: str = "") -> None:
    sys.dont_write_bytecode = True  # CK's folder is an input.
    sys.path.insert(0, str(Path(generator).parent))
    Path(output).write_text(json.dumps(list(instances()), indent=1), encoding="utf-8")
    if folder:
        write_files(Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
