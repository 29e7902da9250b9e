"""Finding the faulty step of attention that matches none of the wrong versions."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from attention_grader.authoring import Cause, Observation, StudentFunction, close, lost_digits


def faulty_step(seen: Sequence[Observation], function: StudentFunction[Any]) -> Iterator[Cause]:
    """Yields nothing where the kind of input is to blame, which the engine says by itself."""
    wrong = next(one for one in seen if not one.right)
    causal = wrong.case.call.kwargs.get("causal")
    if wrong.case.feature == "extreme" and (wrong.usable or wrong.overflowed):
        is_weak = causal and not wrong.overflowed
        yield Cause("mask.weak-fill" if is_weak else "softmax.unstable", wrong)
    if wrong.case.feature != "plain" or lost_digits(wrong, seen, function):
        return
    if all(one.right for one in seen if one.case.call.args[0].ndim == 3):
        return
    if causal and all(
        one.right
        for one in seen
        if one.case.call.kwargs == {"causal": False} and one.case.feature == "plain"
    ):
        yield Cause("mask.other", wrong)
    elif wrong.usable and (key := _by_simpler_inputs(wrong, function)):
        yield Cause(key, wrong)


def _by_simpler_inputs(wrong: Observation, function: StudentFunction[Any]) -> str | None:
    """Each of these inputs makes one step do nothing. If the result is then right, it is that."""
    x, W_q, W_k, W_v, W_o, heads = wrong.case.call.args
    same = np.eye(len(W_q))
    simpler = {
        "projection.output": (x, W_q, W_k, W_v, same, heads),
        "projection.other": (x, same, same, same, same, heads),
        "head-layout.other": (x, W_q, W_k, W_v, W_o, 1),
        # All scores are 0.
        "scores.other": (x, 0 * W_q, W_k, W_v, W_o, heads),
    }
    tried = function.observe([function.case("plain", *a, causal=False) for a in simpler.values()])
    key = next((key for key, one in zip(simpler, tried, strict=True) if one.right), None)
    without_scores = dict(zip(simpler, tried, strict=True))["scores.other"]
    if without_scores.right and _is_only_scaled(wrong, function):
        return "scale.other"
    return key or ("softmax.row-sums" if _is_multiple(without_scores) else None)


def _is_multiple(seen: Observation) -> bool:
    found, wanted = seen.parts[0], seen.case.expected[0]
    return seen.usable and close(found, wanted * (found * wanted).sum() / (wanted**2).sum())


def _is_only_scaled(wrong: Observation, function: StudentFunction[Any]) -> bool:
    """Whether the result is the right one for some multiple of W_q, which scales every score."""
    x, W_q, *others = wrong.case.call.args

    def result(power: float) -> Any:
        return function.declared.reference(x, np.exp(power) * W_q, *others, causal=False)

    best = 0.0
    for width in 6 * 0.1 ** np.arange(6):
        powers = best + np.linspace(-width, width, 21)
        best = min(powers, key=lambda power: np.abs(result(power) - wrong.parts[0]).sum())
    return close(wrong.parts[0], result(best), 1e-4)
