"""Runs the binding's own `_device.py` on an NVIDIA GPU, since no ROCm build of PyTorch can be had.

Both builds compile torch.cuda from the same source. PyTorch's attention stands in for the C library.
Usage: PYTHONPATH=kernels/python python tests/attention/python/on_nvidia.py
"""

import contextlib
import threading
import types
from unittest import mock

import torch
from flash_attn_rocm import _device, _forward, _library, _self_test, _timing, functional
from flash_attn_rocm._kernel_set import Need

streams = []


def tensor_at(described):
    rank = described.rank
    interface = {
        "data": (described.data, False),
        "shape": tuple(described.shape[:rank]),
        "strides": tuple(2 * stride for stride in described.strides[:rank]),
        "typestr": "<f2",
        "version": 2,
    }
    return torch.as_tensor(types.SimpleNamespace(__cuda_array_interface__=interface))


def attend(args, k, v):
    streams.append(args.launch.stream or 0)
    q, k, v, out = (tensor_at(x).transpose(1, 2) for x in (args.q, k, v, args.out))
    with (
        torch.cuda.stream(torch.cuda.ExternalStream(streams[-1]))
        if streams[-1]
        else contextlib.nullcontext()
    ):
        attention = torch.nn.functional.scaled_dot_product_attention
        out.copy_(attention(q, k, v, is_causal=args.scores.mask == 1, enable_gqa=True))
    return 0


def decode(args):
    tensor_at(args.k_cache)[:, -1:] = tensor_at(args.k_new)
    return attend(args, args.k_cache, args.v_cache)


_library.bound = lambda: types.SimpleNamespace(
    rfa_plan_forward=lambda args, plan: 0,
    rfa_plan_kvcache=lambda args, plan: 0,
    rfa_forward=lambda args: attend(args._obj, args._obj.k, args._obj.v),
    rfa_kvcache=lambda args: decode(args._obj),
)
gpu = _device.current()
q = torch.randn(1, 16, 2, 64, dtype=torch.float16, device=gpu)


def refuses_this_pytorch():
    try:
        functional.attention(q, q, q)
    except RuntimeError as error:
        return "install a ROCm build of PyTorch" in str(error)
    return False


def names_the_gpu():
    return _device.describe(gpu).startswith(torch.cuda.get_device_name(gpu))


def uses_the_current_stream_of_each_thread():
    streams.clear()
    with torch.cuda.stream(side := torch.cuda.Stream()):
        functional.attention(q, q, q)
        thread = threading.Thread(target=functional.attention, args=(q, q, q))
        thread.start()
        thread.join()
    return streams == [side.cuda_stream, 0]


def the_reports_graph_replays():
    checks = _self_test._Checks(gpu, Need(64, frozenset(), ("fp16",)))
    return all(
        _self_test._relative_error(*pair) < 2e-3 for pair in [*checks.forward(), *checks.graph()]
    )


def dropout_draws_anew_in_each_replay():
    graph, seeds = torch.cuda.CUDAGraph(), set()
    with torch.cuda.graph(graph):
        state = _forward.fwd(q, q, q, None, None, 0.5, 0.1, False, -1, -1, 0.0, False, None)[3]
    for _ in range(3):
        graph.replay()
        seeds.add(tuple(state.tolist()))
    return len(seeds) == 3


def timing_waits_for_the_gpu():
    return _timing._seconds(gpu, lambda: torch.cuda._sleep(10**7)) > 1e-3


def inductor_appends_in_place():
    def step(new, k, v):
        lengths = torch.full((1,), 15, dtype=torch.int32, device=gpu)
        return 2 * functional.attention_with_kvcache(new, k, v, new, new, cache_seqlens=lengths)

    new, cache = torch.ones_like(q[:, :1]), q.clone()
    out = torch.compile(step, fullgraph=True)(new, cache, q.clone())
    return torch.equal(cache[:, -1:], new) and torch.equal(out, step(new, q.clone(), q.clone()))


assert refuses_this_pytorch()
# Only the binding may take it for a ROCm build: PyTorch itself would look for AMD's tools.
as_rocm = types.SimpleNamespace(**vars(torch) | {"version": types.SimpleNamespace(hip="6.4")})
with mock.patch.object(_device, "torch", as_rocm):
    for check in (
        names_the_gpu,
        uses_the_current_stream_of_each_thread,
        the_reports_graph_replays,
        dropout_draws_anew_in_each_replay,
        timing_waits_for_the_gpu,
        inductor_appends_in_place,
    ):
        assert check(), check.__name__
        print("passed:", check.__name__)
