"""Loads the kernel library, and words its errors for people who have a wheel."""

from __future__ import annotations

import ctypes
import dataclasses
import functools
import re

from flash_attn_rocm import _abi, _build, _runtime
from flash_attn_rocm._kernel_set import Need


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
    parts = re.fullmatch(r"this library (.* \((\w+), head size (\d+)\)): (.*)", message)
    assert parts, message
    lack, dtype, head_dim, fix = parts.groups()
    need = Need(int(head_dim), frozenset(re.findall(r'"(\w+)" to features', fix)), (dtype,))
    return f"this flash_attn wheel {lack}: {_build.advice(_build.kernels().including(need), fix)}"


def _wrong_gpu(message: str) -> str:
    parts = re.fullmatch(r"(.* is a (\S+)), but this library was built for (\S+): (.*)", message)
    if not parts:
        return message
    found, arch, built_for, fix = parts.groups()
    if fix.startswith("add "):
        held = _build.kernels()
        fix = _build.advice(dataclasses.replace(held, archs=(*held.archs, arch)), fix)
    return f"this flash_attn wheel was built for {built_for}, but {found}: {fix}"
