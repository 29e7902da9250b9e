"""Putting grades into an LMS's gradebook, and saying whose cells were left alone."""

from collections import defaultdict
from collections.abc import Sequence

from attention_grader.classroom.line import Line
from attention_grader.classroom.matching import Directory, match
from attention_grader.classroom.record import ClassRecord
from attention_grader.feedback.content import Feedback
from attention_grader.feedback.display import printable
from attention_grader.lms.comment import as_html, comment_html, without_ours
from attention_grader.lms.grade_cells import GradeCells
from attention_grader.lms.models import EXCUSED, GradeColumn, ListedStudent, LmsFile
from attention_grader.lms.wording import label
from attention_grader.tables.cells import Changes, Part, as_text, fold, quoted
from attention_grader.terminal import headed

# The lists that are printed, in this order.
_UNMATCHED = "Unmatched (not in the export; enter these by hand)"
_UNCLEAR = "Unmatched (not clear which row is theirs; enter these by hand)"
_MISSING = "Missing (in the export, but no submission is known to be theirs)"
_PENDING = "Pending (left alone until the grade is final)"
_CLOSED = "Excused or locked in the LMS (left alone)"
_NOTED = "Their cell holds a note (left alone; clear it to have it filled)"
_UNREADABLE = "Filled, but their upload could not be graded"
_REPLACED = "Filled over an earlier grade"
_REWORDED = "Filled over an earlier comment of ours"
_HEADINGS = (
    _UNMATCHED,
    _UNCLEAR,
    _MISSING,
    _PENDING,
    _CLOSED,
    _NOTED,
    _UNREADABLE,
    _REPLACED,
    _REWORDED,
)


class Filling:
    """`changes` are the cells to write; `lines()` tell the instructor the rest."""

    def __init__(self, record: ClassRecord, file: LmsFile, targets: Sequence[GradeCells]) -> None:
        self.changes: Changes = {}
        self._record = record
        self._file = file
        self._targets = targets
        self._listed: dict[str, list[str]] = defaultdict(list)
        aliases = {each: record.entries.aliases(each) for each in record.entries.students()}
        listed = Directory((row, row.person(file.lms)) for row in file.students)
        self._matches = match(aliases, listed)
        claimed = self._matches.claimed()
        self._unclaimed = [_row_label(row) for row in file.students if row not in claimed]

    @property
    def rows(self) -> frozenset[int]:
        return frozenset(row for row, _ in self.changes)

    @property
    def part(self) -> Part | None:
        """An LMS takes every cell for a change, and would put older grades back from the others."""
        if not (frame := self._file.frame):
            return None
        columns = {target.column.index for target in self._targets} | {c for _, c in self.changes}
        return Part(frame.rows | self.rows, frame.columns | columns)

    def lines(self) -> list[str]:
        lines = [note for target in self._targets for note in target.notes]
        for heading in _HEADINGS:
            if entries := self._listed[heading] + (self._unclaimed if heading == _MISSING else []):
                lines += headed(heading, entries)
        return [printable(line) for line in lines]

    def add(self, line: Line) -> None:
        who, matches = line.person.id, self._matches
        if who in matches.sure:
            self._fill(matches.sure[who], line)
            return
        grades = (as_text(target.cell(line)) for target in self._targets)
        result = f"{label(line.person)}: {', '.join(grades) if _is_final(line) else 'pending'}"
        if who in matches.unclear:
            rows = " or ".join(map(_row_label, matches.unclear[who]))
            self._listed[_UNCLEAR].append(f"{result}; may be {rows}")
        else:
            self._listed[_UNMATCHED].append(result)

    def _fill(self, student: ListedStudent, line: Line) -> None:
        who = _row_label(student)
        cells = [self._file.table.cell(student.row, each.column.index) for each in self._targets]
        notes = [c for each, c in zip(self._targets, cells, strict=True) if each.is_note(c)]
        if student.locked or any(fold(cell) in EXCUSED for cell in cells):
            self._listed[_CLOSED].append(who)
        elif not _is_final(line) and line.status is None:
            self._listed[_MISSING].append(who)
        elif not _is_final(line):
            reason = "marks are missing or stale" if line.total is not None else line.status
            self._listed[_PENDING].append(f"{who}: {reason}")
        # Blackboard puts its own "Needs Grading" there, in any language.
        elif notes and self._file.lms != "blackboard":
            self._listed[_NOTED].append(f"{who}: {quoted(notes[0])}")
        else:
            for target, earlier in zip(self._targets, cells, strict=True):
                self.changes[student.row, target.column.index] = new = target.cell(line)
                if target.differs(earlier, line):
                    self._listed[_REPLACED].append(f"{who}: {earlier} is now {as_text(new)}")
                self._comment(student, line, target.column)
            if line.status == "unreadable":
                self._listed[_UNREADABLE].append(f"{who}: {as_text(self._targets[0].cell(line))}")

    def _comment(self, student: ListedStudent, line: Line, column: GradeColumn) -> None:
        """What a teacher wrote in the LMS stays, and ours follows it."""
        if column.comment is None:
            return
        standing = self._record.standing(line.person.id)
        feedback = Feedback(standing, standing.counting)
        theirs, earlier = without_ours(self._file.table.cell(student.row, column.comment), feedback)
        if column.comment_format is not None:
            if fold(self._file.table.cell(student.row, column.comment_format)) != "html":
                theirs = as_html([theirs])
            self.changes[student.row, column.comment_format] = "HTML"
        ours = comment_html(feedback)
        self.changes[student.row, column.comment] = f"{theirs}<br>{ours}" if theirs else ours
        if earlier and earlier != ours:
            ending = quoted(earlier[-60:])
            self._listed[_REWORDED].append(f"{_row_label(student)}: it ended in {ending}")


def _is_final(line: Line) -> bool:
    return line.verdict != "pending" and line.total is not None


def _row_label(student: ListedStudent) -> str:
    key = student.student_id or student.email or student.login or student.lms_id
    return f"{student.name} ({key}, row {student.row + 1})".strip()
