"""The cells of a notebook file, nbformat 3 or 4. Outputs are parsed only on request."""

import codecs
import json
import re
from collections.abc import Collection, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from attention_grader import limits
from attention_grader.intake.messages import unreadable
from attention_grader.intake.models import Cell
from attention_grader.intake.packed_checks import without_packed_checks
from attention_grader.intake.storage import File

_JSON_START = re.compile(rb"\s*\{")
_SURROGATE = re.compile("[\ud800-\udfff]")
# An image pasted into a Markdown cell, as Colab stores it.
_INLINE_IMAGE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]{200,}")
# Git's markers begin a line of the file, which nothing like them does in JSON.
_CONFLICT_IN_FILE = re.compile(rb"^(?:<{7}|={7}|>{7})", re.M)
# A merge by nbdime, or a pasted conflict, leaves them inside cells, and the file valid.
_CONFLICT_IN_CELL = re.compile(r"^(?:<span [^<>\n]*>(?:\*\*|<b>))?(?:<{7}|>{7}) \w", re.M)


class _Cell(Struct):
    cell_type: str
    source: str | list[str] | None = None
    # Where nbformat 3 keeps code, and the level of a heading cell.
    input: str | list[str] | None = None
    level: Any = None
    id: Any = None
    metadata: Any = None


class _Worksheet(Struct):
    cells: list[_Cell] = []


class _Document(Struct):
    cells: list[_Cell] | None = None
    worksheets: list[_Worksheet] | None = None


class _UnparsedWorksheet(Struct):
    cells: list[msgspec.Raw] = []


class _UnparsedDocument(_UnparsedWorksheet):
    worksheets: list[_UnparsedWorksheet] | None = None


def read_cells(file: File) -> tuple[Cell, ...]:
    if file.size > limits.NOTEBOOK_BYTES:
        limit = limits.NOTEBOOK_BYTES // limits.MB
        raise unreadable("notebook_too_big", file=file.name, limit=limit)
    document = _decode(file.read().removeprefix(codecs.BOM_UTF8), file.name)
    if document.cells is None and document.worksheets is None:
        raise unreadable("not_a_notebook", file=file.name)
    stored = document.cells or [cell for sheet in document.worksheets or () for cell in sheet.cells]
    if len(stored) > limits.CELL_COUNT:
        raise unreadable("too_many_cells", file=file.name, limit=limits.CELL_COUNT)
    cells = tuple(map(_cell, stored))
    if sum(len(cell.source.encode()) for cell in cells) > limits.SOURCE_BYTES:
        raise unreadable("too_much_source", file=file.name, limit=limits.SOURCE_BYTES // limits.MB)
    if not any(cell.source.strip() for cell in cells):
        raise unreadable("empty_file", file=file.name)
    return cells


def read_in_full(file: File, indices: Collection[int]) -> dict[int, dict[str, Any]]:
    """Some cells of a file that `read_cells` took, with their outputs, up to a limit."""
    content = file.read().removeprefix(codecs.BOM_UTF8)
    try:
        document = msgspec.json.decode(content, type=_UnparsedDocument)
        unparsed = document.cells or [c for sheet in document.worksheets or () for c in sheet.cells]
        cells, room = {}, limits.LOOSE_JSON_VALUES
        for index in sorted(indices):
            if (count := _count_values(own := bytes(unparsed[index]))) <= room:
                cells[index], room = msgspec.json.decode(own), room - count
        return cells
    except (ValueError, msgspec.DecodeError, RecursionError):
        if _count_values(content) > limits.LOOSE_JSON_VALUES:
            return {}
    try:
        loose = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    stored = loose.get("cells") or [
        c for each in loose["worksheets"] for c in each.get("cells", ())
    ]
    return {index: stored[index] for index in indices}


def without_inline_images(source: str) -> str:
    return _INLINE_IMAGE.sub("", source) if ";base64," in source else source


def conflicted_cells(cells: Sequence[Cell]) -> list[int]:
    """The numbers of the cells that hold Git's conflict markers."""
    return [
        number
        for number, cell in enumerate(cells, start=1)
        if "<<<<<<< " in cell.source or ">>>>>>> " in cell.source
        if _CONFLICT_IN_CELL.search(cell.source)
    ]


def _decode(content: bytes, name: str) -> _Document:
    if not content or content.isspace():
        raise unreadable("empty_file", file=name)
    try:
        return msgspec.json.decode(content, type=_Document)
    except (ValueError, msgspec.DecodeError, RecursionError):
        if b'"cell_type"' in content and (marker := _CONFLICT_IN_FILE.search(content)):
            line = content.count(b"\n", 0, marker.start()) + 1
            raise unreadable("conflict_in_file", file=name, line=line) from None
        return _decode_as_jupyter_does(content, name)


def _decode_as_jupyter_does(content: bytes, name: str) -> _Document:
    """Python's parser also takes NaN and half of a surrogate pair, but builds every output."""
    if _count_values(content) > limits.LOOSE_JSON_VALUES:
        raise unreadable("too_much_output", file=name)
    try:
        return msgspec.convert(json.loads(content), type=_Document)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        if not _JSON_START.match(content):
            raise unreadable("not_a_notebook", file=name) from None
        # A file cut inside a character also fails to decode, but only at its very end.
        recoded = isinstance(error, UnicodeDecodeError) and error.end < len(content)
        raise unreadable("not_utf8" if recoded else "damaged_notebook", file=name) from None


def _count_values(content: bytes) -> int:
    return sum(map(content.count, (b",", b"[", b"{")))


def _cell(stored: _Cell) -> Cell:
    text = _joined(stored.source or stored.input or "")
    # Colab keeps the id in the metadata.
    cell_id = stored.id or (isinstance(stored.metadata, dict) and stored.metadata.get("id"))
    cell_id = source_text(cell_id) if isinstance(cell_id, str) else ""
    if stored.cell_type == "code":
        return Cell("code", source_text(without_packed_checks(text)), cell_id)
    source = source_text(text)
    if stored.cell_type == "heading":
        level = stored.level if stored.level in range(1, 7) else 1
        source = f"{'#' * int(level)} {source}"
    source = without_inline_images(source)
    return Cell("raw" if stored.cell_type == "raw" else "markdown", source, cell_id)


def _joined(stored: str | list[str]) -> str:
    return stored if isinstance(stored, str) else "".join(stored)


def source_text(stored: str | list[str]) -> str:
    text = _joined(stored)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
