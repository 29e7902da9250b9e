"""How attention gets from Q and K to weights, mask aside: the roles, the scale and the softmax."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from attention_grader.checks.lab.arrays import Array, close, finite, last_matrix, sums_to_one
from attention_grader.checks.lab.causes import Cause, only, smallest
from attention_grader.checks.lab.law import FIT_TOLERANCE, Law, recover
from attention_grader.checks.lab.observe import Seen, Subject
from attention_grader.checks.lab.scenes import Scene, past, raw_scores
from attention_grader.checks.lab.softmax_causes import normalisation_cause
from attention_grader.checks.lab.wording import say

RIGHT_PRODUCT = "QKᵀ"


def diagnose_weighting(scenes: Sequence[Scene], subject: Subject) -> list[Cause]:
    plain = next((one for one in scenes[0].both if one.weights is not None), None)
    if plain is None or plain.weights is None:
        return []
    for product, scores in _products(*plain.case.call.args):
        if (law := recover(scores, plain.weights)) is None:
            continue
        if product == RIGHT_PRODUCT:
            return _scale_and_normalisation(scenes, subject)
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


def _root(seen: Seen) -> float:
    return math.sqrt(seen.case.call.args[0].shape[-1])


def _beside_wrong_roles(law: Law, plain: Seen) -> Iterator[Cause]:
    if not law.has_slope(1 / _root(plain)):
        yield _scale_cause(law.slope, plain, shown_on=plain)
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
            return [_without_scores(law, seen)] if seen.case.feature == "plain" else []
        if law.has_slope(-1 / _root(seen)):
            return [Cause("softmax-formula.exponent", seen, {"slope": -1})]
        if _scaled_after_softmax(law, seen):
            return [Cause("scale.after_softmax", seen)]
        if law.normalisation != "rows" and not causes and not seen.case.causal:
            causes.append(normalisation_cause(law, seen))
        if not law.has_slope(1 / _root(seen)):
            misscaled.append((seen, law))
            # The plain input's sizes are all equal, so it cannot tell which one was used.
            if seen.case.feature != "plain":
                break
    if misscaled:
        seen, law = misscaled[-1]
        causes.insert(0, _scale_on_smallest_input(law, seen, subject))
    return causes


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
        and sums_to_one(seen.weights * _root(seen))
    )


def _divisors(seen: Seen) -> dict[str, float]:
    """What scores are divided by in place of √D, by the key of its description."""
    Q, _, V = seen.case.call.args
    (tq, d), (tk, dv) = Q.shape[-2:], V.shape[-2:]
    sizes = {"D": d, "Dv": dv, "Tk": tk, "Tq": tq}
    return {
        "nothing": 1,
        "inverse": 1 / math.sqrt(d),
        "example": math.sqrt(2),
        **sizes,
        **{f"√{name}": math.sqrt(size) for name, size in sizes.items()},
        "D²": d * d,
    }


def _divisor_name(slope: float, seen: Seen) -> str | None:
    matching = (
        name
        for name, divisor in _divisors(seen).items()
        if abs(slope * divisor - 1) <= FIT_TOLERANCE
    )
    return next(matching, None)


def _scale_on_smallest_input(law: Law, seen: Seen, subject: Subject) -> Cause:
    name = _divisor_name(law.slope, seen)

    def shows(other: Seen) -> bool:
        if other.weights is None or close(other.weights, other.case.expected[-1], 1e-3):
            return False
        slope = 1 / _divisors(other)[name] if name else law.slope
        exps = np.exp(slope * raw_scores(other))
        return close(last_matrix(other.weights), exps / exps.sum(axis=-1, keepdims=True))

    return _scale_cause(law.slope, seen, shown_on=smallest(seen, subject, shows))


def _scale_cause(slope: float, seen: Seen, shown_on: Seen) -> Cause:
    name = _divisor_name(slope, seen)
    divisor = _divisors(shown_on)[name] if name else 1 / slope
    if name in ("nothing", "inverse", "example"):
        found = say(f"divisor.{name}")
    else:
        found = say("divisor.size" if name else "divisor.other", size=name, value=f"{divisor:.4g}")
    values = {"found": found, "root": f"{_root(shown_on):.4g}"}
    return Cause("scale.divisor", shown_on, values, shows=only(shown_on))


def _without_a_law(plain: Seen, subject: Subject) -> Cause:
    """Tell by further inputs what weights depend on, when it is not exponentially on QKᵀ."""
    Q, K, V = plain.case.call.args
    same_scores = Q @ K.T, np.eye(len(K)), V[::-1].copy()
    longer_queries = 2 * Q, K, V
    cases = [
        subject.oracle.case("plain", *args, causal=False) for args in (same_scores, longer_queries)
    ]
    with_same_scores, with_longer_queries = subject.observe(cases)

    weights = plain.weights
    assert weights is not None
    if not finite(weights):
        return Cause("unknown.wrong", plain)
    if close(with_same_scores.weights, weights):
        return Cause("softmax-formula.other", plain)
    if close(with_longer_queries.weights, weights, FIT_TOLERANCE) and sums_to_one(weights):
        return Cause("scale.lengths", plain)
    return Cause("unknown.wrong", plain)
