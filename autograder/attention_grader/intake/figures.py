"""The pictures in a student's answers: pasted into Markdown, or saved under a code cell."""

import base64
import re
from collections.abc import Collection, Sequence
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from attention_grader import limits
from attention_grader.intake.ipynb import read_in_full, source_text, without_inline_images
from attention_grader.intake.models import Cell, Figure
from attention_grader.intake.storage import File
from attention_grader.scoring.answer_text import escaped, figure_mark
from attention_grader.scoring.stored import digest

# A picture's type goes by its first bytes, never by what the notebook calls it.
_STARTS = {
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.S),
    "image/svg+xml": re.compile(rb"\s*(?:<[?!][^>]{0,500}>\s*){0,9}<svg\b"),
}
# What nbformat 3 calls them.
_OLD_KEYS = ("png", "jpeg", "svg")
_INLINE = r";base64,(?P<data>[A-Za-z0-9+/=]+)"
# Stands for a figure that is not kept, so that the marker knows of it.
_LEFT_OUT = "![]()"


class Figures:
    """Those of one notebook. What is over a limit, or is no picture, is left out."""

    def __init__(self, file: File, indices: Collection[int], handed_out: Collection[str]) -> None:
        """Only the cells at `indices` are read. A line in `handed_out` is not the student's."""
        self.by_name: dict[str, Figure] = {}
        self._cells = read_in_full(file, indices) if indices else {}
        self._handed_out = handed_out
        self._room = limits.ALL_FIGURES_BYTES

    def marked(self, cells: Sequence[Cell]) -> list[Cell]:
        """The cells, with a figure's mark after the address of each picture that they hold."""
        return [
            replace(cell, source=self._marked_source(self._cells[index]))
            if cell.kind == "markdown" and index in self._cells
            else cell
            for index, cell in enumerate(cells)
        ]

    def under(self, index: int) -> list[str]:
        """As Markdown, the figures among a code cell's outputs."""
        outputs = self._cells.get(index, {}).get("outputs")
        listed = outputs if isinstance(outputs, list) else []
        bundles = (each.get("data", each) for each in listed if isinstance(each, dict))
        marks = [self._keep(found) for found in map(_encodings, bundles) if found]
        shown = [f"![]({mark})" for mark in marks if mark]
        return shown if all(marks) else [*shown, _LEFT_OUT]

    def _marked_source(self, cell: dict[str, Any]) -> str:
        attached = cell.get("attachments")
        by_address = {
            f"attachment:{spelling}": bundle
            for name, bundle in (attached.items() if isinstance(attached, dict) else ())
            for spelling in (name, quote(name, errors="replace"))
        }
        addresses = sorted([*by_address][: limits.FIGURE_COUNT * 2], key=len, reverse=True)
        pattern = re.compile("|".join([_INLINE, *map(re.escape, addresses)]))
        marks: dict[str, str] = {}

        def with_mark(found: re.Match[str]) -> str:
            if found[0] not in marks:
                own = [found["data"]] if found["data"] else _encodings(by_address[found[0]])
                marks[found[0]] = self._keep(own)
            return found[0] + marks[found[0]]

        lines = (
            line
            if without_inline_images(line).strip() in self._handed_out
            else pattern.sub(with_mark, line)
            for line in escaped(source_text(cell.get("source") or "")).split("\n")
        )
        return without_inline_images("\n".join(lines))

    def _keep(self, encodings: list[str]) -> str:
        """The mark of the first that is a picture within the limits, or else nothing."""
        for figure in filter(None, map(_figure, encodings)):
            name, size = digest(figure.data), len(figure.data)
            has_room = len(self.by_name) < limits.FIGURE_COUNT and size <= self._room
            if name not in self.by_name and has_room:
                self.by_name[name] = figure
                self._room -= size
            if name in self.by_name:
                return figure_mark(name)
        return ""


def _encodings(bundle: object) -> list[str]:
    """One output or attachment may hold its picture in several formats."""
    if not isinstance(bundle, dict):
        return []
    stored = (bundle[key] for key in (*_STARTS, *_OLD_KEYS) if key in bundle)
    return ["".join(map(str, each)) if isinstance(each, list) else str(each) for each in stored]


def _figure(encoded: str) -> Figure | None:
    try:
        # Jupyter saves SVG as text.
        data = encoded.encode() if "<" in encoded[:100] else base64.b64decode(encoded)
    except ValueError:
        return None
    kind = next((kind for kind, start in _STARTS.items() if start.match(data)), None)
    return Figure(kind, data) if kind and len(data) <= limits.FIGURE_BYTES else None
