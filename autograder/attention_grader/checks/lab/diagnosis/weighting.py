"""How attention gets from Q and K to weights, mask aside: the roles, the scale and the softmax."""

from collections.abc import Iterator, Sequence

import numpy as np

from attention_grader.checks.lab.arrays import Array, close, finite, last_matrix, sums_to_one
from attention_grader.checks.lab.diagnosis.causes import Cause
from attention_grader.checks.lab.diagnosis.law import FIT_TOLERANCE, Law, recover, row_softmax
from attention_grader.checks.lab.diagnosis.scale import scale_cause
from attention_grader.checks.lab.diagnosis.softmax import normalisation_cause
from attention_grader.checks.lab.observe import Seen, Subject
from attention_grader.checks.lab.scenes import Scene, past, raw_scores, root

RIGHT_PRODUCT = "QKᵀ"
# Float64 arithmetic on the plain input errs by less.
EXACT = 1e-12


def diagnose_weighting(scenes: Sequence[Scene], subject: Subject) -> list[Cause]:
    plain = next((one for one in scenes[0].both if one.weights is not None), None)
    if plain is None or plain.weights is None:
        return []
    for product, scores in _products(*plain.case.call.args):
        if (law := recover(scores, plain.weights)) is None:
            continue
        if product == RIGHT_PRODUCT:
            return _scale_and_normalisation(scenes, subject) or _guarded_divisor(law, scenes)
        roles = Cause("qkv-roles.scores", plain, {"product": product})
        return [roles, *_beside_wrong_roles(law, plain)]
    return [] if plain.case.causal else [_without_a_law(plain, subject)]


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


def _beside_wrong_roles(law: Law, plain: Seen) -> Iterator[Cause]:
    if not law.has_slope(1 / root(plain)) and not law.has_slope(0):
        yield scale_cause([(plain, law)])
    if law.normalisation != "rows":
        yield normalisation_cause(law, plain)


def _laws(scenes: Sequence[Scene]) -> Iterator[tuple[Seen, Law]]:
    """The law of each input with wrong weights, leaving out what a faulty mask would distort."""
    for scene in scenes:
        for seen in scene.both:
            if seen.weights is None or seen.weights_right:
                continue
            weights = last_matrix(seen.weights)
            if seen.case.causal and (weights[~past(seen)].any() or not sums_to_one(weights)):
                continue
            if law := recover(raw_scores(seen), weights):
                yield seen, law
                break


def _scale_and_normalisation(scenes: Sequence[Scene], subject: Subject) -> list[Cause]:
    misscaled: list[tuple[Seen, Law]] = []
    causes: list[Cause] = []
    for seen, law in _laws(scenes):
        if law.has_slope(0) or law.normalisation == "unclear":
            if seen.case.feature == "plain":
                return [_without_scores(law, seen)]
            continue
        if law.has_slope(-1 / root(seen)):
            return [Cause("softmax-formula.exponent", seen, {"slope": -1})]
        if _scaled_after_softmax(law, seen):
            return [Cause("scale.after_softmax", seen)]
        if law.normalisation != "rows" and not causes and not seen.case.causal:
            causes.append(normalisation_cause(law, seen))
        if not law.has_slope(1 / root(seen)):
            misscaled.append((seen, law))
            # The plain input's sizes are all equal, so it cannot tell which one was used.
            if seen.case.feature != "plain":
                break
    if misscaled:
        causes.insert(0, scale_cause(misscaled, subject))
    return causes


def _guarded_divisor(law: Law, scenes: Sequence[Scene]) -> list[Cause]:
    """A scale so nearly right that only a fit free of rounding error tells it from √D."""
    plain = scenes[0].unmasked
    wrong = [scene.unmasked for scene in scenes if not scene.unmasked.right]
    if not wrong or not EXACT < abs(law.slope * root(plain) - 1) <= FIT_TOLERANCE:
        return []
    exact = close(plain.weights, row_softmax(law.slope * raw_scores(plain)), EXACT)
    return [Cause("scale.epsilon", wrong[0])] if exact else []


def _without_scores(law: Law, seen: Seen) -> Cause:
    if law.normalisation == "unclear":
        return Cause("unknown.wrong", seen)
    if law.normalisation == "wrong_axis":
        return normalisation_cause(law, seen)
    return Cause("softmax-formula.uniform", seen)


def _scaled_after_softmax(law: Law, seen: Seen) -> bool:
    return (
        law.normalisation == "constant"
        and seen.weights is not None
        and sums_to_one(seen.weights * root(seen))
    )


def _without_a_law(plain: Seen, subject: Subject) -> Cause:
    """Tell by further inputs what weights depend on, when it is not exponentially on QKᵀ."""
    Q, K, V = plain.case.call.args
    inputs = (Q @ K.T, np.eye(len(K)), V[::-1].copy()), (2 * Q, K, V), (abs(Q), abs(K), V)
    same_scores, longer_queries, positive_scores = subject.observe(
        [subject.oracle.case("plain", *args, causal=False) for args in inputs]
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


def _follows(scores: Array, seen: Seen) -> bool:
    return seen.weights is not None and recover(scores, seen.weights) is not None
