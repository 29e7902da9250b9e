"""Why `stable_softmax` is wrong."""

from collections.abc import Sequence

from attention_grader.checks.lab.arrays import Array, close, finite, same, sums_to_one
from attention_grader.checks.lab.diagnosis import contract
from attention_grader.checks.lab.diagnosis.causes import Cause
from attention_grader.checks.lab.diagnosis.law import Law, recover
from attention_grader.checks.lab.observe import Seen, Subject

NORMALISATION_KEYS = {
    "wrong_axis": "softmax-axis.crosswise",
    "epsilon": "softmax-formula.epsilon",
    "constant": "softmax-formula.denominator",
    "none": "softmax-formula.denominator",
    "unclear": "softmax-formula.other",
}


def diagnose_softmax(seen: Sequence[Seen], subject: Subject) -> list[Cause]:
    effects = contract.side_effects(seen)
    ordinary = [one for one in seen if one.case.feature not in ("integers", "blocked", "extreme")]
    # Size is blamed first, but only where no -inf could be the cause.
    hard = [one for one in seen if one.case.feature in ("extreme", "blocked")]
    hard.sort(key=lambda one: not finite(one.case.call.args[0]))

    main = contract.lost_digits(seen[0], seen, subject) or _on_ordinary_logits(ordinary)
    causes = [main] if main else []
    if main is None:
        causes += [_on_hard_logits(one) for one in hard if not one.right][:1]
    elif _may_hide_overflow(main) and hard[0].overflowed and not seen[0].overflowed:
        # All of these logits are near 1000, so any shift at all would have been enough.
        causes.append(Cause("softmax-unstable.overflow", hard[0]))

    # Writing into an integer input fails too, and that is the same mistake.
    if not effects:
        causes += _on_integers(seen, wrong_anyway=main is not None)
    return causes + effects


def _may_hide_overflow(cause: Cause) -> bool:
    """False where the overflow would only follow from the wrong formula."""
    return cause.key not in ("softmax-formula.denominator", "softmax-formula.other")


def _on_ordinary_logits(seen: Sequence[Seen]) -> Cause | None:
    default, explicit = seen[:2]
    wrong = next((one for one in seen if not one.right), None)
    if wrong is None:
        return None
    if same(default.parts[0], explicit.parts[0]) and _varies(default.parts[0]):
        return Cause("hard-coded.constant", default)
    if wrong is default and explicit.right:
        return Cause("softmax-axis.default" if wrong.usable else "interface.default_axis", wrong)
    if wrong in (default, explicit):
        return _on_last_axis(wrong) if wrong.usable else contract.unusable(wrong)
    if wrong.case.feature == "axis" and not _is_about_rank(wrong, seen):
        return Cause("softmax-axis.ignored", wrong)
    no_such_axis = wrong.failure is not None and wrong.failure.exception == "AxisError"
    if wrong.case.feature == "rank" and (wrong.usable or no_such_axis):
        return Cause("softmax-axis.many_axes", wrong)
    if wrong.usable:
        return Cause("softmax-formula.other", wrong)
    return contract.unsupported(wrong)


def _varies(result: Array | None) -> bool:
    """Equal weights throughout are a wrong formula or axis, and not somebody's example."""
    return result is not None and result.size > 1 and bool(result.min() < result.max())


def _is_about_rank(wrong: Seen, seen: Sequence[Seen]) -> bool:
    """True when it fails on arrays with this many axes even with the default axis."""
    rank = wrong.case.expected[0].ndim
    defaults = (one for one in seen if one.case.feature == "rank")
    return any(one.case.expected[0].ndim == rank and not one.usable for one in defaults)


def _on_last_axis(seen: Seen) -> Cause:
    assert seen.weights is not None
    law = recover(seen.case.call.args[0], seen.weights)
    if law is None:
        columns = sums_to_one(seen.weights, axis=0) and not sums_to_one(seen.weights)
        return Cause("softmax-axis.columns" if columns else "softmax-formula.other", seen)
    if law.normalisation != "rows":
        return normalisation_cause(law, seen)
    if law.has_slope(1) or law.has_slope(0):
        return Cause("softmax-formula.other", seen)
    return Cause("softmax-formula.exponent", seen, {"slope": f"{law.slope:.4g}"})


def normalisation_cause(law: Law, seen: Seen) -> Cause:
    """For weights that follow the scores exponentially, but are not divided by their row's sum."""
    normalised = sums_to_one(seen.weights)

    def shows(other: Seen) -> bool:
        wrong = other.weights is not None and not other.weights_right
        return wrong and sums_to_one(other.weights) == normalised

    if law.normalisation == "wrong_axis" and sums_to_one(seen.weights, axis=-2):
        return Cause("softmax-axis.columns", seen, shows=shows)
    return Cause(NORMALISATION_KEYS[law.normalisation], seen, shows=shows)


def _on_hard_logits(seen: Seen) -> Cause:
    if not seen.usable and not seen.overflowed:
        return contract.unsupported(seen)
    if seen.case.feature == "blocked":
        family = "softmax-unstable" if seen.overflowed else "softmax-formula"
        return Cause(f"{family}.minus_infinity", seen)
    return instability(seen)


def instability(seen: Seen) -> Cause:
    """For a softmax, or attention, that is right until the logits are far from 0."""
    if seen.overflowed or close(seen.weights, 0 * seen.case.expected[-1]):
        return Cause("softmax-unstable.overflow", seen)
    return Cause("softmax-unstable.distorted", seen)


def _on_integers(seen: Sequence[Seen], wrong_anyway: bool) -> list[Cause]:
    integers = next(one for one in seen if one.case.feature == "integers")
    if integers.right or (wrong_anyway and not contract.mishandles_integers(integers, seen[0])):
        return []
    return [contract.unsupported(integers)]
