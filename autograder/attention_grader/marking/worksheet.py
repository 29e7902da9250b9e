"""A worksheet for a person to read and fill in, written from top to bottom."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from attention_grader.marking.marks_sheet import in_words
from attention_grader.tables.cells import TEXT_FORMAT, Value
from attention_grader.tables.new_workbook import put, shown_width

_PLAIN = {"text_wrap": True, "valign": "top", "bottom": 1, "bottom_color": "#BBBBBB"}
_CODE = {"font_name": "Consolas", "font_size": 10}
_TO_FILL = {"bg_color": "#FFF6D6"}
# A spreadsheet's own limits on a cell, a row and a worksheet's name, with room for an ending.
_CELL_CHARS, _ROW_POINTS, _TITLE_CHARS = 32_000, 409, 26
_NOT_IN_TITLE = re.compile(r"[][:*?/\\']")
_LINE_POINTS = 17
_CLIPPED_LINES = 4
# A note for the marker, and the column's names.
_HEADING_ROWS = 2


class Column(NamedTuple):
    width: int
    # Its cells need not be seen whole.
    is_clipped: bool = False
    is_code: bool = False
    is_to_fill: bool = False
    is_hidden: bool = False
    # The marks that it takes, if it is a question's.
    marks: tuple[float, ...] = ()


class Worksheet:
    """Its rows are as tall as their text, which not every program sees to itself."""

    def __init__(self, book: Any, title: str, columns: Sequence[Column]) -> None:
        taken = {sheet.name.lower() for sheet in book.worksheets()}
        title = _NOT_IN_TITLE.sub("_", title)[:_TITLE_CHARS]
        titles = (title + (f" {n}" if n > 1 else "") for n in count(1))
        self._sheet = book.add_worksheet(next(own for own in titles if own.lower() not in taken))
        self._book, self._columns = book, columns
        self._styles: dict[tuple[Column, bool, bool], Any] = {}
        self._rows = 0
        for at, column in enumerate(columns):
            self._sheet.set_column(at, at, column.width, None, {"hidden": column.is_hidden})

    @property
    def rows_to_fill(self) -> int:
        return self._rows - _HEADING_ROWS

    def add(
        self,
        values: Sequence[Value],
        *,
        bold: bool = False,
        columns: Sequence[Column] | None = None,
        spans: Mapping[int, int] = {},
    ) -> None:
        """`columns` stand in for the worksheet's. The cells in `spans` take several columns."""
        row, lines = self._rows, 1
        for at, (value, column) in enumerate(zip(values, columns or self._columns, strict=False)):
            style, width = self._style(column, bold, isinstance(value, str)), column.width
            if at in spans:
                width = sum(each.width for each in self._columns[at : at + spans[at]])
                self._sheet.merge_range(row, at, row, at + spans[at] - 1, "", style)
            if isinstance(value, str):
                value = value if len(value) <= _CELL_CHARS else f"{value[:_CELL_CHARS]} […]"
                lines = max(lines, _lines(value, width, is_clipped=column.is_clipped))
            put(self._sheet, row, at, value, style)
        self._sheet.set_row(row, min(_ROW_POINTS, lines * _LINE_POINTS + 4))
        self._rows += 1

    def add_headings(
        self, note: Sequence[Value], names: Sequence[str], spans: Mapping[int, int] = {}
    ) -> None:
        plain = [Column(each.width) for each in self._columns]
        self.add(note, columns=plain, spans=spans)
        self.add(names, bold=True, columns=plain)

    def finish(self, columns_in_view: int) -> None:
        """Below the headings, only the allowed marks can be typed."""
        sheet, first, last = self._sheet, _HEADING_ROWS, self._rows - 1
        for at, column in enumerate(self._columns):
            if column.marks:
                cell = xl_rowcol_to_cell(first, at)
                formula = f"=OR({','.join(f'{cell}={share:g}' for share in column.marks)})"
                rule = {"validate": "custom", "value": formula}
                rule["error_message"] = in_words(column.marks)
                sheet.data_validation(first, at, last, at, rule)
        sheet.freeze_panes(first, columns_in_view)
        # So that sorting leaves the headings where they are.
        sheet.autofilter(first - 1, 0, last, len(self._columns) - 1)

    def _style(self, column: Column, bold: bool, is_text: bool) -> Any:
        key = column, bold, is_text
        if key not in self._styles:
            # Or a comment that starts with a dash is taken for a formula.
            stays_text = is_text or (column.is_to_fill and not column.marks)
            self._styles[key] = self._book.add_format(
                _PLAIN
                | {"bold": bold, "num_format": TEXT_FORMAT if stays_text else "General"}
                | (_CODE if column.is_code else {})
                | (_TO_FILL if column.is_to_fill else {})
            )
        return self._styles[key]


def _lines(text: str, width: int, *, is_clipped: bool) -> int:
    if is_clipped:
        return min(text.count("\n") + 1, _CLIPPED_LINES)
    return sum([math.ceil(shown_width(line) / (width - 1)) or 1 for line in text.split("\n")])
