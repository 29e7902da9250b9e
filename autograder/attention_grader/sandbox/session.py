"""One submission in the sandbox. When a step has to be stopped, the rest runs again without it."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from attention_grader.limits import RunLimits
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Binding, Call, Failure, Opaque, Reply
from attention_grader.sandbox.child import Child
from attention_grader.sandbox.launch import SandboxError, ZygoteProcess
from attention_grader.sandbox.progress import CALLING, STARTING, Step
from attention_grader.sandbox.values import Packer, Unpacker, WireError
from attention_grader.sandbox.watchdog import Budget, StoppedError

# After this many stops, only definitions, imports and assignments still run.
_STOPS_BEFORE_HURRY = 20

_Answer = TypeVar("_Answer")


class _Known(NamedTuple):
    value: Any
    cells: list[int]
    source: str


class Session:
    """A `Student`. The watched names are read as soon as the notebook ends."""

    def __init__(self, zygote: ZygoteProcess, limits: RunLimits, request: wire.Run) -> None:
        self._zygote = zygote
        self._limits = limits
        self._run = request
        self._budget = Budget(limits.statement_s)
        self._child: Child | None = None
        self._known: dict[str, _Known | None] = dict.fromkeys(request.watched)
        self._report = wire.Report([])
        self._call_s = limits.call_s
        self._cells_s = 0.0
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
        return self._run.hurry

    def assigning_cells(self, name: str) -> list[int]:
        known = self._look_up(name)
        return known.cells if known else []

    def binding(self, name: str) -> Binding | None:
        known = self._look_up(name)
        return Binding(known.value, known.cells[-1] if known.cells else None) if known else None

    def why_missing(self, name: str) -> Failure | None:
        return next((why for names, why in reversed(self._report.failures) if name in names), None)

    def source(self, name: str) -> str:
        known = self._look_up(name)
        return known.source if known else ""

    def call(
        self,
        name: str,
        calls: Sequence[Call],
        *,
        arrays: bool = False,
        replacing: Mapping[str, Callable[..., Any]] | None = None,
    ) -> list[Reply]:
        known = self._look_up(name)
        if not (known and isinstance(known.value, Opaque) and known.value.is_callable):
            return [Reply(failure=Failure("missing", missing_name=name))] * len(calls)

        def request(packer: Packer) -> wire.Invoke:
            packed = [wire.Arguments.pack(packer, call.args, call.kwargs) for call in calls]
            proxies = {helper: packer.pack(own) for helper, own in (replacing or {}).items()}
            return wire.Invoke(name, packed, arrays, proxies)

        def replies(results: wire.Message, unpacker: Unpacker) -> list[Reply]:
            if not isinstance(results, wire.Results) or len(results.each) != len(calls):
                raise WireError("not the results that were asked for")
            return [_reply(result, unpacker) for result in results.each]

        unanswered: list[Reply] = []
        while calls:
            try:
                return self._ask(request, replies) + unanswered
            except StoppedError as stop:
                kind, index = stop.step
                guilty = index if kind == CALLING and 0 < index < len(calls) else 0
                skipped = [Reply(failure=Failure("skipped"))] * (len(calls) - guilty - 1)
                unanswered = [Reply(failure=Failure(stop.kind)), *skipped, *unanswered]
                # The earlier calls' replies went with the process, so they are asked for again.
                calls = calls[:guilty]
                self.a_call_was_stopped = True
                if stop.kind == "timeout":
                    self._call_s = min(self._call_s, self._limits.after_a_stop_s)
        return unanswered

    def start(self) -> None:
        """Run the notebook, as often as it takes to get to its end."""
        while not self._child and not self.gave_up:
            self._set_time_for_cells()
            self._child = Child(self._zygote, self._limits, self._budget)
            before_s = self._budget.spent_s
            try:
                self._report = self._child.ask(lambda _: self._run, self._remember)
            except StoppedError as stop:
                self.close()
                if not self._switch_to_real_plots(stop):
                    self._leave_out(stop)
                if self.gave_up:
                    self._read_answers_before(stop.step)
            self._cells_s += self._budget.spent_s - before_s

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def _read_answers_before(self, step: Step) -> None:
        """One last run, of the part that is known to finish, keeps the points that it earns."""
        self._run.until = step
        self._budget.deadline_s = self._budget.spent_s + self._limits.cells_s
        with (
            contextlib.closing(Child(self._zygote, self._limits, self._budget)) as child,
            contextlib.suppress(StoppedError),
        ):
            self._report = child.ask(lambda _: self._run, self._remember)

    def _set_time_for_cells(self) -> None:
        limits, budget = self._limits, self._budget
        is_suspect = self.hurried or "timeout" in self._run.stopped.values()
        budget.step_s = limits.after_a_stop_s if is_suspect else limits.statement_s
        left_s = limits.total_s if self.hurried else limits.cells_s - self._cells_s
        budget.deadline_s = min(budget.spent_s + left_s, limits.total_s)

    def _switch_to_real_plots(self, stop: StoppedError) -> bool:
        switching = stop.wants_plots and not self._run.real_plots
        self._run.real_plots |= switching
        return switching

    def _leave_out(self, stop: StoppedError) -> None:
        if self._budget.spent_s >= self._budget.deadline_s:
            # The statement that happened to be running is not to blame.
            self.gave_up = self._budget.spent_s >= self._limits.total_s
            self._run.hurry = True
            return
        if stop.step == STARTING:
            raise SandboxError(f"a sandboxed process ended before any code ran ({stop.kind})")
        stopped = self._run.stopped
        self._run.hurry |= len(stopped) >= _STOPS_BEFORE_HURRY
        self.gave_up = stop.step in stopped or len(stopped) >= self._limits.stops
        stopped[stop.step] = stop.kind

    def _ask(
        self,
        request: Callable[[Packer], wire.Message],
        read: Callable[[wire.Message, Unpacker], _Answer],
    ) -> _Answer:
        self.gave_up |= self._budget.spent_s >= self._limits.total_s
        self.start()
        if self.gave_up or not self._child:
            raise StoppedError("timeout", STARTING)
        self._budget.step_s, self._budget.deadline_s = self._call_s, self._limits.total_s
        try:
            return self._child.ask(request, read)
        except StoppedError as stop:
            self.close()
            if not self._switch_to_real_plots(stop):
                raise
        return self._ask(request, read)

    def _look_up(self, name: str) -> _Known | None:
        if name not in self._known:
            self._known[name] = None
            with contextlib.suppress(StoppedError):
                self._ask(lambda _: wire.Read(name), self._remember)
        return self._known[name]

    def _remember(self, report: wire.Message, unpacker: Unpacker) -> wire.Report:
        if not isinstance(report, wire.Report):
            raise WireError("not the report that was asked for")
        for value in report.values:
            # A name is read once, so that all checks see one value.
            if value.name in self._known and self._known[value.name] is None:
                known = _Known(unpacker.unpack(value.node), value.cells, value.source)
                self._known[value.name] = known
        return report


def _reply(result: wire.Result, unpacker: Unpacker) -> Reply:
    value = unpacker.unpack(result.node)
    after = {key: unpacker.unpack(node) for key, node in result.arguments_after.items()}
    return Reply(
        value, result.failure, result.printed, result.changed_arguments, result.changed_later, after
    )
