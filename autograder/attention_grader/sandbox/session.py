"""One submission in the sandbox. When a step has to be stopped, the rest runs again without it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from attention_grader.limits import RunLimits
from attention_grader.sandbox.calls import Binding, Call, Failure, FailureKind, Opaque, Reply
from attention_grader.sandbox.child import Child
from attention_grader.sandbox.launch import SandboxError, ZygoteProcess
from attention_grader.sandbox.progress import CALLING, STARTING, Step
from attention_grader.sandbox.watchdog import TICK_S, Budget, StoppedError

# After this many stops, only definitions, imports and assignments still run.
_STOPS_BEFORE_HURRY = 20
_HURRIED_STEP_S = 3 * TICK_S


class _Read(NamedTuple):
    value: Any
    cells: list[int]
    source: str


class _Report(NamedTuple):
    values: list[_Read | None]
    failures: list[tuple[list[str], Failure]]
    noisy_cells: list[int]


_REPLIES = list[tuple[Any, Failure | None, str, tuple[int, ...], bool]]


class Session:
    """A `Student`. The values of `watched` names are read as soon as the notebook ends."""

    def __init__(
        self,
        zygote: ZygoteProcess,
        limits: RunLimits,
        cells: Mapping[int, str],
        helpers: Mapping[str, bytes],
        watched: Sequence[str],
    ) -> None:
        self._zygote = zygote
        self._limits = limits
        # As arrays, which have the wire's larger allowance.
        self._sources = [[cell, _bytes_array(text.encode())] for cell, text in cells.items()]
        self._helpers = [[name, _bytes_array(content)] for name, content in helpers.items()]
        self._watched = list(watched)
        self._budget = Budget(limits.statement_s)
        self._child: Child | None = None
        self._stopped: dict[Step, str] = {}
        self._hurry_after: Step | None = None
        self._real_plots = False
        self._values: dict[str, _Read | None] = {}
        self._report = _Report([], [], [])
        self._call_s = limits.call_s
        # True once the submission's time or its number of stops is used up.
        self.gave_up = False
        self.a_call_was_stopped = False

    @property
    def failures(self) -> list[Failure]:
        """Statements that failed or were stopped, in order."""
        return [failure for _, failure in self._report.failures]

    @property
    def noisy_cells(self) -> list[int]:
        return self._report.noisy_cells

    @property
    def hurried(self) -> bool:
        return self._hurry_after is not None

    def assigning_cells(self, name: str) -> list[int]:
        read = self._read(name)
        return read.cells if read else []

    def binding(self, name: str) -> Binding | None:
        read = self._read(name)
        return Binding(read.value, read.cells[-1] if read.cells else None) if read else None

    def why_missing(self, name: str) -> Failure | None:
        return next((why for names, why in reversed(self._report.failures) if name in names), None)

    def source(self, name: str) -> str:
        read = self._read(name)
        return read.source if read else ""

    def call(
        self,
        name: str,
        calls: Sequence[Call],
        *,
        arrays: bool = False,
        replacing: Mapping[str, Callable[..., Any]] | None = None,
    ) -> list[Reply]:
        read = self._read(name)
        if not (read and isinstance(read.value, Opaque) and read.value.is_callable):
            return [Reply(failure=Failure("missing", missing_name=name))] * len(calls)
        unanswered: list[Reply] = []
        while calls:
            request = [[list(call.args), call.kwargs] for call in calls]
            try:
                replies = self._ask(["call", name, request, arrays, replacing or {}], _REPLIES)
                if len(replies) == len(calls):
                    return [Reply(*fields) for fields in replies] + unanswered
                stop = StoppedError("crashed", STARTING)
            except StoppedError as error:
                stop = error
            # The earlier calls' replies went with the process, so they are asked for again.
            guilty = (
                stop.step[1] if stop.step[0] == CALLING and 0 < stop.step[1] < len(calls) else 0
            )
            skipped = [Reply(failure=Failure("skipped"))] * (len(calls) - guilty - 1)
            failure = Failure(cast(FailureKind, stop.reason))
            unanswered = [Reply(failure=failure), *skipped, *unanswered]
            calls = calls[:guilty]
            self.a_call_was_stopped = True
            if stop.reason == "timeout":
                self._call_s = min(self._call_s, self._limits.after_a_stop_s)
        return unanswered

    def start(self) -> None:
        """Run the notebook, as often as it takes to get to its end."""
        while not self._child and not self.gave_up:
            self._set_time_for_cells()
            self._child = Child(self._zygote, self._limits, self._budget)
            request = [self._sources, self._helpers, self._watched, self._stopped]
            try:
                self._report = self._child.ask(
                    ["run", *request, self._hurry_after, self._real_plots], _Report
                )
            except StoppedError as stop:
                self.close()
                self._leave_out(stop)
            else:
                self._values |= zip(self._watched, self._report.values, strict=False)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def _set_time_for_cells(self) -> None:
        limits, budget = self._limits, self._budget
        if self.hurried:
            budget.step_s, budget.deadline_s = _HURRIED_STEP_S, limits.total_s
        else:
            timed_out = "timeout" in self._stopped.values()
            budget.step_s = limits.after_a_stop_s if timed_out else limits.statement_s
            budget.deadline_s = limits.cells_s

    def _leave_out(self, stop: StoppedError) -> None:
        if stop.reason == "plots" and not self._real_plots:
            self._real_plots = True
            return
        if stop.step == STARTING:
            raise SandboxError(f"a sandboxed process ended before any code ran ({stop.reason})")
        out_of_time = self._budget.spent_s >= self._limits.cells_s
        if not self.hurried and (out_of_time or len(self._stopped) >= _STOPS_BEFORE_HURRY):
            self._hurry_after = (0, 0)
        self.gave_up = (
            stop.step in self._stopped
            or len(self._stopped) >= self._limits.stops
            or self._budget.spent_s >= self._limits.total_s
        )
        self._stopped[stop.step] = _kind(stop)

    def _ask(self, request: list[Any], reply_type: Any) -> Any:
        self.gave_up |= self._budget.spent_s >= self._limits.total_s
        self.start()
        if self.gave_up or not self._child:
            raise StoppedError("timeout", STARTING)
        self._budget.step_s, self._budget.deadline_s = self._call_s, self._limits.total_s
        try:
            return self._child.ask(request, reply_type)
        except StoppedError as stop:
            self.close()
            if stop.reason != "plots" or self._real_plots:
                raise StoppedError(_kind(stop), stop.step) from None
        self._real_plots = True
        return self._ask(request, reply_type)

    def _read(self, name: str) -> _Read | None:
        if name not in self._values:
            try:
                self._values[name] = self._ask(["read", len(self._watched), name], _Read | None)
            except StoppedError:
                self._values[name] = None
        return self._values[name]


def _kind(stop: StoppedError) -> str:
    return "crashed" if stop.reason == "plots" else stop.reason


def _bytes_array(content: bytes) -> NDArray[Any]:
    return np.frombuffer(content, np.uint8)
