"""How attention uses the mask, recovered from which weights `causal=True` turns to zero."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from attention_grader.authoring import Array, Cause, close, finite, same
from solutions.diagnosis.mask import pattern_key
from solutions.lab.observations import (
    MaskPair,
    WeightsSeen,
    last_matrix,
    past,
    plain_pair,
    raw_scores,
    reads_future,
    sums_to_one,
)

# Below this a weight was masked: a softmax that clips its exponents is right without exact zeros.
ZERO = 1e-12
ROUNDING_ERROR = 1e-12
# Mask mistakes that can be named even when the softmax is wrong too, by the softmax's mistake.
# A softmax down the columns, for example, still gives -inf no weight. So if a future key has
# weight, the mask is to blame as well.
_STILL_EXCLUDES = "mask-application.not_excluded", "mask-application.inverted"
TOLD_BESIDE = {
    "softmax-axis.columns": (*_STILL_EXCLUDES, "mask-application.after_softmax"),
    "softmax-formula.denominator": _STILL_EXCLUDES,
    "softmax-formula.epsilon": _STILL_EXCLUDES,
}


def diagnose_masking(pairs: Sequence[MaskPair], faulty_softmax: Cause | None) -> Cause | None:
    """What a faulty softmax makes of masked scores says little, so then less is concluded."""
    if faulty_softmax and _zeroes_earlier_keys(plain_pair(pairs).unmasked):
        return None
    if cause := _flag_cause(plain_pair(pairs)):
        return cause
    if faulty_softmax is None:
        cause = next(filter(None, map(_pair_cause, pairs)), None)
        if cause and cause.key == "mask-shape.other" and any(map(_varies_by_item, pairs)):
            return replace(cause, key="mask-application.by_value")
        return cause
    cause = _pair_cause(plain_pair(pairs)) if finite(plain_pair(pairs).masked.weights) else None
    told = "mask-shape", *TOLD_BESIDE.get(faulty_softmax.key, ())
    return cause if cause and cause.key.startswith(told) else None


def _zeroes_earlier_keys(unmasked: WeightsSeen) -> bool:
    """As picking only the best key does. Its zeros then say nothing of the mask."""
    weights = unmasked.weights
    return weights is not None and bool(((weights == 0) & past(unmasked)).any())


def _varies_by_item(pair: MaskPair) -> bool:
    """A pattern depends on positions alone, so it is the same throughout a batch."""
    if pair.masked.weights is None:
        return False
    allowed = np.abs(pair.masked.weights) > ZERO
    return bool((allowed != last_matrix(allowed)).any())


def _flag_cause(plain: MaskPair) -> Cause | None:
    unmasked, masked = plain.both
    if not finite(unmasked.weights) or masked.weights is None:
        return None
    if not reads_future(unmasked):
        key = "reversed_flag" if reads_future(masked) else "always"
        return Cause(f"mask-application.{key}", unmasked, shows=_hides_future)
    if not same(masked.weights, unmasked.weights):
        return None
    if masked.usable and not same(masked.output, unmasked.output):
        return Cause("mask-application.elsewhere", masked, shows=reads_future)
    return Cause("mask-missing.none", masked, shows=reads_future)


def _hides_future(seen: WeightsSeen) -> bool:
    return finite(seen.weights) and not reads_future(seen) and not past(seen).all()


def _pair_cause(pair: MaskPair) -> Cause | None:
    seen = pair.masked
    if pair.unmasked.weights is None or seen.weights_right:
        return None
    if seen.weights is None:
        if pair.feature == "batch":
            return None
        return Cause(
            "mask-application.fails" if pair.feature == "plain" else "mask-shape.sizes", seen
        )

    unmasked, masked = last_matrix(pair.unmasked.weights), last_matrix(seen.weights)
    if not finite(unmasked):
        return None
    allowed = np.abs(masked) > ZERO
    if (allowed != past(seen))[np.abs(unmasked) > ZERO].any():
        return Cause(_misdrawn_key(pair, masked, unmasked), seen, shows=_is_misdrawn)
    if close(masked, unmasked * past(seen)) and not close(masked, unmasked):
        return Cause("mask-application.after_softmax", seen, shows=_loses_weight)
    if sums_to_one(unmasked) and not sums_to_one(masked):
        return Cause("mask-application.rows", seen, shows=_loses_weight)
    return None


def _misdrawn_key(pair: MaskPair, masked: Array, unmasked: Array) -> str:
    """Tell a wrong pattern from the right one written into the scores in the wrong way."""
    causal = past(pair.masked)
    allowed = np.abs(masked) > ZERO
    if _hides_zero_scores(pair.masked, masked):
        return "mask-application.zero_scores"
    if np.isinf(masked).any() or (masked < 0).any():
        return "mask-application.after_softmax"
    if pair.feature == "plain" and all(np.isnan(row).any() for row in masked[:-1]):
        return "mask-application.not_a_number"
    if allowed.all() and not close(masked, unmasked):
        return "mask-application.not_excluded"
    if allowed.all():
        return "mask-missing.none" if pair.feature == "batch" else "mask-shape.sizes"
    has_future = ~causal[:, -1]
    if has_future.any() and np.array_equal(allowed[has_future], ~causal[has_future]):
        return "mask-application.inverted"
    return pattern_key(allowed)


def _hides_zero_scores(seen: WeightsSeen, masked: Array) -> bool:
    """True when the rows that are drawn wrongly are those with a score of 0 to be read."""
    zero = (np.abs(raw_scores(seen)) < ROUNDING_ERROR) & past(seen)
    misdrawn = (np.abs(masked) > ZERO) != past(seen)
    return not (misdrawn.any(axis=-1) & ~zero.any(axis=-1)).any()


def _is_misdrawn(seen: WeightsSeen) -> bool:
    return seen.weights is not None and bool(((np.abs(seen.weights) > ZERO) != past(seen)).any())


def _loses_weight(seen: WeightsSeen) -> bool:
    """By more than rounded weights would."""
    weights = seen.weights
    return weights is not None and not close(weights.sum(-1), np.ones(weights.shape[:-1]), 0.01)


def extreme_masking(pair: MaskPair) -> Cause | None:
    """For a mask that works on ordinary scores, beside a softmax that copes with these."""
    if not sums_to_one(pair.unmasked.weights):
        return None
    if reads_future(pair.masked):
        return Cause("mask-application.weak_fill", pair.masked, shows=reads_future)
    if pair.masked.overflowed or _loses_weight(pair.masked):
        return Cause("mask-application.too_late", pair.masked)
    return None
