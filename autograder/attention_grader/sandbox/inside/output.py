"""What student code prints."""

import io
import math
import sys
from functools import update_wrapper
from typing import Any

import numpy as np

_print = print
_CHARS_A_NUMBER = {"f": 11, "b": 6, "i": 3, "u": 3}
# Of an array with more numbers, NumPy shows only so many along each axis.
_IN_FULL, _ENDS = 1000, 6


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


class Print:
    """`print`, but an array that nobody will read is only counted. Laying one out is slow.

    Not a function, which would become a method in `class Logger: log = print`.
    """

    def __init__(self) -> None:
        update_wrapper(self, _print)

    def __call__(self, /, *values: Any, **options: Any) -> None:
        output = options.get("file") or sys.stdout
        if type(output) is Output and output.chars >= output.keep_chars:
            values = tuple(map(_blank, values))
        _print(*values, **options)


def _blank(value: Any) -> Any:
    """About as long as NumPy's text would be."""
    if type(value) is not np.ndarray or value.dtype.kind not in _CHARS_A_NUMBER:
        return value
    shown = value.shape if value.size <= _IN_FULL else (min(size, _ENDS) for size in value.shape)
    return " " * _CHARS_A_NUMBER[value.dtype.kind] * math.prod(shown)
