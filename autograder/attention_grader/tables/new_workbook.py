"""Writing an xlsx file row by row, in memory that does not grow with the rows."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from attention_grader.tables.cells import TEXT_FORMAT, Value, as_text, fit_for_xml
from attention_grader.tables.seal import UNSEALED, sealed

_LEAST_WIDTH, _MOST_WIDTH = 9, 48
# A worksheet that is written row by row keeps a file open, and macOS allows 256 of those.
_MOST_OPEN_WORKSHEETS = 100


@contextmanager
def new_workbook(content: io.BytesIO, worksheets: int = 1) -> Iterator[Any]:
    """An XlsxWriter workbook with at most so many worksheets. It is then saved into `content`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": worksheets <= _MOST_OPEN_WORKSHEETS, "tmpdir": scratch}
        book = xlsxwriter.Workbook(content, options)
        yield book
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def write(rows: Sequence[Sequence[Value]]) -> bytes:
    """A workbook whose first row is a bold, frozen header."""
    content = io.BytesIO()
    with new_workbook(content) as book:
        book.set_custom_property("seal", UNSEALED)
        sheet, text = book.add_worksheet("Sheet"), book.add_format({"num_format": TEXT_FORMAT})
        bold = book.add_format({"num_format": TEXT_FORMAT, "bold": True})
        for column in range(max(map(len, rows))):
            values = {row[column] for row in rows if column < len(row)}
            width = max(_LEAST_WIDTH, *(shown_width(as_text(value)) + 2 for value in values))
            sheet.set_column(column, column, min(width, _MOST_WIDTH))
        sheet.freeze_panes("B2")
        for row, cells in enumerate(rows):
            for column, value in enumerate(cells):
                style = (text if row else bold) if isinstance(value, str) else None
                put(sheet, row, column, value, style)
    return sealed(content.getvalue(), rows)


def put(sheet: Any, row: int, column: int, value: Value, style: Any) -> None:
    """Text stays text, whatever it looks like."""
    if value is None or value == "":
        sheet.write_blank(row, column, None, style)
    elif not isinstance(value, str):
        sheet.write_number(row, column, float(value), style)
    elif (text := fit_for_xml(value)).startswith("<r>"):
        # XlsxWriter would take it for XML of its own, unless it comes in parts.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def shown_width(text: str) -> int:
    """A Chinese character is two columns wide, as it is two bytes long in GB18030."""
    return len(text) if text.isascii() else len(text.encode("gb18030", errors="replace"))
