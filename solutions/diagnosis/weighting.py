"""How attention gets from Q and K to weights, mask aside: the roles, the scale and the softmax."""

from collections.abc import Iterator, Sequence

import numpy as np

from attention_grader.authoring import Array, Cause, close, finite
from solutions.diagnosis.scale import scale_cause
from solutions.diagnosis.softmax import normalisation_cause
from solutions.diagnosis.weight_fit import FIT_TOLERANCE, WeightFit, recover, row_softmax
from solutions.lab.observations import (
    MaskPair,
    Tested,
    WeightsSeen,
    last_matrix,
    past,
    plain_pair,
    raw_scores,
    root,
    sums_to_one,
)

RIGHT_PRODUCT = "QKᵀ"
# Float64 arithmetic on the plain input errs by less.
EXACT = 1e-12


def diagnose_weighting(pairs: Sequence[MaskPair], function: Tested) -> list[Cause]:
    plain = next((one for one in plain_pair(pairs).both if one.weights is not None), None)
    if plain is None or plain.weights is None:
        return []
    for product, scores in _products(*plain.case.call.args):
        if (fit := recover(scores, plain.weights)) is None:
            continue
        if product == RIGHT_PRODUCT:
            return _scale_and_normalisation(pairs, function) or _guarded_divisor(fit, pairs)
        roles = Cause("qkv-roles.scores", plain, {"product": product})
        return [roles, *_beside_wrong_roles(fit, plain)]
    return [] if plain.causal else [_without_a_fit(plain, function)]


def _products(Q: Array, K: Array, V: Array) -> Iterator[tuple[str, Array]]:
    """The right scores, then everything else that three square matrices can be made to give."""
    yield RIGHT_PRODUCT, Q @ K.T
    named = {"Q": Q, "K": K, "V": V}
    for left, first in named.items():
        for right, second in named.items():
            yield f"{left}{right}ᵀ", first @ second.T
    for left, right in "QK", "KQ":
        yield f"{left}{right}", named[left] @ named[right]
        yield f"{left}ᵀ{right}", named[left].T @ named[right]
    yield "Q * K", Q * K
    yield "Q * Kᵀ", Q * K.T


def _beside_wrong_roles(fit: WeightFit, plain: WeightsSeen) -> Iterator[Cause]:
    if not fit.has_slope(1 / root(plain)) and not fit.has_slope(0):
        yield scale_cause([(plain, fit)])
    if fit.normalisation != "rows":
        yield normalisation_cause(fit, plain)


def _fits(pairs: Sequence[MaskPair]) -> Iterator[tuple[WeightsSeen, WeightFit]]:
    """The fit of each input with wrong weights, leaving out what a faulty mask would distort."""
    for pair in pairs:
        for seen in pair.both:
            if seen.weights is None or seen.weights_right:
                continue
            weights = last_matrix(seen.weights)
            if seen.causal and (weights[~past(seen)].any() or not sums_to_one(weights)):
                continue
            if fit := recover(raw_scores(seen), weights):
                yield seen, fit
                break


def _scale_and_normalisation(pairs: Sequence[MaskPair], function: Tested) -> list[Cause]:
    misscaled: list[tuple[WeightsSeen, WeightFit]] = []
    causes: list[Cause] = []
    for seen, fit in _fits(pairs):
        if fit.has_slope(0) or fit.normalisation == "unclear":
            if seen.case.feature == "plain":
                return [_without_scores(fit, seen)]
            continue
        if fit.has_slope(-1 / root(seen)):
            return [Cause("softmax-formula.exponent", seen, {"slope": -1})]
        if _scaled_after_softmax(fit, seen):
            return [Cause("scale.after_softmax", seen)]
        if fit.normalisation != "rows" and not causes and not seen.causal:
            causes.append(normalisation_cause(fit, seen))
        if not fit.has_slope(1 / root(seen)):
            misscaled.append((seen, fit))
            # The plain input's sizes are all equal, so it cannot tell which one was used.
            if seen.case.feature != "plain":
                break
    if misscaled:
        causes.insert(0, scale_cause(misscaled, function))
    return causes


def _guarded_divisor(fit: WeightFit, pairs: Sequence[MaskPair]) -> list[Cause]:
    """A scale so nearly right that only a fit free of rounding error tells it from √D."""
    plain = plain_pair(pairs).unmasked
    wrong = [pair.unmasked for pair in pairs if not pair.unmasked.right]
    if not wrong or not EXACT < abs(fit.slope * root(plain) - 1) <= FIT_TOLERANCE:
        return []
    exact = close(plain.weights, row_softmax(fit.slope * raw_scores(plain)), EXACT)
    return [Cause("scale.epsilon", wrong[0])] if exact else []


def _without_scores(fit: WeightFit, seen: WeightsSeen) -> Cause:
    if fit.normalisation == "unclear":
        return Cause("unknown.wrong", seen)
    if fit.normalisation == "wrong_axis":
        return normalisation_cause(fit, seen)
    return Cause("softmax-formula.uniform", seen)


def _scaled_after_softmax(fit: WeightFit, seen: WeightsSeen) -> bool:
    return (
        fit.normalisation == "constant"
        and seen.weights is not None
        and sums_to_one(seen.weights * root(seen))
    )


def _without_a_fit(plain: WeightsSeen, function: Tested) -> Cause:
    """Tell by further inputs what weights depend on, when it is not exponentially on QKᵀ."""
    Q, K, V = plain.case.call.args
    inputs = (Q @ K.T, np.eye(len(K)), V[::-1].copy()), (2 * Q, K, V), (abs(Q), abs(K), V)
    same_scores, longer_queries, positive_scores = function.observe(
        [function.case("plain", *args, causal=False) for args in inputs]
    )
    if _follows(np.sqrt(raw_scores(positive_scores)), positive_scores):
        return Cause("scale.root_of_scores", positive_scores)
    if _follows(raw_scores(plain) // root(plain), plain):
        return Cause("scale.floored", plain)

    weights = plain.weights
    if weights is None or not finite(weights):
        return Cause("unknown.wrong", plain)
    if close(same_scores.weights, weights):
        return Cause("softmax-formula.other", plain)
    if close(longer_queries.weights, weights, FIT_TOLERANCE) and sums_to_one(weights):
        return Cause("scale.lengths", plain)
    return Cause("unknown.wrong", plain)


def _follows(scores: Array, seen: WeightsSeen) -> bool:
    return seen.weights is not None and recover(scores, seen.weights) is not None
