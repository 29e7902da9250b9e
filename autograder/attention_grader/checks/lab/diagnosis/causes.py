"""A diagnosed cause, and how it becomes a mistake with the smallest input that shows it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from attention_grader.checks.lab.arrays import Array, close
from attention_grader.checks.lab.cases import ATTENTION, MASK, SOFTMAX, Case
from attention_grader.checks.lab.observe import Seen, Subject
from attention_grader.checks.lab.wording import describe, error_text, say, whereabouts
from attention_grader.sandbox.calls import Opaque
from attention_grader.scoring.findings import UNKNOWN_FAMILY, Exhibit, Mistake
from attention_grader.text import join

NAMED_RANK, EVIDENCE_RANK, UNKNOWN_RANK = range(3)
SHOWN_ELEMENTS = 40
PARAMETERS = {SOFTMAX: ("x",), MASK: ("tq", "tk"), ATTENTION: ("Q", "K", "V")}
# The corners of a failing input that are tried, smallest first: the rows and columns of x,
# and Tq, Tk, D and Dv.
SOFTMAX_CORNERS = (1, 2), (2, 2), (2, 3), (3, 3)
ATTENTION_CORNERS = (
    (1, 2, 1, 1),
    (1, 2, 2, 1),
    (2, 2, 1, 1),
    (1, 2, 4, 1),
    (2, 2, 2, 2),
    (2, 3, 2, 1),
    (3, 2, 2, 1),
    (2, 3, 4, 3),
    (3, 3, 3, 3),
)


@dataclass(frozen=True)
class Cause:
    # The key of its message: the family, a full stop, and the particular mistake.
    key: str
    seen: Seen
    values: Mapping[str, object] = field(default_factory=dict)
    # Whether another input shows this very cause. By default, the same symptom does.
    shows: Callable[[Seen], bool] | None = None

    @property
    def family(self) -> str:
        return self.key.partition(".")[0]


def only(seen: Seen) -> Callable[[Seen], bool]:
    """For a cause that no smaller input can show."""
    return lambda other: other is seen


def as_mistake(cause: Cause, subject: Subject) -> Mistake:
    shows = cause.shows or (lambda other: other.symptom == cause.seen.symptom)
    seen = smallest(cause.seen, subject, shows)
    message = say(cause.key, name=seen.case.function, **cause.values)
    if seen.failure and seen.failure.kind == "raised":
        # The exception itself is among the exhibits.
        message = join(message, *whereabouts(seen.failure))
    elif seen.failure:
        message = join(message, describe(seen.case.function, seen.failure))
    rank = UNKNOWN_RANK if cause.family == UNKNOWN_FAMILY else NAMED_RANK
    return Mistake(cause.family, message, _exhibits(seen), rank)


def smallest(seen: Seen, subject: Subject, shows: Callable[[Seen], bool]) -> Seen:
    """The smallest corner of a failing input that still `shows` the mistake."""
    case = seen.case
    corners = [
        subject.oracle.case(case.feature, *args, **case.call.kwargs) for args in _corners(case)
    ]
    valid = [corner for corner in corners if np.isfinite(corner.expected[-1]).all()]
    return next((other for other in subject.observe(valid) if shows(other)), seen)


def _corners(case: Case) -> Iterator[tuple[Array, ...]]:
    if case.function == SOFTMAX:
        for rows, columns in SOFTMAX_CORNERS:
            yield (_corner(case.call.args[0], rows, columns),)
    elif case.function == ATTENTION:
        Q, K, V = case.call.args
        for tq, tk, d, dv in ATTENTION_CORNERS:
            yield _corner(Q, tq, d), _corner(K, tk, d), _corner(V, tk, dv)


def _corner(array: Array, rows: int, columns: int) -> Array:
    sizes = (*[2] * array.ndim, rows, columns)[-array.ndim :]
    return array[tuple(slice(size) for size in sizes)].copy()


def _exhibits(seen: Seen) -> tuple[Exhibit, ...]:
    case = seen.case
    names = PARAMETERS[case.function]
    keywords = [f"{name}={value}" for name, value in case.call.kwargs.items()]
    call = f"{case.function}({', '.join([*names, *keywords])})"
    exhibits = [Exhibit(say("label.input"), f"{_listing(names, case.call.args, 8)}\n{call}")]

    # Enough digits for the difference to be seen.
    digits = 8 if close(seen.weights, case.expected[-1], 1e-3) and not seen.weights_right else 4
    results = ("output", "weights") if case.function == ATTENTION else ("result",)
    if seen.failure:
        came_out = error_text(seen.failure)
    elif any(part is not None for part in seen.parts):
        came_out = _listing(results, seen.parts, digits)
    else:
        came_out = _listing(("result",), (seen.reply.value,), digits)
    exhibits.append(Exhibit(say("label.found"), came_out))
    if not seen.right:
        exhibits.append(Exhibit(say("label.expected"), _listing(results, case.expected, digits)))
    return tuple(exhibits)


def _listing(names: tuple[str, ...], values: tuple[Any, ...], digits: int) -> str:
    lines = (
        f"{name} = {_shown(value, digits, indent=len(name) + 3)}"
        for name, value in zip(names, values, strict=True)
    )
    return "\n".join(lines)


def _shown(value: object, digits: int, indent: int) -> str:
    if value is None or value is ... or (isinstance(value, int) and value.bit_length() < 64):
        return "..." if value is ... else str(value)
    if isinstance(value, tuple | list):
        return f"<{type(value).__name__}, len {len(value)}>"
    if not isinstance(value, np.ndarray):
        return f"<{value.type_name[:80] if isinstance(value, Opaque) else type(value).__name__}>"
    if not 0 < value.size <= SHOWN_ELEMENTS or value.dtype.kind not in "biuf":
        return f"<{value.dtype} array, shape {value.shape}>"
    return np.array2string(
        value, precision=digits, suppress_small=True, separator=", ", prefix=" " * indent
    )
