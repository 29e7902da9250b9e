"""Reading what a student's check passes to a function, where the course has no `accepts`."""

import inspect
from collections.abc import Iterable
from typing import Any

import numpy as np

from attention_grader.judging.observing import Function, run_version
from attention_grader.sandbox.calls import Call

# The longest axis or largest whole number that a check may pass, and the most elements. A product
# of two such arguments still fits in memory.
LONGEST, MOST_ELEMENTS = 1024, 4096


class ArgumentReader:
    """Checks and bounds them by the values that each parameter has in the course's own `calls`."""

    def __init__(self, signature: inspect.Signature, calls: Iterable[Call], right: Function):
        self._signature, self._right = signature, right
        self._examples: dict[str, list[Any]] = {}
        for call in calls:
            bound = signature.bind(*call.args, **call.kwargs)
            bound.apply_defaults()
            for name, value in bound.arguments.items():
                self._examples.setdefault(name, []).append(value)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Call:
        bound = self._signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            examples = self._examples.get(name, [])
            if any(isinstance(each, np.ndarray) and each.dtype.kind == "f" for each in examples):
                value = np.asarray(value, dtype=np.float64)
            elif any(isinstance(each, np.ndarray) for each in examples):
                value = np.asarray(value)
            for measure, least in (_length, LONGEST), (_elements, MOST_ELEMENTS):
                if measure(value) > (most := max([least, *map(measure, examples)])):
                    raise ValueError(f"{name} is too large for a check; keep it within {most}")
            bound.arguments[name] = value
        bound.apply_defaults()
        call = Call(bound.args, bound.kwargs)
        # An invalid input must fail alike for every version, or the error would tell them apart.
        run_version(self._right, call)
        return call


def _elements(value: object) -> int:
    return value.size if isinstance(value, np.ndarray) else 0


def _length(value: object) -> int:
    if isinstance(value, np.ndarray):
        return max(value.shape) if value.ndim else _length(value.item())
    if isinstance(value, int | np.integer):
        return abs(int(value))
    return len(value) if isinstance(value, str | bytes | list | tuple | dict | set) else 0
