"""Reading an answer, however it is written. Nothing here knows a key."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import permutations
from typing import Any, TypeVar

import numpy as np

from attention_grader.judging.comparing import Array
from attention_grader.judging.slips import Slips, located
from attention_grader.phrases import Phrase
from attention_grader.sandbox.calls import Student

T = TypeVar("T")

# Far more than any answer needs; what is larger is not looked into.
MOST_ENTRIES = 256
_MOST_AXES = 16
_MOST_CHARACTERS = 200

_LETTER = re.compile(r"""[(\[【「"'“‘]*([a-z])[)\]】」"'”’.。,、]*""")
_MINUS_SIGNS = re.compile("[−–—‐负]")
_INFINITY = re.compile(r"""∞|无穷大?|\\infty|(?:np|numpy|math)\.inf|float\(["']inf["']\)""")
_ROOT = re.compile(r"\*?(?:√|根号|\\?sqrt)[({]?([\d.]+)[)}]?")
# A number, a root, or a number times a root.
_FACTOR = re.compile(r"\(?(-?)([^√()-][^√()]*)?(?:√([\d.]+))?\)?")
_DECORATION = re.compile(r"[_(){}$]")


class FormError(Exception):
    """An answer that cannot be read, with what to tell the student."""

    def __init__(self, problem: Phrase) -> None:
        self.problem = problem


def read_answer(student: Student, slips: Slips, name: str, reader: Callable[[object], T]) -> T:
    """Raises `FormError` with all that the student is told."""
    binding = student.binding(name)
    if binding is None or binding.value is ... or binding.value is None:
        raise FormError(slips.of_name(name))
    try:
        return reader(binding.value)
    except FormError as error:
        named = located(name, binding)
        raise FormError(Phrase("form.unreadable", place=named, problem=error.problem)) from None


def read_letter(value: object, letters: Sequence[str]) -> str:
    value = _plain(value)
    match = _LETTER.fullmatch(tidy(value)) if isinstance(value, str) else None
    if match is None or match[1].upper() not in letters:
        raise FormError(Phrase("form.letter", letters=tuple(letters)))
    return match[1].upper()


def read_count(value: object, problem: str = "form.count") -> int:
    number = read_number(value)
    if not number.is_integer():
        raise FormError(Phrase(problem))
    return int(number)


def read_sizes(value: object) -> list[tuple[str, int]]:
    """Labels and sizes from a dict or from pairs. Bare sizes have the label ""."""
    value = _plain(value)
    entries = list(value.items()) if isinstance(value, dict) else value
    if not isinstance(entries, list | tuple) or not 1 <= len(entries) <= _MOST_AXES:
        raise FormError(Phrase("form.shape"))
    pairs = (each if _has(2, each) and isinstance(each[0], str) else ("", each) for each in entries)
    return [(label, read_count(size, "form.shape")) for label, size in pairs]


def axis_name(label: str, axes: Iterable[str], products: Mapping[str, Sequence[str]]) -> str | None:
    """The axis that a label means, if any. `products` has the factors of an axis such as H*D."""
    if label in (axes := list(axes)):
        return label
    written = _DECORATION.sub("", tidy(label))
    for axis in axes:
        factors = [re.escape(factor.casefold()) for factor in products.get(axis, ())]
        spellings = ["[*×x·⋅]?".join(order) for order in permutations(factors) if order]
        own = re.escape(_DECORATION.sub("", axis.casefold()))
        if re.fullmatch("|".join([own, *spellings]), written):
            return axis
    return None


def read_numbers(value: object, shape: tuple[int, ...], *, first_row_only: bool = False) -> Array:
    """An array of this shape. A first row may also come alone, and is returned as one row."""
    shapes = [shape, (1, *shape[1:])] if first_row_only else [shape]
    key = "form.row" if first_row_only else {0: "form.number", 1: "form.list"}.get(len(shape))
    sizes = {"count": math.prod(shapes[-1]), "shape": " × ".join(map(str, shape))}
    problem = Phrase(key or "form.matrix", **sizes)
    for each in shapes:
        entries = _flattened(value, [size for size in each if size != 1])
        if entries is not None:
            numbers = np.array([read_number(entry) for entry in entries]).reshape(each)
            if np.isnan(numbers).any():
                raise FormError(Phrase("form.entry", form=problem) if shape else problem)
            return numbers
    raise FormError(problem)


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


def read_number(value: object) -> float:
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
    """Such as "0.5", "80.44%" or "4/√2". NumPy also turns numbers into text beside "-inf"."""
    above, slash, below = _ROOT.sub(r"√\1", text.removesuffix("%")).partition("/")
    try:
        return _factor(above) / (_factor(below) if slash else 1) / (100 if "%" in text else 1)
    except (ValueError, ZeroDivisionError):
        return math.nan


def _factor(text: str) -> float:
    match = _FACTOR.fullmatch(text)
    if match is None or not match[3]:
        return float(text)
    return float(match[1] + (match[2] or "1")) * math.sqrt(float(match[3]))
