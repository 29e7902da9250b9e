"""Recovering from a matrix of weights how it was made from a matrix of scores.

Whatever is built on an exponential fits `log w[i, j] = slope·s[i, j] + row[i] + column[j]`.
The slope is the scale, and the row and column terms tell how the weights were normalised.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from attention_grader.authoring import Array, close, finite
from solutions.lab.observations import sums_to_one

Normalisation = Literal["rows", "wrong_axis", "epsilon", "constant", "none", "unclear"]
# A corner of this size settles the fit, however long the input is.
CORNER = 7
# In log-weights: above the noise of single precision, below any other formula's difference.
FIT_TOLERANCE = 1e-4
# Equations beyond the unknowns, so that a fit is evidence and not a coincidence.
SPARE_EQUATIONS = 2


@dataclass(frozen=True)
class WeightFit:
    slope: float
    normalisation: Normalisation

    def has_slope(self, slope: float) -> bool:
        return abs(self.slope - slope) <= FIT_TOLERANCE * max(abs(slope), 0.1)


def row_softmax(logits: Array) -> Array:
    """For ordinary logits, which need no shift."""
    exps = np.exp(logits)
    weights: Array = exps / exps.sum(axis=-1, keepdims=True)
    return weights


def recover(scores: Array, weights: Array) -> WeightFit | None:
    """The fit of these weights, or None if there is none. Zero weights are left out."""
    if not finite(weights) or (weights < 0).any():
        return None
    corner_scores, corner = scores[:CORNER, :CORNER], weights[:CORNER, :CORNER]
    rows, columns = np.nonzero(corner > 1e-200)
    by_row = np.column_stack([corner_scores[rows, columns], np.eye(CORNER)[rows]])
    logs = np.log(corner[rows, columns])

    if (slope := _slope(by_row, logs)) is not None:
        return WeightFit(slope, _row_normalisation(weights))
    if (slope := _slope(np.column_stack([by_row, np.eye(CORNER)[columns]]), logs)) is not None:
        crossed = not sums_to_one(weights) or _shifted_crosswise(slope * scores, weights)
        return WeightFit(slope, "wrong_axis" if crossed else "unclear")
    return None


def _slope(design: Array, logs: Array) -> float | None:
    if len(logs) <= SPARE_EQUATIONS:
        return None
    terms, _, rank, _ = np.linalg.lstsq(design, logs, rcond=None)
    fits = np.abs(design @ terms - logs).max() <= FIT_TOLERANCE
    if not fits or len(logs) < rank + SPARE_EQUATIONS:
        return None
    # Scores that the row and column terms could stand in for leave the slope open.
    return float(terms[0]) if np.linalg.matrix_rank(design[:, 1:]) < rank else None


def _row_normalisation(weights: Array) -> Normalisation:
    totals = weights.sum(axis=-1)
    if close(totals, np.ones_like(totals)):
        return "rows"
    if close(totals.sum(), np.array(1.0), 1e-4) or (weights == 1).all():
        return "wrong_axis"
    if ((totals > 0.9) & (totals < 1 + 1e-9)).all():
        return "epsilon"
    return "constant" if close(totals, np.full_like(totals, totals[0])) else "none"


def _shifted_crosswise(logits: Array, weights: Array) -> bool:
    """True when the maxima were subtracted across the rows, as without `keepdims`."""
    for maxima in logits.max(axis=0), logits.max(axis=1):
        if len(maxima) == logits.shape[1]:
            shifted = np.where(weights > 0, logits - maxima, -np.inf)
            if close(weights, row_softmax(shifted), FIT_TOLERANCE):
                return True
    return False
