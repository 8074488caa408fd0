"""Lets CPU tensors serve as the installed wheel's device tensors, on the emulator.

Call install() once. `launched` then gains the name of every kernel instance that runs.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
from collections.abc import Callable, Iterator
from typing import Any

import torch
from flash_attn_rocm import _abi, _device, _library, _runtime

launched: list[str] = []

_ELEMENT_BYTES = {
    _abi.DTYPE_FP16: 2,
    _abi.DTYPE_BF16: 2,
    _abi.DTYPE_FP32: 4,
    _abi.DTYPE_INT32: 4,
    _abi.DTYPE_INT64: 8,
    _abi.DTYPE_UINT8: 1,
}


@functools.cache
def install() -> None:
    # The generator needs no stand-in: the binding uses that of q's device.
    _device.select = contextlib.nullcontext
    _device.stream = lambda device: 0
    _device.synchronize = lambda device: _runtime.loaded().hipDeviceSynchronize()
    _device.current = lambda: torch.device("cpu")
    _device.describe = lambda device: "the emulator"

    library = _library.load()
    for name in ("forward", "backward", "kvcache"):
        run, plan = getattr(library, f"rfa_{name}"), getattr(library, f"rfa_plan_{name}")
        setattr(library, f"rfa_{name}", functools.partial(_run_on_host_memory, run, plan))

    from flash_attn import flash_attn_interface

    for name in ("forward", "varlen_forward", "backward", "varlen_backward"):
        operator = getattr(flash_attn_interface, f"_flash_attn_{name}")
        operator.register_kernel("cpu")(operator._init_fn)


def _run_on_host_memory(run: Callable[..., int], plan: Callable[..., int], args: Any) -> int:
    hip = _runtime.loaded()
    assert hip, "no HIP runtime is loaded: run this on the emulator"
    with contextlib.ExitStack() as registrations:
        for start, end in _merged(_ranges(args._obj)):
            address = ctypes.c_void_p(start)
            status = hip.hipHostRegister(address, ctypes.c_size_t(end - start), 0)
            assert status == 0, f"hipHostRegister failed with {status}"
            registrations.callback(hip.hipHostUnregister, address)
        planned = _abi.Plan(ctypes.sizeof(_abi.Plan))
        status = plan(args, ctypes.byref(planned)) or run(args)
    if status == 0:
        launched.extend(_library.kernel_names(planned))
    return status


def _ranges(args: ctypes.Structure) -> Iterator[tuple[int, int]]:
    """Yields only the bytes that the call was given, so that the emulator reports any others."""
    if args.launch.workspace:
        yield args.launch.workspace, args.launch.workspace + args.launch.workspace_size
    for _, offset in _abi.tensor_offsets(type(args)):
        tensor = _abi.Tensor.from_buffer(args, offset)
        shape = tensor.shape[: tensor.rank]
        if tensor.data and all(shape):
            last = sum((size - 1) * stride for size, stride in zip(shape, tensor.strides))
            yield tensor.data, tensor.data + (last + 1) * _ELEMENT_BYTES[tensor.dtype]


def _merged(ranges: Iterator[tuple[int, int]]) -> list[list[int]]:
    merged: list[list[int]] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged
