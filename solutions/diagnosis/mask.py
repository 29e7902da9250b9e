"""Why `causal_mask` is wrong, and the names of wrong patterns wherever they appear."""

from collections.abc import Sequence

import numpy as np

from attention_grader.authoring import Array, Cause, same, side_effects, unusable
from solutions.diagnosis.contract import unsupported
from solutions.lab.observations import Tested, WeightsSeen


def pattern_key(allowed: Array) -> str:
    """The message for a wrong matrix of which query may read which key."""
    tq, tk = allowed.shape
    causal = np.tri(tq, tk, dtype=bool)
    patterns = {
        "mask-shape.inverted": ~causal,
        "mask-shape.transposed": np.tri(tk, tq, dtype=bool).T,
        "mask-shape.hides_self": np.tri(tq, tk, -1, dtype=bool),
        "mask-shape.bottom_right": np.tri(tq, tk, tk - tq, dtype=bool),
        "mask-shape.one_ahead": np.tri(tq, tk, 1, dtype=bool),
    }
    # A row with no key to read has no softmax, so nothing can be seen of it in weights.
    matching = (
        key
        for key, pattern in patterns.items()
        if (allowed == pattern)[pattern.any(axis=1)].all() and pattern.any()
    )
    return next(matching, "mask-shape.other")


def diagnose_mask(seen: Sequence[WeightsSeen], function: Tested) -> list[Cause]:
    causes = []
    misdrawn = [one for one in seen if not same(_allowed(one), one.case.expected[0])]
    if misdrawn:
        causes.append(_pattern_cause(misdrawn, seen))
    if not_bool := [one for one in seen if one.parts[0] is not None and one.parts[0].dtype != bool]:
        causes.append(Cause("interface.mask_type", not_bool[0]))
    return causes + side_effects(seen)


def _allowed(seen: WeightsSeen) -> Array | None:
    """The pattern that a result stands for, be it bool, 0 and 1, or additive."""
    mask = seen.parts[0]
    if mask is None or not seen.usable:
        return None
    additive = (mask < 0).any() or (mask.dtype != bool and not mask.any())
    allowed: Array = mask >= 0 if additive else mask != 0
    return allowed


def _pattern_cause(misdrawn: Sequence[WeightsSeen], seen: Sequence[WeightsSeen]) -> Cause:
    first = misdrawn[0]
    result, allowed = first.parts[0], _allowed(first)
    if all(same(one.parts[0], result) for one in seen) and result is not None:
        return Cause("hard-coded.constant", first)
    if allowed is None:
        if first.case.feature == "plain" and (result is None or result.ndim != 2):
            return unusable(first)
        if first.case.feature == "single":
            return unsupported(first)
        return Cause("mask-shape.sizes", first)
    if all(one.weights is None or one.weights.all() for one in seen):
        return Cause("mask-missing.all_true", first)
    # On the smallest input several patterns coincide, so the name comes from a roomier one.
    roomy = _allowed(misdrawn[min(2, len(misdrawn) - 1)])
    return Cause(pattern_key(allowed if roomy is None else roomy), first)
