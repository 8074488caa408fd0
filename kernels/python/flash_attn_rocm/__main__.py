"""Reports this wheel's build and the GPU, checks every kind of kernel, and times some."""

from __future__ import annotations

import argparse
import importlib.util
import platform
import sys

from flash_attn_rocm import _build, _library, _models, _runtime


def _show(title: str, value: object) -> None:
    print(f"{title + ':':<16} {value}", flush=True)


def _report_build() -> None:
    build = _build.description()
    _show("flash-attention", build["flash_attention"])
    _show("built from", f"{build['label']} with ROCm {build['rocm']}")
    for_gfx950 = "; a gfx950 needs ROCm 7" if "gfx950" in build["archs"] else ""
    _show("needs", f"ROCm {build['min_runtime']} or later{for_gfx950}")
    for attribute in ("archs", "dtypes", "head_dims", "features"):
        _show(attribute, ", ".join(map(str, build[attribute])) or "none")
    for attribute, expression in build.get("score_mod", {}).items():
        _show(attribute, expression)
    _show("kernels", _library.load().rfa_instance_count())


def _report_model(model: str, trains: bool) -> None:
    held, needs = _build.kernels(), _models.read(model, trains)
    for part, need in needs.items():
        _show("served" if held.serves(need) else "NOT SERVED", f"{part}: {need}")
    if "score_mod" in _build.description():
        raise RuntimeError("this wheel modifies every score, so it serves no model as it is")
    if not all(map(held.serves, needs.values())):
        wanted = held.including(*needs.values())
        fix = f"add {wanted.additions_to(held)} in its flash_attention_library"
        raise RuntimeError(f"this wheel lacks kernels for {model}: {_build.advice(wanted, fix)}")


def _report_and_test_gpu() -> None:
    if importlib.util.find_spec("torch") is None:
        raise RuntimeError("PyTorch is not installed: install a ROCm build of it, 2.4 or later")
    # Imported late, so that the build is reported even if PyTorch does not load.
    import torch

    from flash_attn_rocm import _device, _self_test, _timing

    _show("Python", f"{platform.python_version()} on {platform.platform()}")
    _show("PyTorch", f"{torch.__version__}, HIP {torch.version.hip or 'none'}")
    device = _device.current()
    if device is None and torch.version.hip is None:
        raise RuntimeError("this PyTorch was not built for ROCm: install one that was")
    if device is None:
        _library.bound()  # Its errors say more.
        raise RuntimeError("PyTorch sees no GPU: check HIP_VISIBLE_DEVICES")
    _show("GPU", _device.describe(device))
    with _device.select(device):
        _library.bound()
    _show("HIP runtime", ".".join(map(str, _runtime.version() or ["unknown"])))
    if "score_mod" in _build.description():
        _show("self-test", "none for a score_mod: flash_attention_test checks it")
        return
    failures = 0
    for passed, result in _self_test.run(device):
        _show("self-test", result)
        failures += not passed
    if failures:
        raise RuntimeError(f"{failures} of the checks above: please send us this report")
    for result in _timing.run(device):
        _show("timing", result)
    _show("result", "all checks passed: please send us this report")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m flash_attn_rocm", description=__doc__)
    parser.add_argument(
        "--model",
        metavar="NAME_OR_FOLDER",
        help="only say whether the wheel serves this model; needs no GPU and loads no weights",
    )
    parser.add_argument("--train", action="store_true", help="with --model, whether it trains it")
    arguments = parser.parse_args()
    if arguments.train and arguments.model is None:
        parser.error("--train needs --model")
    try:
        _report_build()
        if arguments.model is None:
            _report_and_test_gpu()
        else:
            _report_model(arguments.model, arguments.train)
    except (ImportError, OSError, RuntimeError, _models.ModelError) as error:
        _show("FAILED", error)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
