"""Taking in a results folder of format 1, which had no class record.

It held `rubric.json`, a `<id>/findings.json` for each student's last result, and, once anything
was marked, a `marks.sqlite` with the tables `changes` and `people`. Notebooks were not kept.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from attention_grader.classroom.facts import (
    Added,
    Announced,
    Build,
    Graded,
    Identified,
    Joined,
    Submitted,
)
from attention_grader.classroom.matching import Directory, are_two_people
from attention_grader.classroom.record import ClassRecord
from attention_grader.classroom.store import STORE_FILE, STORE_FORMAT, pack
from attention_grader.errors import UserError
from attention_grader.files import named_in, write_atomically
from attention_grader.intake.downloads.find import handed_in_from_origin
from attention_grader.intake.models import HandedIn, Person
from attention_grader.scoring.facts import Change
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import fingerprint
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.standing import grade_in_words

BACKUP_FOLDER = "backup-format-1"

_Stored = TypeVar("_Stored")
# The only assignment that release 1.0.0 could grade.
_ASSIGNMENT = "chapter3"
_CHANGES = "SELECT student, question, credit, comment, answer, source, marker, time FROM changes"


class _StoredRubric(Struct):
    rubric: Rubric


class _Result(Struct):
    person: Person
    findings: Findings
    origin: str = ""


class _Section(Struct):
    score: float | None


class _Summary(Struct):
    sections: dict[str, _Section]
    status: str
    total: float
    verdict: str


class _Test(Struct):
    extra_data: _Summary | None = None


class _Published(Struct):
    tests: list[_Test]


def take_in(record: ClassRecord) -> bool:
    """One transaction, after a backup. Until it commits, the folder is whole in format 1."""
    store, folder = record.store, record.store.path.parent
    rubric = _read(folder / "rubric.json", _StoredRubric).rubric
    if store.format():
        _leave_write_ahead_log(record)
    else:
        _refuse_if_marks_are_lost(folder, rubric)
    with store.locked():
        if store.format() == STORE_FORMAT:
            # Another command was first.
            record.refresh()
            return False
        has_marks = bool(store.format())
        # Oldest first, which is the only sign of the order of the sittings.
        files = sorted(folder.glob("*/findings.json"), key=lambda f: (f.stat().st_mtime_ns, f))
        for file in (folder / "rubric.json", *files):
            write_atomically(folder / BACKUP_FOLDER / file.relative_to(folder), file.read_bytes())
        if has_marks:
            _copy_database(store.path, folder / BACKUP_FOLDER / STORE_FILE)
        store.create_tables()
        intake = _Intake(record, rubric)
        for file in files:
            intake.add_result(_read(file, _Result))
        if not files:
            intake.sitting_of(0)
        if has_marks:
            intake.add_marks()
        record.add(*intake.announcements())
    return True


class _Intake:
    def __init__(self, record: ClassRecord, rubric: Rubric) -> None:
        self.record = record
        self.rubric = rubric
        self.rubric_digest = record.store.put(pack(rubric))
        self.sittings: dict[int, int] = {}
        self.sitting_by_student: dict[str, int] = {}
        self.answers: dict[str, dict[str, str]] = {}
        self.submitters: Directory[str] = Directory()

    def sitting_of(self, variant: int) -> int:
        if variant not in self.sittings:
            number = self.sittings[variant] = len(self.sittings) + 1
            name = f"format 1, variant {variant}"
            self.record.add(Build(number, name, _ASSIGNMENT, variant, self.rubric_digest))
        return self.sittings[variant]

    def add_result(self, result: _Result) -> None:
        person, findings = result.person, result.findings
        sitting = self.sitting_by_student[person.id] = self.sitting_of(findings.variant)
        self.answers[person.id] = {name: fingerprint(findings, name) for name in self.rubric.manual}
        self.submitters.add(person.id, person)
        content = self.record.store.put(pack(findings))
        self.record.add(
            Identified(person.id, person, "upload"),
            Submitted(person.id, sitting, content, False, result.origin, _handed_in(result)),
            Graded(content, self.record.build(sitting).id, content, bool(findings.fault)),
        )

    def add_marks(self) -> None:
        store = self.record.store
        people = dict(store.query("SELECT student, person FROM people ORDER BY rowid"))
        for student, stored in people.items():
            if student not in self.answers:
                self._add_absent(msgspec.json.decode(stored, type=Person))
        self.record.add(
            *(self._change(*row) for row in store.query(f"{_CHANGES} ORDER BY revision"))
        )
        # So that a marking page of the earlier release, left running, fails instead of saving.
        for table in ("changes", "people"):
            store.query(f"DROP TABLE {table}")

    def announcements(self) -> Iterator[Announced]:
        """What each student was last shown, so that any difference is printed."""
        for student in self.record.entries.students():
            if summary := _summary(
                named_in(self.record.store.path.parent, student) / "results.json"
            ):
                assessed = summary.status not in ("grader-fault", "wrong-variant")
                total = summary.total if assessed else None
                yield Announced(student, grade_in_words(total, summary.verdict), as_of=0)

    def _add_absent(self, person: Person) -> None:
        """Someone who was added by hand. Their marks went to whoever later had their key."""
        found = self.submitters.find(person)
        heirs = [
            heir
            for heir in (found.who if found.evidence == "key" else ())
            if not are_two_people(person, self.submitters.aliases[heir][0])
        ]
        self.record.add(Identified(person.id, person, "typed"))
        if heirs:
            self.sitting_by_student[person.id] = self.sitting_by_student[heirs[0]]
            self.answers[person.id] = self.answers[heirs[0]]
            self.record.add(Joined(person.id, heirs[0], "they share an id"))
        else:
            self.sitting_by_student[person.id] = self.record.last_sitting
            self.record.add(Added(person.id, self.record.last_sitting))

    def _change(
        self,
        student: str,
        question: str,
        credit: float | None,
        comment: str | None,
        answer: str,
        source: str,
        marker: str,
        time: str,
    ) -> Change:
        # Format 1's fingerprint is the start of today's, without the layout of the probe.
        now = self.answers.get(student, {}).get(question) or fingerprint(None, question)
        answer = now if answer and now.startswith(answer) else answer
        fields = {"student": student, "sitting": self.sitting_by_student[student]}
        fields |= {"question": question, "credit": credit, "comment": comment, "answer": answer}
        return msgspec.convert(fields | {"source": source, "by": marker, "time": time}, Change)


def _handed_in(result: _Result) -> HandedIn:
    if (number := result.person.lms_ids.get("gradescope", "")).isdecimal():
        return HandedIn("gradescope", order=(int(number),))
    if "canvas" in result.person.lms_ids:
        return HandedIn("canvas", late="_late_" in result.origin.rpartition("/")[2].lower())
    return handed_in_from_origin(result.origin)


def _leave_write_ahead_log(record: ClassRecord) -> None:
    """This also moves the log's commits into the file that is backed up."""
    try:
        record.store.query("PRAGMA journal_mode = DELETE")
    except UserError as error:
        raise UserError(f"{error} If a marking page is open on it, stop that first.") from None


def _refuse_if_marks_are_lost(folder: Path, rubric: Rubric) -> None:
    manual = [key for key, section in rubric.sections.items() if section.scored_by == "rubric"]
    for file in folder.glob("*/results.json"):
        sections = summary.sections if (summary := _summary(file)) else {}
        if any(key in sections and sections[key].score is not None for key in manual):
            raise UserError(
                f"{folder / STORE_FILE} is missing or empty, but {file} shows marks. Restore it "
                "from a backup, or grade into a new folder and import the marks again."
            )


def _copy_database(path: Path, copy: Path) -> None:
    """Through SQLite: closing the file after an ordinary read would drop our lock on it."""
    try:
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.Error as error:
        raise UserError(f"Cannot write {copy}: {error}. Check that the disk is not full.") from None


def _summary(file: Path) -> _Summary | None:
    try:
        tests = msgspec.json.decode(file.read_bytes(), type=_Published).tests
    except (OSError, msgspec.DecodeError):
        return None
    return next((test.extra_data for test in tests if test.extra_data), None)


def _read(file: Path, kind: type[_Stored]) -> _Stored:
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(
            f"{file} is damaged ({error}). Restore it from a backup, or remove it and run "
            "`attention-grader grade` again; marks are kept."
        ) from None
