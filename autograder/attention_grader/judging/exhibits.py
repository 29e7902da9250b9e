"""Laying out an input, as code that runs when it is pasted, beside what came of it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from attention_grader.judging.comparing import close, first_difference
from attention_grader.judging.functions import GradedFunction
from attention_grader.judging.observing import Observation
from attention_grader.judging.printing import as_source, as_wave, is_large
from attention_grader.judging.wording import Wording, error_text
from attention_grader.sandbox.calls import Call, Opaque
from attention_grader.scoring.findings import Exhibit

_SHOWN_CHARS = 400
# What fits beside the results on the feedback page.
_LINE_CHARS = 46
# With more numbers than this, a result is shown only where it is wrong.
_NUMBERS_AT_A_GLANCE = 12


def exhibits(seen: Observation, declared: GradedFunction, say: Wording) -> Iterator[Exhibit]:
    call = seen.case.call
    yield Exhibit(say("label.input"), _call_source(call, declared))
    if seen.changed_input and seen.right:
        named: dict[int | str, str] = dict(enumerate(declared.signature.parameters))
        after = ((named.get(k, str(k)), v) for k, v in seen.reply.arguments_after.items())
        yield Exhibit(say("label.afterwards"), _listing(after, 4))
        return

    # Enough digits for the difference to be seen.
    last = seen.parts[-1], seen.case.expected[-1]
    is_near = seen.case.is_numeric and close(*last, 1e-3)
    digits = 8 if is_near and not close(*last, declared.tolerance) else 4
    names, found, wanted = zip(*_compared(seen, declared.results), strict=True)
    if seen.failure:
        came_out = error_text(seen.failure)
    elif any(part is not None for part in seen.parts):
        came_out = _listing(zip(names, found, strict=True), digits)
    else:
        came_out = _listing([("result", seen.reply.value)], digits, not seen.case.is_numeric)
    yield Exhibit(say("label.found"), came_out)
    if not seen.right:
        yield Exhibit(say("label.expected"), _listing(zip(names, wanted, strict=True), digits))


def two_calls(first: Call, second: Call, declared: GradedFunction, say: Wording) -> Exhibit:
    """For a result that a later call changes."""
    one = _call_source(first, declared, "first = ")
    lines = one, "print(first)", _call_source(second, declared), "print(first)"
    return Exhibit(say("label.input"), "\n".join(lines))


def _call_source(call: Call, declared: GradedFunction, before: str = "") -> str:
    inputs = dict(zip(declared.signature.parameters, call.args, strict=False))
    words = list(inputs)
    for name, value in call.kwargs.items():
        is_short = isinstance(value, int | float | str | None)
        words.append(f"{name}={as_source(value)}" if is_short else f"{name}={name}")
        inputs |= {} if is_short else {name: value}
    arguments = ", ".join(words)
    if len(declared.name + arguments) > _LINE_CHARS:
        arguments = f"\n    {arguments}\n"
    lines = [
        f"{name} = {_input_source(value, at, len(name) + 3)}"
        for at, (name, value) in enumerate(inputs.items())
    ]
    return "\n".join([*lines, f"{before}{declared.name}({arguments})"])


def _input_source(value: Any, position: int, indent: int) -> str:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        wave, source = as_wave(value, position)
        if np.array_equal(value, wave):
            return source
    if is_large(value) and (value == value[..., :1]).all():
        return f"np.repeat({as_source(value[..., :1])}, {value.shape[-1]}, axis=-1)"
    try:
        return as_source(value, None if is_large(value) else indent)
    except TypeError:
        return f"<{type(value).__name__}>"


def _compared(seen: Observation, declared: Sequence[str]) -> Iterator[tuple[str, Any, Any]]:
    """The name of each result that is worth showing, what came out, and what should have."""
    case = seen.case
    is_long = sum(getattr(part, "size", 1) for part in case.expected) > _NUMBERS_AT_A_GLANCE
    parts = zip(case.result_names(declared), seen.parts, case.expected, strict=True)
    for (name, found, wanted), is_right in zip(parts, seen.parts_right, strict=True):
        if is_long and is_right and not seen.right:
            continue
        is_many = case.is_numeric and wanted.size > _NUMBERS_AT_A_GLANCE
        if is_many and (at := first_difference(found, wanted)):
            yield f"{name}{list(at)}", np.asarray(found[at]), np.asarray(wanted[at])
        elif is_many and (found is None or found.shape != wanted.shape):
            yield f"{name}.shape", None if found is None else found.shape, wanted.shape
        else:
            yield name, found, wanted


def _listing(values: Iterable[tuple[str, Any]], digits: int, in_full: bool = True) -> str:
    return "\n".join(
        f"{name} = {_shown(value, digits, len(name) + 3, in_full)}" for name, value in values
    )


def _shown(value: object, digits: int, indent: int, in_full: bool) -> str:
    if isinstance(value, np.ndarray):
        if is_large(value) or not value.size or value.dtype.kind not in "biufU":
            return f"<{value.dtype} array, shape {value.shape}>"
        return np.array2string(
            value, precision=digits, suppress_small=True, separator=", ", prefix=" " * indent
        )
    if value is None or value is ... or (isinstance(value, int) and value.bit_length() < 64):
        return "..." if value is ... else str(value)
    if in_full and isinstance(value, float | str | list | tuple | dict):
        try:
            text = repr(value)
        except ValueError:
            # Python refuses to print a whole number of thousands of digits.
            text = f"<{type(value).__name__}>"
        return text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]} …"
    if isinstance(value, tuple | list):
        return f"<{type(value).__name__}, len {len(value)}>"
    return f"<{value.type_name[:80] if isinstance(value, Opaque) else type(value).__name__}>"
