"""Why `stable_softmax` is wrong."""

from collections.abc import Sequence

from attention_grader.authoring import (
    ROUGHLY,
    Array,
    Cause,
    close,
    finite,
    lost_digits,
    same,
    side_effects,
    unusable,
)
from solutions.diagnosis.contract import mishandles_integers, unsupported
from solutions.diagnosis.weight_fit import WeightFit, recover
from solutions.lab.observations import Tested, WeightsSeen, first_of, sums_to_one

NORMALISATION_KEYS = {
    "wrong_axis": "softmax-axis.crosswise",
    "epsilon": "softmax-formula.epsilon",
    "constant": "softmax-formula.denominator",
    "none": "softmax-formula.denominator",
    "unclear": "softmax-formula.other",
}


def diagnose_softmax(seen: Sequence[WeightsSeen], function: Tested) -> list[Cause]:
    effects, default = side_effects(seen), first_of(seen, "default")
    ordinary = [one for one in seen if one.case.feature not in ("integers", "blocked", "extreme")]
    # Size is blamed first, but only where no -inf could be the cause.
    hard = [one for one in seen if one.case.feature in ("extreme", "blocked")]
    hard.sort(key=lambda one: not finite(one.case.call.args[0]))
    # All of its logits are near 1000, so any shift at all would have been enough.
    shifted = next(one for one in hard if (one.case.call.args[0] > 900).all())

    lossy = lost_digits(default, seen, function)
    if lossy:
        # Lost digits must not hide a mistake that is far larger.
        ordinary = [WeightsSeen(one.case, one.reply, ROUGHLY) for one in ordinary]
    causes = list(filter(None, (_on_ordinary_logits(ordinary), lossy)))
    main = next(iter(causes), None)
    if main is None:
        causes += [_on_hard_logits(one) for one in hard if not one.right][:1]
    elif _may_hide_overflow(main) and shifted.overflowed and not default.overflowed:
        causes.append(Cause("softmax-unstable.overflow", shifted))

    # Writing into an integer input fails too, and that is the same mistake.
    if not effects:
        causes += _on_integers(seen, wrong_anyway=main is not None)
    return causes + effects


def _may_hide_overflow(cause: Cause) -> bool:
    """False where the overflow would only follow from the wrong formula."""
    return cause.key not in ("softmax-formula.denominator", "softmax-formula.other")


def _on_ordinary_logits(seen: Sequence[WeightsSeen]) -> Cause | None:
    default, explicit = first_of(seen, "default"), first_of(seen, "plain")
    wrong = next((one for one in seen if not one.right), None)
    if wrong is None:
        return None
    if all(one.usable and close(one.weights, one.case.expected[0], 1e-4) for one in seen):
        # So small an error shows on some inputs only, and their kind is not to blame.
        falls_short = bool((wrong.parts[0].sum(axis=wrong.axis) < 1).all())
        return Cause(f"softmax-formula.{'epsilon' if falls_short else 'other'}", wrong)
    if same(default.parts[0], explicit.parts[0]) and _varies(default.parts[0]):
        return Cause("hard-coded.constant", default)
    if wrong is default and explicit.right:
        return Cause("softmax-axis.default" if wrong.usable else "interface.default_axis", wrong)
    if wrong in (default, explicit):
        return _on_last_axis(wrong) if wrong.usable else unusable(wrong)
    if wrong.case.feature == "axis" and not _is_about_rank(wrong, seen):
        return Cause("softmax-axis.ignored", wrong)
    no_such_axis = wrong.failure is not None and wrong.failure.exception == "AxisError"
    if wrong.case.feature == "rank" and (wrong.usable or no_such_axis):
        return Cause("softmax-axis.many_axes", wrong)
    if wrong.usable:
        return Cause("softmax-formula.other", wrong)
    return unsupported(wrong)


def _varies(result: Array | None) -> bool:
    """Equal weights throughout are a wrong formula or axis, and not somebody's example."""
    return result is not None and result.size > 1 and bool(result.min() < result.max())


def _is_about_rank(wrong: WeightsSeen, seen: Sequence[WeightsSeen]) -> bool:
    """True when it fails on arrays with this many axes even with the default axis."""
    rank = wrong.case.expected[0].ndim
    defaults = (one for one in seen if one.case.feature == "rank")
    return any(one.case.expected[0].ndim == rank and not one.usable for one in defaults)


def _on_last_axis(seen: WeightsSeen) -> Cause:
    assert seen.weights is not None
    fit = recover(seen.case.call.args[0], seen.weights)
    if fit is None:
        columns = sums_to_one(seen.weights, axis=0) and not sums_to_one(seen.weights)
        return Cause("softmax-axis.columns" if columns else "softmax-formula.other", seen)
    if fit.normalisation != "rows":
        return normalisation_cause(fit, seen)
    if fit.has_slope(1) or fit.has_slope(0):
        return Cause("softmax-formula.other", seen)
    return Cause("softmax-formula.exponent", seen, {"slope": f"{fit.slope:.4g}"})


def normalisation_cause(fit: WeightFit, seen: WeightsSeen) -> Cause:
    """For weights that follow the scores exponentially, but are not divided by their row's sum."""
    normalised = sums_to_one(seen.weights)

    def shows(other: WeightsSeen) -> bool:
        wrong = other.weights is not None and not other.weights_right
        return wrong and sums_to_one(other.weights) == normalised

    if fit.normalisation == "wrong_axis" and sums_to_one(seen.weights, axis=-2):
        return Cause("softmax-axis.columns", seen, shows=shows)
    return Cause(NORMALISATION_KEYS[fit.normalisation], seen, shows=shows)


def _on_hard_logits(seen: WeightsSeen) -> Cause:
    if not seen.usable and not seen.overflowed:
        return unsupported(seen)
    if seen.case.feature == "blocked":
        family = "softmax-unstable" if seen.overflowed else "softmax-formula"
        return Cause(f"{family}.minus_infinity", seen)
    return instability(seen)


def instability(seen: WeightsSeen) -> Cause:
    """For a softmax, or attention, that is right until the logits are far from 0."""
    if seen.overflowed or close(seen.weights, 0 * seen.case.expected[-1]):
        return Cause("softmax-unstable.overflow", seen)
    return Cause("softmax-unstable.distorted", seen)


def _on_integers(seen: Sequence[WeightsSeen], wrong_anyway: bool) -> list[Cause]:
    integers = first_of(seen, "integers")
    if integers.right or (
        wrong_anyway and not mishandles_integers(integers, first_of(seen, "default"))
    ):
        return []
    return [unsupported(integers)]
