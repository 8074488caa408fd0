"""pip and uv install from a release that is served on loopback, and compile nothing."""

import functools
import http.server
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

RELEASE = Path(os.environ["RELEASE"])


@pytest.fixture(scope="module")
def url():
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=RELEASE)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def run(tmp_path):
    """Runs a module of a new virtual environment, in a folder that has the model `tiny`."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny/config.json").write_text('{"head_dim": 96, "dtype": "bfloat16"}')

    def run(*arguments, **variables):
        result = subprocess.run(
            [tmp_path / "venv/bin/python", "-m", *arguments],
            cwd=tmp_path,
            env={**os.environ, "PWD": str(tmp_path), **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert result.returncode == 0, result.stdout
        return result.stdout

    return run


def assert_is_the_default_wheel_without_pytorch(run):
    installed = {entry["name"] for entry in json.loads(run("pip", "list", "--format=json"))}
    assert installed - {"pip", "uv"} == {"einops", "flash_attn"}
    assert "64, 128, 256" in run("flash_attn_rocm", "--model", "tiny")


def test_the_index(run, url):
    run("pip", "install", "flash-attn", "--index-url", f"{url}/simple/gfx90a")
    assert_is_the_default_wheel_without_pytorch(run)


@pytest.mark.parametrize("installer", [["pip"], ["uv", "pip"]], ids=" ".join)
def test_the_archive_with_prebuilt_kernels(run, url, installer):
    run("pip", "install", installer[0])
    (archive,) = RELEASE.glob("*.tar.gz")
    output = run(
        *(*installer, "install", "-v", f"flash-attn @ {url}/{archive.name}", "-C", "model=tiny"),
        GPU_ARCHS="gfx90a",
        RULES_ROCM_KERNELS_URL=f"{url}/kernels",
        UV_NO_CACHE="1",
    )
    assert "using prebuilt kernels" in output
    assert_is_the_default_wheel_without_pytorch(run)
