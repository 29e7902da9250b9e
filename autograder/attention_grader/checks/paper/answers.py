"""One student's paper answers: fetched from the notebook, read, and marked."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TypeVar

from msgspec.structs import replace

from attention_grader.checks.given import Given
from attention_grader.checks.paper import forms
from attention_grader.checks.paper.hand import mark_steps
from attention_grader.checks.paper.keys import ELEMENTS, SHAPES, lettered
from attention_grader.checks.paper.quiz import mark_choice
from attention_grader.checks.paper.shapes import mark_shapes
from attention_grader.checks.paper.steps import STEPS
from attention_grader.checks.paper.wording import say
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Outcome
from attention_grader.text import Text

T = TypeVar("T")


class Paper:
    """Each method takes an answer's name, such as `quiz_1`, `shape_scores` or `hand_qk`."""

    def __init__(self, given: Given, student: Student) -> None:
        self._given = given
        self._student = student
        self._problems: dict[str, Text] = {}

    def quiz(self, name: str) -> Outcome:
        return self._choice(name, say("title.quiz", number=name.removeprefix("quiz_")))

    def shape(self, name: str) -> Outcome:
        return self._shapes.get(name) or self._unread(name)

    def hand(self, name: str) -> Outcome:
        if name in self._given.items:
            return self._choice(name, say(f"title.{name}"))
        return self._steps.get(name) or self._unread(name)

    @cached_property
    def _shapes(self) -> dict[str, Outcome]:
        read = {name: self._read(name, forms.read_shape) for name in SHAPES}
        shapes = {name: shape for name, shape in read.items() if shape is not None}
        return mark_shapes(self._given.sizes, shapes, self._read(ELEMENTS, forms.read_count))

    @cached_property
    def _steps(self) -> dict[str, Outcome]:
        read = {
            name: self._read(name, partial(forms.read_matrix, first_row_only=step.first_row_only))
            for name, step in STEPS.items()
        }
        matrices = {name: matrix for name, matrix in read.items() if matrix is not None}
        return mark_steps(self._given.tokens, matrices)

    def _choice(self, name: str, title: Text) -> Outcome:
        item = self._given.items[name]
        chosen = self._read(name, partial(forms.read_letter, letters=list(lettered(item))))
        return replace(mark_choice(title, item, chosen), form_problem=self._problems.get(name))

    def _unread(self, name: str) -> Outcome:
        return Outcome(0, say(f"title.{name}"), form_problem=self._problems[name])

    def _read(self, name: str, reader: Callable[[object], T]) -> T | None:
        """The answer, or None after noting what is wrong with its form."""
        binding = self._student.binding(name)
        if binding is None or binding.value is ... or binding.value is None:
            self._problems[name] = self._why_blank(name, defined=binding is not None)
            return None
        try:
            return reader(binding.value)
        except forms.FormError as error:
            place = say("place", name=name, cell=binding.cell) if binding.cell else name
            self._problems[name] = say("form.unreadable", place=place, problem=error.problem)
            return None

    def _why_blank(self, name: str, *, defined: bool) -> Text:
        failure = self._student.why_missing(name)
        if failure is None:
            return say("form.blank" if defined else "form.undefined", name=name)
        place = say("place", name=name, cell=failure.cell) if failure.cell else name
        if failure.missing_name:
            return say("form.unknown-name", place=place, missing=failure.missing_name)
        if failure.exception:
            return say("form.raised", place=place, exception=failure.exception)
        return say("form.stopped", place=place)
