"""Runs one call of the C ABI on PyTorch's tensors, allocator and stream."""

from __future__ import annotations

import os
import struct
import sys
from ctypes import Structure, byref, sizeof

import torch

from flash_attn_rocm import _abi, _device, _library

# The wheel does not require PyTorch, so pip has not checked this.
if torch.__version__ < "2.4.0a0":
    raise ImportError(f"flash_attn needs PyTorch 2.4 or later, and this is {torch.__version__}")

_LOG = os.environ.get("FLASH_ATTN_ROCM_LOG", "") not in ("", "0")

_DTYPES = {
    torch.float16: _abi.DTYPE_FP16,
    torch.bfloat16: _abi.DTYPE_BF16,
    torch.float32: _abi.DTYPE_FP32,
    torch.int32: _abi.DTYPE_INT32,
    torch.int64: _abi.DTYPE_INT64,
    torch.uint8: _abi.DTYPE_UINT8,
}

# Writers of an rfa_tensor, by rank: several times faster than setting its ctypes fields.
_WRITERS = {
    rank: struct.Struct(f"=Qii{rank}q{8 * (4 - rank)}x{rank}q").pack_into for rank in range(5)
}


class Function:
    """One of rfa_forward, rfa_backward and rfa_kvcache."""

    def __init__(self, name: str, args_type: type[Structure]) -> None:
        self._run = f"rfa_{name}"
        self._plan = f"rfa_plan_{name}"
        self._offsets = dict(_abi.tensor_offsets(args_type))

    def __call__(
        self, caller: str, args: Structure, q: torch.Tensor, **tensors: torch.Tensor | None
    ) -> None:
        """Completes args with the tensors, named as in the header, and queues the call."""
        device = q.device
        tensors["q"] = q
        with _device.select(device):
            self._describe(args, tensors, device)
            library = _library.bound()
            args.struct_size = sizeof(args)
            plan = _abi.Plan(sizeof(_abi.Plan))
            status = getattr(library, self._plan)(byref(args), byref(plan))
            if status:
                raise _library.error(status)

            launch = args.launch
            launch.stream = _device.stream(device)
            if plan.workspace_size:
                # Once this is freed, the allocator reuses it only for later work on this stream.
                workspace = q.new_empty(plan.workspace_size, dtype=torch.uint8)
                launch.workspace = workspace.data_ptr()
                launch.workspace_size = plan.workspace_size
            status = getattr(library, self._run)(byref(args))
            if status:
                raise _library.error(status)
        if _LOG:
            kernels = " ".join(_library.kernel_names(plan)) or "no kernel"
            sys.stderr.write(f"flash_attn_rocm: {caller} on {device}: {kernels}\n")

    def _describe(
        self, args: Structure, tensors: dict[str, torch.Tensor | None], device: torch.device
    ) -> None:
        offsets = self._offsets
        for name, tensor in tensors.items():
            if tensor is None:
                continue
            if tensor.device != device:
                raise RuntimeError(f"{name} is on {tensor.device}, but q is on {device}")
            shape = tensor.shape
            rank = len(shape)
            dtype = _DTYPES.get(tensor.dtype)
            if dtype is None:
                raise RuntimeError(
                    f"{name} is of {tensor.dtype}, which no kernel takes: use fp16 or bf16 for "
                    "q, k and v, fp32 for slopes and sinks, and int32 for lengths and indices"
                )
            if rank > 4:
                raise RuntimeError(f"{name} has {rank} dimensions, but no argument has over 4")
            _WRITERS[rank](
                args, offsets[name], tensor.data_ptr(), dtype, rank, *shape, *tensor.stride()
            )
