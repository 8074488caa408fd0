"""What `rocmctl wheel` runs: the build back end, without pip.

usage: build_wheel.py {FOLDER | --print-target} [NAME=VALUE...]
"""

import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[2] / "kernels/python"))

import flash_attn_build
from flash_attn_build import request


def main(destination: str, *assignments: str) -> None:
    settings: dict[str, list[str]] = {}
    for name, _, value in (assignment.partition("=") for assignment in assignments):
        settings.setdefault(name, []).append(value)
    if destination != "--print-target":
        print(Path(destination, flash_attn_build.build_wheel(destination, settings)))
        return
    with flash_attn_build.plain_errors():
        print(request.build_file(request.kernels_for(settings, needs_archs=False)), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
