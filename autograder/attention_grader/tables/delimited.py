"""CSV and its relatives, read in any dialect and changed without disturbing a byte."""

import codecs
import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from attention_grader.errors import UserError
from attention_grader.tables.cells import Changes, Part, Table, Value, as_text, used_rows

# What Excel, WPS and the LMSs write without a byte order mark. With more to choose from, such as
# Big5, short Chinese is misread.
ENCODINGS = ["utf-8", "gb18030", "windows-1252"]
SEPARATORS = ",;\t|"
SAMPLE_ROWS = 50
SAMPLE_CHARS = 1_000_000

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# The part of a cell around its first byte outside ASCII.
_TELLING_TEXT = re.compile(rb"[^,;\t\r\n\x80-\xff]{0,20}[\x80-\xff][^,;\t\r\n]*")
_TELLING_CELLS = 2000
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
    is_guess: bool


def read(filename: str, content: bytes, encoding: str | None = None) -> Table:
    """`encoding` is for a file without a byte order mark."""
    document = _decode(filename, content, encoding)
    records = _used_records(filename, document)
    rows = ([*map(_unguarded, cells)] if any(cells) else [] for cells, _, _ in records)
    used = used_rows(filename, rows)
    return Table(
        filename, used, content, None, document.encoding, document.is_guess, document.separator
    )


def write(rows: Iterable[Sequence[Value]]) -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles Chinese."""
    text = io.StringIO()
    csv.writer(text).writerows([_guarded(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def change(table: Table, changes: Changes, part: Part | None = None) -> bytes:
    """The table's file, or a part of it, with only these cells rewritten."""
    document = _decode(table.filename, table.content, table.encoding)
    by_row: dict[int, dict[int, Value]] = defaultdict(dict)
    for (row, column), value in changes.items():
        by_row[row][column] = value
    text, pieces, end = document.text, [document.preamble], 0
    for row, (_, start, end) in enumerate(_used_records(table.filename, document)):
        if row in (part.rows if part else by_row):
            columns = part.columns if part else None
            pieces.append(_spliced(text[start:end], by_row[row], document.separator, columns))
        elif not part:
            pieces.append(text[start:end])
    # A comment is HTML, where a number can stand for a character that the encoding lacks.
    return "".join([*pieces, "" if part else text[end:]]).encode(
        document.encoding, errors="xmlcharrefreplace"
    )


def _decode(filename: str, content: bytes, stated: str | None) -> _Document:
    if not content:
        raise UserError(f"{filename} is empty. Save the sheet again.")
    marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if content.startswith(mark))
    known = next(marked, stated or ("utf-8" if content.isascii() else None))
    encoding = known or _guessed_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeError:
        text = ""
    if not text or "\0" in text:
        raise UserError(
            f"{filename} is not a table in {encoding}. Save it as .xlsx or as CSV UTF-8, or state "
            "its encoding with --encoding."
        )
    preamble, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    if declared := _SEPARATOR_LINE.match(text):
        preamble, separator, text = preamble + declared[0], declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    return _Document(encoding, preamble, separator, text, is_guess=not known)


def _guessed_encoding(content: bytes) -> str:
    # Most sheets need no guess, and the import is slow.
    import chardet

    # Among thousands of ids and marks, a few Chinese words would count for nothing.
    lines = (line[0] for line in re.finditer(rb"[^\r\n]+", content) if not line[0].isascii())
    cells = (cell for line in lines for cell in _TELLING_TEXT.findall(line))
    sample = b" ".join(islice(cells, _TELLING_CELLS))
    return chardet.detect(sample, include_encodings=ENCODINGS)["encoding"] or ENCODINGS[0]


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
        return -SAMPLE_ROWS, 0
    widths = Counter(len(cells) for cells, _, _ in sample if len(cells) > 1)
    # The wrong separator makes rows of the lines inside a quoted cell.
    unsplit = sum(len(cells) == 1 for cells, _, _ in sample)
    return widths.total() + max(widths.values(), default=0) - unsplit, max(widths, default=0)


def _spliced(
    line: str, values: dict[int, Value], separator: str, columns: Collection[int] | None
) -> str:
    body = line.rstrip("\r\n")
    mark = re.escape(separator)
    fields = re.findall(rf'( *"(?:[^"]|"")*"|[^{mark}]*){mark}', body + separator)
    all_quoted = all(field.startswith('"') for field in fields)
    fields += [""] * (max([*values, *(columns or ())]) + 1 - len(fields))
    for column, value in values.items():
        text = _guarded(value)
        if all_quoted or fields[column].startswith('"') or re.search(rf'["\r\n{mark}]', text):
            text = '"' + text.replace('"', '""') + '"'
        fields[column] = text
    kept = fields if columns is None else [fields[column] for column in sorted(columns)]
    return separator.join(kept) + line[len(body) :]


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
