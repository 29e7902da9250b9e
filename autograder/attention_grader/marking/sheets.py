"""`mark --export` and `mark --import`."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from attention_grader.classroom.facts import AnyFact
from attention_grader.classroom.record import ClassRecord, login_name
from attention_grader.errors import UserError
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.files import keep_dated_copy
from attention_grader.marking.import_plan import ImportPlan
from attention_grader.marking.marks_sheet import (
    COMMENT,
    FINGERPRINT,
    STUDENT,
    comment_column,
    in_words,
)
from attention_grader.marking.reading import read_sheets
from attention_grader.marking.rows import Reading
from attention_grader.marking.snapshot import snapshot_cell
from attention_grader.numerals import counted
from attention_grader.scoring.facts import Change
from attention_grader.scoring.rubric import Rubric
from attention_grader.tables.cells import Value
from attention_grader.tables.io import write_table


def export_sheet(results: Path, sheet: Path, sitting: int | None = None) -> list[str]:
    """Write each student's latest attempt, or those of one sitting. Returns lines to print."""
    with ResultsFolder(results) as folder:
        record = folder.record
        questions = dict.fromkeys(record.rubric(sitting).manual)
        if not any(rubric.manual for rubric in record.rubrics.values()):
            raise UserError(f"The rubric in {results} has no questions for a person to mark.")
        folder.publish()
        rows: list[dict[str, Value]] = []
        stale = 0
        for person, _, attempt in record.attempts(sitting):
            questions |= dict.fromkeys(attempt.rubric.manual)
            comments = {comment_column(q): text for q, text in attempt.marks.comments.items()}
            cell = snapshot_cell(person, attempt)
            rows.append(
                {STUDENT: person.id, **attempt.marks.credits, **comments, FINGERPRINT: cell}
            )
            stale += len(attempt.marks.stale)
        lines = keep_unsaved_marks(sheet, record)
        shares = {
            share for name in questions for share in record.rubric(sitting).marks_allowed(name)
        }
    commented = [c for c in map(comment_column, questions) if any(c in row for row in rows)]
    header = [STUDENT, *questions, COMMENT, *commented, FINGERPRINT]
    write_table(sheet, header, ([row.get(column) for column in header] for row in rows))
    lines.append(
        f"Wrote {sheet} with {counted(len(rows), 'student')}. "
        f"Fill in {in_words(shares)}, and leave the fingerprint as it is."
    )
    if stale:
        lines.append(f"Left blank: {counted(stale, 'stale mark')}, for answers that have changed.")
    return lines


def import_sheets(
    results: Path,
    sheets: Sequence[Path],
    marker: str | None = None,
    *,
    sitting: int | None = None,
    overwrite: bool = False,
    add_students: bool = False,
    encoding: str | None = None,
) -> list[str]:
    """Import all of the sheets or nothing. Returns lines to print.

    With `overwrite` a sheet wins over a saved mark that its writer had not seen. With
    `add_students` an unknown student is one who submitted nothing.
    """
    with ResultsFolder(results) as folder:
        record = folder.record
        reading = read_for(record, sheets, sitting, encoding)
        with record.writing():
            plan = ImportPlan(record, reading, sitting=sitting, add_students=add_students)
            facts = plan.facts(marker or login_name(), overwrite=overwrite)
            reading.refuse_if_wrong("Nothing was imported.")
            record.add(*facts)
        lines = [*reading.notes, _summary(facts)]
        # Writing the files then uses the memory that these took.
        del reading, plan, facts
        folder.publish()
    return lines


def read_for(
    record: ClassRecord,
    sheets: Sequence[Path],
    sitting: int | None = None,
    encoding: str | None = None,
) -> Reading:
    """A sheet may hold the questions of any of the record's rubrics."""
    rubric: Rubric = record.rubric(sitting)
    manual = dict(rubric.manual)
    for other in record.rubrics.values():
        manual |= {
            question: item for question, item in other.manual.items() if question not in manual
        }
    first = next(iter(record.rubrics.values()))
    return read_sheets(sheets, replace(rubric, manual=manual), first, encoding=encoding)


def keep_unsaved_marks(sheet: Path, record: ClassRecord) -> list[str]:
    """Before a sheet is written over. Returns lines to print."""
    if not (sheet.is_file() and _holds_unsaved_marks(sheet, record)):
        return []
    return [f"{sheet} held marks that were never imported. It is kept as {keep_dated_copy(sheet)}."]


def _holds_unsaved_marks(sheet: Path, record: ClassRecord) -> bool:
    try:
        reading = read_for(record, [sheet])
    except UserError:
        # It cannot be told, so it may.
        return sheet.stat().st_size > 0
    facts = ImportPlan(record, reading).facts(marker="")
    return bool(facts or (reading.rows and reading.problems))


def _summary(facts: list[AnyFact]) -> str:
    if not facts:
        return "Nothing changed: the sheets hold no new marks."
    changes = [fact for fact in facts if isinstance(fact, Change)]
    marks = sum(change.comment is None for change in changes)
    students = {fact.student for fact in facts if hasattr(fact, "student")}
    return (
        f"Imported {counted(marks, 'mark')} and {counted(len(changes) - marks, 'comment')} for "
        f"{counted(len(students), 'student')}, and updated their results.json and feedback.html."
    )
