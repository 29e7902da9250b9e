"""The two-token derivation: how each step follows from an earlier one, and the usual slips."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from attention_grader.authoring import Array, Cause, Chapter, Derivation
from solutions.paper.given import PAGE_TOKENS

TOLERANCE = 0.01
# This number, and any below it, stands for a masked entry.
MASKED_FROM = -1e4
MAY_READ = np.tri(2, dtype=bool)
# In a retake, the page's own numbers in these steps were copied. Later steps are left out: an
# honest slip can give the page's weights too, as when two scores happen to differ by 1/√2.
SCORE_STEPS = ("hand_qk", "hand_scaled", "hand_masked")

Slips = dict[str, Callable[..., Array]]


@dataclass(frozen=True)
class Inputs:
    Q: Array
    K: Array
    V: Array

    @classmethod
    def of(cls, tokens: Any) -> "Inputs":
        return cls(*(np.array(rows, dtype=float) for rows in (tokens.Q, tokens.K, tokens.V)))

    @property
    def D(self) -> int:
        return int(self.Q.shape[1])


def _normalised(matrix: Array, axis: int | None = 1) -> Array:
    totals: Array = matrix.sum(axis=axis, keepdims=True)
    return matrix / totals


def _softmax(scores: Array, axis: int | None = 1) -> Array:
    return _normalised(np.exp(scores - scores.max(axis=axis, keepdims=True)), axis)


def _mask(scores: Array, fill: float = -np.inf) -> Array:
    return np.where(MAY_READ, scores, fill)


def _mask_transposed(scores: Array) -> Array:
    return _mask(scores.T).T


def _shares(scores: Array) -> Array:
    """Each score over its row's sum, with no exponential."""
    return _normalised(np.where(np.isfinite(scores), scores, 0))


def _unmasked_softmax(scores: Array) -> Array:
    """Scores that were masked a step early cannot lead to unmasked weights."""
    return _softmax(np.where(np.isfinite(scores), scores, np.nan))


_QK: Slips = {
    "qkv-roles.keys-in-rows": lambda t: t.K @ t.Q.T,
    "qkv-roles.values-matched": lambda t: t.Q @ t.V.T,
    "shape-axis.product-untransposed": lambda t: t.Q @ t.K,
    "shape-axis.scores-elementwise": lambda t: t.Q * t.K,
    "scale.scaled-early": lambda t: t.Q @ t.K.T / t.D**0.5,
}
_SCALED: Slips = {
    "scale.not-scaled": lambda t, hand_qk: hand_qk,
    "scale.divided-by-d": lambda t, hand_qk: hand_qk / t.D,
    "scale.multiplied": lambda t, hand_qk: hand_qk * t.D**0.5,
    "mask-application.masked-early": lambda t, hand_qk: _mask(hand_qk / t.D**0.5),
}
_MASKED: Slips = {
    "mask-missing.not-masked": lambda t, hand_scaled: hand_scaled,
    "mask-application.masked-with-zero": lambda t, hand_scaled: _mask(hand_scaled, fill=0),
    "mask-shape.mask-transposed": lambda t, hand_scaled: _mask_transposed(hand_scaled),
    "mask-application.mask-alone": lambda t, hand_scaled: _mask(0 * hand_scaled),
    "scale.not-scaled": lambda t, hand_qk: _mask(hand_qk),
}
_WEIGHTS: Slips = {
    "mask-missing.not-masked": lambda t, hand_scaled: _softmax(hand_scaled),
    "mask-application.masked-late": lambda t, hand_scaled: _mask(_softmax(hand_scaled), 0),
    "mask-application.masked-with-zero": lambda t, hand_scaled: _softmax(_mask(hand_scaled, 0)),
    "mask-shape.mask-transposed": lambda t, hand_scaled: _softmax(_mask_transposed(hand_scaled)),
    "softmax-axis.softmax-columns": lambda t, hand_masked: _softmax(hand_masked, axis=0),
    "softmax-axis.softmax-whole": lambda t, hand_masked: _softmax(hand_masked, axis=None),
    "softmax-formula.no-exponential": lambda t, hand_masked: _shares(hand_masked),
    "softmax-formula.not-normalised": lambda t, hand_masked: np.exp(hand_masked),
    "softmax-formula.no-softmax": lambda t, hand_masked: _mask(hand_masked, fill=0),
    "scale.not-scaled": lambda t, hand_qk: _softmax(_mask(hand_qk)),
    "scale.divided-by-d": lambda t, hand_qk: _softmax(_mask(hand_qk / t.D)),
}
_OUTPUT: Slips = {
    "value-mix.values-unused": lambda t, hand_weights: hand_weights,
    "qkv-roles.keys-mixed": lambda t, hand_weights: hand_weights @ t.K,
    "value-mix.values-transposed": lambda t, hand_weights: hand_weights @ t.V.T,
    "value-mix.values-elementwise": lambda t, hand_weights: hand_weights * t.V,
    "value-mix.scores-mixed": lambda t, hand_scaled: hand_scaled @ t.V,
    "value-mix.weights-transposed": lambda t, hand_weights: hand_weights.T @ t.V,
    "value-mix.values-first": lambda t, hand_weights: t.V @ hand_weights,
    "mask-missing.not-masked": lambda t, hand_scaled: _softmax(hand_scaled) @ t.V,
}
_UNMASKED_WEIGHTS: Slips = {
    "mask-application.mask-kept": lambda t, hand_scaled: _softmax(_mask(hand_scaled)),
    "softmax-axis.softmax-columns": lambda t, hand_scaled: _softmax(hand_scaled, axis=0),
    "softmax-formula.no-exponential": lambda t, hand_scaled: _shares(hand_scaled),
    "softmax-formula.not-normalised": lambda t, hand_scaled: np.exp(hand_scaled),
    "softmax-formula.no-softmax": lambda t, hand_scaled: hand_scaled,
    "scale.not-scaled": lambda t, hand_qk: _softmax(hand_qk),
    "scale.divided-by-d": lambda t, hand_qk: _softmax(hand_qk / t.D),
}
_UNMASKED_OUTPUT: Slips = {
    "value-mix.values-unused": lambda t, hand_unmasked_weights: hand_unmasked_weights,
    "qkv-roles.keys-mixed": lambda t, hand_unmasked_weights: hand_unmasked_weights @ t.K,
    "value-mix.values-transposed": lambda t, hand_unmasked_weights: hand_unmasked_weights @ t.V.T,
    "value-mix.values-elementwise": lambda t, hand_unmasked_weights: hand_unmasked_weights * t.V,
    "value-mix.scores-mixed": lambda t, hand_scaled: hand_scaled @ t.V,
    "mask-application.mask-kept": lambda t, hand_weights: hand_weights @ t.V,
}


def declare_steps(chapter: Chapter) -> Derivation:
    def copied_from_the_page(name: str, answer: Array) -> Cause | None:
        page = steps.work_out(Inputs.of(PAGE_TOKENS))
        is_copied = name in SCORE_STEPS and steps.agrees(answer, page[name])
        return Cause("unknown.from-the-page") if is_copied else None

    def likely_cause(name: str, answer: Array, sound: Sequence[str]) -> Cause | None:
        """What can still be said of an answer that matches no usual slip."""
        if name == "hand_masked":
            return _mask_cause(answer)
        if name.endswith("output") and set(steps.steps[name].sources) <= set(sound):
            return Cause("value-mix.mix", certain=False)
        return None

    steps = chapter.derivation(
        tolerance=TOLERANCE,
        inputs=lambda given: Inputs.of(given.tokens),
        minus_infinity_from=MASKED_FROM,
        no_attempt=copied_from_the_page,
        explain=likely_cause,
        # Whoever masks after the softmax also leaves the scores unmasked, for the same reason.
        implies={"mask-application.masked-late": "mask-missing.not-masked"},
    )
    steps.add("hand_qk", lambda t: t.Q @ t.K.T, wrong=_QK)
    steps.add("hand_scaled", lambda t, hand_qk: hand_qk / t.D**0.5, wrong=_SCALED)
    steps.add("hand_masked", lambda t, hand_scaled: _mask(hand_scaled), wrong=_MASKED)
    steps.add("hand_weights", lambda t, hand_masked: _softmax(hand_masked), wrong=_WEIGHTS)
    steps.add("hand_output", lambda t, hand_weights: hand_weights @ t.V, wrong=_OUTPUT)
    steps.add(
        "hand_unmasked_weights",
        lambda t, hand_scaled: _unmasked_softmax(hand_scaled),
        wrong=_UNMASKED_WEIGHTS,
        first_row_only=True,
    )
    steps.add(
        "hand_unmasked_output",
        lambda t, hand_unmasked_weights: hand_unmasked_weights @ t.V,
        wrong=_UNMASKED_OUTPUT,
        first_row_only=True,
    )
    return steps


def _mask_cause(masked: Array) -> Cause | None:
    hidden = np.isneginf(masked)
    if np.array_equal(hidden, ~MAY_READ):
        return None
    if hidden.any():
        return Cause("mask-shape.mask-pattern")
    # A future entry that dwarfs the others was meant as a mask.
    if np.abs(masked[~MAY_READ]).min() > 5 * np.abs(masked[MAY_READ]).max():
        return Cause("mask-application.mask-fill")
    return Cause("mask-missing.not-masked")
