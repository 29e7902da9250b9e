"""Submissions that a person should look at."""

from dataclasses import dataclass

from attention_grader.intake.models import Person
from attention_grader.report.wording import MESSAGES
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Work
from attention_grader.text import Text

NOTES_PER_STUDENT = 3


@dataclass(frozen=True)
class Concern:
    """`kind` has the messages `look_KIND` and `todo_KIND`."""

    person: Person
    sitting: int
    kind: str
    details: tuple[Text, ...]
    origin: str


def why_ungraded(attempt: Attempt) -> str | None:
    """Why the attempt says nothing of what the student knows: absent, untouched, or a status."""
    if attempt.work is None:
        return "absent"
    if attempt.work.findings.status != "graded":
        return attempt.work.findings.status
    return None if attempt.work.is_gradable else "untouched"


def concerns_of(person: Person, attempt: Attempt) -> list[Concern]:
    findings, marks, rubric = attempt.findings, attempt.marks, attempt.rubric
    reasons: dict[str, tuple[Text, ...]] = {}
    if kind := why_ungraded(attempt):
        fault = findings and findings.fault
        problem = Text(fault, fault) if fault else findings.problem if findings else None
        reasons[kind] = (problem,) if problem else ()
    elif findings and findings.needs_a_look:
        reasons["notes"] = findings.notes[:NOTES_PER_STUDENT]
    if attempt.has_anothers_paper:
        reasons["paper"] = (MESSAGES("paper", found=attempt.variant, assigned=attempt.assigned),)
    if marks.stale:
        reasons["stale"] = tuple(
            item.title for name, item in rubric.manual.items() if name in marks.stale
        )
    if attempt.stale_adjustments:
        reasons["stale-adjustment"] = tuple(Text(name, name) for name in attempt.stale_adjustments)
    origin = attempt.work.origin if attempt.work else ""
    found = [Concern(person, attempt.sitting, *reason, origin) for reason in reasons.items()]
    if attempt.passed_over:
        found.append(passed_over(person, attempt.sitting, attempt.passed_over))
    return found


def passed_over(person: Person, sitting: int, upload: Work) -> Concern:
    """An upload that could not be graded, after one that could."""
    problem = upload.findings.problem or MESSAGES("look_untouched")
    return Concern(person, sitting, "passed-over", (problem,), upload.origin)
