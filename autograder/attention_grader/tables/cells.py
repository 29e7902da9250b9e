"""A table of text cells, and the many ways in which one value gets typed."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from attention_grader import limits
from attention_grader.errors import UserError

# What can be written to a cell. A string always stays text; None is an empty cell.
Value = str | int | float | Decimal | None
# New values by (row, column), both counted from 0.
Changes = dict[tuple[int, int], Value]

# The number format with which a spreadsheet keeps what is typed as text.
TEXT_FORMAT = "@"

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


@dataclass(frozen=True)
class Table:
    """A CSV file or one worksheet. `rows[i]` is the user's row i + 1, up to the last one in use."""

    filename: str
    # Cells have no outer spaces, rows may differ in length, and a blank row has no cells.
    rows: list[list[str]]
    content: bytes = field(repr=False)
    # None for delimited text.
    worksheet: str | None = None
    encoding: str | None = None
    is_encoding_guessed: bool = False
    separator: str = ""
    is_hidden: bool = False

    @property
    def notes(self) -> list[str]:
        """A guessed encoding, with a cell from which a person can tell whether it is right."""
        if not self.is_encoding_guessed:
            return []
        cell = next((cell for row in self.rows for cell in row if not cell.isascii()), "")
        first = next((at for at, sign in enumerate(cell) if not sign.isascii()), 0)
        sample = quoted(cell[max(0, first - 30) :])
        return [
            f"{self.name} was read as {self.encoding}, which gives {sample}. "
            "If that is garbled, state the encoding with --encoding."
        ]

    @property
    def name(self) -> str:
        return self.filename if self.worksheet is None else f"{self.filename} [{self.worksheet}]"

    def cell(self, row: int, column: int | None) -> str:
        """Empty where the row stops early, or the table has no such column."""
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""


@dataclass(frozen=True)
class Part:
    """Some of a table's rows and columns, counted from 0."""

    rows: frozenset[int]
    columns: frozenset[int]


def quoted(cell: str) -> str:
    """A cell for a message: short, and with no character that a terminal would obey."""
    return repr(cell if len(cell) <= 60 else cell[:59] + "…")


def used_rows(name: str, rows: Iterable[list[str]]) -> list[list[str]]:
    """The rows up to the last that holds something, in memory that grows only with content."""
    used: list[list[str]] = []
    blank: list[str] = []
    cells = 0
    for number, row in enumerate(rows, 1):
        cells += len(row)
        if number > limits.TABLE_ROWS or cells > limits.TABLE_CELLS:
            raise UserError(
                f"{name} has more than {limits.TABLE_ROWS:,} rows or {limits.TABLE_CELLS:,} cells. "
                "Copy the part that is needed into a new sheet."
            )
        if any(row):
            used += [blank] * (number - 1 - len(used))
            used.append(row)
    return used


def fold(text: str) -> str:
    """For comparing: without case, full-width forms, invisible characters or stray spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return " ".join(text.casefold().split())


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


def fit_for_xml(text: str) -> str:
    """Without the characters that a workbook cannot hold."""
    if text.isprintable():
        return text
    return _NOT_IN_XML.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def column_key(heading: str) -> str:
    """The same for `oral_1`, `Oral 1` and `ORAL1`."""
    return re.sub(r"[\W_]+", "", fold(heading))
