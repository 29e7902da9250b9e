"""One student's values, with a note on each that is missing or cannot be read."""

from collections.abc import Callable
from typing import TypeVar

from attention_grader.judging.forms import FormError, read_answer
from attention_grader.judging.slips import Slips, located
from attention_grader.judging.wording import Wording
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Outcome
from attention_grader.text import Text

T = TypeVar("T")


class Answers:
    def __init__(self, student: Student, slips: Slips, say: Wording) -> None:
        self._student, self._slips = student, slips
        self.say = say
        self.problems: dict[str, Text] = {}

    def read(self, name: str, reader: Callable[[object], T]) -> T | None:
        try:
            return read_answer(self._student, self._slips, name, reader)
        except FormError as error:
            self.problems[name] = self.say.phrase(error.problem)
            return None

    def located(self, name: str) -> Text:
        return self.say.phrase(located(name, self._student.binding(name)))

    def unread(self, name: str) -> Outcome:
        return Outcome(0, self.say.title(name), form_problem=self.problems[name])
