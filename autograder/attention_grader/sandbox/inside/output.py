"""What student code prints."""

import io
import sys
from typing import Any

import numpy as np

_print = print
# NumPy prints no more numbers of an array than this, in about so many characters each.
_PRINTED_NUMBERS, _CHARS_A_NUMBER = 1000, 8


class Output(io.TextIOBase):
    """Keeps the start of what is printed and counts the rest."""

    encoding = "utf-8"

    def __init__(self, keep_chars: int = 0) -> None:
        self.restart(keep_chars)

    def restart(self, keep_chars: int) -> "Output":
        """As new, even if student code has replaced a method."""
        vars(self).clear()
        self.text, self.chars, self.keep_chars = "", 0, keep_chars
        return self

    def write(self, text: str) -> int:
        if self.chars < self.keep_chars:
            self.text += text[: self.keep_chars - self.chars]
        self.chars += len(text)
        return len(text)

    def close(self) -> None:
        return None

    def reconfigure(self, **options: Any) -> None:
        return None


def print_sparingly(*values: Any, **options: Any) -> None:
    """`print`, but an array that nobody will read is only counted. Laying one out is slow."""
    output = options.get("file") or sys.stdout
    if type(output) is Output and output.chars >= output.keep_chars:
        values = tuple(map(_blank, values))
    _print(*values, **options)


def _blank(value: Any) -> Any:
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return " " * _CHARS_A_NUMBER * min(value.size, _PRINTED_NUMBERS)
    return value
