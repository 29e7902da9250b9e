"""What the build offers to a course's `assignment/practice.py`."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from attention_grader.judging.quiz import QuizItem
from attention_grader.judging.wording import Wording
from attention_grader.scoring.rubric import Rubric

_Record = TypeVar("_Record")


class PracticeSetting(Protocol):
    """The first argument of `cells(setting, language)`. Paths are from the course folder."""

    rubric: Rubric
    say: Wording

    def read_yaml(self, path: str, kind: type[_Record]) -> _Record:
        """A file as a msgspec struct, with its mistakes reported by line."""

    def read_python(self, path: str) -> str:
        """The source of a file, to put into a cell. It may import from `authoring.forms`."""

    def check_items(self, items: Sequence[QuizItem], path: str, field: str) -> None:
        """Refuse items that are unusable, or that would give away a graded one."""
