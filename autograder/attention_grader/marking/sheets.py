"""`mark --export` and `mark --import`."""

import time
from collections.abc import Sequence
from pathlib import Path

from attention_grader.errors import UserError
from attention_grader.files import write_atomically
from attention_grader.marking.history import Change, answer_fingerprints, default_marker
from attention_grader.marking.import_plan import ImportPlan
from attention_grader.marking.marks_sheet import columns
from attention_grader.marking.reading import read_sheets
from attention_grader.marking.roster import Entry, Roster, read_entry
from attention_grader.marking.rows import counted
from attention_grader.marking.snapshot import snapshot_cell
from attention_grader.marking.store import MarkStore
from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.scoring.rubric import Rubric
from attention_grader.tables.cells import Value
from attention_grader.tables.io import write_table


def export_sheet(results: Path, sheet: Path) -> list[str]:
    """Write every student's marks, with blanks to fill in. Returns lines to print."""
    roster = Roster(results)
    rows, stale = [], 0
    for entry in roster:
        rows.append(_sheet_row(entry, roster.rubric))
        stale += len(entry.marks.stale)
    lines = []
    if sheet.is_file() and _holds_unsaved_marks(sheet, roster):
        copy = sheet.with_stem(f"{sheet.stem}-before-{time.strftime('%Y%m%d-%H%M%S')}")
        write_atomically(copy, sheet.read_bytes())
        lines.append(f"{sheet} held marks that were never imported. It is kept as {copy}.")
    write_table(sheet, columns(roster.rubric), rows)
    lines.append(
        f"Wrote {sheet} with {counted(len(rows), 'student')}. "
        "Fill in 1 or 0, and leave the fingerprint as it is."
    )
    if stale:
        lines.append(f"Left blank: {counted(stale, 'stale mark')}, for answers that have changed.")
    return lines


def import_sheets(
    results: Path,
    sheets: Sequence[Path],
    marker: str | None = None,
    *,
    overwrite: bool = False,
    add_students: bool = False,
) -> list[str]:
    """Import all of the sheets or nothing, and republish whom they affect. Returns lines to print.

    With `overwrite` a sheet wins over a saved mark that its writer had not seen. With
    `add_students` an unknown student is one who submitted nothing.
    """
    roster = Roster(results)
    reading = read_sheets(sheets, roster.rubric)
    plan = ImportPlan(roster, reading, add_students=add_students)
    with MarkStore(results) as store:
        with store.writing():
            changes = plan.changes(store, marker or default_marker(), overwrite=overwrite)
            reading.refuse_if_wrong("Nothing was imported.")
            for person, own in changes:
                store.append(person, own)
        store.checkpoint()
        for person, _ in changes:
            roster.publish(read_entry(store, person, roster.record_of(person.id)))
    return [*reading.notes, _summary([own for _, own in changes])]


def _holds_unsaved_marks(sheet: Path, roster: Roster) -> bool:
    try:
        reading = read_sheets([sheet], roster.rubric)
    except UserError:
        return False
    with MarkStore(roster.folder.path) as store:
        changes = ImportPlan(roster, reading).changes(store, marker="")
    return bool(changes or (reading.rows and reading.problems))


def _sheet_row(entry: Entry, rubric: Rubric) -> list[Value]:
    return [
        entry.person.id,
        *(entry.marks.credits.get(question) for question in rubric.manual),
        entry.marks.comments.get(WHOLE_SUBMISSION, ""),
        snapshot_cell(entry.person, entry.history, answer_fingerprints(rubric, entry.findings)),
    ]


def _summary(by_student: list[list[Change]]) -> str:
    if not by_student:
        return "Nothing changed: the sheets hold no new marks."
    changes = [change for own in by_student for change in own]
    marks = sum(change.comment is None for change in changes)
    return (
        f"Imported {counted(marks, 'mark')} and {counted(len(changes) - marks, 'comment')} for "
        f"{counted(len(by_student), 'student')}, and updated their results.json and feedback.html."
    )
