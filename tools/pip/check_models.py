"""The validation of a flash_attention_library's `models`.

usage: check_models.py STAMP LABEL ATTRIBUTES_AS_JSON CONFIG...
"""

import json
import sys
from pathlib import Path

from flash_attn_rocm import _models
from flash_attn_rocm._kernel_set import KernelSet


def main(stamp: str, label: str, attributes: str, *configs: str) -> None:
    held = KernelSet.of(json.loads(attributes))
    for config in configs:
        try:
            needs = _models.read(config, trains="backward" in held.features)
        except _models.ModelError as error:
            sys.exit(f"models of {label}: {error}.")
        if lacking := {part: need for part, need in needs.items() if not held.serves(need)}:
            parts = "; ".join(f"{part} needs {need}" for part, need in lacking.items())
            additions = held.including(*lacking.values()).additions_to(held)
            sys.exit(f"{label} does not serve {config}: {parts}. Add {additions}.")
    Path(stamp).touch()


if __name__ == "__main__":
    main(*sys.argv[1:])
