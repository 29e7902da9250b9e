"""The right versions and planted bugs that each `check_*` function is tried on.

A planted bug must be fair: any honest check of its property catches it, even on the symmetric
two-token example. So the bugs are blatant, and never raise. A bug's name is the key of its
description in messages.yaml.
"""

import operator

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike, NDArray

from attention_grader.authoring import Function, Suite
from solutions.arguments import (
    leading_axes,
    read_array,
    read_queries_and_keys,
    refuse_huge,
    require_equal,
)
from solutions.oracle import Array, causal_mask, single_head_attention, stable_softmax

Result = tuple[Array, Array]
# A planted bug keeps every score this close to its row's best, so that no input hides it.
VISIBLE_GAP = 2.0
# Logits whose maximum is this near 0 are what a check compares with, and must come out right.
ALREADY_SHIFTED = 30


def attention(
    Q: ArrayLike, K: ArrayLike, V: ArrayLike, causal: bool = True
) -> tuple[Array, Array, Array, bool]:
    queries, keys = read_queries_and_keys(Q, K)
    values = read_array(V, "V", 2)
    require_equal("the numbers of keys and of values", keys.shape[-2], values.shape[-2])
    batch = leading_axes(queries, keys, values)
    refuse_huge((*batch, queries.shape[-2], values.shape[-1]), keys.shape[-2])
    return queries, keys, values, bool(causal)


def softmax(x: ArrayLike, axis: int = -1) -> tuple[Array, int]:
    logits = read_array(x, "x", 1)
    return logits, normalize_axis_index(axis, logits.ndim)


def summing_to_exactly_one(weights: Array, axis: int = -1) -> Array:
    """Move the rounding error into one weight, so that a check may say `sum == 1`."""
    if (weights.sum(axis=axis) == 1).all():
        return weights
    rows = weights.swapaxes(axis, -1).copy()
    flat = rows.reshape(-1, rows.shape[-1])
    every_row = np.arange(len(flat))
    # The last weight that can bear it is added last, which makes the correction exact.
    last = flat.shape[-1] - 1 - (flat[:, ::-1] > 1e-9).argmax(axis=-1)
    flat[every_row, last] += 1 - flat.sum(axis=-1)
    flat[every_row, last] += 1 - flat.sum(axis=-1)
    return rows.swapaxes(axis, -1)


def scaled_scores(Q: Array, K: Array) -> Array:
    scores: Array = Q @ K.swapaxes(-1, -2) / np.sqrt(Q.shape[-1])
    return scores


def readable(Q: Array, K: Array, causal: bool) -> NDArray[np.bool_]:
    return causal_mask(Q.shape[-2], K.shape[-2]) | (not causal)


def mix(weights: Array, V: Array) -> Result:
    return weights @ V, weights


def reference(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    _, weights = single_head_attention(Q, K, V, causal)
    return mix(summing_to_exactly_one(weights), V)


def additive_mask(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    penalty = np.where(readable(Q, K, causal), 0.0, -np.inf)
    return mix(summing_to_exactly_one(stable_softmax(scaled_scores(Q, K) + penalty)), V)


def finite_fill(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    scores = np.where(readable(Q, K, causal), scaled_scores(Q, K), -1e300)
    return mix(summing_to_exactly_one(stable_softmax(scores)), V)


def visible_exps(scores: Array) -> Array:
    exps: Array = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -VISIBLE_GAP))
    return exps


def normalised(exps: Array, axis: int = -1) -> Array:
    totals = exps.sum(axis=axis, keepdims=True)
    weights: Array = exps / np.where(totals > 0, totals, 1)
    return weights


def no_mask(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    return mix(normalised(visible_exps(scaled_scores(Q, K))), V)


def mask_faces_future(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    allowed = causal_mask(K.shape[-2], Q.shape[-2]).T | (not causal)
    allowed[:, -1] = True
    return mix(normalised(visible_exps(scaled_scores(Q, K)) * allowed), V)


def rows_not_normalised(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    exps = np.exp(VISIBLE_GAP + 1) * visible_exps(scaled_scores(Q, K))
    return mix(exps * readable(Q, K, causal), V)


def masked_after_softmax(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    return mix(normalised(visible_exps(scaled_scores(Q, K))) * readable(Q, K, causal), V)


def normalised_over_queries(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    return mix(normalised(visible_exps(scaled_scores(Q, K)) * readable(Q, K, causal), -2), V)


def always_masks(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    return reference(Q, K, V, causal=True)


def never_masks(Q: Array, K: Array, V: Array, causal: bool) -> Result:
    return reference(Q, K, V, causal=False)


def shifted_softmax(x: Array, axis: int) -> Array:
    return summing_to_exactly_one(stable_softmax(x, axis), axis)


def long_double_sum(x: Array, axis: int) -> Array:
    exps = np.exp(x - x.max(axis=axis, keepdims=True))
    totals = exps.sum(axis=axis, keepdims=True, dtype=np.longdouble).astype(np.float64)
    return summing_to_exactly_one(exps / totals, axis)


def overflows(x: Array, axis: int) -> Array:
    """Loses a whole slice of large logits once one, of either sign, is beyond exp's range."""
    beyond = (np.isfinite(x) & np.isinf(np.exp(np.abs(x)))).any(axis=axis, keepdims=True)
    large = np.abs(x.max(axis=axis, keepdims=True)) > ALREADY_SHIFTED
    return np.where(beyond & large, np.nan, shifted_softmax(x, axis))


def bounded_mask(tq: int, tk: int) -> NDArray[np.bool_]:
    refuse_huge((max(operator.index(tq), 1), max(operator.index(tk), 1)))
    return causal_mask(tq, tk)


# What takes the place of a student's faulty function while its callers are diagnosed.
STAND_INS: dict[str, Function] = {
    "stable_softmax": lambda *args, **kwargs: stable_softmax(*softmax(*args, **kwargs)),
    "causal_mask": bounded_mask,
    "single_head_attention": lambda *args, **kwargs: reference(*attention(*args, **kwargs)),
}

RIGHT_ATTENTION = (reference, additive_mask, finite_fill)

SUITES = {
    "check_future_zero": Suite(attention, RIGHT_ATTENTION, (no_mask, mask_faces_future)),
    "check_rows_sum_to_one": Suite(
        attention,
        RIGHT_ATTENTION,
        (rows_not_normalised, masked_after_softmax, normalised_over_queries),
    ),
    "check_mask_ablation": Suite(attention, RIGHT_ATTENTION, (always_masks, never_masks)),
    "check_stable_softmax": Suite(softmax, (shifted_softmax, long_double_sum), (overflows,)),
}
