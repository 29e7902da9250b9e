"""Values as Python source that a student can paste, with NumPy imported as `np`."""

import math
from typing import Any

import numpy as np

from attention_grader.judging.comparing import Array

# An array with more numbers is not written out for a student.
SHOWN_ELEMENTS = 40


class Formula:
    """A function of `x` to pass as an argument. Feedback shows it as the lambda that it is."""

    def __init__(self, expression: str) -> None:
        self.expression = expression
        self._function = eval(repr(self), {"np": np})

    def __call__(self, x: Any) -> Any:
        return self._function(np.asarray(x))

    def __repr__(self) -> str:
        return f"lambda x: {self.expression}"


def is_large(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.size > SHOWN_ELEMENTS


def wave(shape: tuple[int, ...], start: int) -> Array:
    """Varied numbers of any shape, whose source is one short line."""
    numbers: Array = np.sin(np.arange(start, start + math.prod(shape))).reshape(shape)
    return numbers


def wave_source(shape: tuple[int, ...], start: int) -> str:
    return f"np.sin(np.arange({start}, {start + math.prod(shape)})).reshape{shape}"


def as_wave(array: Array, start: int) -> tuple[Array, str]:
    """A wave of this array's shape and range, and its source."""
    height = math.ceil(np.abs(array[np.isfinite(array)]).max(initial=1))
    factor = f"{height} * " if height > 1 else ""
    return height * wave(array.shape, start), factor + wave_source(array.shape, start)


def as_source(value: Any, indent: int | None = None) -> str:
    """With an `indent`, each row of an array has a line. Raises TypeError for what is no data."""
    match value:
        case np.ndarray() if value.dtype.kind in "biufU":
            rows = _rows(value.tolist(), None if indent is None else indent + len("np.array("))
            empty = f", dtype='{value.dtype}').reshape({value.shape}" if not value.size else ""
            return f"np.array({rows}{empty})"
        case np.generic():
            return as_source(value.item())
        case float() if not math.isfinite(value):
            return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
        case list():
            return f"[{', '.join(map(as_source, value))}]"
        case tuple():
            return f"({', '.join(map(as_source, value))}{',' * (len(value) == 1)})"
        case set() | frozenset():
            return f"set({as_source(sorted(value, key=repr))})"
        case dict():
            pairs = (f"{as_source(key)}: {as_source(part)}" for key, part in value.items())
            return f"{{{', '.join(pairs)}}}"
        case None | int() | float() | complex() | str() | bytes() | range() | Formula():
            return repr(value)
    raise TypeError(f"a {type(value).__name__} cannot be written out")


def _rows(rows: Any, indent: int | None) -> str:
    if indent is None or not (isinstance(rows, list) and rows and isinstance(rows[0], list)):
        return as_source(rows)
    between = f",\n{' ' * (indent + 1)}"
    return f"[{between.join(_rows(row, indent + 1) for row in rows)}]"
