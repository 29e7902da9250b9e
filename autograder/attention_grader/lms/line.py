"""One student's line in a gradebook: the attempt that counts."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from attention_grader.intake.models import Person
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import Status
from attention_grader.scoring.score import Verdict
from attention_grader.scoring.standing import Standing
from attention_grader.text import counted, figure, moment

# As many as the most exact LMS stores.
_PLACES = 5


@dataclass(frozen=True)
class Line:
    """Without the tests and mistakes of a `Standing`, so that a large class takes little memory."""

    person: Person
    # None for a student who submitted nothing.
    status: Status | None
    # None where nothing is known yet, which is not a zero.
    sections: dict[str, Fraction | None]
    total: Fraction | None
    # What the total is out of.
    points: Decimal
    # As in `Score`. Empty while the automatic points say nothing.
    passed: dict[str, bool]
    verdict: Verdict
    routes: tuple[str, ...]
    attempts: int
    sitting: int
    variant: int
    submitted_at: str
    late: str
    adjusted: str

    @classmethod
    def of(cls, person: Person, standing: Standing) -> "Line":
        attempt = standing.counting
        score, time = attempt.score, attempt.lateness.time
        return cls(
            person,
            attempt.findings.status if attempt.findings else None,
            {key: score.earned(key) for key in score.sections},
            score.known_total,
            attempt.rubric.points,
            score.passed if score.assessed else {},
            score.verdict,
            score.routes,
            len(standing.attempts),
            attempt.sitting,
            attempt.variant,
            moment(time) if time else "",
            _late(attempt),
            _adjusted(attempt),
        )


def as_decimal(points: Fraction) -> Decimal:
    rounded = round(points, _PLACES)
    return Decimal(rounded.numerator) / rounded.denominator


def _late(attempt: Attempt) -> str:
    late, penalty = attempt.lateness, attempt.score.penalty
    if late.days:
        return counted(late.days, "day") + (f" ({figure(penalty)} off)" if penalty else "")
    return "late" if late.flagged else ""


def _adjusted(attempt: Attempt) -> str:
    parts = [f"{name}={figure(points)}" for name, points in attempt.terms.adjusted.items()]
    if attempt.extension and attempt.lateness.due:
        parts.append(f"due {moment(attempt.lateness.due)}")
    return "; ".join(parts)
