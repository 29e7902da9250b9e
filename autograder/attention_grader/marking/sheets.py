"""`mark --export` and `mark --import`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from attention_grader.errors import UserError
from attention_grader.feedback.publish import publish
from attention_grader.marking.history import WHOLE_SUBMISSION, answer_fingerprints, default_marker
from attention_grader.marking.identity import Directory, new_person
from attention_grader.marking.marks_sheet import columns
from attention_grader.marking.merge import Merge
from attention_grader.marking.reading import read_sheets
from attention_grader.marking.roster import Entry, Roster, read_entry
from attention_grader.marking.rows import Reading, Row, counted, quoted
from attention_grader.marking.snapshot import snapshot_cell
from attention_grader.marking.store import MarkStore
from attention_grader.scoring.rubric import Rubric
from attention_grader.submission.models import Person
from attention_grader.tables.cells import Value
from attention_grader.tables.io import write_table


def export_sheet(results: Path, sheet: Path) -> list[str]:
    """Write every student's marks, with blanks to fill in. Returns lines to print."""
    roster = Roster(results)
    rows, stale = [], 0
    for entry in roster:
        rows.append(_sheet_row(entry, roster.rubric))
        stale += len(entry.marks.stale)
    write_table(sheet, columns(roster.rubric), rows)
    lines = [
        f"Wrote {sheet} with {counted(len(rows), 'student')}. "
        "Fill in 1 or 0, and leave the fingerprint as it is."
    ]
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
    directory, answers = Directory(), {}
    for entry in roster:
        directory.add(entry.person)
        answers[entry.person.id] = answer_fingerprints(roster.rubric, entry.findings)
    no_answers = answer_fingerprints(roster.rubric, None)
    marker = marker or default_marker()

    merges: list[tuple[Person, Merge]] = []
    with MarkStore(results) as store:
        with store.writing():
            for person, rows in _rows_by_person(reading, directory, add_students=add_students):
                own = answers.get(person.id, no_answers)
                merge = Merge(person.id, store.history(person), own, marker, overwrite)
                merge.take(rows)
                reading.notes += merge.notes
                reading.problems += merge.conflicts
                if merge.changes or person.id not in answers:
                    store.append(person, merge.changes)
                    merges.append((person, merge))
            reading.refuse_if_wrong("Nothing was imported.")
        store.checkpoint()
        for person, _ in merges:
            entry = read_entry(store, person, roster.record_of(person.id))
            publish(roster.folder, roster.rubric, entry.person, entry.findings, entry.marks)
    return [*reading.notes, _summary([merge for _, merge in merges])]


def _sheet_row(entry: Entry, rubric: Rubric) -> list[Value]:
    return [
        entry.person.id,
        *(entry.marks.credits.get(question) for question in rubric.manual),
        entry.marks.comments.get(WHOLE_SUBMISSION, ""),
        snapshot_cell(entry.history, answer_fingerprints(rubric, entry.findings)),
    ]


def _rows_by_person(
    reading: Reading, directory: Directory, *, add_students: bool
) -> list[tuple[Person, list[Row]]]:
    people: dict[str, Person] = {}
    by_table: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in reading.rows:
        try:
            named = _people_in(row, directory) or [_unknown(row, directory, add_students, reading)]
        except UserError as error:
            reading.problems.append(f"{row.place}: {error}")
            continue
        for person in named:
            people[person.id] = person
            first = by_table[person.id].setdefault(row.table, row)
            if first is not row:
                reading.problems.append(
                    f"{row.place}: duplicate of row {first.number}; both are {person.id}. Keep one."
                )
    return [(person, list(by_table[person.id].values())) for person in people.values()]


def _people_in(row: Row, directory: Directory) -> list[Person]:
    """One student, or the members of the group whose Gradescope submission the row names."""
    matches = [found for name in row.names if (found := directory.find(name))]
    people = min(matches, key=len, default=[])
    submissions = {person.lms_ids.get("gradescope") for person in people}
    if len(people) > 1 and (len(submissions) > 1 or None in submissions):
        ids = " or ".join(person.id for person in people)
        raise UserError(f"{quoted(row.names[0])} could be {ids}. Write one of these.")
    return people


def _unknown(row: Row, directory: Directory, add_students: bool, reading: Reading) -> Person:
    if not add_students:
        raise UserError(
            f"unknown student {quoted(row.names[0])}. Write a submission id, a student id or an "
            "email; for a student who submitted nothing, add --add-students."
        )
    person = new_person(row.names[0], row.full_name)
    directory.add(person)
    reading.notes.append(f"{row.place}: added {person.id}, who has no submission.")
    return person


def _summary(merges: list[Merge]) -> str:
    if not merges:
        return "Nothing changed: the sheets hold no new marks."
    changes = [change for merge in merges for change in merge.changes]
    marks = sum(change.comment is None for change in changes)
    return (
        f"Imported {counted(marks, 'mark')} and {counted(len(changes) - marks, 'comment')} for "
        f"{counted(len(merges), 'student')}, and updated their results.json and feedback.html."
    )
