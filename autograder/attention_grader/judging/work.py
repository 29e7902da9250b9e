"""A student's functions on the hidden inputs, and the mistakes that explain their failures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from attention_grader.judging.diagnosis import Explanation, Isolation
from attention_grader.judging.examples import as_mistake
from attention_grader.judging.functions import GradedFunction
from attention_grader.judging.observing import Function, Observation, StudentFunction
from attention_grader.judging.wording import Cause, Wording, or_else
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Mistake
from attention_grader.text import Text


class StudentWork:
    """What one student's functions did. The hooks of `Chapter.evidence` are given this."""

    def __init__(
        self, student: Student, declared: Mapping[str, GradedFunction], given: Any, say: Wording
    ) -> None:
        self.student = student
        self.say = say
        self.functions: dict[str, StudentFunction[Any]] = {
            name: StudentFunction(student, each, given) for name, each in declared.items()
        }
        self.seen: dict[str, list[Any]] = {
            name: function.observe(function.declared.hidden)
            for name, function in self.functions.items()
        }
        self.faulty = [name for name, seen in self.seen.items() if not _flawless(seen)]
        self.unwritten = [name for name in self.faulty if all(map(_is_blank, self.seen[name]))]
        self._diagnosed: dict[str, tuple[list[Cause], tuple[Mistake, ...]]] = {}

    @property
    def unfinished(self) -> bool:
        """One gap among finished functions is a slip, such as a lost `return`. More is not."""
        return len(self.unwritten) > 1 or len(self.unwritten) == len(self.functions)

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

    def form_problems(self, name: str) -> list[Text]:
        """What is still to be written of a function, or else of the helpers that it may need."""
        needed = [name] if name in self.unwritten else self.faulty_helpers(name)
        return [self._describe_unwritten(other) for other in needed if other in self.unwritten]

    def _describe_unwritten(self, name: str) -> Text:
        if any(one.failure and one.failure.kind == "missing" for one in self.seen[name]):
            return self.say.missing(self.student, name)
        return self.say("missing.body", name=name)

    def mistakes(self, name: str) -> tuple[Mistake, ...]:
        """The causes of a function's failures, those in the helpers that it relies on included."""
        if name not in self.faulty:
            return ()
        blamed = [name] if name in self.unwritten else [*self.faulty_helpers(name), name]
        return tuple(mistake for each in blamed for mistake in self._diagnosis(each)[1])

    def _diagnosis(self, name: str) -> tuple[list[Cause], tuple[Mistake, ...]]:
        if name not in self._diagnosed:
            causes, function = self._explain(name)
            told = [] if self.unfinished and name in self.unwritten else causes
            self._diagnosed[name] = causes, tuple(self._told(cause, function) for cause in told)
        return self._diagnosed[name]

    def _explain(self, name: str) -> Explanation:
        function, seen, helpers = self.functions[name], self.seen[name], self.faulty_helpers(name)
        if name in self.unwritten:
            return Explanation([Cause("interface.unwritten", seen[0])], function)
        helper_causes = {helper: self._diagnosis(helper)[0] for helper in helpers}
        if stopped := next((one for one in seen if one.stopped), None):
            is_inherited = any(self.functions[helper].stopped for helper in helpers)
            causes = [] if is_inherited else [Cause("interface.stopped", stopped)]
            return Explanation(causes, function)
        return Isolation(function, seen, helper_causes, self.say).explain()

    def _told(self, cause: Cause, function: StudentFunction[Any]) -> Mistake:
        shrunk = or_else(lambda: as_mistake(cause, function, self.say), None)
        # If the course's `smaller` or `shows` breaks, the input is shown as it is.
        return shrunk or as_mistake(cause, replace(function, stopped=True), self.say)


def _flawless(seen: Sequence[Observation]) -> bool:
    return all(one.flawless for one in seen)


def _is_blank(seen: Observation) -> bool:
    if seen.failure:
        return seen.failure.kind == "missing" or seen.failure.exception == "NotImplementedError"
    value = seen.reply.value
    parts = value if isinstance(value, tuple) and value else (value,)
    return all(part is None or part is ... for part in parts)
