"""The `adjust` command. Each function returns lines to print."""

from collections.abc import Sequence
from pathlib import Path

from attention_grader.classroom.adjusting import Request, adjust, decisions, described, find_student
from attention_grader.classroom.record import login_name
from attention_grader.errors import UserError
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.scoring.standing import briefly


def adjust_student(
    results: Path,
    student: str,
    reason: str,
    *,
    points: Sequence[str] = (),
    due: str | None = None,
    same_as: str | None = None,
    sitting: int | None = None,
    marker: str | None = None,
) -> list[str]:
    """Each of `points` is QUESTION=POINTS."""
    by_question: dict[str, str] = {}
    for text in points:
        question, equals, value = text.replace("＝", "=").partition("=")
        if not equals or by_question.setdefault(question, value) != value:
            raise UserError(f"--set {text}: name each question once, as in --set baseline=0.2.")
    request = Request(student, reason, by_question, due, same_as, sitting, marker or login_name())
    with ResultsFolder(results) as folder:
        with folder.record.writing():
            lines = adjust(folder.record, request)
        folder.publish()
    return lines


def show_log(results: Path, student: str) -> list[str]:
    with ResultsFolder(results) as folder:
        record, student = folder.record, find_student(folder.record, student)
        folder.publish()
        log = [
            f"  {fact.when}, {fact.by or 'unknown'}: "
            f"{fact.student} {described(fact)}. {fact.reason}"
            for fact in decisions(record, student)
        ]
        grade = briefly(record.standing(student).in_words)
        return [f"{student}: {grade}.", *(log or ["  Never adjusted."])]
