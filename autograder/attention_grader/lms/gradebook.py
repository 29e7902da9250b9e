"""The `gradebook` command."""

import re
from collections import Counter
from pathlib import Path

from attention_grader.classroom.line import Line
from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import UserError
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.files import keep_dated_copy
from attention_grader.lms.column import find_column
from attention_grader.lms.exports import read_lms_file
from attention_grader.lms.fill import Filling
from attention_grader.lms.grade_cells import NO_PASS_RULE, GradeCells, total_cells, verdict_cells
from attention_grader.lms.models import LmsFile
from attention_grader.lms.wording import MisleadingTotals, as_decimal
from attention_grader.marking.sheets import read_for
from attention_grader.numerals import counted
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.score import possible_verdicts
from attention_grader.tables.cells import Value, fold
from attention_grader.tables.io import holds_table, write_changed, write_table

# Ids that Excel turns into other numbers when it opens a CSV file.
_FRAGILE_ID = re.compile(r"0\d+|\d{12,}")
_YES_OR_NO = {True: "true", False: "false", None: ""}
_WHO_COLUMNS = ("student", "name")
_ATTEMPT_COLUMNS = ("attempts", "variant", "submitted_at", "late", "adjusted")


def write_gradebook(
    results: Path,
    out: Path,
    lms: Path | None,
    column: str | None,
    *,
    verdict_column: str | None = None,
    retakes: bool = False,
    encoding: str | None = None,
) -> list[str]:
    """Returns lines to print. With `retakes`, only those who need one are written."""
    if lms is None and (column, verdict_column) != (None, None):
        option = "--verdict-column" if column is None else "--column"
        raise UserError(f"{option} names a column of an LMS's export. Add --lms EXPORT.")
    with ResultsFolder(results) as folder:
        record = folder.record
        if out.resolve() == record.store.path.resolve():
            raise UserError(f"{out} is the class record itself. Give --out another file.")
        if record.rubric().pass_mark is None and (retakes or verdict_column):
            option = "--retakes" if retakes else "--verdict-column"
            raise UserError(f"{option} needs a verdict. {NO_PASS_RULE}")
        folder.publish()
        if lms is not None:
            file = read_lms_file(lms, _names(record.rubric(), column), encoding)
            if file.frame and out.resolve() == lms.resolve():
                raise UserError(
                    f"{out} would keep only this assignment's grades. Give --out another file."
                )
            targets = _targets(file, record.rubric(), column, verdict_column)
            return [*_keep_marks(record, out), *_write_filled(record, out, file, targets)]
        return _write_own(record, out, retakes=retakes)


def _keep_marks(record: ClassRecord, out: Path) -> list[str]:
    """A sheet of marks is someone's work, so it is never replaced without a copy."""
    try:
        is_marks_sheet = out.is_file() and read_for(record, [out]).has_marks_table
    except UserError:
        is_marks_sheet = out.stat().st_size > 0
    return (
        [f"{out} may hold marks. It is kept as {keep_dated_copy(out)}."] if is_marks_sheet else []
    )


class _Gradebook:
    """Its rows, and what is said of them. A line is not kept, as it is many times their size."""

    def __init__(self, rubric: Rubric) -> None:
        self._rubric, self._passable = rubric, rubric.passable
        # An attempt under an earlier rubric may have a section that the present one lacks.
        self._sections = [*rubric.sections]
        self.rows: list[list[Value]] = []
        self.verdicts = Counter(dict.fromkeys(possible_verdicts(rubric), 0))
        self.pending_sittings: set[int] = set()

    @property
    def header(self) -> list[str]:
        passed = (f"{key}_passed" for key in self._passable)
        header = [*_WHO_COLUMNS, *self._sections, "total", *passed, "verdict", "remediation"]
        # With no verdict to say `pending`, `final` tells a part of a total from the whole.
        return [*header, *_ATTEMPT_COLUMNS, *["final"] * (self._rubric.pass_mark is None)]

    def add(self, line: Line) -> None:
        for key in (key for key in line.sections if key not in self._sections):
            for row in self.rows:
                row.insert(len(_WHO_COLUMNS) + len(self._sections), None)
            self._sections.append(key)
        self.rows.append(self._row(line))
        self.verdicts[line.verdict] += 1
        if line.verdict == "pending" and len(line.attempts) > 1:
            self.pending_sittings.add(line.sitting)

    def _row(self, line: Line) -> list[Value]:
        points = (*map(line.sections.get, self._sections), line.total)
        return [
            line.person.id,
            line.person.name,
            *[None if each is None else as_decimal(each) for each in points],
            *[_YES_OR_NO[line.passed.get(key)] for key in self._passable],
            line.stated_verdict or "",
            "; ".join(line.routes),
            len(line.attempts),
            line.variant,
            line.submitted_at,
            line.late,
            line.adjusted,
            *[_YES_OR_NO[line.verdict != "pending"]] * (self._rubric.pass_mark is None),
        ]


def _write_own(record: ClassRecord, out: Path, *, retakes: bool) -> list[str]:
    book, misleading, to_retake = _Gradebook(record.rubric()), MisleadingTotals(), []
    for line in map(record.line, record.entries.students()):
        if not retakes:
            book.add(line)
            misleading.note(line)
        elif line.needs_a_retake:
            book.add(line)
            who = f"  {line.person.id} {line.person.name}".rstrip()
            until = line.extension and f" (unless they hand in by {line.extension}, as extended)"
            to_retake.append(f"{who}{until}: {', '.join(line.routes)}")
    said, students = [], counted(len(book.rows), "student")
    if not holds_table(out, book.header, book.rows):
        said = _keep_marks(record, out)
        write_table(out, book.header, book.rows)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in book.verdicts.items())
    said.append(f"Wrote {out} with {students}: {counts}.")
    if book.verdicts["pending"]:
        said.append("A pending student's total holds only the points known so far.")
    for sitting in sorted(book.pending_sittings - {record.last_sitting}):
        said.append(f"Some are pending for sitting {sitting}: see `mark DIR --sitting {sitting}`.")
    fragile = next(filter(_FRAGILE_ID.fullmatch, (str(row[0]) for row in book.rows)), None)
    if fragile and out.suffix.lower() == ".csv":
        said.append(
            f"Excel shows an id such as {fragile} as a number when it opens a CSV file. "
            f"For Excel, write {out.with_suffix('.xlsx').name} instead."
        )
    if retakes:
        said.append(f"{students} cannot pass without a retake{':' if to_retake else '.'}")
    return [*said, *to_retake, *misleading.lines()]


def _names(rubric: Rubric, column: str | None) -> list[str]:
    return [column] if column else [rubric.title.en, rubric.title.zh]


def _targets(
    file: LmsFile, rubric: Rubric, name: str | None, verdict_name: str | None
) -> list[GradeCells]:
    column = find_column(file, _names(rubric, name))
    if verdict_name is None:
        return [total_cells(file, column, rubric.points)]
    if column.title is None and fold(verdict_name) != fold(column.header):
        raise UserError(
            f"{file.table.name} is one assignment's worksheet, and has no second grade column. "
            "Its comments get the verdict. For --verdict-column, export the whole gradebook."
        )
    other = find_column(file, [verdict_name], "--verdict-column")
    totals = [] if other == column else [total_cells(file, column, rubric.points)]
    return [*totals, verdict_cells(file, other)]


def _write_filled(
    record: ClassRecord, out: Path, file: LmsFile, targets: list[GradeCells]
) -> list[str]:
    filling, misleading = Filling(record, file, targets), MisleadingTotals()
    lacks_verdicts = record.rubric().pass_mark is None
    for line in map(record.line, record.entries.students()):
        filling.add(line)
        misleading.note(line)
        lacks_verdicts |= line.verdict == "final"
    for target in (target for target in targets if target.is_verdict):
        if lacks_verdicts:
            raise UserError(
                f'"{target.column.header}" in {file.table.name} takes a verdict, not points. '
                f"{NO_PASS_RULE} Or name a column of points."
            )
    write_changed(file.table, filling.changes, out, filling.part)
    headers = " and ".join(f'"{target.column.header}"' for target in targets)
    said = [
        *file.table.notes,
        f"Wrote {out}{f' for {file.lms.capitalize()}' if file.lms else ''}, with {headers} filled "
        f"for {len(filling.rows)} of {counted(len(file.students), 'student')}.",
        *filling.lines(),
    ]
    said += (warnings := misleading.lines())
    if warnings and not any(t.is_verdict or t.column.comment is not None for t in targets):
        said.append(
            "The file does not say so. --verdict-column NAME gives a column the verdict: another, "
            "or this one if the LMS shows it as complete or incomplete."
        )
    return said
