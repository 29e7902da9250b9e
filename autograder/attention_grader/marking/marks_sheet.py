"""Reading our own sheet: `student`, a column for each manual question, `comment`."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from attention_grader.classroom.keys import lost_digits, typed_key
from attention_grader.marking.rows import Reading, Row
from attention_grader.marking.snapshot import read_snapshot
from attention_grader.numerals import counted
from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.scoring.rubric import Rubric
from attention_grader.tables.cells import Table, column_key, fold, number, quoted

STUDENT, COMMENT, FINGERPRINT = "student", "comment", "fingerprint"
# Columns that are there for the marker to read.
TO_READ = NAME, ANSWER, PROBE, EVIDENCE, PRINTED = "name", "answer", "probe", "evidence", "printed"
# The first cell of a split workbook's guide. The marker's name is typed beside it.
MARKER_LABEL = "Marker 批改人"
# A spreadsheet saves a share such as 1/3 with fewer digits than it was given.
SHARE_TOLERANCE = 1e-6

_MARKER_CHARS = 100
_VERSIONED = re.compile(r"v\d+:")
_SPELLED = {"true": 1.0, "false": 0.0, fold("½"): 0.5, "1/2": 0.5}


def comment_column(question: str) -> str:
    return COMMENT if question == WHOLE_SUBMISSION else f"{question}_{COMMENT}"


def in_words(shares: Iterable[float]) -> str:
    *others, last = (f"{share:g}" for share in sorted({1.0, 0.0, *shares}, reverse=True))
    return f"{', '.join(others)} or {last}"


def is_guide(table: Table) -> bool:
    return bool(table.rows) and table.cell(0, 0) == MARKER_LABEL


def marker_named_in(table: Table) -> str:
    return " ".join(table.cell(0, 1).split())[:_MARKER_CHARS]


class MarksSheet:
    def __init__(
        self,
        table: Table,
        rubric: Rubric,
        first_rubric: Rubric,
        reading: Reading,
        marker: str | None,
    ) -> None:
        """`marker` is None unless the table is in a split workbook."""
        self.table = table
        self.marker = marker
        self.rubric = rubric
        self.reading = reading
        self.first_rubric = first_rubric
        self.commented = {comment_column(name): name for name in (WHOLE_SUBMISSION, *rubric.manual)}
        columns = (STUDENT, *rubric.manual, *self.commented, FINGERPRINT)
        self.known = {column_key(name): name for name in columns} | {"comments": COMMENT}
        self.allowed = {question: rubric.marks_allowed(question) for question in rubric.manual}
        self.positions: dict[str, int] = {}

    def is_header(self, keys: list[str]) -> bool:
        # A worksheet that a marker has added to their workbook may hold private notes.
        if self.marker is not None and FINGERPRINT not in keys:
            return False
        return STUDENT in keys and len(self.known.keys() & keys) > 1

    def read(self, header: int) -> None:
        self._find_columns(header)
        headings = self.table.rows[header]
        # Sorting can put the headings among the students.
        cells_above = (self.table.cell(n, self.positions.get(FINGERPRINT)) for n in range(header))
        above = [index for index, cell in enumerate(cells_above) if _VERSIONED.match(cell)]
        for index in (*above, *range(header + 1, len(self.table.rows))):
            cells = self.table.rows[index]
            if not any(cells) or cells == headings:
                continue
            for column, cell in enumerate(cells):
                # A column before `student` may be a row counter; after it, cells have shifted.
                if (
                    cell
                    and column > self.positions[STUDENT]
                    and not self.table.cell(header, column)
                ):
                    self._complain(
                        index,
                        f"{quoted(cell)} is in a column without a heading. Give the column one, "
                        "or put a cell that holds a comma in quotation marks.",
                    )
                    break
            self._read_row(index)

    def _find_columns(self, header: int) -> None:
        questions = [column_key(question) for question in self.rubric.manual]
        ignored = []
        # A split workbook's worksheet for one question has no column for the overall comment.
        is_one_question = {ANSWER, EVIDENCE} <= {*map(column_key, self.table.rows[header])}
        for column, heading in enumerate(self.table.rows[header]):
            key = column_key(heading)
            name = self.known.get(key)
            if name == COMMENT and is_one_question:
                name = None
            if name in self.positions:
                self._complain(header, f"there are two {name} columns. Keep one.")
            elif name:
                self.positions[name] = column
            elif key[-1:].isdigit() and get_close_matches(key, questions, cutoff=0.75):
                self._complain(
                    header,
                    f"the rubric has no question {quoted(heading)}. "
                    f"Its questions are {', '.join(self.rubric.manual)}.",
                )
            elif heading and key not in TO_READ:
                ignored.append(quoted(heading))
        if ignored:
            self.reading.notes.append(f"{self.table.name}: ignored columns {', '.join(ignored)}.")

    def _read_row(self, index: int) -> None:
        cells = {name: self.table.cell(index, column) for name, column in self.positions.items()}
        cells = {name: cell for name, cell in cells.items() if fold(cell)}
        # One row may stand for several students with the same answer, a line for each.
        students, fingerprints = (
            cells.get(STUDENT, "").splitlines(),
            cells.get(FINGERPRINT, "").split(),
        )
        if len(students) < 2 and sum(bool(_VERSIONED.match(each)) for each in fingerprints) < 2:
            self._read_student(index, cells, cells.get(STUDENT, ""), cells.get(FINGERPRINT))
        elif len(students) == len(fingerprints):
            for student, fingerprint in zip(students, fingerprints, strict=True):
                self._read_student(index, cells, student.strip(), fingerprint)
        else:
            self._complain(
                index,
                f"it names {counted(len(students), 'student')}, but has "
                f"{counted(len(fingerprints), 'fingerprint')}. "
                "Put both cells back as they were, or give each student a row without one.",
            )

    def _read_student(
        self, index: int, cells: dict[str, str], student: str, fingerprint: str | None
    ) -> None:
        snapshot = (
            read_snapshot(fingerprint, self.rubric, self.first_rubric) if fingerprint else None
        )
        exported = snapshot.credits if snapshot else {}
        marks = {}
        for question in filter(cells.__contains__, self.rubric.manual):
            allowed = self.allowed[question]
            credit = _credit(cells[question], allowed, exported.get(question))
            if credit is None:
                cell, shares = quoted(cells[question]), ", ".join(f"{each:g}" for each in allowed)
                self._complain(index, f"{question} is {cell}. A mark is {shares} or blank.")
            else:
                marks[question] = credit
        if not cells or not self._names_a_student(index, student):
            return
        comments = {
            question: "\n".join(cells[column].splitlines())
            for column, question in self.commented.items()
            if column in cells
        }
        row = Row(
            self.table.name,
            index + 1,
            (student,),
            marks,
            comments,
            snapshot,
            snapshot.from_gradescope if snapshot else (),
            self.marker or "",
        )
        self.reading.add(row)
        if snapshot and snapshot.is_damaged:
            self.reading.notes.append(
                f"{row.place}: the fingerprint is damaged, so marks for written answers are stale."
            )

    def _names_a_student(self, index: int, student: str) -> bool:
        if not student:
            self._complain(index, "the student is missing. Fill it in, or delete the row.")
        elif lost_digits(typed_key(student)):
            self._complain(
                index,
                f"a spreadsheet has rounded the student's id to {quoted(student)}. "
                "Format the column as text and type the id again, or use .xlsx.",
            )
        else:
            return True
        return False

    def _complain(self, index: int, problem: str) -> None:
        self.reading.complain(self.table, index, problem)


@lru_cache(256)
def _credit(cell: str, allowed: tuple[float, ...], exported: float | None) -> float | None:
    """An allowed mark, or a share from Gradescope that is still as it was exported. Else None."""
    value = _SPELLED.get(fold(cell), number(cell))
    if value is None or value in allowed:
        return None if value is None else abs(float(value))
    unchanged = exported is not None and abs(float(value) - exported) < SHARE_TOLERANCE
    return exported if unchanged else None
