"""Reading an answer, however it is written. Nothing here knows a key."""

import math
import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, TypeGuard

import numpy as np

from attention_grader.checks.paper.keys import AXES
from attention_grader.checks.paper.steps import Array
from attention_grader.checks.paper.wording import listed, say
from attention_grader.text import Text

# This number, and any below it, stands for a masked entry.
MASKED_FROM = -1e4
# Far more than any answer needs; what is larger is not looked into.
MOST_ENTRIES = 16
MOST_CHARACTERS = 200

_LETTER = re.compile(r"""[(\[【「"'“‘]*([a-z])[)\]】」"'”’.。,、]*""")
_MINUS_SIGNS = re.compile("[−–—‐负]")
_INFINITY = re.compile(r"""∞|无穷大?|\\infty|(?:np|numpy|math)\.inf|float\(["']inf["']\)""")
_FRACTION = re.compile(r"(-?\d+(?:\.\d+)?)/(\d+(?:\.\d+)?)")
_AXIS_DECORATION = re.compile(r"[_(){}$]")
_HEADS_TIMES_WIDTH = re.compile(r"h[*×x·⋅]?d|d[*×x·⋅]?h")


class FormError(Exception):
    """An answer that cannot be read, with what to tell the student."""

    def __init__(self, problem: Text) -> None:
        self.problem = problem


class Axis(NamedTuple):
    """`name` is one of `AXES`, or None when the answer gives none of them."""

    name: str | None
    size: int


def read_letter(value: object, letters: Sequence[str]) -> str:
    value = _plain(value)
    match = _LETTER.fullmatch(_tidy(value)) if isinstance(value, str) else None
    if match is None or match[1].upper() not in letters:
        raise FormError(say("form.letter", letters=listed(letters)))
    return match[1].upper()


def read_count(value: object) -> int:
    count = _whole_number(value)
    if count is None:
        raise FormError(say("form.count"))
    return count


def read_shape(value: object) -> tuple[Axis, ...]:
    """A dict, (name, size) pairs, or bare sizes."""
    value = _plain(value)
    entries = list(value.items()) if isinstance(value, dict) else value
    if not isinstance(entries, list | tuple) or not 1 <= len(entries) <= MOST_ENTRIES:
        raise FormError(say("form.shape"))
    return tuple(_axis(entry) for entry in entries)


def read_matrix(value: object, *, first_row_only: bool) -> Array:
    """Two rows of two numbers, masked ones as -inf. A first row may also come alone, as one row."""
    problem = say("form.row" if first_row_only else "form.matrix")
    pair = _unwrapped(value)
    if not _is_pair(pair):
        raise FormError(problem)
    first, second = (_unwrapped(part) for part in pair)
    if _is_pair(first) and _is_pair(second):
        rows = [first, second]
    elif first_row_only:
        rows = [(first, second)]
    else:
        raise FormError(problem)
    matrix = np.array([[_number(entry) for entry in row] for row in rows], dtype=float)
    if np.isnan(matrix).any():
        raise FormError(say("form.entry", form=problem))
    return np.where(matrix <= MASKED_FROM, -np.inf, matrix)


def _plain(value: object) -> object:
    """A small array as lists, or as the one value of a 0-d array."""
    if isinstance(value, np.ndarray) and max((value.size, *value.shape)) <= MOST_ENTRIES:
        return value.tolist()
    return value


def _unwrapped(value: object) -> object:
    """Without brackets that hold one thing, such as a batch axis or a trailing comma."""
    value = _plain(value)
    while isinstance(value, list | tuple) and len(value) == 1:
        value = _plain(value[0])
    return value


def _is_pair(value: object) -> TypeGuard[Sequence[object]]:
    return isinstance(value, list | tuple) and len(value) == 2


def _tidy(text: str) -> str:
    """Half-width, lower case, and without spaces or invisible characters."""
    if len(text) > MOST_CHARACTERS:
        return ""
    kept = (c for c in unicodedata.normalize("NFKC", text) if c.isprintable() and c != " ")
    return "".join(kept).casefold()


def _number(value: object) -> float:
    """NaN for whatever is not a number, bools included."""
    value = _plain(value)
    if isinstance(value, str):
        return _typed_number(_INFINITY.sub("inf", _MINUS_SIGNS.sub("-", _tidy(value))))
    if isinstance(value, bool) or not isinstance(value, int | float | Fraction):
        return math.nan
    try:
        return float(value)
    except OverflowError:
        return -math.inf if value < 0 else math.inf


def _typed_number(text: str) -> float:
    """NumPy turns every number of an array into text when one entry is "-inf"."""
    fraction = _FRACTION.fullmatch(text)
    try:
        return float(fraction[1]) / float(fraction[2]) if fraction else float(text)
    except (ValueError, ZeroDivisionError):
        return math.nan


def _whole_number(value: object) -> int | None:
    number = _number(value)
    return int(number) if number.is_integer() else None


def _axis(entry: object) -> Axis:
    label, value = entry if _is_pair(entry) and isinstance(entry[0], str) else ("", entry)
    size = _whole_number(value)
    if size is None:
        raise FormError(say("form.shape"))
    return Axis(label if label in AXES else _axis_name(str(label)), size)


def _axis_name(label: str) -> str | None:
    name = _HEADS_TIMES_WIDTH.sub("c", _AXIS_DECORATION.sub("", _tidy(label)))
    return next((axis for axis in AXES if axis.casefold() == name), None)
