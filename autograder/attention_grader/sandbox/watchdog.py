"""Measuring a sandboxed process from outside, where student code cannot switch it off."""

import os
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from attention_grader.limits import RunLimits
from attention_grader.sandbox.calls import FailureKind
from attention_grader.sandbox.progress import Step, read_step

if TYPE_CHECKING:
    import psutil

TICK_S = 0.1


class StoppedError(Exception):
    """The process had to be ended during `step`, perhaps only to load the real matplotlib."""

    def __init__(self, kind: FailureKind, step: Step, *, wants_plots: bool = False) -> None:
        super().__init__(kind)
        self.kind = kind
        self.step = step
        self.wants_plots = wants_plots


@dataclass
class Budget:
    """One submission's time, over all its processes."""

    step_s: float
    spent_s: float = 0
    deadline_s: float = 0


class Watchdog:
    """Charges time spent computing or asleep, and never time spent waiting for a core."""

    def __init__(
        self, pid: int, scratch: Path, progress: int, limits: RunLimits, budget: Budget
    ) -> None:
        self._pid = pid
        self._scratch = scratch
        self._progress = progress
        self._limits = limits
        self._budget = budget
        self._next_tick = time.monotonic() + TICK_S
        self._child_cpu_s = 0.0
        self.begin_request()

    @cached_property
    def _process(self) -> "psutil.Process":
        import psutil  # Most submissions finish before the first tick.

        return psutil.Process(self._pid)

    def begin_request(self) -> None:
        self._step: Step | None = None
        self._step_s = 0.0
        self._judge_cpu_s = time.thread_time()

    def until_tick_s(self) -> float:
        return max(self._next_tick - time.monotonic(), 0)

    def stop(self, kind: FailureKind, *, wants_plots: bool = False) -> StoppedError:
        return StoppedError(kind, read_step(self._progress), wants_plots=wants_plots)

    def tick(self, *, judge_is_waiting: bool) -> None:
        """Raise StoppedError if the process is past a limit."""
        with self._process.oneshot():
            times, status = self._process.cpu_times(), self._process.status()
            threads = self._process.num_threads()
        # The judge's time counts too, since it runs the functions behind proxies.
        child_cpu_s, judge_cpu_s = times.user + times.system, time.thread_time()
        used_s = child_cpu_s - self._child_cpu_s + judge_cpu_s - self._judge_cpu_s
        self._child_cpu_s, self._judge_cpu_s = child_cpu_s, judge_cpu_s
        if judge_is_waiting and status not in ("running", "disk-sleep"):
            used_s = max(used_s, TICK_S)

        step = read_step(self._progress)
        self._step_s = self._step_s + used_s if step == self._step else 0
        self._step = step
        self._budget.spent_s += used_s
        if self._step_s >= self._budget.step_s or self._budget.spent_s >= self._budget.deadline_s:
            raise StoppedError("timeout", step)
        if threads > self._limits.threads or self._scratch_is_overfull():
            raise StoppedError("too-large", step)
        self._next_tick = time.monotonic() + TICK_S

    def _scratch_is_overfull(self) -> bool:
        files = size = 0
        folders = [str(self._scratch)]
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        files += 1
                        size += entry.stat(follow_symlinks=False).st_size
                        if files > self._limits.scratch_files or size > self._limits.scratch_bytes:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                # A folder made unreadable, or too deep to name, could hide any amount.
                return True
        return False
