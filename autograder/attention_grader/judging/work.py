"""A student's functions on the hidden inputs, and the mistakes that explain their failures."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from attention_grader.judging.diagnosis import Explanation, Isolation, alike
from attention_grader.judging.examples import as_mistake
from attention_grader.judging.functions import GradedFunction
from attention_grader.judging.observing import Function, Observation, StudentFunction, are_flawless
from attention_grader.judging.slips import Slips
from attention_grader.judging.wording import Cause, Wording, or_else
from attention_grader.phrases import Phrase
from attention_grader.sandbox.calls import CallOptions, Student
from attention_grader.scoring.findings import Mistake


class _Diagnosis(NamedTuple):
    """A function's own faults."""

    causes: Sequence[Cause] = ()
    mistakes: tuple[Mistake, ...] = ()
    slips: tuple[Phrase, ...] = ()
    # What it did with right helpers.
    seen: Sequence[Observation] = ()


class StudentWork:
    """What one student's functions did. The hooks of `Chapter.evidence` are given this."""

    def __init__(
        self,
        student: Student,
        declared: Mapping[str, GradedFunction],
        given: Any,
        say: Wording,
        slips: Slips | None = None,
        *,
        shows_calls: bool = True,
    ) -> None:
        """Without `shows_calls`, what hidden calls did is no slip, since slips are told at once."""
        self.student = student
        self.say = say
        self.slips = slips or Slips(student)
        self.shows_calls = shows_calls
        self.functions: dict[str, StudentFunction[Any]] = {
            name: StudentFunction(student, each, given) for name, each in declared.items()
        }
        self.seen: dict[str, list[Any]] = {
            name: function.observe(function.declared.hidden)
            for name, function in self.functions.items()
        }
        self.faulty = [name for name, seen in self.seen.items() if not are_flawless(seen)]
        self.unwritten = [n for n in self.faulty if all(one.is_blank for one in self.seen[n])]
        self.weak_checks: list[str] = []
        self._alone: dict[tuple[str, str], list[Observation]] = {}
        self._diagnosed: dict[str, _Diagnosis] = {}

    @property
    def stopped(self) -> bool:
        return any(function.stopped for function in self.functions.values())

    @property
    def repairs(self) -> dict[str, Function]:
        """The reference in place of each faulty function: for diagnosis, never for points."""
        return {name: self.functions[name].declared.in_place_of_students for name in self.faulty}

    def faulty_helpers(self, name: str) -> list[str]:
        helpers = self.functions[name].declared.helpers
        return [helper.name for helper in helpers if helper.name in self.faulty]

    def signatures(self, names: Sequence[str]) -> tuple[str, ...]:
        return tuple(self.functions[name].declared.signature_text for name in names)

    def blamed_for(self, name: str) -> list[str]:
        """The functions whose faults may show in this one: its faulty helpers, and itself."""
        if name not in self.faulty:
            return []
        return [name] if name in self.unwritten else [*self.faulty_helpers(name), name]

    def own_mistakes(self, name: str) -> tuple[Mistake, ...]:
        return self._diagnosis(name).mistakes

    def own_slips(self, name: str) -> tuple[Phrase, ...]:
        return self._diagnosis(name).slips

    def with_only_faults_of(self, helper: str, name: str) -> "StudentWork":
        """As if the function `name` were right wherever this one helper makes no difference."""
        if (helper, name) not in self._alone:
            self._alone[helper, name] = self._seen_alone(helper, name)
        work = copy(self)
        work.seen = self.seen | {name: self._alone[helper, name]}
        return work

    def _seen_alone(self, helper: str, name: str) -> list[Observation]:
        function, seen = self.functions[name], self.seen[name]
        declared = function.declared
        if others := [each for each in self.faulty_helpers(name) if each != helper]:
            repairs = {each: self.repairs[each] for each in others}
            options = CallOptions(replaced=self.signatures(others))
            seen = replace(function, replacing=repairs, options=options).observe(declared.hidden)
        return [
            declared.observe_version(declared.reference, one.case)
            if alike(one, repaired, declared.tolerance)
            else one
            for one, repaired in zip(seen, self._diagnosis(name).seen, strict=True)
        ]

    def _diagnosis(self, name: str) -> _Diagnosis:
        if name not in self._diagnosed:
            self._diagnosed[name] = self._diagnose(name)
        return self._diagnosed[name]

    def _diagnose(self, name: str) -> _Diagnosis:
        seen: Sequence[Observation] = self.seen[name]
        slip = self.slips.of_name(name) if name in self.unwritten else self._rebinding(name)
        if slip:
            return _Diagnosis([Cause("interface.unwritten", seen[0])], (), (slip,), seen)
        causes, function, seen = self._explain(name)
        behind = self.slips.behind if self.shows_calls else lambda failure: None
        slips = dict.fromkeys(filter(None, (behind(one.failure) for one in seen)))
        told = (
            self._told(cause, function) for cause in causes if not (slips and cause.seen.failure)
        )
        return _Diagnosis(causes, tuple(told), tuple(slips), seen)

    def _rebinding(self, name: str) -> Phrase | None:
        function = self.functions[name]

        def is_right_with(options: CallOptions) -> bool:
            return are_flawless(
                replace(function, options=options).observe(function.declared.hidden)
            )

        return self.slips.rebound(name, is_right_with) if self.shows_calls else None

    def _explain(self, name: str) -> Explanation:
        function, seen, helpers = self.functions[name], self.seen[name], self.faulty_helpers(name)
        helper_causes = {helper: self._diagnosis(helper).causes for helper in helpers}
        if stopped := next((one for one in seen if one.stopped), None):
            is_inherited = any(self.functions[helper].stopped for helper in helpers)
            causes = [] if is_inherited else [Cause("interface.stopped", stopped)]
            return Explanation(causes, function, seen)
        return Isolation(function, seen, helper_causes, self.say).explain()

    def _told(self, cause: Cause, function: StudentFunction[Any]) -> Mistake:
        shrunk = or_else(lambda: as_mistake(cause, function, self.say), None)
        # If the course's `smaller` or `shows` breaks, the input is shown as it is.
        return shrunk or as_mistake(cause, replace(function, stopped=True), self.say)
