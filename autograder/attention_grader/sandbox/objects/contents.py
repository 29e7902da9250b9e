"""What a mutable value holds at one moment, so that a change can be seen, copied or undone."""

import operator
import sys
from collections import OrderedDict, deque
from typing import Any

import numpy as np

from attention_grader.sandbox.objects.generators import GENERATORS, set_state, state_of

# A subclass is read and filled through its base, so that none of its own code runs.
_BASES = (OrderedDict, dict, list, set, deque)
CONTAINERS = (dict, list, set, deque)


def is_table(value: object) -> bool:
    return any(
        kind.__name__ in ("Series", "DataFrame") and kind.__module__.startswith("pandas")
        for kind in type(value).__mro__
    )


def contents_of(value: Any) -> Any:
    """An array's or table's copy, a generator's state, or a list of items (keys, then values)."""
    if isinstance(value, dict):
        base = _base(value)
        return [*base.keys(value), *base.values(value)]
    if isinstance(value, CONTAINERS):
        return [*_base(value).__iter__(value)]
    if isinstance(value, np.ndarray):
        return np.array(value)
    if isinstance(value, GENERATORS):
        return state_of(value)
    # From version 3, pandas copies the data only once either side is changed.
    return value.copy(deep=sys.modules["pandas"].__version__.startswith(("1.", "2.")))


def still_holds(value: Any, contents: Any) -> bool:
    if isinstance(value, CONTAINERS):
        now = contents_of(value)
        return len(now) == len(contents) and all(map(operator.is_, now, contents))
    if isinstance(value, np.ndarray):
        is_alike = (value.shape, value.dtype) == (contents.shape, contents.dtype)
        return is_alike and np.asarray(value).tobytes() == contents.tobytes()
    if isinstance(value, GENERATORS):
        return bool(state_of(value) == contents)
    return _labels(value) == _labels(contents) and bool(value.equals(contents))


def refill(value: Any, contents: Any) -> None:
    """Change it in place, so that everything that refers to it sees the change."""
    if isinstance(value, CONTAINERS):
        base, half = _base(value), len(contents) // 2
        base.clear(value)
        if isinstance(value, dict):
            pairs = zip(contents[:half], contents[half:], strict=True)
            # Not in one call: keys made to collide are slow, and a time limit must get its turn.
            base.update(value, (pair for pair in pairs))
        else:
            add: Any = base.update if base is set else base.extend
            add(value, (item for item in contents))
    elif isinstance(value, np.ndarray):
        if value.shape != contents.shape:
            value.shape = contents.shape
        np.asarray(value)[...] = contents
    elif isinstance(value, GENERATORS):
        set_state(value, contents)
    else:
        value.__init__(contents_of(contents))


def _base(value: object) -> Any:
    return next(base for base in _BASES if isinstance(value, base))


def _labels(table: Any) -> list[Any]:
    """What `equals` passes over."""
    return [table.name if table.ndim == 1 else None, *(axis.names for axis in table.axes)]
