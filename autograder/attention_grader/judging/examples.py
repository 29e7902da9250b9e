"""Finding the smallest input that shows a cause, and laying it out for the student."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

import numpy as np

from attention_grader.judging.comparing import close
from attention_grader.judging.functions import Formula, GradedFunction
from attention_grader.judging.observing import HiddenInput, Observation, Seen, StudentFunction
from attention_grader.judging.wording import Cause, Wording, error_text
from attention_grader.sandbox.calls import Opaque
from attention_grader.scoring.findings import Exhibit, Mistake
from attention_grader.text import join

_SHOWN_ELEMENTS = 40
_SHOWN_CHARS = 400
# What fits beside the results on the feedback page.
_LINE_CHARS = 46
# Each size of an input is tried at these lengths, and at its own.
_SMALL_SIZES = 1, 2, 3, 4
_MOST_SIZES = 5
# The student's function is tried on a few inputs at a time, until one shows the cause.
_INPUTS_AT_A_TIME = 12
_MOST_INPUTS = 96


def as_mistake(cause: Cause, function: StudentFunction[Any], say: Wording) -> Mistake:
    shows = cause.shows or (lambda other: other.symptom == cause.seen.symptom)
    seen, name = smallest(cause.seen, function, shows), function.declared.name
    if cause.key == "interface.result" and f"interface.result_of_{name}" in say.entries:
        cause = Cause(f"interface.result_of_{name}")
    message = say.cause(cause, name=name)
    if seen.failure and seen.failure.kind == "raised":
        # The exception itself is among the exhibits.
        message = join(message, *say.whereabouts(seen.failure))
    elif seen.failure:
        message = join(message, say.failure(name, seen.failure))
    return cause.as_mistake(message, _exhibits(seen, function.declared, say))


def smallest(seen: Seen, function: StudentFunction[Seen], shows: Callable[[Seen], bool]) -> Seen:
    """The smallest corner of a failing input that still `shows` the mistake."""
    corners = islice(_valid_corners(seen.case, function.declared), _MOST_INPUTS)
    while not function.stopped and (some := list(islice(corners, _INPUTS_AT_A_TIME))):
        if found := next(filter(shows, function.observe(some)), None):
            return found
    return seen


def _valid_corners(case: HiddenInput, declared: GradedFunction) -> Iterator[HiddenInput]:
    for args in (declared.smaller or _corners)(*case.call.args):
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


def _exhibits(seen: Observation, declared: GradedFunction, say: Wording) -> Iterator[Exhibit]:
    call, expected = seen.case.call, seen.case.expected
    inputs = dict(zip(declared.signature.parameters, call.args, strict=False))
    words = list(inputs)
    for name, value in call.kwargs.items():
        is_short = isinstance(value, int | float | str | None)
        words.append(f"{name}={value!r}" if is_short else f"{name}={name}")
        inputs |= {} if is_short else {name: value}
    arguments = ", ".join(words)
    if len(declared.name + arguments) > _LINE_CHARS:
        arguments = f"\n    {arguments}\n"
    source = f"{_listing(inputs.items(), 8)}\n{declared.name}({arguments})"
    yield Exhibit(say("label.input"), source.lstrip())

    # Enough digits for the difference to be seen.
    is_near = seen.case.is_numeric and close(seen.parts[-1], expected[-1], 1e-3)
    digits = 8 if is_near and not close(seen.parts[-1], expected[-1], declared.tolerance) else 4
    names = _result_names(declared.results, seen.case)
    if seen.failure:
        came_out = error_text(seen.failure)
    elif any(part is not None for part in seen.parts):
        came_out = _listing(zip(names, seen.parts, strict=True), digits)
    else:
        came_out = _listing(
            [("result", seen.reply.value)], digits, in_full=not seen.case.is_numeric
        )
    yield Exhibit(say("label.found"), came_out)
    if not seen.right:
        yield Exhibit(say("label.expected"), _listing(zip(names, expected, strict=True), digits))


def _result_names(declared: Sequence[str], case: HiddenInput) -> Sequence[str]:
    if len(declared) == len(case.expected):
        return declared
    return [f"result[{at}]" for at in range(len(case.expected))] if case.is_tuple else ["result"]


def _listing(values: Iterable[tuple[str, Any]], digits: int, in_full: bool = True) -> str:
    return "\n".join(
        f"{name} = {_shown(value, digits, len(name) + 3, in_full)}" for name, value in values
    )


def _shown(value: object, digits: int, indent: int, in_full: bool) -> str:
    if isinstance(value, np.ndarray):
        if not 0 < value.size <= _SHOWN_ELEMENTS or value.dtype.kind not in "biufU":
            return f"<{value.dtype} array, shape {value.shape}>"
        return np.array2string(
            value, precision=digits, suppress_small=True, separator=", ", prefix=" " * indent
        )
    if value is None or value is ... or (isinstance(value, int) and value.bit_length() < 64):
        return "..." if value is ... else str(value)
    if in_full and isinstance(value, float | str | list | tuple | dict | Formula):
        try:
            text = repr(value)
        except ValueError:
            # Python refuses to print a whole number of thousands of digits.
            text = f"<{type(value).__name__}>"
        return text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]} …"
    if isinstance(value, tuple | list):
        return f"<{type(value).__name__}, len {len(value)}>"
    return f"<{value.type_name[:80] if isinstance(value, Opaque) else type(value).__name__}>"
