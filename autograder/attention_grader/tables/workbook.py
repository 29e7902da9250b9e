"""Reading and changing xlsx files, as Excel, WPS and Google Sheets save them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import openpyxl
from openpyxl.cell.cell import MergedCell

from attention_grader.errors import UserError
from attention_grader.tables.cells import (
    TEXT_FORMAT,
    Changes,
    Table,
    Value,
    as_text,
    fit_for_xml,
    used_rows,
)

UNCALCULATED = "=(a formula never calculated)"

# Only those that state their place, since the place of any other follows from its neighbours.
_BLANK_CELL = re.compile(rb'<c r="[^<>]*/>(?=<c r="|</row>)')
_BLANK_ROW = re.compile(rb'<row r="[^<>]*(?:/>|></row>)(?=<row r="|</sheetData>)')
# openpyxl undoes this escape among the shared strings, but not inside a worksheet.
_UNDERSCORE = b"_x005F_"
_CHUNK_BYTES = 1 << 20


def read(filename: str, content: bytes) -> list[Table]:
    """Every worksheet. A formula gives its saved result, and is never taken as blank."""
    lean = _without_blanks(content)
    with _opened(filename, lean, read_only=True) as book:
        sheets = {
            sheet.title: [*map(_trimmed, used_rows(filename, map(_texts, _rows(sheet))))]
            for sheet in book.worksheets
        }
        hidden = {sheet.title for sheet in book.worksheets if sheet.sheet_state != "visible"}
    if any(UNCALCULATED in row for rows in sheets.values() for row in rows):
        with _opened(filename, lean, read_only=True, data_only=True) as book:
            for title, rows in sheets.items():
                _put_results(rows, book[title])
    return [
        Table(filename, rows, content, title, is_hidden=title in hidden)
        for title, rows in sheets.items()
    ]


def change(table: Table, worksheet: str, changes: Changes) -> bytes:
    """The table's workbook with only these cells rewritten."""
    with _opened(table.filename, table.content) as book:
        for (row, column), value in changes.items():
            cell: Any = book[worksheet].cell(row + 1, column + 1)
            if isinstance(cell, MergedCell):
                raise UserError(f"{table.name}: {cell.coordinate} is in a merged cell. Unmerge it.")
            _put(cell, value)
        book.save(content := io.BytesIO())
        return content.getvalue()


def _without_blanks(content: bytes) -> bytes:
    """Formatting a whole column can save millions of blank cells, and openpyxl is slow on each."""
    lean = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(lean, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in dict.fromkeys(source.namelist()):
            with source.open(name) as member, target.open(name, "w") as copy:
                # A blank that two chunks share stays, and does no harm.
                while chunk := member.read(_CHUNK_BYTES):
                    if name.startswith("xl/worksheets/"):
                        chunk = _BLANK_ROW.sub(b"", _BLANK_CELL.sub(b"", chunk))
                        chunk = chunk.replace(_UNDERSCORE, b"_")
                    copy.write(chunk)
    return lean.getvalue()


@contextmanager
def _opened(filename: str, content: bytes, **options: Any) -> Iterator[openpyxl.Workbook]:
    try:
        with warnings.catch_warnings():
            # openpyxl warns of each style and extension that it does not know.
            warnings.simplefilter("ignore")
            yield openpyxl.load_workbook(io.BytesIO(content), **options)
    except UserError:
        raise
    # A damaged workbook surfaces as nearly any exception, and only once its rows are read.
    except Exception as error:
        raise UserError(
            f"{filename} is not a readable .xlsx workbook ({error}). "
            "Save it again as .xlsx or as CSV UTF-8."
        ) from None


def _rows(sheet: Any) -> Any:
    # Several programs record a wrong size, at which openpyxl would stop reading.
    sheet.reset_dimensions()
    return sheet.iter_rows()


def _texts(cells: Sequence[Any]) -> list[str]:
    return [
        UNCALCULATED if cell.data_type == "f" else as_text(cell.value).strip() for cell in cells
    ]


def _trimmed(texts: list[str]) -> list[str]:
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _put_results(rows: list[list[str]], results: Any) -> None:
    for row, cells in zip(rows, _rows(results), strict=False):
        for column, (text, cell) in enumerate(zip(row, cells, strict=False)):
            # A formula that gave "" has a text type; one never calculated has none.
            if text == UNCALCULATED and (cell.value is not None or cell.data_type != "n"):
                row[column] = as_text(cell.value).strip()


def _put(cell: Any, value: Value) -> None:
    if isinstance(value, str):
        cell.value = fit_for_xml(value)
        # Or openpyxl stores text that starts with = as a formula.
        cell.data_type = "s"
        cell.number_format = TEXT_FORMAT
    else:
        cell.value = value
