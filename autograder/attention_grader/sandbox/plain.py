"""A student's value as the plain data that the judge gets of it."""

from collections import deque
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from attention_grader.limits import WIRE_NESTING, WIRE_VALUES
from attention_grader.sandbox.calls import Opaque, TooLargeError

DTYPES = {code: np.dtype(code) for code in "?bhilqBHILQefdFD"}
# Extended precision is cut to double.
PORTABLE = {**DTYPES, "g": DTYPES["d"], "G": DTYPES["D"]}


def simpler(value: Any) -> Any:
    """The number or array that the value stands for, or else the value itself."""
    if isinstance(value, np.generic):
        dtype = PORTABLE.get(value.dtype.char)
        return value if dtype is None else value.astype(dtype).item()
    if isinstance(value, Decimal):
        return float(value)
    if hasattr(type(value), "__array__") and not isinstance(value, np.ndarray):
        return np.asarray(value)
    return value


def as_data(value: Any, depth: int = 0) -> Any:
    """A copy, as if it had crossed the wire. For the public checks, which have no wire."""
    if depth > WIRE_NESTING or (isinstance(value, range) and len(value) > WIRE_VALUES):
        raise TooLargeError
    match value := simpler(value):
        case np.ndarray():
            return np.array(value, PORTABLE.get(value.dtype.char, object))
        case Mapping():
            return {as_data(k, depth + 1): as_data(v, depth + 1) for k, v in value.items()}
        case tuple() | list() | deque() | range() | set() | frozenset():
            kind = tuple if isinstance(value, tuple) else list
            return (set if isinstance(value, set | frozenset) else kind)(
                as_data(part, depth + 1) for part in value
            )
        case None | int() | float() | complex() | str() | bytes() | Fraction():
            return value
    return value if value is ... else Opaque(type(value).__name__, callable(value))
