"""Reading an answer, however it is written. Nothing here knows a key."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from attention_grader.judging.comparing import Array
from attention_grader.judging.wording import Cause, Wording, listed
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Outcome
from attention_grader.text import Text

T = TypeVar("T")

# Far more than any answer needs; what is larger is not looked into.
MOST_ENTRIES = 256
_MOST_AXES = 16
_MOST_CHARACTERS = 200

_LETTER = re.compile(r"""[(\[【「"'“‘]*([a-z])[)\]】」"'”’.。,、]*""")
_MINUS_SIGNS = re.compile("[−–—‐负]")
_INFINITY = re.compile(r"""∞|无穷大?|\\infty|(?:np|numpy|math)\.inf|float\(["']inf["']\)""")
_FRACTION = re.compile(r"(-?\d+(?:\.\d+)?)/(\d+(?:\.\d+)?)")


class FormError(Exception):
    """An answer that cannot be read, with what to tell the student."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.problem = Cause(key, values=values)


class Answers:
    """One student's values, with a note on each that is missing or cannot be read."""

    def __init__(self, student: Student, say: Wording) -> None:
        self._student = student
        self.say = say
        self.problems: dict[str, Text] = {}

    def read(self, name: str, reader: Callable[[object], T]) -> T | None:
        binding = self._student.binding(name)
        if binding is None or binding.value is ... or binding.value is None:
            self.problems[name] = self._why_blank(name, defined=binding is not None)
            return None
        try:
            return reader(binding.value)
        except FormError as error:
            place = self._place(name, binding.cell)
            self.problems[name] = self.say("form.unreadable", place=place, problem=error.problem)
            return None

    def unread(self, name: str) -> Outcome:
        return Outcome(0, self.say.title(name), form_problem=self.problems[name])

    def _place(self, name: str, cell: int | None) -> Text | str:
        return self.say("place", name=name, cell=cell) if cell else name

    def _why_blank(self, name: str, *, defined: bool) -> Text:
        failure, say = self._student.why_missing(name), self.say
        if failure is None:
            return say("form.blank" if defined else "form.undefined", name=name)
        place = self._place(name, failure.cell)
        if failure.missing_name:
            return say("form.unknown-name", place=place, missing=failure.missing_name)
        if failure.exception:
            return say("form.raised", place=place, exception=failure.exception)
        return say("form.stopped", place=place)


def read_letter(value: object, letters: Sequence[str]) -> str:
    value = _plain(value)
    match = _LETTER.fullmatch(tidy(value)) if isinstance(value, str) else None
    if match is None or match[1].upper() not in letters:
        raise FormError("form.letter", letters=listed(letters))
    return match[1].upper()


def read_count(value: object, problem: str = "form.count") -> int:
    number = _number(value)
    if not number.is_integer():
        raise FormError(problem)
    return int(number)


def read_sizes(value: object) -> list[tuple[str, int]]:
    """Labels and sizes from a dict or from pairs. Bare sizes have the label ""."""
    value = _plain(value)
    entries = list(value.items()) if isinstance(value, dict) else value
    if not isinstance(entries, list | tuple) or not 1 <= len(entries) <= _MOST_AXES:
        raise FormError("form.shape")
    pairs = (each if _has(2, each) and isinstance(each[0], str) else ("", each) for each in entries)
    return [(label, read_count(size, "form.shape")) for label, size in pairs]


def read_numbers(value: object, shape: tuple[int, ...], *, first_row_only: bool = False) -> Array:
    """An array of this shape. A first row may also come alone, and is returned as one row."""
    shapes = [shape, (1, *shape[1:])] if first_row_only else [shape]
    key = "form.row" if first_row_only else {0: "form.number", 1: "form.list"}.get(len(shape))
    sizes = {"count": math.prod(shapes[-1]), "shape": " × ".join(map(str, shape))}
    problem = FormError(key or "form.matrix", **sizes)
    for each in shapes:
        entries = _flattened(value, [size for size in each if size != 1])
        if entries is not None:
            numbers = np.array([_number(entry) for entry in entries]).reshape(each)
            if np.isnan(numbers).any():
                raise FormError("form.entry", form=problem.problem) if shape else problem
            return numbers
    raise problem


def tidy(text: str) -> str:
    """Half-width, lower case, and without spaces or invisible characters."""
    if len(text) > _MOST_CHARACTERS:
        return ""
    kept = (c for c in unicodedata.normalize("NFKC", text) if c.isprintable() and c != " ")
    return "".join(kept).casefold()


def _flattened(value: Any, sizes: Sequence[int]) -> list[object] | None:
    """Brackets that hold one thing, such as a batch axis or a trailing comma, are passed over."""
    value = _plain(value)
    while _has(1, value):
        value = _plain(value[0])
    if not sizes:
        return [value]
    if not _has(sizes[0], value):
        return None
    parts = [_flattened(part, sizes[1:]) for part in value]
    return None if None in parts else [entry for part in parts for entry in part or ()]


def _plain(value: object) -> Any:
    """A small array as lists, or as the one value of a 0-d array."""
    if isinstance(value, np.ndarray) and max((value.size, *value.shape)) <= MOST_ENTRIES:
        return value.tolist()
    return value


def _has(length: int, value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) == length


def _number(value: object) -> float:
    """NaN for whatever is not a number, bools included."""
    value = _plain(value)
    if isinstance(value, str):
        return _typed_number(_INFINITY.sub("inf", _MINUS_SIGNS.sub("-", tidy(value))))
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
