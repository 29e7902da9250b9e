"""The `gradebook` command."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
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
from attention_grader.lms.wording import as_decimal, totals_that_mislead
from attention_grader.marking.sheets import read_for
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.score import possible_verdicts
from attention_grader.tables.cells import Value, fold
from attention_grader.tables.io import holds_table, write_changed, write_table
from attention_grader.text import counted

# Ids that Excel turns into other numbers when it opens a CSV file.
_FRAGILE_ID = re.compile(r"0\d+|\d{12,}")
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
        everyone = map(record.line, record.entries.students())
        lines = [line for line in everyone if line.needs_a_retake or not retakes]
        if lms is not None:
            file = read_lms_file(lms, _names(record.rubric(), column), encoding)
            if file.frame and out.resolve() == lms.resolve():
                raise UserError(
                    f"{out} would keep only this assignment's grades. Give --out another file."
                )
            targets = _targets(file, record.rubric(), column, verdict_column)
            return [*_keep_marks(record, out), *_write_filled(record, lines, out, file, targets)]
        said = _write_own(record, lines, out)
        return [*said, *(_retake_list(lines) if retakes else totals_that_mislead(lines))]


def _keep_marks(record: ClassRecord, out: Path) -> list[str]:
    """A sheet of marks is someone's work, so it is never replaced without a copy."""
    try:
        is_marks_sheet = out.is_file() and read_for(record, [out]).has_marks_table
    except UserError:
        is_marks_sheet = out.stat().st_size > 0
    return (
        [f"{out} may hold marks. It is kept as {keep_dated_copy(out)}."] if is_marks_sheet else []
    )


def _retake_list(lines: Sequence[Line]) -> list[str]:
    return [
        f"{counted(len(lines), 'student')} cannot pass without a retake{':' if lines else '.'}",
        *(
            f"  {line.person.id} {line.person.name}".rstrip() + f": {', '.join(line.routes)}"
            for line in lines
        ),
    ]


def _write_own(record: ClassRecord, lines: Sequence[Line], out: Path) -> list[str]:
    # An attempt under an earlier rubric may have a section that the present one lacks.
    sections = [
        *dict.fromkeys([*record.rubric().sections, *(k for n in lines for k in n.sections)])
    ]
    passable = record.rubric().passable
    header = ["student", "name", *sections, "total", *(f"{key}_passed" for key in passable)]
    header += ["verdict", "remediation", *_ATTEMPT_COLUMNS]
    rows = [_row(line, sections, passable) for line in lines]
    if record.rubric().pass_mark is None:
        # With no verdict to say `pending`, this tells a part of a total from the whole.
        header.append("final")
        final = (str(line.verdict != "pending").lower() for line in lines)
        rows = [[*row, cell] for row, cell in zip(rows, final, strict=True)]
    said = []
    if not holds_table(out, header, rows):
        said = _keep_marks(record, out)
        write_table(out, header, rows)
    verdicts = Counter(dict.fromkeys(possible_verdicts(record.rubric()), 0))
    verdicts.update(line.verdict for line in lines)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
    said.append(f"Wrote {out} with {counted(len(lines), 'student')}: {counts}.")
    if verdicts["pending"]:
        said.append("A pending student's total holds only the points known so far.")
    earlier = {n.sitting for n in lines if n.verdict == "pending" and len(n.attempts) > 1}
    for sitting in sorted(earlier - {record.last_sitting}):
        said.append(f"Some are pending for sitting {sitting}: see `mark DIR --sitting {sitting}`.")
    fragile = [line.person.id for line in lines if _FRAGILE_ID.fullmatch(line.person.id)]
    if fragile and out.suffix.lower() == ".csv":
        said.append(
            f"Excel shows an id such as {fragile[0]} as a number when it opens a CSV file. "
            f"For Excel, write {out.with_suffix('.xlsx').name} instead."
        )
    return said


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
    record: ClassRecord, lines: Sequence[Line], out: Path, file: LmsFile, targets: list[GradeCells]
) -> list[str]:
    for target in (target for target in targets if target.is_verdict):
        if record.rubric().pass_mark is None or any(line.verdict == "final" for line in lines):
            raise UserError(
                f'"{target.column.header}" in {file.table.name} takes a verdict, not points. '
                f"{NO_PASS_RULE} Or name a column of points."
            )
    filling = Filling(record, lines, file, targets)
    write_changed(file.table, filling.changes, out, filling.part)
    headers = " and ".join(f'"{target.column.header}"' for target in targets)
    said = [
        *file.table.notes,
        f"Wrote {out}{f' for {file.lms.capitalize()}' if file.lms else ''}, with {headers} filled "
        f"for {len(filling.rows)} of {counted(len(file.students), 'student')}.",
        *filling.lines(),
    ]
    misleading = totals_that_mislead(lines)
    if misleading and not any(t.is_verdict or t.column.comment is not None for t in targets):
        misleading.append(
            "The file does not say so. --verdict-column NAME gives a column the verdict: another, "
            "or this one if the LMS shows it as complete or incomplete."
        )
    return said + misleading


def _row(line: Line, sections: Sequence[str], passable: Sequence[str]) -> list[Value]:
    return [
        line.person.id,
        line.person.name,
        *(_points(line.sections.get(key)) for key in sections),
        _points(line.total),
        *(str(line.passed.get(key, "")).lower() for key in passable),
        line.stated_verdict or "",
        "; ".join(line.routes),
        len(line.attempts),
        line.variant,
        line.submitted_at,
        line.late,
        line.adjusted,
    ]


def _points(points: Fraction | None) -> Value:
    return None if points is None else as_decimal(points)
