"""One student's line in a gradebook: the attempt that counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from attention_grader.intake.models import Person
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import Status
from attention_grader.scoring.score import Verdict
from attention_grader.scoring.standing import Standing
from attention_grader.text import counted, figure, headed, moment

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
    stated_verdict: Verdict | None
    routes: tuple[str, ...]
    attempts: int
    sitting: int
    variant: int | None
    submitted_at: str
    late: str
    adjusted: str
    # Why the verdict is not what the total alone would give, if it is not.
    despite_total: str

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
            score.stated_verdict,
            score.routes,
            len(standing.attempts),
            attempt.sitting,
            attempt.variant,
            moment(time) if time else "",
            _late(attempt),
            _adjusted(attempt),
            _despite_total(attempt),
        )


def as_decimal(points: Fraction) -> Decimal:
    rounded = round(points, _PLACES)
    return Decimal(rounded.numerator) / rounded.denominator


def _despite_total(attempt: Attempt) -> str:
    score, rubric = attempt.score, attempt.rubric
    if rubric.pass_mark is None:
        return ""
    if score.verdict == "fail" and score.total >= rubric.pass_mark:
        sections = rubric.sections.items()
        unmet = (s.title.en for key, s in sections if s.required and not score.sections[key].met)
        return f"missed the minimum in {', '.join(unmet)}"
    return "capped" if score.verdict == "pass" and score.total < rubric.pass_mark else ""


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


def totals_that_mislead(lines: Sequence[Line]) -> list[str]:
    """An LMS knows only points, so it would show these students on the wrong side of the mark."""
    headings = {
        "fail": "Not passed, though the total reaches the pass mark",
        "pass": "Passed, though the total is under the pass mark",
    }
    said = []
    for verdict, heading in headings.items():
        if own := [line for line in lines if line.despite_total and line.verdict == verdict]:
            entries = [f"{label(n.person)}: {figure(n.total)}, {n.despite_total}" for n in own]
            said += headed(heading, entries)
    return said


def label(person: Person) -> str:
    return f"{person.name} ({person.id})" if person.name else person.id
