"""How attention uses the mask, recovered from which weights `causal=True` turns to zero."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from attention_grader.checks.lab.arrays import Array, close, finite, last_matrix, same, sums_to_one
from attention_grader.checks.lab.diagnosis.causes import Cause
from attention_grader.checks.lab.diagnosis.mask import pattern_key
from attention_grader.checks.lab.observe import Seen
from attention_grader.checks.lab.scenes import Scene, past, raw_scores, reads_future

# Below this a weight was masked: a softmax that clips its exponents is right without exact zeros.
ZERO = 1e-12
ROUNDING_ERROR = 1e-12
# By the key of a faulty softmax, the uses of the mask that can still be told beside it. These
# give -inf no weight, and those along a wrong axis also share out the rest.
_STILL_EXCLUDES = "mask-application.not_excluded", "mask-application.inverted"
TOLD_BESIDE = {
    "softmax-axis.columns": (*_STILL_EXCLUDES, "mask-application.after_softmax"),
    "softmax-formula.denominator": _STILL_EXCLUDES,
    "softmax-formula.epsilon": _STILL_EXCLUDES,
}


def diagnose_masking(scenes: Sequence[Scene], faulty_softmax: Cause | None) -> Cause | None:
    """What a faulty softmax makes of masked scores says little, so then less is concluded."""
    if cause := _flag_cause(scenes[0]):
        return cause
    if faulty_softmax is None:
        cause = next(filter(None, map(_scene_cause, scenes)), None)
        if cause and cause.key == "mask-shape.other" and any(map(_varies_by_item, scenes)):
            return replace(cause, key="mask-application.by_value")
        return cause
    cause = _scene_cause(scenes[0]) if finite(scenes[0].masked.weights) else None
    told = "mask-shape", *TOLD_BESIDE.get(faulty_softmax.key, ())
    return cause if cause and cause.key.startswith(told) else None


def _varies_by_item(scene: Scene) -> bool:
    """A pattern depends on positions alone, so it is the same throughout a batch."""
    if scene.masked.weights is None:
        return False
    allowed = np.abs(scene.masked.weights) > ZERO
    return bool((allowed != last_matrix(allowed)).any())


def _flag_cause(plain: Scene) -> Cause | None:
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


def _hides_future(seen: Seen) -> bool:
    return finite(seen.weights) and not reads_future(seen) and not past(seen).all()


def _scene_cause(scene: Scene) -> Cause | None:
    seen = scene.masked
    if scene.unmasked.weights is None or seen.weights_right:
        return None
    if seen.weights is None:
        if scene.feature == "batch":
            return None
        return Cause(
            "mask-application.fails" if scene.feature == "plain" else "mask-shape.sizes", seen
        )

    unmasked, masked = last_matrix(scene.unmasked.weights), last_matrix(seen.weights)
    if not finite(unmasked):
        return None
    allowed = np.abs(masked) > ZERO
    if (allowed != past(seen))[np.abs(unmasked) > ZERO].any():
        return Cause(_misdrawn_key(scene, masked, unmasked), seen, shows=_is_misdrawn)
    if close(masked, unmasked * past(seen)) and not close(masked, unmasked):
        return Cause("mask-application.after_softmax", seen, shows=_loses_weight)
    if sums_to_one(unmasked) and not sums_to_one(masked):
        return Cause("mask-application.rows", seen, shows=_loses_weight)
    return None


def _misdrawn_key(scene: Scene, masked: Array, unmasked: Array) -> str:
    """Tell a wrong pattern from the right one written into the scores in the wrong way."""
    causal = past(scene.masked)
    allowed = np.abs(masked) > ZERO
    if _hides_zero_scores(scene.masked, masked):
        return "mask-application.zero_scores"
    if np.isinf(masked).any() or (masked < 0).any():
        return "mask-application.after_softmax"
    if scene.feature == "plain" and all(np.isnan(row).any() for row in masked[:-1]):
        return "mask-application.not_a_number"
    if allowed.all() and not close(masked, unmasked):
        return "mask-application.not_excluded"
    if allowed.all():
        return "mask-missing.none" if scene.feature == "batch" else "mask-shape.sizes"
    has_future = ~causal[:, -1]
    if has_future.any() and np.array_equal(allowed[has_future], ~causal[has_future]):
        return "mask-application.inverted"
    return pattern_key(allowed)


def _hides_zero_scores(seen: Seen, masked: Array) -> bool:
    """True when the rows that are drawn wrongly are those with a score of 0 to be read."""
    zero = (np.abs(raw_scores(seen)) < ROUNDING_ERROR) & past(seen)
    misdrawn = (np.abs(masked) > ZERO) != past(seen)
    return not (misdrawn.any(axis=-1) & ~zero.any(axis=-1)).any()


def _is_misdrawn(seen: Seen) -> bool:
    return seen.weights is not None and bool(((np.abs(seen.weights) > ZERO) != past(seen)).any())


def _loses_weight(seen: Seen) -> bool:
    """By more than rounded weights would."""
    weights = seen.weights
    return weights is not None and not close(weights.sum(-1), np.ones(weights.shape[:-1]), 0.01)


def extreme_masking(scene: Scene) -> Cause | None:
    """For a mask that works on ordinary scores, beside a softmax that copes with these."""
    if not sums_to_one(scene.unmasked.weights):
        return None
    if reads_future(scene.masked):
        return Cause("mask-application.weak_fill", scene.masked, shows=reads_future)
    if scene.masked.overflowed or _loses_weight(scene.masked):
        return Cause("mask-application.too_late", scene.masked)
    return None
