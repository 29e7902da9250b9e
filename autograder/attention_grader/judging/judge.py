"""What the master's hidden tests call: every check of a course, behind one object."""

import copy
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from typing import Any

from attention_grader.judging.answers import Answers
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.choices import mark_choice
from attention_grader.judging.comparing import quietly
from attention_grader.judging.derivation import Derivation
from attention_grader.judging.draw import Draw
from attention_grader.judging.given import as_given
from attention_grader.judging.known_outcomes import KnownOutcomes
from attention_grader.judging.probes import try_probe
from attention_grader.judging.quiz import QuizItem
from attention_grader.judging.shapes import Shapes
from attention_grader.judging.slips import Slips
from attention_grader.judging.wording import Wording
from attention_grader.judging.work import StudentWork
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Outcome, Probe
from attention_grader.text import Text


class Exam:
    """One variant of a course: all that does not depend on the student. Made once a process."""

    def __init__(
        self,
        chapter: Chapter,
        messages: Mapping[str, Text],
        given: Mapping[str, Any],
        items: Mapping[str, QuizItem],
        seed: str,
    ) -> None:
        self.chapter, self.items = chapter, items
        self.say = Wording(messages)
        self.given = as_given(given)
        self.known = KnownOutcomes()
        self._seed = seed
        self.draw_inputs()

    def with_paper(self, given: Mapping[str, Any], items: Mapping[str, QuizItem]) -> "Exam":
        """Another variant, on the same hidden inputs."""
        other = copy.copy(self)
        other.given, other.items, other.known = as_given(given), items, KnownOutcomes()
        return other

    @quietly()
    def draw_inputs(self) -> None:
        draw = Draw(self._seed)
        for function in self.chapter.functions.values():
            function.draw_inputs(draw)


class Judge:
    """The checks of one submission. Each takes the name of an answer, or of a piece of evidence."""

    def __init__(
        self, exam: Exam, student: Student, shuffle_seed: bytes, *, shows_calls: bool = True
    ) -> None:
        """`shuffle_seed` orders the right and buggy versions, and must be secret.

        `shows_calls` is whether students see at once how their functions and checks did.
        """
        self.slips = Slips(student)
        self.say = exam.say
        self._shows_calls = shows_calls
        self._exam, self._chapter = exam, exam.chapter
        self._student = student
        self._shuffle_seed = shuffle_seed
        self._answers = Answers(student, self.slips, exam.say)

    def quiz(self, name: str) -> Outcome:
        def mark() -> dict[str, Outcome]:
            return {name: mark_choice(name, self._exam.items[name], self._answers)}

        return self._exam.known.of(self._student, [name], mark)[name]

    def shape(self, name: str) -> Outcome:
        return self._shapes.get(name) or self._answers.unread(name)

    def hand(self, name: str) -> Outcome:
        """A step of a derivation, or a multiple-choice question about one."""
        if name in self._exam.items:
            return self.quiz(name)
        return self._steps.get(name) or self._answers.unread(name)

    @quietly()
    def evidence(self, name: str) -> Outcome:
        return self._chapter.pieces[name].outcome(self._work, self._shuffle_seed)

    def probe(self, name: str) -> Probe:
        suite = self._chapter.probes[name]
        return try_probe(self._student, self.slips, name, suite, self._shuffle_seed, self.say)

    @property
    def at_fault(self) -> set[str]:
        """The functions and checks whose faults the student is shown."""
        if not (self._shows_calls and "_work" in vars(self)):
            return set()
        return {*self._work.faulty, *self._work.weak_checks}

    @cached_property
    def _work(self) -> StudentWork:
        functions, given = self._chapter.functions, self._exam.given
        return StudentWork(
            self._student, functions, given, self.say, self.slips, shows_calls=self._shows_calls
        )

    @cached_property
    def _shapes(self) -> dict[str, Outcome]:
        return self._marked(self._chapter.all_shapes)

    @cached_property
    def _steps(self) -> dict[str, Outcome]:
        return self._marked(self._chapter.derivations)

    def _marked(self, groups: Iterable[Shapes | Derivation]) -> dict[str, Outcome]:
        outcomes: dict[str, Outcome] = {}
        for group in groups:
            mark = partial(group.mark, self._exam.given, self._answers)
            outcomes |= self._exam.known.of(self._student, group.names, mark)
        return outcomes
