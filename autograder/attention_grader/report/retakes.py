"""What a student's later attempt changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from attention_grader.intake.models import Person
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.score import Verdict
from attention_grader.scoring.standing import Standing


@dataclass(frozen=True)
class Grade:
    sitting: int
    total: Fraction | None
    verdict: Verdict

    @classmethod
    def of(cls, attempt: Attempt) -> "Grade":
        return cls(attempt.sitting, attempt.score.known_total, attempt.score.verdict)


@dataclass(frozen=True)
class Retake:
    person: Person
    before: Grade
    after: Grade
    # The sitting of the attempt that counts, which may be neither of the two.
    counting: int
    # Points before and after, by section, where they differ.
    changed: dict[str, tuple[Fraction | None, Fraction | None]]


def retakes_of(person: Person, standing: Standing) -> Iterator[Retake]:
    """Each attempt beside the one before it."""
    for before, after in pairwise(standing.attempts):
        changed = {
            key: (before.score.earned(key), after.score.earned(key))
            for key in after.score.sections
            if key in before.score.sections and before.score.earned(key) != after.score.earned(key)
        }
        yield Retake(person, Grade.of(before), Grade.of(after), standing.counting.sitting, changed)
