"""Runs Bazel in the checkout, and writes nothing there.

pip clones a repository into a new folder each time, so Bazel's state has a fixed place in the cache.
Finished kernels are in its disk cache, which is how a build resumes.
"""

from __future__ import annotations

import contextlib
import fcntl
import functools
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from flash_attn_rocm._kernel_set import KernelSet

from flash_attn_build import machine, prebuilt, request
from flash_attn_build.checkout import KEYS, ROOT, BuildError, cache
from flash_attn_build.progress import Progress, say

_PACKAGE = "pip_request"
_OUTPUTS = "output/execroot/_main/bazel-out"
_LINES_OF_A_FAILURE = 25


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "wb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("waiting for another build of flash-attn to end")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _environment(prefix: Path | None) -> dict[str, str]:
    environment = {**os.environ, prebuilt.PREFIX_VARIABLE: str(prefix or "")}
    if index := os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL"):
        environment.setdefault("RULES_ROCM_PYPI_INDEX", index)
    return environment


def _run(folder: Path, arguments: list[str], prefix: Path | None, tick: Callable[[], None]) -> None:
    # A source archive may have lost the launcher's run bit. If pip is killed, the server ends itself.
    launcher = ["bash", "tools/bazel", f"--output_base={folder / 'output'}", "--max_idle_secs=10"]
    start = functools.partial(
        subprocess.Popen, cwd=ROOT, env=_environment(prefix), stdin=subprocess.DEVNULL
    )
    log = folder / "build.log"
    with open(log, "wb") as output:
        bazel = start([*launcher, *arguments], stdout=output, stderr=output)
    try:
        while bazel.poll() is None:
            tick()
            time.sleep(1)
    finally:
        bazel.send_signal(signal.SIGINT)
        bazel.wait()
        if (folder / "output/server/server.pid.txt").exists():
            start([*launcher, "shutdown"], stderr=subprocess.DEVNULL).wait()
    if bazel.returncode:
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
        first = next((i for i, line in enumerate(lines) if line.startswith("ERROR")), None)
        cause = "\n".join(
            lines[-_LINES_OF_A_FAILURE if first is None else first :][:_LINES_OF_A_FAILURE]
        )
        raise BuildError(
            f"the build failed:\n{cause}\nAll of its output is in {log}. If memory ran out, set "
            "MAX_JOBS lower. The same command goes on from the kernels that are done."
        )


def _watch(outputs: Path, kernels: KernelSet, jobs: int) -> Callable[[], None]:
    keys = KEYS["batch_keys"](kernels.dtypes, kernels.head_dims, kernels.features)
    progress = Progress(len(keys) * len(kernels.archs), jobs)

    def tick() -> None:
        compiled = "*/bin/kernels/private/*batches/gfx*/*."
        done = len(list(outputs.glob(compiled + "hsaco")))
        progress.update(done, has_begun=any(outputs.glob(compiled + "pch")))

    return tick


def build(kernels: KernelSet, destination: Path) -> str:
    """Puts the wheel into the folder, and returns its name."""
    jobs, folder = machine.jobs(), cache()
    outputs = folder / _OUTPUTS
    destination.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _alone_in(folder), tempfile.TemporaryDirectory(dir=folder) as scratch:
        prefix, kernels = prebuilt.find(kernels, Path(scratch)) or (None, kernels)
        how = "using prebuilt kernels" if prefix else f"compiling with {jobs} jobs"
        say(f"{how}: {' '.join(kernels.pip_options()[1::2])}")
        package = folder / "packages" / _PACKAGE
        package.mkdir(parents=True, exist_ok=True)
        (package / "BUILD.bazel").write_text(request.build_file(kernels), encoding="utf-8")
        arguments = [
            "build",
            f"//{_PACKAGE}:wheel",
            f"--package_path=%workspace%:{package.parent}",
            f"--//rocm_toolchain:kernels={'prefix' if prefix else 'source'}",
            f"--disk_cache={folder.parent / 'disk'}",
            f"--local_resources=cpu={jobs}",
            # Memory is in the count of jobs already. Those beyond it only look in the cache.
            f"--local_resources=memory={4096 * jobs}",
            f"--jobs={jobs + 32}",
            # Bazel would leave these in the cache, where the count of progress does not see them.
            r"--remote_download_regex=.*\.hsaco",
            "--experimental_convenience_symlinks=ignore",
        ]
        # What is there is then from this build alone, and shows its progress.
        _remove(outputs)
        _run(folder, arguments, prefix, _watch(outputs, kernels, jobs))
        (wheel,) = outputs.glob(f"*/bin/{_PACKAGE}/wheel/*.whl")
        shutil.copyfile(wheel, destination / wheel.name)
        _remove(outputs)
    return wheel.name


def _remove(folder: Path) -> None:
    """Bazel makes the folders of its outputs read-only."""
    for inner, _, _ in os.walk(folder):
        os.chmod(inner, 0o755)
    if folder.exists():
        shutil.rmtree(folder)
