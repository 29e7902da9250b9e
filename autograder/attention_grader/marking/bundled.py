"""Marks inside the autograder zip: packed by `dist --marks`, and looked up on Gradescope."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from attention_grader.intake.models import Person
from attention_grader.marking.identity import hashed_key, own_keys, submission_keys
from attention_grader.marking.outline import has_other_questions, instructions, outlined_questions
from attention_grader.marking.rows import Reading, Row, counted
from attention_grader.marking.wording import MESSAGES
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import Marks, fingerprint
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import decode_stored

MARKS_FILE = "marks.json"
MARKS_FORMAT = 1


class _Row(Struct, frozen=True, omit_defaults=True):
    # Hashes of what the sheet calls the student: the zip needs no list of the class.
    keys: list[str]
    credits: dict[str, float]
    comments: dict[str, str] = {}
    # Fingerprints by written question, where the sheet had them.
    answers: dict[str, str] = {}


class _Bundled(Struct, frozen=True):
    format: int
    # Questions whose points Gradescope adds itself.
    outlined: tuple[str, ...]
    rows: list[_Row]


def bundle_marks(sheet: Path, rubric: Rubric) -> tuple[bytes, list[str]]:
    """The content of `MARKS_FILE`, and lines that tell the instructor what to set."""
    # The Gradescope image has no spreadsheet libraries, and never comes here.
    from attention_grader.marking.reading import read_sheets

    reading = read_sheets([sheet], rubric)
    _check_duplicates(reading)
    rows = [row for row in reading.rows if row.credits or row.comments]
    if not rows and not reading.problems:
        reading.problems.append(f"{sheet} holds no marks. Fill it in first.")
    reading.refuse_if_wrong("No marks were added to the zip.")
    outlined = tuple(outlined_questions(rows, rubric))
    bundled = _Bundled(MARKS_FORMAT, outlined, [_packed(row) for row in rows])
    students = len({row.keys[0] for row in bundled.rows})
    lines = [
        *reading.notes,
        f"The sheet has marks for {counted(students, 'student')}. Whoever it does not name by "
        "their email, student id or submission id on Gradescope stays pending.",
    ]
    return msgspec.json.encode(bundled), lines + instructions(rows, outlined, rubric)


def bundled_marks(
    content: bytes,
    people: Sequence[Person],
    findings: Findings | None,
    rubric: Rubric,
    metadata: Path | None,
) -> tuple[Marks, bool]:
    """The submitters' marks, and whether `score` may count any of their points."""
    bundled = decode_stored(content, _Bundled, newest=MARKS_FORMAT, name=MARKS_FILE)
    members = [_marks_of(_rows_of(person, bundled.rows), findings) for person in people]
    marks = msgspec.structs.replace(_shared(members), outlined=bundled.outlined)
    return marks, not has_other_questions(metadata, bundled.outlined, rubric)


def _check_duplicates(reading: Reading) -> None:
    seen: dict[tuple[str, str], Row] = {}
    for row in reading.rows:
        first = seen.setdefault((row.table, hashed_key(row.names[0])), row)
        if first is not row:
            reading.problems.append(f"{row.place}: duplicate of row {first.number}. Keep one.")


def _packed(row: Row) -> _Row:
    keys = [hashed_key(name) for name in row.personal_names]
    if row.snapshot is None:
        return _Row(keys, row.credits, row.comments)
    # A fingerprint that was copied from another student's row does not name this one.
    if keys[0] in row.snapshot.keys:
        keys = list(row.snapshot.keys)
    return _Row(keys, row.credits, row.comments, row.snapshot.answers)


def _rows_of(person: Person, rows: list[_Row]) -> list[_Row]:
    """The rows that name the person; failing those, the rows that name the submission."""
    for keys in (own_keys(person), submission_keys(person)):
        hashes = set(map(hashed_key, keys))
        if found := [row for row in rows if not hashes.isdisjoint(row.keys)]:
            return found
    return []


def _marks_of(rows: list[_Row], findings: Findings | None) -> Marks:
    current: dict[str, float] = {}
    stale = []
    for row in rows:
        for question, credit in row.credits.items():
            if question in row.answers and row.answers[question] != fingerprint(findings, question):
                stale.append(question)
            elif current.setdefault(question, credit) != credit:
                return Marks(held_back=MESSAGES("rows_disagree"))
    comments = {question: text for row in rows for question, text in row.comments.items()}
    return Marks(current, tuple(name for name in stale if name not in current), comments)


def _shared(members: list[Marks]) -> Marks:
    """A group has one result, so it shows only what is true of every member."""
    if not members:
        return Marks()
    first, *others = members
    if any(member.credits != first.credits for member in others):
        return Marks(held_back=MESSAGES("group_differs"))
    comments = {
        question: text
        for question, text in first.comments.items()
        if all(member.comments.get(question) == text for member in others)
    }
    return msgspec.structs.replace(first, comments=comments)
