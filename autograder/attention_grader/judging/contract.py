"""Causes that any function can have: breaches of the calling contract."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from attention_grader.judging.comparing import Array, all_close, same
from attention_grader.judging.observing import Observation, StudentFunction
from attention_grader.judging.slips import habit
from attention_grader.judging.wording import Cause

# Within this of the answer, a number may be the answer with digits lost.
ROUGHLY = 0.03
_MAX_ROUNDED_DIGITS = 9


def only(seen: Observation) -> Callable[[Observation], bool]:
    """As `Cause.shows`, for a cause that no smaller input can show."""
    return lambda other: other is seen


def side_effects(seen: Sequence[Observation]) -> list[Cause]:
    if changing := [one for one in seen if one.changed_input]:
        return [Cause("interface.changes_input", changing[0], shows=lambda one: one.changed_input)]
    if changed := [one for one in seen if one.reply.changed_later]:
        least = min(changed, key=lambda one: getattr(one.case.expected[-1], "size", 0))
        return [Cause("interface.shares_result", least, shows=only(least))]
    return []


def pytorch_habit(seen: Sequence[Observation]) -> Cause | None:
    for one in seen:
        if key := habit(one.failure):
            return Cause(f"interface.habit_{key}", one, shows=lambda o: habit(o.failure) == key)
    return None


def unusable(seen: Observation) -> Cause:
    """For a plain input that gives an error, or something other than the result asked for."""
    return Cause("interface.raises" if seen.failure else "interface.result", seen)


def lost_digits(
    plain: Observation, seen: Sequence[Observation], function: StudentFunction[Any]
) -> Cause | None:
    """Recognise rounding and single precision on a plain input, where they are barely visible."""
    wrong = next((one for one in seen if not one.right), None)
    if wrong is None or not all_close(plain.parts, plain.case.expected, ROUGHLY):
        return None
    # An input that is far off shows some other mistake.
    near = (one for one in seen if all_close(one.parts, one.case.expected, ROUGHLY))
    wrong = next((one for one in near if not one.right), wrong)
    pairs = zip(plain.parts, plain.case.expected, strict=True)
    # Only where the right result has digits to lose: a count or a reordered input has none.
    arrays = [part.astype(np.float64) for part, wanted in pairs if not _is_rounded(wanted)]
    if any(np.array_equal(array, array.astype(np.float32)) for array in arrays):
        return Cause("interface.single_precision", wrong)
    if any(map(_is_rounded, arrays)):
        return Cause("interface.rounded", wrong)
    return Cause("interface.single_precision", wrong) if _narrows_input(plain, function) else None


def _is_rounded(array: Array) -> bool:
    return array.dtype.kind != "f" or np.array_equal(array, array.round(_MAX_ROUNDED_DIGITS))


def _narrows_input(plain: Observation, function: StudentFunction[Any]) -> bool:
    """True when digits of the input that only float64 holds have no effect on the result."""
    call = plain.case.call
    narrowed = [
        each.astype(np.float32).astype(np.float64) if _holds_floats(each) else each
        for each in call.args
    ]
    case = function.case("plain", *narrowed, **call.kwargs)
    if same(case.expected[-1], plain.case.expected[-1]):
        return False
    [again] = function.observe([case])
    return same(plain.parts[-1], again.parts[-1])


def _holds_floats(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f"


def breach(
    seen: Sequence[Observation], function: StudentFunction[Any], keys: Collection[str]
) -> Cause:
    """What can be said of any wrong function, from which of its inputs go wrong and how."""
    plain = next((one for one in seen if one.case.feature == "plain"), seen[0])
    wrong = next(one for one in seen if not one.right)
    if constant := _repeats_one_result(seen):
        return Cause("hard-coded.constant", constant, shows=only(constant))
    if not plain.right and _is_right_for_one_rank(seen):
        return Cause("interface.rank", plain)
    if not plain.usable and not plain.right:
        return unusable(plain)
    if plain.case.is_numeric and (lossy := lost_digits(plain, seen, function)):
        return lossy
    if plain.right and (key := f"interface.{wrong.case.feature}") in keys:
        return Cause(key, wrong)
    if plain.right and wrong.overflowed:
        return Cause("interface.not_finite", wrong)
    return Cause("unknown.wrong", wrong) if wrong.usable else unusable(wrong)


def _is_right_for_one_rank(seen: Sequence[Observation]) -> bool:
    """As with code that is written for exactly one batch axis."""
    by_rank: dict[int | None, list[bool]] = {}
    for one in seen:
        ranks = (each.ndim for each in one.case.call.args if isinstance(each, np.ndarray))
        by_rank.setdefault(next(ranks, None), []).append(one.right)
    return any(len(results) > 1 and all(results) for results in by_rank.values())


def _repeats_one_result(seen: Sequence[Observation]) -> Observation | None:
    """A wrong one, if all results are the same although the right ones are not."""
    results = {repr(one.parts) for one in seen}
    is_constant = len(results) == 1 and len({repr(one.case.expected) for one in seen}) > 2
    wrong = next(one for one in seen if not one.right)
    has_result = not wrong.overflowed and all(part is not None for part in wrong.parts)
    return wrong if is_constant and has_result else None
