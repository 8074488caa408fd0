"""What happens once in a process: finding the runtime, the report and the log."""

import os
import re
import subprocess
import sys

import pytest

# Makes `import torch` load a runtime, as it does in a ROCm build. The launcher's is on offer too.
ROCM_TORCH = """
import ctypes, os, sys
hip = None
class LoadRuntime:
    def find_spec(self, name, *_):
        global hip
        if name == "torch" and not hip:
            hip = ctypes.CDLL(os.path.abspath(os.environ["OWN_RUNTIME"]))
sys.meta_path.insert(0, LoadRuntime())
"""

CALL = """
import contextlib, flash_attn_2_cuda, torch
from flash_attn_rocm import _device
q = torch.zeros(1, 4, 1, 128, dtype=torch.bfloat16)
def call():
    try:
        flash_attn_2_cuda.fwd(q, q, q, None, None, 0.0, 1.0, False, -1, -1, 0.0, False, None)
        print("ran")
    except RuntimeError as error:
        print(error)
"""

ANY_DEVICE = "_device.select, _device.stream = contextlib.nullcontext, lambda device: 0\n"


def python(*arguments, status=0, **environment):
    result = subprocess.run(
        [sys.executable, *arguments],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result


@pytest.mark.parametrize(
    "first",
    [
        "import torch",
        "import flash_attn_2_cuda",
        "from flash_attn_rocm import _library; _library.load(); assert not hip",
    ],
)
def test_uses_pytorchs_runtime_and_stream_in_any_import_order(first):
    check = """
import capture
assert capture.count_launches(hip, call) == 1
runtimes = {line.split()[-1] for line in open("/proc/self/maps") if "libamdhip64" in line}
assert runtimes == {os.path.realpath(os.environ["OWN_RUNTIME"])}, runtimes
"""
    result = python("-c", ROCM_TORCH + first + CALL + check)
    assert (result.stdout, "flash_attn_rocm" in result.stderr) == ("ran\n", False)


def test_unusable_machines_get_one_sentence():
    calls = """
import capture
from flash_attn_rocm import _build
_build.description()["min_runtime"] = "6.3"; call()
_build.description()["min_runtime"] = "6.1"
for device in 1, 2:
    assert hip.hipSetDevice(device) == 0; call()
assert hip.hipSetDevice(0) == 0
capture.count_launches(hip, call)
"""
    script = ROCM_TORCH + CALL + "call()\n" + ANY_DEVICE + calls
    output = python("-c", script, RULES_ROCM_EMULATOR_ARCH="gfx90a,gfx942,gfx1036").stdout
    built = "this flash_attn wheel was built for"
    assert re.sub(r" \(.*\)", " (NAME)", output).splitlines() == [
        "q is on cpu, but must be on a GPU",
        (
            f"{built} ROCm 6.3 or later, but the HIP runtime in this process is 6.1: "
            "install a PyTorch for ROCm 6.3 or later"
        ),
        (
            f"{built} gfx90a, but device 1 (NAME) is a gfx942: "
            "run `pip install --no-cache-dir . -C archs=gfx90a,gfx942 -C dtypes=bf16 "
            "-C features=backward,kvcache,varlen -C head_dims=128` in a checkout of rules_rocm"
        ),
        (
            f"{built} gfx90a, but device 2 (NAME) is a gfx1036: "
            "these kernels exist only for the MI100 and later, and for RDNA 3 and 4, "
            "so use another GPU"
        ),
        "ran",
    ]


def test_asks_pytorch_for_the_tensors_device_and_its_stream():
    script = """
import torch
from flash_attn_rocm import _device
gpu = torch.device("cuda", 3)
try:
    _device.select(gpu)
except RuntimeError as error:
    print(error)
torch.version.hip = "6.1"
torch._C._cuda_getCurrentRawStream = lambda index: 100 + index
print(_device.select(gpu).idx, _device.stream(gpu))
"""
    refusal, answers = python("-c", script).stdout.splitlines()
    assert "install a ROCm build of PyTorch" in refusal
    assert answers == "3 103"


REPORT = """
import cpu_device, runpy
cpu_device.install()
runpy.run_module("flash_attn_rocm", run_name="__main__")
"""


def test_report_and_log():
    result = python("-c", REPORT, FLASH_ATTN_ROCM_LOG="1")
    for expected in "gfx90a", "the emulator", "passed: causal forward, bf16, head size 128":
        assert expected in result.stdout
    checks = re.findall(r"passed: (.*?),", result.stdout)
    assert checks == ["causal forward", "backward", "sinks", "varlen", "kvcache"]
    assert re.search(r"timing: +forward and backward, .* ms, and PyTorch's .* ms", result.stdout)
    assert "flash_attn_rocm: fwd on cpu: fmha_fwd_d128_bf16_batch" in result.stderr


def test_self_test_fails_if_kernels_compute_nothing():
    report = """
import cpu_device, sys
from flash_attn_rocm import _library
from flash_attn_rocm.__main__ import main
cpu_device.install()
_library.load().rfa_forward = lambda args: 0
sys.exit(main())
"""
    result = python("-c", report, status=1)
    assert "head size 128 is off by" in result.stdout


def test_report_without_a_rocm_pytorch():
    report = python("-m", "flash_attn_rocm", status=1).stdout
    assert "gfx90a" in report and "this PyTorch was not built for ROCm" in report


def test_says_whether_a_model_is_served_without_importing_pytorch(tmp_path):
    (tmp_path / "torch.py").write_text("raise SystemExit('imported')")
    path = f"{tmp_path}:{os.environ['PYTHONPATH']}"
    config = '{"hidden_size": 768, "num_attention_heads": 12, "attention_dropout": 0.1}'
    (tmp_path / "config.json").write_text(config)
    command = ("-m", "flash_attn_rocm", "--model", str(tmp_path))
    assert re.search(
        "served: +model: bf16 or fp16, head size 64", python(*command, PYTHONPATH=path).stdout
    )
    refusal = python(*command, "--train", PYTHONPATH=path, status=1).stdout
    assert "NOT SERVED" in refusal and "-C features=backward,dropout,kvcache,varlen " in refusal
