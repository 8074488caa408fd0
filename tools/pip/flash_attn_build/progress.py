"""Tells the user how far the build has come."""

from __future__ import annotations

import contextlib
import math
import sys
import time

_SECONDS_BETWEEN_LINES = 30
# A batch from the cache takes far less than this, and a compile longer.
_SHORTEST_COMPILE = 10
# With its share of the precompiled headers. It serves until this machine has compiled one.
_USUAL_COMPILE = 60


def say(text: str) -> None:
    line = f"flash-attn: {text}\n"
    sys.stderr.write(line)
    sys.stderr.flush()
    # pip and uv show what a back end writes only if it fails, or with -v.
    if not sys.stderr.isatty():
        with contextlib.suppress(OSError), open("/dev/tty", "w", encoding="utf-8") as terminal:
            terminal.write(f"\r\033[K{line}")


class Progress:
    """Estimates the time left from the batches that this run has compiled."""

    def __init__(self, batches: int, jobs: int) -> None:
        self._batches = batches
        self._began = self._spoke = time.monotonic()
        self._compiling_since: float | None = None
        self._cached = self._done = 0
        self._seconds_each = _USUAL_COMPILE / min(jobs, batches)

    def update(self, done: int, has_begun: bool) -> None:
        now = time.monotonic()
        if has_begun and self._compiling_since is None:
            self._compiling_since = now
        compiling = now - (now if self._compiling_since is None else self._compiling_since)
        if compiling < _SHORTEST_COMPILE:
            self._cached = done
        elif done > self._done:
            self._seconds_each = compiling / (done - self._cached)
        self._done = done
        if now - self._spoke >= _SECONDS_BETWEEN_LINES:
            self._spoke = now
            minutes, seconds = divmod(int(now - self._began), 60)
            say(f"[{minutes}:{seconds:02}] {self._state()}")

    def _state(self) -> str:
        if self._compiling_since is None:
            return "setting up the compiler and the sources"
        left = self._batches - self._done
        if left == 0:
            return "linking and checking"
        minutes = math.ceil(left * self._seconds_each / 60)
        return f"{self._done} of {self._batches} batches of kernels done, about {minutes} min left"
