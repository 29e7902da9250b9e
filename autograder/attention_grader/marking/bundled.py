"""Marks inside the autograder zip: packed by `dist --marks`, and looked up on Gradescope."""

import hashlib
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from attention_grader.errors import UserError
from attention_grader.marking.identity import numeric_key, own_keys, submission_keys, typed_key
from attention_grader.marking.rows import Reading, Row, counted
from attention_grader.marking.wording import MESSAGES
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import Marks, fingerprint
from attention_grader.scoring.rubric import Rubric
from attention_grader.submission.models import Person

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
    # True when the marks were given on Gradescope, which adds their points itself.
    on_gradescope: bool
    rows: list[_Row]


class _Versioned(Struct):
    format: int


def bundle_marks(sheet: Path, rubric: Rubric) -> tuple[bytes, list[str]]:
    """The content of `MARKS_FILE`, and lines that tell the instructor what to set."""
    # The Gradescope image has no spreadsheet libraries, and never comes here.
    from attention_grader.marking.reading import read_sheets

    reading = read_sheets([sheet], rubric)
    _check_duplicates(reading)
    rows = [row for row in reading.rows if row.credits or row.comments]
    if not rows and not reading.problems:
        reading.problems.append(f"{sheet} holds no marks. Fill it in first.")
    on_gradescope = _given_on_gradescope(rows, reading)
    reading.refuse_if_wrong("No marks were added to the zip.")
    bundled = _Bundled(MARKS_FORMAT, on_gradescope, [_packed(row) for row in rows])
    students = len({row.keys[0] for row in bundled.rows})
    lines = [
        *reading.notes,
        f"The sheet has marks for {counted(students, 'student')}. Whoever it does not name by "
        "their email, student id or submission id on Gradescope stays pending.",
    ]
    return msgspec.json.encode(bundled), lines + _instructions(rubric, on_gradescope)


def bundled_marks(
    content: bytes,
    people: Sequence[Person],
    findings: Findings | None,
    rubric: Rubric,
    metadata: Path | None,
) -> tuple[Marks, bool]:
    """The submitters' marks, and whether `score` should count their points."""
    if msgspec.json.decode(content, type=_Versioned).format > MARKS_FORMAT:
        raise UserError(f"{MARKS_FILE} was built by a newer attention-grader. Build the zip again.")
    bundled = msgspec.json.decode(content, type=_Bundled)
    count = not bundled.on_gradescope and not _outline_has_manual_points(metadata, rubric)
    members = [_marks_of(_rows_of(person, bundled.rows), findings) for person in people]
    return _shared(members), count


def _check_duplicates(reading: Reading) -> None:
    seen: dict[tuple[str, str], Row] = {}
    for row in reading.rows:
        first = seen.setdefault((row.table, _hashed(row.names[0])), row)
        if first is not row:
            reading.problems.append(f"{row.place}: duplicate of row {first.number}. Keep one.")


def _given_on_gradescope(rows: list[Row], reading: Reading) -> bool:
    there = {question for row in rows for question in row.from_gradescope}
    elsewhere = {question for row in rows for question in row.credits} - there
    if there and elsewhere:
        reading.problems.append(
            f"Gradescope holds the points of {', '.join(sorted(there))} but not those of "
            f"{', '.join(sorted(elsewhere))}, so some would count twice or not at all. Give every "
            "mark on Gradescope, or disable its manual grading and delete the fingerprint column."
        )
    return bool(there)


def _packed(row: Row) -> _Row:
    answers = row.snapshot.answers if row.snapshot else {}
    return _Row([_hashed(name) for name in row.personal_names], row.credits, row.comments, answers)


def _instructions(rubric: Rubric, on_gradescope: bool) -> list[str]:
    total = float(rubric.points)
    automatic = float(rubric.points - sum(rubric.manual_points.values()))
    if on_gradescope:
        outline = (
            "These marks were given on Gradescope, which adds their points itself, so the zip "
            f"adds only the verdict and the routes. Keep Autograder Points at {automatic:g}, and "
            "keep the manual questions."
        )
    else:
        outline = (
            f"The autograder now awards all {total:g} points. On Gradescope set Autograder "
            f"Points to {total:g} and delete any manual questions from the outline, or "
            "their points would count twice."
        )
    return [outline, "Then upload the zip, choose Regrade All Submissions, and publish the grades."]


def _hashed(name: str) -> str:
    return hashlib.sha256(numeric_key(typed_key(name)).encode()).hexdigest()[:20]


def _rows_of(person: Person, rows: list[_Row]) -> list[_Row]:
    """The rows that name the person; failing those, the rows that name the submission."""
    for keys in (own_keys(person), submission_keys(person)):
        hashes = set(map(_hashed, keys))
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


class _Assignment(Struct):
    # The autograder's points and those of the manual questions together.
    total_points: Decimal | None = None
    # Undocumented, and not always there: the autograder's question, then the manual ones.
    outline: list[Any] | None = None


class _Metadata(Struct):
    assignment: _Assignment


def _outline_has_manual_points(metadata: Path | None, rubric: Rubric) -> bool:
    if metadata is None:
        return False
    try:
        assignment = msgspec.json.decode(metadata.read_bytes(), type=_Metadata).assignment
    except (OSError, msgspec.DecodeError):
        return False
    counted_twice = rubric.points + sum(rubric.manual_points.values())
    return len(assignment.outline or ()) > 1 or assignment.total_points == counted_twice
