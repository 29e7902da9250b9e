"""One student's line in a gradebook."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from attention_grader.intake.models import Person
from attention_grader.scoring.findings import Status
from attention_grader.scoring.score import Score, Verdict

# As many as the most exact LMS stores.
_PLACES = 5


@dataclass(frozen=True)
class Standing:
    """Without the tests and mistakes of a `Score`, so that a large class takes little memory."""

    person: Person
    # None for a student who submitted nothing.
    status: Status | None
    # None where nothing is known yet, which is not a zero.
    sections: dict[str, Fraction | None]
    total: Fraction | None
    lab_passed: bool | None
    verdict: Verdict
    routes: tuple[str, ...]

    @classmethod
    def of(cls, person: Person, status: Status | None, score: Score) -> "Standing":
        sections = {key: score.earned(key) for key in score.sections}
        total, lab_passed = (score.total, score.lab_passed) if score.assessed else (None, None)
        return cls(person, status, sections, total, lab_passed, score.verdict, score.routes)


def as_decimal(points: Fraction) -> Decimal:
    rounded = round(points, _PLACES)
    return Decimal(rounded.numerator) / rounded.denominator
