"""Attention seen on one input both ways: the difference between the two is the mask."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attention_grader.checks.lab.arrays import TOLERANCE, Array, last_matrix
from attention_grader.checks.lab.cases import Feature
from attention_grader.checks.lab.observe import Seen


@dataclass(frozen=True)
class Scene:
    unmasked: Seen
    masked: Seen

    @property
    def feature(self) -> Feature:
        return self.masked.case.feature

    @property
    def both(self) -> tuple[Seen, Seen]:
        return self.unmasked, self.masked


def scenes_of(seen: Sequence[Seen]) -> list[Scene]:
    """The first is the plain scene, in which all sizes are equal."""
    return [Scene(*pair) for pair in zip(seen[0::2], seen[1::2], strict=False)]


def overflows(seen: Sequence[Seen], causal: bool) -> list[Seen]:
    """The extreme inputs that overflow, unless ordinary ones do too: then size is not to blame."""
    lost = [one for one in seen if one.case.causal == causal and one.overflowed]
    return lost if all(one.case.feature == "extreme" for one in lost) else []


def raw_scores(seen: Seen) -> Array:
    """QKᵀ, for the last item of a batch."""
    Q, K, _ = seen.case.call.args
    scores: Array = last_matrix(Q) @ last_matrix(K).T
    return scores


def root(seen: Seen) -> float:
    """√D."""
    return math.sqrt(seen.case.call.args[0].shape[-1])


def past(seen: Seen) -> Array:
    """True where a query may read a key under the causal mask."""
    tq, tk = seen.case.expected[-1].shape[-2:]
    return np.tri(tq, tk, dtype=bool)


def reads_future(seen: Seen) -> bool:
    """True when a future key has weight. NaN is not weight: it is a fault of another kind."""
    return seen.weights is not None and bool(
        ((np.abs(seen.weights) > TOLERANCE) & ~past(seen)).any()
    )
