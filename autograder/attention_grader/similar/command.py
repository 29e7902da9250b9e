"""`attention-grader similar`."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from attention_grader.errors import UserError
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.files import keep_dated_copy, write_atomically
from attention_grader.numerals import counted
from attention_grader.similar.page import similar_page
from attention_grader.similar.pairs import Comparison, compare
from attention_grader.similar.reasons import reasons
from attention_grader.tables.io import read_tables, write_table
from attention_grader.text import Text

COLUMNS = ("student_a", "student_b", "evidence")
_PAGES, _SHEETS = (".html", ".htm"), (".csv", ".xlsx")


def write_similar(results: Path, out: Path) -> list[str]:
    """Write the page or the sheet, and return the lines to print."""
    if out.suffix.lower() not in _PAGES + _SHEETS or out.is_dir():
        raise UserError(f"Give --out a file name ending in .html, .csv or .xlsx: {out}")
    with TemporaryFile() as trace_file:
        return _write(*_compared(results, out, trace_file), out)


def _compared(results: Path, out: Path, trace_file: IO[bytes]) -> tuple[Comparison, Text]:
    with ResultsFolder(results) as folder:
        home = out.resolve().parent
        if home.parent == results.resolve() and home.name in folder.record.entries.by_id:
            raise UserError(f"{out.parent} is handed back to a student. Give --out another folder.")
        folder.publish()
        return compare(folder.record, trace_file), folder.record.rubric().title


def _write(comparison: Comparison, title: Text, out: Path) -> list[str]:
    lines = []
    if out.suffix.lower() in _PAGES:
        write_atomically(out, similar_page(comparison, title).encode())
    else:
        if _holds_another_sheet(out):
            lines.append(f"{out} held another sheet. It is kept as {keep_dated_copy(out)}.")
        write_table(out, COLUMNS, _rows(comparison))
    pairs, students = len(comparison.pairs), comparison.students
    lines.append(
        f"Wrote {out}: {counted(pairs, 'pair')} among {counted(students, 'student')}."
        + (" They are for a person to judge, and no score has changed." if pairs else "")
    )
    return lines + [note.en for note in comparison.notes]


def _rows(comparison: Comparison) -> Iterator[tuple[str, str, str]]:
    """A group has a row for each member."""
    for pair in comparison.pairs:
        evidence = " ".join(reason.en for reason in reasons(pair))
        second = [pair.other.en] if pair.other else [person.id for person in pair.second]
        for person, other in product(pair.first, second):
            yield person.id, other, evidence


def _holds_another_sheet(out: Path) -> bool:
    """Also one of ours to which someone has added a column of notes."""
    if not (out.is_file() and out.stat().st_size):
        return False
    try:
        return [tuple(table.rows[0]) for table in read_tables(out) if table.rows] != [COLUMNS]
    except UserError:
        return True
