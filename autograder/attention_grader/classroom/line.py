"""The gist of a student's standing: what a gradebook and the summary of `grade` show of it."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from msgspec import Struct

from attention_grader.intake.models import Person
from attention_grader.numerals import counted, figure, moment
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Work, WorkKey
from attention_grader.scoring.findings import Status
from attention_grader.scoring.score import Verdict, unmet_requirements
from attention_grader.scoring.standing import Standing


class WorkLine(Struct, frozen=True, array_like=True):
    """The gist of a `Work`."""

    key: WorkKey
    digest: str
    is_gradable: bool
    variant: int
    # For the instructor: why it has no points, if it could not be graded.
    problem: str

    @classmethod
    def of(cls, work: Work) -> "WorkLine":
        found = work.findings
        problem = found.fault or (found.problem.en if found.problem else "")
        return cls(work.key, work.digest, work.is_gradable, found.variant, problem)


class AttemptLine(Struct, frozen=True, array_like=True):
    status: Status
    sections: dict[str, Fraction | None]
    total: Fraction
    verdict: Verdict
    first_mistake: str
    variant: int | None
    # As in `Attempt`.
    answers: dict[str, str]
    # The sittings that its marks were given in, in the order of its history.
    marked_in: tuple[int, ...]
    # The work that stands, then any late resubmission that did not beat it.
    works: tuple[WorkLine, ...]
    # Sentences on what the instructor should know, such as lateness.
    circumstances: tuple[str, ...]

    @classmethod
    def of(cls, attempt: Attempt) -> "AttemptLine":
        score, shown = attempt.score, (attempt, attempt.beaten)
        return cls(
            attempt.findings.status if attempt.findings else "unreadable",
            {key: part.score for key, part in score.sections.items()},
            score.total,
            score.verdict,
            score.mistakes[0].mistake.family if score.mistakes else "",
            attempt.variant,
            attempt.answers,
            tuple({change.sitting: None for change in attempt.history.changes}),
            tuple(WorkLine.of(each.work) for each in shown if each and each.work),
            tuple(_circumstances(attempt)),
        )


class Line(Struct, frozen=True, array_like=True):
    """Mostly of the attempt that counts. Without tests, a large class takes little memory."""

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
    # By sitting.
    attempts: dict[int, AttemptLine]
    sitting: int
    variant: int | None
    submitted_at: str
    late: str
    adjusted: str
    # The time until which they may hand in, if that was extended.
    extension: str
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
            {each.sitting: AttemptLine.of(each) for each in standing.attempts},
            attempt.sitting,
            attempt.variant,
            moment(time) if time else "",
            _late(attempt),
            _adjusted(attempt),
            _extension(standing.latest),
            _despite_total(attempt),
            standing.in_words,
            standing.needs_a_retake,
        )


def _despite_total(attempt: Attempt) -> str:
    score, rubric = attempt.score, attempt.rubric
    if rubric.pass_mark is None:
        return ""
    if score.verdict == "fail" and score.total >= rubric.pass_mark:
        keys = unmet_requirements(rubric, score.sections)
        unmet = (rubric.sections[key].title.en for key in keys)
        return f"missed the minimum in {', '.join(unmet)}"
    return "capped" if score.verdict == "pass" and score.total < rubric.pass_mark else ""


def _late(attempt: Attempt) -> str:
    late, penalty = attempt.lateness, attempt.score.penalty
    if late.days:
        return counted(late.days, "day") + (f" ({figure(penalty)} off)" if penalty else "")
    return "late" if late.flagged else ""


def _adjusted(attempt: Attempt) -> str:
    parts = [f"{name}={figure(points)}" for name, points in attempt.terms.adjusted.items()]
    if due := _extension(attempt):
        parts.append(f"due {due}")
    return "; ".join(parts)


def _extension(attempt: Attempt) -> str:
    return moment(attempt.lateness.due) if attempt.extension and attempt.lateness.due else ""


def _circumstances(attempt: Attempt) -> Iterator[str]:
    if attempt.has_anothers_paper:
        yield attempt.anothers_paper
    late = attempt.lateness
    if late.days and late.time:
        cost = f", {figure(attempt.score.penalty)} off" if late.penalty else ""
        yield f"{counted(late.days, 'day')} late ({moment(late.time)}){cost}."
    elif late.flagged:
        yield "flagged as late, with no time to charge it by."
    if attempt.beaten:
        yield "the late resubmission does not beat the punctual one, which counts."
    for question in attempt.stale_adjustments:
        yield f"the adjustment of {question} is stale, as the code, answer or question has changed."
