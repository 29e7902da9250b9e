"""The hidden checks of the three functions, and the mistakes that explain their failures."""

from collections.abc import Sequence
from functools import cached_property

from attention_grader.checks.lab.cases import ATTENTION, MASK, SOFTMAX, HiddenCases
from attention_grader.checks.lab.diagnosis import contract
from attention_grader.checks.lab.diagnosis.causes import Cause, as_mistake
from attention_grader.checks.lab.diagnosis.isolation import Isolation
from attention_grader.checks.lab.diagnosis.mask import diagnose_mask
from attention_grader.checks.lab.diagnosis.softmax import diagnose_softmax
from attention_grader.checks.lab.observe import Seen, Subject
from attention_grader.checks.lab.solutions import Function, Solutions
from attention_grader.checks.lab.wording import describe_missing, say
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Mistake
from attention_grader.text import Text

HELPERS = SOFTMAX, MASK
FUNCTIONS = *HELPERS, ATTENTION


class Functions:
    """What the student's three functions did with the hidden cases."""

    def __init__(self, student: Student, cases: HiddenCases, solutions: Solutions) -> None:
        self._student = student
        self._solutions = solutions
        self._cases = cases
        self._subjects = {name: Subject(student, cases.oracle(name)) for name in FUNCTIONS}
        self.seen = {
            name: subject.observe(cases.by_function[name])
            for name, subject in self._subjects.items()
        }
        self.faulty = [name for name in FUNCTIONS if not _flawless(self.seen[name])]
        self.unwritten = [name for name in self.faulty if _unwritten(self.seen[name])]

    @property
    def stopped(self) -> bool:
        return any(subject.stopped for subject in self._subjects.values())

    @property
    def repairs(self) -> dict[str, Function]:
        """The oracle in place of each faulty function: for diagnosis, never for points."""
        return {name: self._solutions.stand_ins[name] for name in self.faulty}

    def form_problems(self, name: str) -> list[Text]:
        """What is still to be written of a function, or else of the helpers that it may need."""
        needed = HELPERS if name == ATTENTION and name not in self.unwritten else (name,)
        return [self._describe_unwritten(other) for other in needed if other in self.unwritten]

    def _describe_unwritten(self, name: str) -> Text:
        failure = self.seen[name][0].failure
        if failure and failure.kind == "missing":
            return describe_missing(self._student, name)
        return say("missing.body", name=name)

    def mistakes(self, name: str) -> tuple[Mistake, ...]:
        """The causes of a function's failures, those in the helpers that it relies on included."""
        if name not in self.faulty:
            return ()
        return self._attention_mistakes if name == ATTENTION else self._helper_mistakes[name]

    @cached_property
    def _helper_causes(self) -> dict[str, list[Cause]]:
        diagnoses = {SOFTMAX: diagnose_softmax, MASK: diagnose_mask}
        return {
            name: self._without_running(name) or diagnose(self.seen[name], self._subjects[name])
            for name, diagnose in diagnoses.items()
            if name in self.faulty
        }

    @cached_property
    def _helper_mistakes(self) -> dict[str, tuple[Mistake, ...]]:
        return {
            name: self._as_mistakes(causes, self._subjects[name])
            for name, causes in self._helper_causes.items()
        }

    def _without_running(self, name: str) -> list[Cause]:
        """The cause, if the function is unwritten or had to be stopped."""
        if name in self.unwritten:
            return [Cause("interface.unwritten", self.seen[name][0])]
        return list(filter(None, [contract.stop(self.seen[name])]))

    def _as_mistakes(self, causes: Sequence[Cause], subject: Subject) -> tuple[Mistake, ...]:
        # One gap in a finished lab is a slip, such as a lost `return`. More is unfinished work.
        if len(self.unwritten) > 1 and subject.oracle.name in self.unwritten:
            return ()
        return tuple(as_mistake(cause, subject) for cause in causes)

    @cached_property
    def _attention_mistakes(self) -> tuple[Mistake, ...]:
        subject = self._subjects[ATTENTION]
        inherited = tuple(mistake for own in self._helper_mistakes.values() for mistake in own)
        if subject.stopped and any(self._subjects[name].stopped for name in HELPERS):
            return inherited
        if causes := self._without_running(ATTENTION):
            own = self._as_mistakes(causes, subject)
            return own if ATTENTION in self.unwritten else inherited + own

        isolation = Isolation(
            subject,
            self.seen[ATTENTION],
            self._cases.example,
            self._helper_causes,
            self._solutions.stand_ins,
        )
        return inherited + self._as_mistakes(*isolation.explain())


def _flawless(seen: Sequence[Seen]) -> bool:
    return all(one.flawless for one in seen)


def _unwritten(seen: Sequence[Seen]) -> bool:
    def is_placeholder(one: Seen) -> bool:
        if one.failure:
            return one.failure.kind == "missing" or one.failure.exception == "NotImplementedError"
        value = one.reply.value
        parts = value if isinstance(value, tuple) else (value,)
        return all(part is None or part is ... for part in parts)

    return all(map(is_placeholder, seen))
