"""Measuring a sandboxed process from outside, where student code cannot switch it off."""

import contextlib
import os
import signal
import time
from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import Literal

from attention_grader.limits import RunLimits
from attention_grader.sandbox import progress
from attention_grader.sandbox.calls import FailureKind
from attention_grader.sandbox.clock import Clock
from attention_grader.sandbox.progress import Step

TimeLimit = Literal["step", "function", "total", "deadline"]


class StoppedError(Exception):
    """The process had to be ended during `step`, perhaps only to load the real matplotlib."""

    def __init__(
        self,
        kind: FailureKind,
        step: Step,
        *,
        limit: TimeLimit | None = None,
        functions: Set[str] = frozenset(),
        wants_plots: bool = False,
    ) -> None:
        super().__init__(kind)
        self.kind = kind
        self.step = step
        self.limit = limit
        # The suspects that were running.
        self.functions = functions
        self.wants_plots = wants_plots


@dataclass(frozen=True)
class Allowance:
    """The time that one request has."""

    step_s: float
    # For a step that gives an answer its value.
    answer_s: float
    total_s: float
    # A reading of the clock.
    deadline_s: float
    # A step may stay in these functions for only `endless_function_s`.
    suspects: Set[str] = frozenset()


class Watchdog:
    """Charges time spent computing or asleep, and never time spent waiting for a core."""

    def __init__(
        self, pid: int, scratch: str, progress_file: int, limits: RunLimits, clock: Clock
    ) -> None:
        self._pid = pid
        self._scratch = scratch
        self._progress = progress_file
        self._limits = limits
        self._clock = clock
        self._next_tick = time.monotonic() + clock.tick_s
        self._child_cpu_s = 0.0
        # Of the latest request.
        self.spent_s = 0.0

    def begin_request(self, allowance: Allowance) -> None:
        progress.reset(self._progress)
        self._allowance = allowance
        self._step: Step | None = None
        self._step_s = self.spent_s = 0.0
        self._function_s: dict[str, float] = {}
        self._judge_cpu_s = self._clock.judge_cpu_s()

    def until_tick_s(self) -> float:
        return max(self._next_tick - time.monotonic(), 0)

    @property
    def step(self) -> Step:
        return progress.read_step(self._progress)[0]

    def tick(self, judge_is_waiting: Callable[[], bool]) -> None:
        """Raise StoppedError if the process is past a limit."""
        # The judge's time counts too, since it runs the functions behind proxies.
        used_s = self._clock.judge_cpu_s() - self._judge_cpu_s
        if not (usage := self._clock.usage(self._pid)):
            raise StoppedError("crashed", self.step)
        used_s += usage.cpu_s - self._child_cpu_s
        self._child_cpu_s = usage.cpu_s
        # Asked afterwards, because a process that has just replied sleeps through no fault.
        if usage.is_asleep and judge_is_waiting():
            used_s = max(used_s, self._clock.tick_s)
        self._charge(used_s)
        if usage.threads > self._limits.threads or self._scratch_is_overfull():
            raise StoppedError("too-large", self.step)
        if self._allowance.suspects:
            # It answers with the functions that it is in. Without an answer, no stop comes early.
            with contextlib.suppress(OSError):
                os.kill(self._pid, signal.SIGURG)
        self._judge_cpu_s = self._clock.judge_cpu_s()
        self._next_tick = time.monotonic() + self._clock.tick_s

    def _charge(self, used_s: float) -> None:
        allowance = self._allowance
        step, is_answer = progress.read_step(self._progress)
        running = progress.take_running(self._progress)
        self.spent_s += used_s
        if step != self._step:
            self._step, self._step_s, self._function_s = step, 0, {}
        else:
            self._step_s += used_s
            if running is not None:
                inside = running.intersection(allowance.suspects)
                self._function_s = {name: self._function_s.get(name, 0) + used_s for name in inside}
        longest_s = max(self._function_s.values(), default=0)
        reached: dict[TimeLimit, bool] = {
            "step": self._step_s >= (allowance.answer_s if is_answer else allowance.step_s),
            "function": longest_s >= self._limits.endless_function_s,
            "total": self.spent_s >= allowance.total_s,
            "deadline": self._clock.now_s() >= allowance.deadline_s,
        }
        for limit, is_reached in reached.items():
            if is_reached:
                raise StoppedError("timeout", step, limit=limit, functions=set(self._function_s))

    def _scratch_is_overfull(self) -> bool:
        files = size = 0
        folders = [self._scratch]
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
