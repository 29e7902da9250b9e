"""What a course draws for a variant: as the zip stores it, and as the course's formulas take it."""

import json
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from attention_grader.judging.comparing import as_array


def stored(drawn: object, source: str) -> dict[str, Any]:
    """`source` names the course's function that drew them."""
    if not isinstance(drawn, Mapping):
        raise TypeError(f"`{source}` must return a dict of values")
    values: dict[str, Any] = json.loads(json.dumps(plain(drawn), allow_nan=False))
    return values


def plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: plain(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def as_given(value: Any) -> Any:
    """Stored values as a course's formulas take them: `given.x`, and lists as arrays."""
    if isinstance(value, Mapping):
        return SimpleNamespace(**{str(name): as_given(part) for name, part in value.items()})
    array = as_array(value) if isinstance(value, list | tuple) else None
    return value if array is None else array
