"""Putting totals into an LMS's gradebook, and saying whose cells were left alone."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from attention_grader.classroom.matching import Directory, Matches, match
from attention_grader.feedback.display import printable
from attention_grader.intake.models import Person
from attention_grader.lms.exports import Column, LmsFile, Student
from attention_grader.lms.line import Line, as_decimal
from attention_grader.tables.cells import Changes, Value, as_text, fold, number

_EXCUSED = ("ex", "excused", "exempt", "exempted", "excluded", "n/a")
_DECIMAL_COMMA = re.compile(r"\d+,\d\d?")

# The lists that are printed, in this order.
_UNMATCHED = "Unmatched (not in the export; enter these by hand)"
_UNCLEAR = "Unmatched (not clear which row is theirs; enter these by hand)"
_MISSING = "Missing (in the export, but no submission is known to be theirs)"
_PENDING = "Pending (left alone until the verdict is final)"
_CLOSED = "Excused or locked in the LMS (left alone)"
_UNREADABLE = "Filled, but their upload could not be graded"
_REPLACED = "Filled over an earlier grade"
_HEADINGS = (_UNMATCHED, _UNCLEAR, _MISSING, _PENDING, _CLOSED, _UNREADABLE, _REPLACED)


class Filling:
    """`changes` are the cells to write; `lines()` tell the instructor the rest."""

    def __init__(
        self,
        file: LmsFile,
        column: Column,
        lines: Sequence[Line],
        aliases: Mapping[str, Sequence[Person]],
        points: Decimal,
    ) -> None:
        self.changes: Changes = {}
        self._file = file
        self._column = column
        self._points = points
        self._commas = _uses_decimal_commas(file)
        self._listed: dict[str, list[str]] = defaultdict(list)
        matches = match(aliases, Directory((row, row.person(file.lms)) for row in file.students))
        for line in lines:
            self._place(line, matches)
        claimed = {*matches.sure.values()}.union(*matches.unclear.values())
        self._listed[_MISSING] += [_row_label(row) for row in file.students if row not in claimed]

    def lines(self) -> list[str]:
        lines = []
        if self._column.points and self._column.points != self._points:
            ours, theirs = (_shown(Fraction(p)) for p in (self._points, self._column.points))
            lines.append(f"The column is out of {theirs}, so totals out of {ours} were scaled.")
        elif not self._column.points:
            lines.append(
                "The export gives no points possible for the column. "
                f"Check that it is out of {_shown(Fraction(self._points))}."
            )
        for heading in _HEADINGS:
            if entries := self._listed[heading]:
                lines += [f"{heading}: {len(entries)}", *(f"  {entry}" for entry in entries)]
        return [printable(line) for line in lines]

    def _place(self, line: Line, matches: Matches[Student]) -> None:
        who = line.person.id
        grade = self._grade(line)
        label = f"{line.person.name} ({who})" if line.person.name else who
        result = f"{label}: {'pending' if grade is None else _shown(grade)}"
        if who in matches.unclear:
            rows = " or ".join(map(_row_label, matches.unclear[who]))
            self._listed[_UNCLEAR].append(f"{result}; may be {rows}")
        elif who not in matches.sure:
            self._listed[_UNMATCHED].append(result)
        else:
            self._fill(matches.sure[who], line, grade)

    def _fill(self, student: Student, line: Line, grade: Fraction | None) -> None:
        label, cell = _row_label(student), self._file.table.cell(student.row, self._column.index)
        if student.locked or fold(cell) in _EXCUSED:
            self._listed[_CLOSED].append(label)
        elif grade is None and line.status is None:
            self._listed[_MISSING].append(label)
        elif grade is None:
            reason = "marks are missing or stale" if line.total is not None else line.status
            self._listed[_PENDING].append(f"{label}: {reason}")
        else:
            self.changes[student.row, self._column.index] = self._cell(grade)
            if line.status == "unreadable":
                self._listed[_UNREADABLE].append(f"{label}: {_shown(grade)}")
            earlier = number(cell)
            # The LMS shows two decimals of what it was last given.
            if earlier is not None and abs(Fraction(earlier) - grade) > Fraction(1, 200):
                self._listed[_REPLACED].append(f"{label}: {cell} is now {_shown(grade)}")

    def _grade(self, line: Line) -> Fraction | None:
        if line.verdict == "pending" or line.total is None:
            return None
        # An attempt under an earlier rubric may be out of other points than the present one.
        most = self._column.points or self._points
        return line.total * Fraction(most) / Fraction(line.points)

    def _cell(self, grade: Fraction) -> Value:
        return _shown(grade).replace(".", ",") if self._commas else as_decimal(grade)


def _uses_decimal_commas(file: LmsFile) -> bool:
    """Whether any grade or points possible is written as 8,50."""
    return any(_DECIMAL_COMMA.fullmatch(cell) for row in file.table.rows for cell in row)


def _shown(points: Fraction) -> str:
    return as_text(as_decimal(points))


def _row_label(student: Student) -> str:
    key = student.student_id or student.email or student.login or student.lms_id
    return f"{student.name} ({key}, row {student.row + 1})".strip()
