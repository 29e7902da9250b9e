"""Reading our own sheet: `student`, a column for each manual question, `comment`."""

from difflib import get_close_matches

from attention_grader.classroom.keys import lost_digits, typed_key
from attention_grader.marking.rows import Reading, Row, quoted
from attention_grader.marking.snapshot import read_snapshot
from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.scoring.rubric import Rubric
from attention_grader.tables.cells import Table, fold, number
from attention_grader.tables.headings import column_key

STUDENT, COMMENT, FINGERPRINT = "student", "comment", "fingerprint"
# A spreadsheet saves a share such as 1/3 with fewer digits than it was given.
SHARE_TOLERANCE = 1e-6

_CHECKBOX = {"true": 1.0, "false": 0.0}


def comment_column(question: str) -> str:
    return COMMENT if question == WHOLE_SUBMISSION else f"{question}_{COMMENT}"


class MarksSheet:
    def __init__(
        self, table: Table, rubric: Rubric, first_rubric: Rubric, reading: Reading
    ) -> None:
        self.table = table
        self.rubric = rubric
        self.reading = reading
        self.first_rubric = first_rubric
        self.commented = {comment_column(name): name for name in (WHOLE_SUBMISSION, *rubric.manual)}
        columns = (STUDENT, *rubric.manual, *self.commented, FINGERPRINT)
        self.known = {column_key(name): name for name in columns} | {"comments": COMMENT}
        self.positions: dict[str, int] = {}

    def is_header(self, keys: list[str]) -> bool:
        return STUDENT in keys and len(self.known.keys() & keys) > 1

    def read(self, header: int) -> None:
        self._find_columns(header)
        headings = self.table.rows[header]
        for index in range(header + 1, len(self.table.rows)):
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
        for column, heading in enumerate(self.table.rows[header]):
            key = column_key(heading)
            name = self.known.get(key)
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
            elif heading:
                ignored.append(quoted(heading))
        if ignored:
            self.reading.notes.append(f"{self.table.name}: ignored columns {', '.join(ignored)}.")

    def _read_row(self, index: int) -> None:
        cells = {name: self.table.cell(index, column) for name, column in self.positions.items()}
        cells = {name: cell for name, cell in cells.items() if fold(cell)}
        fingerprint = cells.get(FINGERPRINT)
        snapshot = (
            read_snapshot(fingerprint, self.rubric, self.first_rubric) if fingerprint else None
        )
        exported = snapshot.credits if snapshot else {}
        marks = {}
        for question in filter(cells.__contains__, self.rubric.manual):
            credit = _credit(cells[question], exported.get(question))
            if credit is None:
                cell = quoted(cells[question])
                self._complain(index, f"{question} is {cell}. A mark is 1, 0 or blank.")
            else:
                marks[question] = credit
        if not cells or not self._names_a_student(index, cells.get(STUDENT, "")):
            return
        comments = {
            question: "\n".join(cells[column].splitlines())
            for column, question in self.commented.items()
            if column in cells
        }
        row = Row(
            self.table.name,
            index + 1,
            (cells[STUDENT],),
            marks,
            comments,
            snapshot,
            frozenset(snapshot.from_gradescope if snapshot else ()),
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


def _credit(cell: str, exported: float | None) -> float | None:
    """1, 0, or a share from Gradescope that is still as it was exported. None if impossible."""
    value = number(cell)
    if value is None:
        return _CHECKBOX.get(fold(cell))
    if value in (0, 1):
        return float(value == 1)
    unchanged = exported is not None and abs(float(value) - exported) < SHARE_TOLERANCE
    return exported if unchanged else None
