"""What the build back end decides before Bazel runs. `.ci/full pip` has it build."""

import hashlib
import json
import random
import subprocess
import tarfile
from unittest import mock

import flash_attn_build
import pytest
from flash_attn_build import machine, prebuilt, progress, request
from flash_attn_build.checkout import KEYS, BuildError
from flash_attn_rocm._kernel_set import KernelSet, Need

DEFAULT = KernelSet.of(KEYS["WHEEL_SET"] | {"archs": ["gfx90a"]})


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("RULES_ROCM_HOST_ROOT", str(tmp_path))
    monkeypatch.setenv("PWD", str(tmp_path))
    monkeypatch.setenv("GPU_ARCHS", "gfx90a")

    def write(path, text):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)

    write("bert/config.json", '{"model_type": "bert", "head_dim": 64}')
    write("llama/config.json", '{"head_dim": 128, "dtype": "bfloat16"}')
    return write


def options(**settings):
    return " ".join(request.kernels_for(settings).pip_options()[3::2])


def test_settings_choose_the_kernels():
    assert request.kernels_for({}) == DEFAULT
    assert options(model="llama") == "dtypes=bf16 features=kvcache,varlen head_dims=128"
    assert options(model="bert", dtypes="float16") == "dtypes=fp16 features=varlen head_dims=64"
    assert options(model=["bert", "llama"], train="True") == (
        "dtypes=bf16,fp16 features=backward,deterministic,dropout@64,kvcache,varlen head_dims=64,128"
    )
    assert options(head_dims="96", features="") == "dtypes=bf16,fp16 features= head_dims=96"
    assert "@" not in options(head_dims="96")


def test_a_mending_command_keeps_what_was_served_and_adds_the_need():
    draw = random.Random(0)
    for _ in range(200):
        features = draw.sample(["backward", "dropout", "kvcache", "softcap"], draw.randrange(4))
        need = Need(
            draw.choice(KEYS["HEAD_DIMS"]), frozenset(features), (draw.choice(KEYS["DTYPES"]),)
        )
        held = draw.choice([DEFAULT, request.kernels_for({"model": "llama"})])
        settings = dict(word.split("=") for word in held.including(need).pip_options()[1::2])
        mended = request.kernels_for(settings)
        assert all(map(mended.serves, [need, *held.needs()]))
        assert (mended == held) == held.serves(need)


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"modle": "x"}, "-C has 'modle'. Choose from model, "),
        ({"train": "please"}, "Write train=true"),
        ({"archs": 'gfx90a"])'}, "archs has .* Choose from gfx908"),
        ({"head_dims": "100"}, "a multiple of 8"),
        ({"features": "dropout@32"}, "features has 'dropout@32'"),
        ({"features": "deterministic"}, "needs backward"),
        ({"model": "./absent"}, "there is no folder './absent'"),
    ],
)
def test_a_bad_setting_ends_the_build_with_one_message(settings, message, tmp_path):
    with pytest.raises(SystemExit, match=f"^flash-attn: .*{message}"):
        flash_attn_build.build_wheel(str(tmp_path), settings)


def test_the_hubs_client_is_installed_only_for_a_name():
    assert flash_attn_build.get_requires_for_build_wheel({"model": "org/name"}) == [
        "huggingface_hub"
    ]
    assert flash_attn_build.get_requires_for_build_wheel({"model": "/models/name"}) == []


def test_gpus(write, monkeypatch):
    def archs(variable):
        monkeypatch.setenv("GPU_ARCHS", variable)
        return request.kernels_for({}).archs

    def node(index, simds, version):
        text = f"simd_count {simds}\ngfx_target_version {version}\n"
        write(f"sys/class/kfd/kfd/topology/nodes/{index}/properties", text)

    assert archs("gfx942;gfx90a:xnack-") == ("gfx90a", "gfx942")
    node(0, 0, 0)
    with pytest.raises(BuildError, match="no AMD GPU .* GPU_ARCHS=gfx90a"):
        archs("")
    node(1, 4, 100306)
    with pytest.raises(BuildError, match="no kernels exist for gfx1036"):
        archs("native")
    node(2, 440, 90010)
    assert archs("") == ("gfx90a",)
    monkeypatch.setenv("HSA_OVERRIDE_GFX_VERSION", "11.0.0")
    assert archs("native") == ("gfx1100",)


@mock.patch("os.sched_getaffinity", lambda _: range(64))
def test_jobs_fit_the_memory_and_the_container(write, monkeypatch):
    write("proc/meminfo", "MemTotal: 64000000 kB\nMemAvailable:   16000000 kB\n")
    assert machine.jobs() == 9
    write("proc/self/cgroup", "0::/job/step\n")
    write("sys/fs/cgroup/job/step/memory.max", "max\n")
    write("sys/fs/cgroup/job/memory.max", "8000000000\n")
    assert machine.jobs() == 4
    write("sys/fs/cgroup/cpu.max", "150000 100000\n")
    assert machine.jobs() == 2
    monkeypatch.setenv("MAX_JOBS", "12")
    assert machine.jobs() == 12
    monkeypatch.setenv("MAX_JOBS", "0")
    with pytest.raises(BuildError, match="MAX_JOBS is '0'"):
        machine.jobs()


def test_time_left_ignores_batches_from_the_cache(capsys):
    with mock.patch("time.monotonic", side_effect=[0, 30, 60, 65, 180]):
        shown = progress.Progress(batches=20, jobs=4)
        for done, has_begun in (0, False), (0, True), (10, True), (12, True):
            shown.update(done, has_begun)
    assert capsys.readouterr().err.splitlines() == [
        "flash-attn: [0:30] setting up the compiler and the sources",
        "flash-attn: [1:00] 0 of 20 batches of kernels done, about 5 min left",
        "flash-attn: [3:00] 12 of 20 batches of kernels done, about 8 min left",
    ]


def test_prebuilt_kernels_are_used_only_if_they_serve_and_are_whole(write, tmp_path, monkeypatch):
    kernels = KEYS["WHEEL_SET"] | {"archs": ["gfx90a"]}
    manifest = "share/rocm_flash_attention/manifest.json"
    write(f"prefix/{manifest}", json.dumps({"format_version": 1, "kernels": kernels}))
    with tarfile.open(tmp_path / "p.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "prefix" / manifest, manifest)

    def find(sha256, **settings):
        entry = {"file": "p.tar.gz", "sha256": sha256, "kernels": kernels}
        write("kernels.json", json.dumps({"format_version": 1, "packages": [entry]}))
        subprocess.run(["rm", "-rf", tmp_path / "scratch"], check=True)
        (tmp_path / "scratch").mkdir()
        return prebuilt.find(request.kernels_for(settings), tmp_path / "scratch")

    monkeypatch.setenv("RULES_ROCM_KERNELS_URL", tmp_path.as_uri())
    right = hashlib.sha256((tmp_path / "p.tar.gz").read_bytes()).hexdigest()
    prefix, held = find(right, head_dims="96")
    assert (prefix / manifest).exists() and held == DEFAULT
    assert find(right, features="alibi") is None
    assert find(right, archs="gfx942") is None
    with pytest.raises(BuildError, match="does not have the sha256"):
        find("0" * 64)
    monkeypatch.setenv("RULES_ROCM_KERNELS_PREFIX", str(tmp_path / "prefix"))
    assert find("0" * 64) == (tmp_path / "prefix", DEFAULT)
