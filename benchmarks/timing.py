"""Timing whole commands, as their users wait for them."""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import psutil

BIN = Path(sys.executable).parent
PROGRAM = BIN / "attention-grader"
# Otter's kernel is the first `python` on PATH. Both sides get compiled bytecode.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"},
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
}
_SAMPLE_S = 0.5


class Row(NamedTuple):
    work: str
    measured: str
    target: str
    met: bool


def processor_seconds() -> float:
    """Used so far by all commands that have ended, with their own processes."""
    times = os.times()
    return times.children_user + times.children_system


def seconds(*command: object, cwd: Path | None = None, env: Mapping[str, str] = {}) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        [str(part) for part in command], cwd=cwd, env={**ENVIRONMENT, **env}, capture_output=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr.decode()}")
    return time.perf_counter() - start


def median_seconds(
    *command: object, runs: int = 5, cwd: Path | None = None, env: Mapping[str, str] = {}
) -> float:
    """After one run that is not counted, which compiles bytecode."""
    times = [seconds(*command, cwd=cwd, env=env) for _ in range(runs + 1)]
    return statistics.median(times[1:])


def _largest_worker(command: psutil.Process) -> int:
    """The first child is the zygote, whose copies the workers use."""
    if not (children := sorted(command.children(), key=lambda child: child.create_time())):
        return 0
    zygote, *workers = children
    sandboxes = ([copy, *copy.children()] for copy in zygote.children())
    judge = max((worker.memory_info().rss for worker in workers), default=0)
    return judge + max((sum(p.memory_info().rss for p in each) for each in sandboxes), default=0)


def seconds_and_megabytes(*command: object) -> tuple[float, float]:
    """The memory is the peak resident size of one worker with its zygote and sandbox."""
    start = time.perf_counter()
    process = psutil.Popen(list(map(str, command)), env=ENVIRONMENT, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, _largest_worker(process))
        with contextlib.suppress(psutil.TimeoutExpired):
            if process.wait(_SAMPLE_S):
                sys.exit(f"{command} failed")
    return time.perf_counter() - start, peak / 2**20
