"""Causes that any of the three functions can have: breaches of the calling contract."""

from collections.abc import Sequence

import numpy as np

from attention_grader.checks.lab.arrays import Array, all_close, close
from attention_grader.checks.lab.diagnosis.causes import Cause, only
from attention_grader.checks.lab.observe import STOPS, Seen, Subject

# Within this of the answer, a number is the answer with digits lost.
ROUGHLY = 0.03
MAX_ROUNDED_DIGITS = 9


def stop(seen: Sequence[Seen]) -> Cause | None:
    stopped = (one for one in seen if one.failure and one.failure.kind in STOPS)
    return next((Cause("interface.stopped", one) for one in stopped), None)


def side_effects(seen: Sequence[Seen]) -> list[Cause]:
    causes = []
    if changing := [one for one in seen if _changes_input(one)]:
        causes.append(Cause("interface.changes_input", changing[0], shows=_changes_input))
    elif changed := [one for one in seen if one.reply.changed_later]:
        least = min(changed, key=lambda one: one.case.expected[-1].size)
        causes.append(Cause("interface.shares_result", least, shows=only(least)))
    return causes


def _changes_input(seen: Seen) -> bool:
    return bool(seen.reply.changed_arguments)


def unusable(seen: Seen) -> Cause:
    """For a plain input that gives an error, or something other than the arrays asked for."""
    if seen.failure:
        return Cause("interface.raises", seen)
    return Cause(f"interface.result_of_{seen.case.function}", seen)


def unsupported(seen: Seen) -> Cause:
    """For a function that handles plain inputs, but not what this one has."""
    feature = seen.case.feature
    if feature in ("batch", "integers", "single", "long", "rank") or (
        feature == "unequal" and not seen.usable
    ):
        return Cause(f"interface.{feature}", seen)
    return Cause("interface.raises" if seen.failure else "unknown.wrong", seen)


def lost_digits(plain: Seen, seen: Sequence[Seen], subject: Subject) -> Cause | None:
    """Recognise rounding and single precision on a plain input, where they are barely visible."""
    wrong = next((one for one in seen if not one.right), None)
    if wrong is None or not all_close(plain.parts, plain.case.expected, ROUGHLY):
        return None
    arrays = [part.astype(np.float64) for part in plain.parts if part is not None]
    if any(np.array_equal(array, array.astype(np.float32)) for array in arrays):
        return Cause("interface.single_precision", wrong)
    if any(np.array_equal(array, array.round(MAX_ROUNDED_DIGITS)) for array in arrays):
        return Cause("interface.rounded", wrong)
    if _narrows_input(plain, subject):
        return Cause("interface.single_precision", wrong)
    return None


def _narrows_input(plain: Seen, subject: Subject) -> bool:
    """True when digits of the input that only float64 holds have no effect on the result."""
    call = plain.case.call
    narrowed: list[Array] = [array.astype(np.float32).astype(np.float64) for array in call.args]
    [again] = subject.observe([subject.oracle.case("plain", *narrowed, **call.kwargs)])
    return again.weights is not None and close(plain.weights, again.weights, tolerance=0)


def mishandles_integers(integers: Seen, plain: Seen) -> bool:
    """True when integers fail or are truncated, whatever else is wrong with the numbers."""
    truncated = any(part is not None and part.dtype.kind in "iu" for part in integers.parts)
    floats = all(part is not None and part.dtype.kind == "f" for part in plain.parts)
    return plain.usable and floats and (truncated or not integers.usable)
