"""What the lab's functions returned, read as outputs and weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attention_grader.authoring import (
    TOLERANCE,
    Array,
    Observation,
    StudentFunction,
    close,
    finite,
)


class WeightsSeen(Observation):
    """The last part of each result is weights, or a mask. Attention's first is its output."""

    @property
    def weights(self) -> Array | None:
        """None unless the shape is right."""
        return _shaped(self.parts[-1], self.case.expected[-1])

    @property
    def output(self) -> Array | None:
        return _shaped(self.parts[0], self.case.expected[0])

    @property
    def weights_right(self) -> bool:
        return close(self.weights, self.case.expected[-1])

    @property
    def causal(self) -> bool:
        return bool(self.case.call.kwargs.get("causal", True))

    @property
    def batched(self) -> bool:
        return bool(self.case.expected[-1].ndim > 2)

    @property
    def axis(self) -> int:
        return int(self.case.call.kwargs.get("axis", -1))

    @property
    def overflowed(self) -> bool:
        if self.failure:
            return super().overflowed
        return self.weights is not None and not finite(self.weights)

    @property
    def symptom(self) -> tuple[bool, ...]:
        return self.right, self.failure is None, self.usable, self.overflowed, self.weights_right


Tested = StudentFunction[WeightsSeen]


def _shaped(array: Array | None, like: Array) -> Array | None:
    if array is None or array.shape != like.shape:
        return None
    return array.astype(np.float64, copy=False)


@dataclass(frozen=True)
class MaskPair:
    """One input, without the mask and with it."""

    unmasked: WeightsSeen
    masked: WeightsSeen

    @property
    def feature(self) -> str:
        return self.masked.case.feature

    @property
    def both(self) -> tuple[WeightsSeen, WeightsSeen]:
        return self.unmasked, self.masked


def mask_pairs(seen: Sequence[WeightsSeen]) -> list[MaskPair]:
    """The two calls of a pair were given the very same Q."""
    masked = {id(one.case.call.args[0]): one for one in seen if one.case.call.kwargs.get("causal")}
    return [MaskPair(one, masked[id(one.case.call.args[0])]) for one in seen if not one.causal]


def plain_pair(pairs: Sequence[MaskPair]) -> MaskPair:
    """The one in which all sizes are equal."""
    return next(pair for pair in pairs if pair.feature == "plain")


def first_of(seen: Sequence[WeightsSeen], feature: str) -> WeightsSeen:
    return next(one for one in seen if one.case.feature == feature)


def sums_to_one(weights: Array | None, axis: int = -1) -> bool:
    """As loose as it must be for weights that are each within the tolerance."""
    if weights is None:
        return False
    slack = TOLERANCE * (weights.shape[axis] + 1)
    return bool((np.abs(weights.sum(axis=axis) - 1) <= slack).all())


def last_matrix(array: Array) -> Array:
    """The last item of a batch: the one that code written for a single item gets wrong."""
    matrix: Array = array.reshape(-1, *array.shape[-2:])[-1]
    return matrix


def overflows(seen: Sequence[WeightsSeen], causal: bool) -> list[WeightsSeen]:
    """The extreme inputs that overflow, unless ordinary ones do too: then size is not to blame."""
    lost = [one for one in seen if one.causal == causal and one.overflowed]
    return lost if all(one.case.feature == "extreme" for one in lost) else []


def raw_scores(seen: WeightsSeen) -> Array:
    """QKᵀ, for the last item of a batch."""
    Q, K, _ = seen.case.call.args
    scores: Array = last_matrix(Q) @ last_matrix(K).T
    return scores


def root(seen: WeightsSeen) -> float:
    """√D."""
    return math.sqrt(seen.case.call.args[0].shape[-1])


def past(seen: WeightsSeen) -> Array:
    """True where a query may read a key under the causal mask."""
    tq, tk = seen.case.expected[-1].shape[-2:]
    return np.tri(tq, tk, dtype=bool)


def reads_future(seen: WeightsSeen) -> bool:
    """True when a future key has weight. NaN is not weight: it is a fault of another kind."""
    return seen.weights is not None and bool(
        ((np.abs(seen.weights) > TOLERANCE) & ~past(seen)).any()
    )
