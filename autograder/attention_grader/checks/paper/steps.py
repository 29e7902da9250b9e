"""The two-token derivation: how each step follows from an earlier one, and the usual slips."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from attention_grader.checks.given import TwoTokens

Array = NDArray[np.float64]

TOLERANCE = 0.01
# In binary, 1.01 - 1 is a little over 0.01, and a little more so in float32.
_BINARY_SLACK = 1e-6
MAY_READ = np.tri(2, dtype=bool)
# What the first step starts from.
START = "Q"


@dataclass(frozen=True)
class Inputs:
    Q: Array
    K: Array
    V: Array

    @classmethod
    def of(cls, tokens: TwoTokens) -> "Inputs":
        return cls(*(np.array(rows, dtype=float) for rows in (tokens.Q, tokens.K, tokens.V)))

    @property
    def D(self) -> int:
        return int(self.Q.shape[1])


@dataclass(frozen=True)
class Move:
    """A way to get a matrix from that of the step named `source`."""

    source: str
    formula: Callable[[Array, Inputs], Array]

    def __call__(self, earlier: Array, inputs: Inputs) -> Array:
        # A student's numbers can give NaN, which then matches nothing.
        with np.errstate(all="ignore"):
            return self.formula(earlier, inputs)


@dataclass(frozen=True)
class Slip(Move):
    """A wrong move. Slips with one `cause` are one mistake, at whichever steps they are made."""

    cause: str
    family: str


@dataclass(frozen=True)
class Step(Move):
    """The right move. Where two slips give the same numbers, the first is the likelier."""

    slips: tuple[Slip, ...]
    first_row_only: bool = False

    def asked(self, matrix: Array) -> Array:
        return matrix[:1] if self.first_row_only else matrix


def close(answer: Array, expected: Array, tolerance: float = TOLERANCE) -> bool:
    """Whether `answer` agrees with `expected`, or with its first row if it is only one row."""
    expected = expected[: len(answer)]
    if answer.shape != expected.shape:
        return False
    with np.errstate(all="ignore"):
        near = np.abs(answer - expected) <= tolerance + _BINARY_SLACK
    return bool((near | (answer == expected)).all())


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


def _output_slips(weights: str) -> tuple[Slip, ...]:
    return (
        Slip(weights, lambda w, _: w, "values-unused", "value-mix"),
        Slip(weights, lambda w, t: w @ t.K, "keys-mixed", "qkv-roles"),
        Slip(weights, lambda w, t: w @ t.V.T, "values-transposed", "value-mix"),
        Slip(weights, lambda w, t: w * t.V, "values-elementwise", "value-mix"),
        Slip("hand_scaled", lambda s, t: s @ t.V, "scores-mixed", "value-mix"),
    )


_QK = (
    Slip(START, lambda q, t: t.K @ q.T, "keys-in-rows", "qkv-roles"),
    Slip(START, lambda q, t: q @ t.V.T, "values-matched", "qkv-roles"),
    Slip(START, lambda q, t: q @ t.K, "keys-untransposed", "shape-axis"),
    Slip(START, lambda q, t: q * t.K, "scores-elementwise", "shape-axis"),
    Slip(START, lambda q, t: q @ t.K.T / t.D**0.5, "scaled-early", "scale"),
)
_SCALED = (
    Slip("hand_qk", lambda s, _: s, "not-scaled", "scale"),
    Slip("hand_qk", lambda s, t: s / t.D, "divided-by-d", "scale"),
    Slip("hand_qk", lambda s, t: s * t.D**0.5, "multiplied", "scale"),
    Slip("hand_qk", lambda s, t: _mask(s / t.D**0.5), "masked-early", "mask-application"),
)
_MASKED = (
    Slip("hand_scaled", lambda s, _: s, "not-masked", "mask-missing"),
    Slip("hand_scaled", lambda s, _: _mask(s, fill=0), "masked-with-zero", "mask-application"),
    Slip("hand_scaled", lambda s, _: _mask_transposed(s), "mask-transposed", "mask-shape"),
    Slip("hand_scaled", lambda s, _: _mask(0 * s), "mask-alone", "mask-application"),
    Slip("hand_qk", lambda s, _: _mask(s), "not-scaled", "scale"),
)
_WEIGHTS = (
    Slip("hand_scaled", lambda s, _: _softmax(s), "not-masked", "mask-missing"),
    Slip("hand_scaled", lambda s, _: _mask(_softmax(s), 0), "masked-late", "mask-application"),
    Slip("hand_scaled", lambda s, _: _softmax(_mask(s, 0)), "masked-with-zero", "mask-application"),
    Slip(
        "hand_scaled", lambda s, _: _softmax(_mask_transposed(s)), "mask-transposed", "mask-shape"
    ),
    Slip("hand_masked", lambda s, _: _softmax(s, axis=0), "softmax-columns", "softmax-axis"),
    Slip("hand_masked", lambda s, _: _softmax(s, axis=None), "softmax-whole", "softmax-axis"),
    Slip("hand_masked", lambda s, _: _shares(s), "no-exponential", "softmax-formula"),
    Slip("hand_masked", lambda s, _: np.exp(s), "not-normalised", "softmax-formula"),
    Slip("hand_masked", lambda s, _: _mask(s, fill=0), "no-softmax", "softmax-formula"),
    Slip("hand_qk", lambda s, _: _softmax(_mask(s)), "not-scaled", "scale"),
    Slip("hand_qk", lambda s, t: _softmax(_mask(s / t.D)), "divided-by-d", "scale"),
)
_OUTPUT = (
    *_output_slips("hand_weights"),
    Slip("hand_weights", lambda w, t: w.T @ t.V, "weights-transposed", "value-mix"),
    Slip("hand_weights", lambda w, t: t.V @ w, "values-first", "value-mix"),
    Slip("hand_scaled", lambda s, t: _softmax(s) @ t.V, "not-masked", "mask-missing"),
)
_UNMASKED_WEIGHTS = (
    Slip("hand_scaled", lambda s, _: _softmax(_mask(s)), "mask-kept", "mask-application"),
    Slip("hand_scaled", lambda s, _: _softmax(s, axis=0), "softmax-columns", "softmax-axis"),
    Slip("hand_scaled", lambda s, _: _shares(s), "no-exponential", "softmax-formula"),
    Slip("hand_scaled", lambda s, _: np.exp(s), "not-normalised", "softmax-formula"),
    Slip("hand_scaled", lambda s, _: s, "no-softmax", "softmax-formula"),
    Slip("hand_qk", lambda s, _: _softmax(s), "not-scaled", "scale"),
    Slip("hand_qk", lambda s, t: _softmax(s / t.D), "divided-by-d", "scale"),
)
_UNMASKED_OUTPUT = (
    *_output_slips("hand_unmasked_weights"),
    Slip("hand_weights", lambda w, t: w @ t.V, "mask-kept", "mask-application"),
)

# In order: a step's moves start only from steps above it.
STEPS = {
    "hand_qk": Step(START, lambda q, t: q @ t.K.T, _QK),
    "hand_scaled": Step("hand_qk", lambda s, t: s / t.D**0.5, _SCALED),
    "hand_masked": Step("hand_scaled", lambda s, _: _mask(s), _MASKED),
    "hand_weights": Step("hand_masked", lambda s, _: _softmax(s), _WEIGHTS),
    "hand_output": Step("hand_weights", lambda w, t: w @ t.V, _OUTPUT),
    "hand_unmasked_weights": Step(
        "hand_scaled", lambda s, _: _unmasked_softmax(s), _UNMASKED_WEIGHTS, first_row_only=True
    ),
    "hand_unmasked_output": Step(
        "hand_unmasked_weights", lambda w, t: w @ t.V, _UNMASKED_OUTPUT, first_row_only=True
    ),
}


def work_out(inputs: Inputs) -> dict[str, Array]:
    """Every step's right matrix, with both rows, and `START`."""
    right = {START: inputs.Q}
    for name, step in STEPS.items():
        right[name] = step(right[step.source], inputs)
    return right
