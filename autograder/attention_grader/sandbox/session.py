"""One submission in the sandbox. When a step has to be stopped, the rest runs again without it."""

import contextlib
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any, TypeVar

from attention_grader.limits import RunLimits
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import (
    USUAL,
    Binding,
    Call,
    CallOptions,
    Failure,
    Reply,
    last_failure,
)
from attention_grader.sandbox.child import Child
from attention_grader.sandbox.clock import Clock
from attention_grader.sandbox.launch import SandboxError, ZygoteProcess
from attention_grader.sandbox.progress import CALLING, READING, STARTING, Step
from attention_grader.sandbox.repeats import pack_calls, read_replies
from attention_grader.sandbox.values import Packer, Unpacker, WireError
from attention_grader.sandbox.watchdog import Allowance, StoppedError

# After this many stops, only definitions, imports and assignments still run.
_STOPS_BEFORE_ESSENTIALS_ONLY = 20
_TOO_SLOW = "this machine was too slow to finish by the deadline"
_KILLED = "the system killed the student's process, most likely because the machine lacks memory"

_Answer = TypeVar("_Answer")


class Session:
    """A `Student`. The watched names are read as soon as the notebook ends.

    The deadlines count from `started_s`. A statement is stopped early if it stays in a function
    that is known to be `endless`; on a `first_try`, if it stays in any watched function.
    """

    def __init__(
        self,
        zygote: ZygoteProcess,
        limits: RunLimits,
        request: wire.Run,
        clock: Clock,
        *,
        started_s: float,
        first_try: bool,
        endless: Set[str],
    ) -> None:
        self._zygote = zygote
        self._limits = limits
        self._run = request
        self._clock = clock
        self._started_s = started_s
        self._first_try = first_try
        self._child: Child | None = None
        # An Otter course's tests fetch their own values, which may be large.
        read_at_end = () if request.otter else request.watched
        self._known: dict[str, Binding | None] = dict.fromkeys(read_at_end)
        self._report = wire.Report([])
        self._spent_s = 0.0
        # The last step that any run got to; None once one has got past every cell.
        self._furthest: Step | None = STARTING
        self._has_finished = self._is_hurried = self._is_late = False
        # For each statement that was stopped early, the watched functions that it was in.
        self._early_stops: list[Set[str]] = []
        # The functions that have used up the whole time of a call.
        self.endless = set(endless)
        # True once the submission's time or its number of stops is used up.
        self.gave_up = False
        self.a_call_was_stopped = False
        # Why the machine, and not the notebook, cut the work short. Failures then prove nothing.
        self.machine_fault = ""

    @property
    def stopped_too_early(self) -> bool:
        """Whether a statement was stopped inside functions of which none has proved endless."""
        return any(map(self.endless.isdisjoint, self._early_stops))

    @property
    def _is_past_deadline(self) -> bool:
        return self._clock.now_s() >= self._started_s + self._limits.deadline_s

    @property
    def failures(self) -> list[Failure]:
        """Statements that failed or were stopped, in order."""
        return [failure for _, failure in self._report.failures if failure.kind != "missing"]

    @property
    def noisy_cells(self) -> list[int]:
        return self._report.noisy_cells

    @property
    def ran_essentials_only(self) -> bool:
        return self._run.essentials_only

    def binding(self, name: str) -> Binding | None:
        if name not in self._known:
            self._known[name] = None
            with contextlib.suppress(StoppedError):
                self._ask(lambda _: wire.Read(name), self._remember)
        return self._known[name]

    def why_missing(self, name: str) -> Failure | None:
        return last_failure(self._report.failures, name)

    def call(
        self,
        name: str,
        calls: Sequence[Call],
        *,
        arrays: bool = False,
        replacing: Mapping[str, Callable[..., Any]] | None = None,
        options: CallOptions = USUAL,
    ) -> Sequence[Reply]:
        known = self.binding(name)
        if not (known and known.is_function):
            return [Reply(failure=Failure("missing", missing_name=name))] * len(calls)

        def request(packer: Packer) -> wire.Invoke:
            packed = pack_calls(calls, packer)
            proxies = {helper: packer.pack(own) for helper, own in (replacing or {}).items()}
            return wire.Invoke(name, packed, arrays, proxies, options)

        def replies(results: wire.Message, unpacker: Unpacker) -> Sequence[Reply]:
            if not isinstance(results, wire.Results) or len(results.each) != len(calls):
                raise WireError("not the results that were asked for")
            return read_replies(calls, results, unpacker)

        unanswered: list[Reply] = []
        while calls:
            try:
                answered = self._ask(request, replies, self.endless - {name})
                return [*answered, *unanswered] if unanswered else answered
            except StoppedError as stop:
                kind, index = stop.step
                guilty = index if kind == CALLING and 0 < index < len(calls) else 0
                skipped = [Reply(failure=Failure("skipped"))] * (len(calls) - guilty - 1)
                unanswered = [Reply(failure=Failure(stop.kind)), *skipped, *unanswered]
                # The earlier calls' replies went with the process, so they are asked for again.
                calls = calls[:guilty]
                self.a_call_was_stopped = True
                if stop.limit == "step":
                    self.endless.add(name)
        return unanswered

    def operate(self, request: Any) -> Reply:
        """One message of `objects.link`, and its reply."""

        def reply(message: wire.Message, unpacker: Unpacker) -> Reply:
            if not isinstance(message, wire.Operation):
                raise WireError("not the reply that was asked for")
            return Reply(unpacker.unpack(message.node))

        try:
            return self._ask(
                lambda packer: wire.Operation(packer.pack(request)), reply, self.endless
            )
        except StoppedError as stop:
            self.a_call_was_stopped = True
            return Reply(failure=Failure(stop.kind))

    def time_a_test(self) -> Callable[[], bool]:
        """For a test that starts in the judge now: a function that tells when its time is up."""
        end_s = self._clock.judge_cpu_s() + self._limits.test_s

        def is_out_of_time() -> bool:
            if is_late := self._is_past_deadline:
                self.machine_fault = _TOO_SLOW
            return is_late or self._clock.judge_cpu_s() >= end_s

        return is_out_of_time

    def start(self) -> None:
        """Run the notebook, as often as it takes to get to its end."""
        while not self._child and not self.gave_up:
            try:
                self._run_cells(self._time_for_cells())
                self._has_finished = True
            except StoppedError as stop:
                if not self._switch_to_real_plots(stop):
                    self._leave_out(stop)
                if self.gave_up and not (self._has_finished or self.stopped_too_early):
                    self._read_answers()

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()
            if child.was_killed:
                self.machine_fault = _KILLED

    def _run_cells(self, allowance: Allowance) -> None:
        self._child = Child(self._zygote, self._limits, self._clock)
        self._report = self._ask_child(lambda _: self._run, self._remember, allowance)

    def _read_answers(self) -> None:
        """One last run, of the part that is known to finish, keeps the points that it earns."""
        limits = self._limits
        self._run.until = self._furthest
        deadline_s = self._started_s + limits.deadline_s
        with contextlib.suppress(StoppedError):
            self._run_cells(
                Allowance(limits.statement_s, limits.statement_s, limits.cells_s, deadline_s)
            )
        self.close()

    @property
    def _left_s(self) -> float:
        limits = self._limits
        return (limits.first_try_s if self.stopped_too_early else limits.total_s) - self._spent_s

    def _time_for_cells(self) -> Allowance:
        limits, left_s = self._limits, self._left_s
        step_s = limits.hurried_statement_s if self._is_hurried else limits.statement_s
        answer_s, deadline_s = limits.statement_s, limits.deadline_s
        if self._is_late:
            step_s = answer_s = limits.endless_function_s
        elif not self._has_finished:
            deadline_s = limits.cells_deadline_s
        # A notebook that has finished once must end in the same state when it runs again.
        if not (self._has_finished or self._run.essentials_only):
            left_s = min(left_s, limits.cells_s * (2 if self._is_hurried else 1) - self._spent_s)
        suspects: Set[str] = frozenset()
        if not self._has_finished:
            is_guessing = self._first_try and self._spent_s < limits.first_try_s
            suspects = set(self._run.watched) if is_guessing else self.endless
        return Allowance(step_s, answer_s, left_s, self._started_s + deadline_s, suspects)

    def _switch_to_real_plots(self, stop: StoppedError) -> bool:
        switching = stop.wants_plots and not self._run.real_plots
        self._run.real_plots |= switching
        return switching

    def _leave_out(self, stop: StoppedError) -> None:
        run = self._run
        if self._furthest:
            self._furthest = None if stop.step[0] == READING else max(self._furthest, stop.step)
        # At these two limits, the statement that happened to be running is not to blame.
        if stop.limit == "deadline":
            self.gave_up = self._is_past_deadline
            self._is_late = run.essentials_only = True
        elif stop.limit == "total":
            self.gave_up = self._left_s <= 0
            run.essentials_only |= self._is_hurried
            self._is_hurried = True
        elif stop.step == STARTING:
            raise SandboxError(f"a sandboxed process ended before any code ran ({stop.kind})")
        else:
            if stop.limit == "function":
                self._early_stops.append(stop.functions)
            run.essentials_only |= len(run.stopped) >= _STOPS_BEFORE_ESSENTIALS_ONLY
            self.gave_up = stop.step in run.stopped or len(run.stopped) >= self._limits.stops
            run.stopped[stop.step] = stop.kind

    def _ask(
        self,
        request: Callable[[Packer], wire.Message],
        read: Callable[[wire.Message, Unpacker], _Answer],
        suspects: Set[str] = frozenset(),
    ) -> _Answer:
        self.gave_up |= self._left_s <= 0
        if self._is_past_deadline and not self.gave_up:
            self.gave_up, self.machine_fault = True, _TOO_SLOW
        self.start()
        if self.gave_up:
            raise StoppedError("timeout", STARTING)
        call_s, deadline_s = self._limits.call_s, self._started_s + self._limits.deadline_s
        try:
            allowance = Allowance(call_s, call_s, self._left_s, deadline_s, suspects)
            return self._ask_child(request, read, allowance)
        except StoppedError as stop:
            if not self._switch_to_real_plots(stop):
                raise
        return self._ask(request, read, suspects)

    def _ask_child(
        self,
        request: Callable[[Packer], wire.Message],
        read: Callable[[wire.Message, Unpacker], _Answer],
        allowance: Allowance,
    ) -> _Answer:
        child = self._child
        assert child is not None
        try:
            return child.ask(request, read, allowance)
        except BaseException as error:
            # Whatever the interruption, the process is in the middle of a request.
            self.close()
            if isinstance(error, StoppedError) and error.limit == "deadline":
                self.machine_fault = _TOO_SLOW
            raise
        finally:
            self._spent_s += child.spent_s

    def _remember(self, report: wire.Message, unpacker: Unpacker) -> wire.Report:
        if not isinstance(report, wire.Report):
            raise WireError("not the report that was asked for")
        for value in report.values:
            # A name is read once, so that all checks see one value.
            if value.name in self._known and self._known[value.name] is None:
                self._known[value.name] = Binding(unpacker.unpack(value.node), value.origin)
        return report
