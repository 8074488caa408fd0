"""Loads the kernel library, and words its errors for people who have a wheel."""

from __future__ import annotations

import ctypes
import functools
import re

from flash_attn_rocm import _abi, _build, _runtime

_READY_MADE_ARCHS = ("gfx908", "gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1151", "gfx1201")
_WHEEL = "@rules_rocm//kernels:wheel_"


@functools.cache
def load() -> ctypes.CDLL:
    """Returns the library, which binds to a HIP runtime only when it first needs one."""
    try:
        library = ctypes.CDLL(str(_build.FOLDER / "libflash_attn_rocm.so"))
    except OSError as error:
        raise _build.damaged(error) from None
    library.rfa_last_error.restype = ctypes.c_char_p
    library.rfa_instance_name.restype = ctypes.c_char_p
    return library


@functools.cache
def bound() -> ctypes.CDLL:
    """Returns the library, bound to a runtime that is new enough. Failures are not remembered."""
    library = load()
    # Binding hands the runtime our code objects, which too old a one cannot read.
    _runtime.check_version()
    status = library.rfa_check_device()
    if status:
        raise error(status)
    # If PyTorch brought no runtime, the library has only now found one.
    _runtime.check_version()
    return library


def kernel_names(plan: _abi.Plan) -> list[str]:
    return [load().rfa_instance_name(i).decode() for i in plan.instances[: plan.num_instances]]


def error(status: int) -> RuntimeError:
    """Returns the exception for this thread's latest failed call."""
    message = load().rfa_last_error().decode(errors="replace")
    if status == _abi.ERROR_MISSING_INSTANCE:
        message = _missing_kernel(message)
    elif status == _abi.ERROR_WRONG_DEVICE:
        message = _wrong_gpu(message)
    return RuntimeError(message)


def _missing_kernel(message: str) -> str:
    build = _build.description()
    full = [f"{_WHEEL}{arch}_full" for arch in build["archs"] if arch in _READY_MADE_ARCHS]
    message = message.replace("this library", "this flash_attn wheel", 1)
    message += f" ({build['label']})"
    return f"{message}, or install {' or '.join(full)}" if full else message


def _wrong_gpu(message: str) -> str:
    parts = re.fullmatch(r"(.* is a (\S+)), but this library was built for (\S+): (.*)", message)
    if not parts:
        return message
    found, arch, built_for, fix = parts.groups()
    if arch in _READY_MADE_ARCHS:
        fix = f"install {_WHEEL}{arch}"
    return f"this flash_attn wheel was built for {built_for}, but {found}: {fix}"
