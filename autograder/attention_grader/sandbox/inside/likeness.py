"""What the judge compares a student's object by: its data, or things that it must differ from."""

import contextlib
import copy
import numbers
import sys
from collections import Counter, OrderedDict, UserList, UserString, deque
from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from attention_grader.sandbox.objects.contents import is_table

_READERS: dict[Any, Any] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: lambda value: bytes(memoryview(value)),
    bytearray: bytes,
    tuple: lambda value: (*tuple.__iter__(value),),
    list: list.copy,
    deque: deque,
    UserList: list,
    UserString: str,
    Counter: Counter,
    OrderedDict: OrderedDict,
    Mapping: lambda value: dict(value.items()),
    Set: set,
}
_ALTERED_DEPTH = 4


def data_of(value: Any) -> Any:
    """The plain value that it is a kind of, such as a named tuple's tuple; or else itself."""
    if isinstance(value, type):
        return value
    for kind, read in _READERS.items():
        if isinstance(value, kind):
            return read(value)
    if is_table(value):
        pandas = sys.modules["pandas"]
        return (pandas.Series if value.ndim == 1 else pandas.DataFrame)(value)
    if type(value).__module__.startswith("scipy.sparse"):
        return value.toarray()
    if hasattr(type(value), "__array__"):
        return np.asarray(value)
    # A number class that the notebook defines is what the test is about.
    if isinstance(value, numbers.Number) and type(value).__module__ != "__main__":
        return int(value) if isinstance(value, numbers.Integral) else float(value)  # type: ignore[arg-type]
    return value


def decoy(value: Any, number: int) -> Any:
    """The first is a bare object, and each other a copy in which everything is altered."""
    return _altered(value, 11 * number, _ALTERED_DEPTH) if number else object()


def _altered(value: Any, step: int, depth: int) -> Any:
    if isinstance(value, int | float | np.number | np.ndarray):
        with contextlib.suppress(TypeError):
            return value * 7 + step
    if isinstance(value, str):
        return f"{value}x{step}"
    if type(value) in (list, tuple) and value and depth:
        return type(value)(_altered(part, step + at, depth - 1) for at, part in enumerate(value))
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    names = [*getattr(value, "__dict__", ()), *(name for name in slots if name[:2] != "__")]
    with contextlib.suppress(Exception):
        if names and depth and (other := copy.copy(value)) is not value:
            for at, name in enumerate(names):
                object.__setattr__(
                    other, name, _altered(getattr(value, name), step + at, depth - 1)
                )
            return other
    return object()
