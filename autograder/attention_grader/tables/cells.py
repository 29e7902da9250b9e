"""A table of text cells, and the many ways in which one value gets typed."""

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal

# What can be written to a cell. A string always stays text; None is an empty cell.
Value = str | int | float | Decimal | None
# New values by (row, column), both counted from 0.
Changes = dict[tuple[int, int], Value]

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


@dataclass(frozen=True)
class Table:
    """A CSV file or one worksheet. Empty rows are kept, so `rows[i]` is the user's row i + 1."""

    filename: str
    # Cells have no outer spaces, and rows may differ in length.
    rows: list[list[str]]
    content: bytes = field(repr=False)
    # None for delimited text.
    worksheet: str | None = None

    @property
    def name(self) -> str:
        return self.filename if self.worksheet is None else f"{self.filename} [{self.worksheet}]"

    def cell(self, row: int, column: int | None) -> str:
        """Empty where the row stops early, or the table has no such column."""
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""


def fold(text: str) -> str:
    """For comparing: without case, full-width forms, invisible characters or stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold().split())


def number(text: str) -> Decimal | None:
    """Read 1, 1.0, 1,0, １ or 1E+00. A comma is a decimal mark: scores have no thousands."""
    folded = fold(text)
    return Decimal(folded.replace(",", ".")) if _NUMBER.fullmatch(folded) else None


def as_text(value: object) -> str:
    """A cell's value as a spreadsheet shows it: 20260101.0 is 20260101."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return format(value, "f") if isinstance(value, Decimal) else str(value)
