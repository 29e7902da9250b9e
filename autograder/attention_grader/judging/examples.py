"""Finding the smallest input that shows a cause."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import compress, islice, product
from typing import Any

import numpy as np

from attention_grader.judging.exhibits import exhibits, two_calls
from attention_grader.judging.functions import GradedFunction
from attention_grader.judging.observing import HiddenInput, Observation, Seen, StudentFunction
from attention_grader.judging.printing import SHOWN_ELEMENTS, as_wave
from attention_grader.judging.slips import failed
from attention_grader.judging.wording import Cause, Wording
from attention_grader.scoring.findings import Exhibit, Mistake
from attention_grader.text import join

# Each size of an input is tried at these lengths, and at its own.
_SMALL_SIZES = 1, 2, 3, 4
_MOST_SIZES = 5
# The student's function is tried on a few inputs at a time, until one shows the cause.
_INPUTS_AT_A_TIME = 12
_MOST_INPUTS = 96


def as_mistake(cause: Cause, function: StudentFunction[Any], say: Wording) -> Mistake:
    if cause.key == "interface.shares_result":
        message = say.cause(cause, name=function.declared.name)
        return cause.as_mistake(message, _shared_result(cause.seen.case, function, say))
    is_alike = cause.shows or (lambda other: other.symptom == cause.seen.symptom)

    def shows(other: Observation) -> bool:
        return not other.flawless and is_alike(other)

    seen, name = smallest(cause.seen, function, shows), function.declared.name
    if cause.key == "interface.result" and f"interface.result_of_{name}" in say.entries:
        cause = Cause(f"interface.result_of_{name}")
    message = say.cause(cause, name=name)
    if cause.key.startswith("interface.habit_"):
        message = join(say("interface.raises", name=name), message)
    if (failure := seen.failure) and failure.kind != "raised":
        message = join(message, say.phrase(failed(name, failure)))
    elif failure and failure.cell:
        # The exception itself is among the exhibits.
        message = join(message, say("failure.cell", cell=failure.cell))
    return cause.as_mistake(message, exhibits(seen, function.declared, say))


def smallest(seen: Seen, function: StudentFunction[Seen], shows: Callable[[Seen], bool]) -> Seen:
    """The smallest corner of a failing input that still `shows` the mistake.

    Where only a large input does, one of its size that is quick to write down is tried.
    """
    if function.stopped:
        return seen
    declared, call = function.declared, seen.case.call
    smaller = (declared.smaller or _corners)(*call.args)
    corners = islice(_valid(seen.case, smaller, declared), _MOST_INPUTS)
    while not function.stopped and (some := list(islice(corners, _INPUTS_AT_A_TIME))):
        if found := next(filter(shows, function.observe(some)), None):
            seen = found
            break
    args = seen.case.call.args
    floats = [isinstance(each, np.ndarray) and each.dtype.kind == "f" for each in args]
    if sum(each.size for each in compress(args, floats)) > SHOWN_ELEMENTS and not function.stopped:
        waves = (as_wave(each, at)[0] if floats[at] else each for at, each in enumerate(args))
        cases = list(_valid(seen.case, [tuple(waves)], declared))
        return next(filter(shows, function.observe(cases)), seen)
    return seen


def _shared_result(
    case: HiddenInput, function: StudentFunction[Any], say: Wording
) -> list[Exhibit]:
    """Two small calls of which the second changes the result of the first, if any are found."""
    declared = function.declared
    smaller = [*(declared.smaller or _corners)(*case.call.args)] if not function.stopped else []
    tried = [*islice(_valid(case, smaller, declared), _INPUTS_AT_A_TIME), *declared.hidden[:3]]
    for first in tried:
        for second in _valid(first, [tuple(map(_other, first.call.args))], declared):
            if function.observe([first, second])[0].reply.changed_later:
                return [two_calls(first.call, second.call, declared, say)]
    return []


def _other(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in "if":
        return -value
    return value - 1 if type(value) is int and value > 1 else value


def _valid(
    case: HiddenInput, others: Iterable[tuple[Any, ...]], declared: GradedFunction
) -> Iterator[HiddenInput]:
    for args in others:
        try:
            corner = declared.case(case.feature, *args, **case.call.kwargs)
        except Exception:
            # The sizes no longer fit each other, as when one must divide another.
            continue
        if not corner.is_numeric or not any(np.isnan(part).any() for part in corner.expected):
            yield corner


def _corners(*args: Any) -> Iterator[tuple[Any, ...]]:
    """Shorter arguments, the smallest first. Sizes that are equal stay equal, as in `x @ W`."""
    sizes = sorted({size for each in args for size in _sizes(each) if size > 1})[-_MOST_SIZES:]
    choices = ({min(small, size) for small in _SMALL_SIZES} | {size} for size in sizes)
    plans = [dict(zip(sizes, new, strict=True)) for new in product(*map(sorted, choices))]

    def elements(plan: Mapping[int, int]) -> int:
        return sum(math.prod(plan.get(size, size) for size in _sizes(each)) for each in args)

    for plan in sorted(plans, key=elements):
        yield tuple(_cut(each, plan) for each in args)


def _sizes(value: object) -> tuple[int, ...]:
    if isinstance(value, np.ndarray):
        return tuple(value.shape)
    if isinstance(value, list | tuple | str):
        return (len(value),)
    return (value,) if type(value) is int and value > 0 else ()


def _cut(value: Any, plan: Mapping[int, int]) -> Any:
    new = [plan.get(size, size) for size in _sizes(value)]
    if not new:
        return value
    if isinstance(value, np.ndarray):
        return value[tuple(map(slice, new))].copy()
    return new[0] if isinstance(value, int) else value[: new[0]]
