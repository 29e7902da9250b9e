"""CSV and its relatives, read in any dialect and changed without disturbing a byte."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bs4.dammit import UnicodeDammit

from attention_grader.errors import UserError
from attention_grader.tables.cells import Changes, Table, Value, as_text, used_rows

# What Excel, WPS and the LMSs write without a byte order mark. The first that fits is taken,
# because a sheet has too few words for statistics to tell them apart.
ENCODINGS = ["utf-8", "gb18030", "cp1252"]
SEPARATORS = ",;\t|"
SAMPLE_ROWS = 50
SAMPLE_CHARS = 1_000_000

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FORMULA_START = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')

# A row's cells, and where its text starts and ends, the line end included.
_Record = tuple[list[str], int, int]


@dataclass(frozen=True)
class _Document:
    encoding: str
    # The byte order mark and Excel's `sep=` line, where the file has them.
    preamble: str
    separator: str
    text: str


def read(filename: str, content: bytes) -> Table:
    records = _used_records(filename, _decode(filename, content))
    rows = ([*map(_unguarded, cells)] if any(cells) else [] for cells, _, _ in records)
    return Table(filename, used_rows(filename, rows), content)


def write(rows: Iterable[Sequence[Value]]) -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles Chinese."""
    text = io.StringIO()
    csv.writer(text).writerows([_guarded(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def change(table: Table, changes: Changes) -> bytes:
    """The table's file with only these cells rewritten."""
    document = _decode(table.filename, table.content)
    by_row: dict[int, dict[int, Value]] = defaultdict(dict)
    for (row, column), value in changes.items():
        by_row[row][column] = value
    text, parts, copied = document.text, [document.preamble], 0
    for row, (_, start, end) in enumerate(_used_records(table.filename, document)):
        if row in by_row:
            parts += text[copied:start], _spliced(text[start:end], by_row[row], document.separator)
            copied = end
    return "".join([*parts, text[copied:]]).encode(document.encoding, errors="replace")


def _decode(filename: str, content: bytes) -> _Document:
    if not content:
        raise UserError(f"{filename} is empty. Save the sheet again.")
    decoded = UnicodeDammit(content, user_encodings=ENCODINGS)
    text, encoding = decoded.unicode_markup, decoded.original_encoding
    if not text or not encoding or "\0" in text:
        raise UserError(f"{filename} is not a table. Save it as .xlsx or as CSV UTF-8.")
    preamble = "\ufeff" if decoded.markup != content else ""
    if declared := _SEPARATOR_LINE.match(text):
        preamble, separator, text = preamble + declared[0], declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    return _Document(encoding, preamble, separator, text)


def _used_records(filename: str, document: _Document) -> Iterator[_Record]:
    """Without the blank rows at the end, of which a spreadsheet may write a million."""
    used_chars = len(document.text.rstrip(f'{document.separator}" \t\r\n'))
    row = 1
    try:
        for record in _records(document.text, document.separator, strict=True):
            yield record
            row += 1
            if record[2] >= used_chars:
                break
    except csv.Error as error:
        raise UserError(
            f'{filename}, row {row}: a quotation mark (") is out of place or a cell '
            f"is too long ({error}). Mend it, or save the sheet again from a spreadsheet program."
        ) from None


def _records(text: str, separator: str, *, strict: bool) -> Iterator[_Record]:
    start = end = 0

    def lines() -> Iterator[str]:
        # StringIO would copy the text, at four bytes a character.
        nonlocal end
        for line in _LINE.finditer(text):
            end = line.end()
            yield line[0]

    for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict):
        yield cells, start, end
        start = end


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How table-like the first rows are when split here: rows that split and agree, then width.

    `csv.Sniffer` gives up on a title row, and takes decimal commas for separators.
    """
    try:
        records = _records(text[:SAMPLE_CHARS], separator, strict=False)
        sample = list(islice(records, SAMPLE_ROWS))
    except csv.Error:
        return 0, 0
    widths = Counter(len(cells) for cells, _, _ in sample if len(cells) > 1)
    return widths.total() + max(widths.values(), default=0), max(widths, default=0)


def _spliced(line: str, values: dict[int, Value], separator: str) -> str:
    body = line.rstrip("\r\n")
    mark = re.escape(separator)
    fields = re.findall(rf'( *"(?:[^"]|"")*"|[^{mark}]*){mark}', body + separator)
    all_quoted = all(field.startswith('"') for field in fields)
    fields += [""] * (max(values) + 1 - len(fields))
    for column, value in values.items():
        text = _guarded(value)
        if all_quoted or fields[column].startswith('"') or re.search(rf'["\r\n{mark}]', text):
            text = '"' + text.replace('"', '""') + '"'
        fields[column] = text
    return separator.join(fields) + line[len(body) :]


def _guarded(value: Value) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    text = as_text(value)
    return "'" + text if isinstance(value, str) and _FORMULA_START.match(text) else text


def _unguarded(cell: str) -> str:
    """Undo `_guarded`, and the ="007" with which other programs keep leading zeros."""
    cell = cell.strip()
    if cell.startswith("'") and _FORMULA_START.match(cell):
        return cell[1:].strip()
    text_formula = _TEXT_FORMULA.fullmatch(cell)
    return text_formula[1] if text_formula else cell
