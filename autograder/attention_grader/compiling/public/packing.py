"""Modules of this package as one packed program, for a notebook that has only NumPy."""

import base64
import hashlib
import re
import zlib
from collections.abc import Mapping

from attention_grader.intake.packed_checks import PACKED_MARK
from attention_grader.templates import PACKAGE

_UNPACKING = "selfcheck.unpacking"
# An indented import is for type checking alone.
_IMPORT = re.compile(r"^from attention_grader\.([\w.]+) import (\w+)", re.MULTILINE)


class Shipment:
    """`entry` and all that it imports, with `others`: sources by their modules' names."""

    def __init__(self, entry: str, others: Mapping[str, str], preamble: str = "") -> None:
        sources = {**_with_imports(_UNPACKING, entry), **others}
        self.root = f"_packed_{hashlib.sha256(repr(sources).encode()).hexdigest()[:8]}"
        renamed = {
            f"{self.root}.{name}": source.replace("from attention_grader.", f"from {self.root}.")
            for name, source in sources.items()
        }
        start = f"sources = {renamed!r}\nentry = load(sources, '{self.root}.{entry}')\n"
        # What all papers of a build share is compressed once.
        self._compressor = zlib.compressobj(9)
        self._start = self._compressor.compress(f"{sources[_UNPACKING]}{start}{preamble}".encode())

    def packed(self, ending: str) -> str:
        """A string literal. `ending`, the program's last line, has `entry` and `sources`."""
        compressor = self._compressor.copy()
        program = self._start + compressor.compress(f"\n{ending}".encode()) + compressor.flush()
        return f'"{PACKED_MARK}{base64.b64encode(program).decode()}"'


def _with_imports(*names: str) -> dict[str, str]:
    sources: dict[str, str] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        file = PACKAGE.joinpath(*name.split(".")).with_suffix(".py")
        if name not in sources and file.is_file():
            sources[name] = file.read_text(encoding="utf-8")
            for module, member in _IMPORT.findall(sources[name]):
                waiting += module, f"{module}.{member}"
    return dict(sorted(sources.items()))
