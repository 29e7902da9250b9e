"""Reading sheets of any kind: each table goes to the reader that knows its header."""

from collections.abc import Sequence
from pathlib import Path

from attention_grader.marking.gradescope_exports import GradescopeExport
from attention_grader.marking.marks_sheet import (
    COMMENT,
    STUDENT,
    MarksSheet,
    is_guide,
    marker_named_in,
)
from attention_grader.marking.rows import Reading
from attention_grader.scoring.rubric import Rubric
from attention_grader.tables.cells import Table, column_key
from attention_grader.tables.io import read_tables


def read_sheets(
    sheets: Sequence[Path],
    rubric: Rubric,
    first_rubric: Rubric | None = None,
    *,
    encoding: str | None = None,
) -> Reading:
    """`first_rubric` is the one that sheets of format 1 were exported under, if it was another."""
    reading = Reading()
    for sheet in dict.fromkeys(sheets):
        tables = read_tables(sheet, encoding)
        reading.notes += (note for table in tables for note in table.notes)
        guides = [table for table in tables if is_guide(table)]
        marker = marker_named_in(guides[0]) if guides else None
        if not (tables := [table for table in tables if not is_guide(table)]):
            continue
        if not guides:
            # A hidden worksheet may be an old copy. In a split workbook it is one that is done.
            reading.notes += (
                f"{t.name}: ignored, because it is hidden." for t in tables if t.is_hidden
            )
            tables = [table for table in tables if not table.is_hidden]
        others = [
            table
            for table in tables
            if not _read_table(table, rubric, first_rubric or rubric, reading, marker)
        ]
        if len(others) == len(tables):
            reading.problems.append(
                f"{sheet} is not a marks sheet or a Gradescope export: no row has the headings "
                f"{', '.join((STUDENT, *rubric.manual, COMMENT))}. `mark DIR --export` writes a "
                "sheet to fill in."
            )
            continue
        needed = "`fingerprint`" if guides else "mark"
        reading.notes += [
            f"{table.name}: ignored, because it has no `student` and {needed} columns."
            for table in others
            if any(map(any, table.rows))
        ]
    return reading


def _read_table(
    table: Table, rubric: Rubric, first_rubric: Rubric, reading: Reading, marker: str | None
) -> bool:
    readers = (
        MarksSheet(table, rubric, first_rubric, reading, marker),
        GradescopeExport(table, rubric, reading),
    )
    for index, cells in enumerate(table.rows):
        keys = [column_key(cell) for cell in cells]
        for reader in readers:
            if reader.is_header(keys):
                reader.read(index)
                reading.has_marks_table = True
                return True
    return False
