"""One student's line in a gradebook: the attempt that counts."""

from decimal import Decimal
from fractions import Fraction

from msgspec import Struct

from attention_grader.intake.models import Person
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import Status
from attention_grader.scoring.score import Verdict
from attention_grader.scoring.standing import Standing
from attention_grader.text import counted, figure, moment


class Line(Struct, frozen=True, array_like=True):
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
    # As in `Standing`.
    in_words: str
    needs_a_retake: bool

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
            standing.in_words,
            standing.needs_a_retake,
        )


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
