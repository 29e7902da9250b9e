"""What each `check_*` function is tried on. Students get this file, so it holds no solution.

Every version is built on `right`: the reference in the grader, and in the notebook the student's
own function. A planted bug must be fair: any honest check of its property catches it, even on the
symmetric two-token example. So the bugs are blatant, and never raise. A bug's name is the key of
its description in messages.yaml.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Result = tuple[Array, Array]
Attention = Callable[[Array, Array, Array, bool], Result]
Softmax = Callable[[Array, int], Array]

# The arguments are untrusted: a few small arrays can ask for a product that fills the machine.
# These hold for all that goes in together, and for all that comes out.
MAX_ELEMENTS = 8_000_000
MAX_MULTIPLICATIONS = 1_000_000_000
# A planted bug keeps every score this close to its row's best, so that no input hides it.
VISIBLE_GAP = 2.0
# Logits whose maximum is this near 0 are what a check compares with, and must come out right.
ALREADY_SHIFTED = 30


def read_array(value: ArrayLike, name: str, min_axes: int) -> Array:
    array = np.asarray(value, dtype=np.float64)
    if array.ndim < min_axes or array.size == 0:
        raise ValueError(f"{name} needs {min_axes} or more axes, none empty; got {array.shape}")
    return array


def require_equal(what: str, first: int, second: int) -> None:
    if first != second:
        raise ValueError(f"{what} must be equal; got {first} and {second}")


def refuse_huge(shape: tuple[int, ...], terms: int = 1) -> None:
    """Refuse numbers of this shape, each a sum of `terms` products, if they are too costly."""
    elements = math.prod(shape)
    if elements > MAX_ELEMENTS or elements * terms > MAX_MULTIPLICATIONS:
        raise ValueError(f"this input is too large for a check: it needs {elements:,} numbers")


def with_equal_leading_axes(*arrays: Array) -> tuple[Array, ...]:
    if len(shapes := {array.shape[:-2] for array in arrays}) == 1:
        return arrays
    batch = np.broadcast_shapes(*shapes)
    return tuple(np.broadcast_to(array, batch + array.shape[-2:]) for array in arrays)


def attention(
    Q: ArrayLike, K: ArrayLike, V: ArrayLike, causal: bool = True
) -> tuple[Array, Array, Array, bool]:
    arrays = read_array(Q, "Q", 2), read_array(K, "K", 2), read_array(V, "V", 2)
    queries, keys, values = with_equal_leading_axes(*arrays)
    (*rows, d), (tk, dv) = queries.shape, values.shape[-2:]
    require_equal("the last axes of Q and K", d, keys.shape[-1])
    require_equal("the numbers of keys and of values", keys.shape[-2], tk)
    refuse_huge((queries.size + keys.size + values.size,))
    refuse_huge((*rows, tk + dv), tk * (d + dv) // (tk + dv))
    return queries, keys, values, bool(causal)


def softmax(x: ArrayLike, axis: int = -1) -> tuple[Array, int]:
    logits = read_array(x, "x", 1)
    refuse_huge(logits.shape)
    if not -logits.ndim <= operator.index(axis) < logits.ndim:
        raise ValueError(f"axis {axis} is out of bounds for {logits.ndim} axes")
    return logits, int(axis)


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


def normalised(shares: Array, axis: int = -1) -> Array:
    totals = shares.sum(axis=axis, keepdims=True)
    weights: Array = shares / np.where(totals > 0, totals, 1)
    return weights


def _with_output(weights: Array, V: Array) -> Result:
    return np.matmul(weights, V), weights


def _visible(right: Attention, Q: Array, K: Array, V: Array) -> Array:
    """Each key's share beside the best key's, without the mask."""
    weights = right(Q, K, V[..., :1], False)[1]
    shares: Array = weights / weights.max(axis=-1, keepdims=True)
    np.maximum(shares, np.exp(-VISIBLE_GAP), out=shares)
    return shares


def _readable(right: Attention, Q: Array, K: Array, causal: bool) -> Array:
    queries, keys = np.zeros((Q.shape[-2], 1)), np.zeros((K.shape[-2], 1))
    equal_shares = right(queries, keys, keys, causal)[1]
    allowed: Array = equal_shares > equal_shares[:, :1] / 2
    return allowed


def right_attention(right: Attention, Q: Array, K: Array, V: Array, causal: bool) -> Result:
    output, weights = right(Q, K, V, causal)
    # A student's right function may leave a trace of weight where the notebook promises 0.
    if weights[..., 0, -1].any() and causal:
        weights = weights * _readable(right, Q, K, causal)
    return output, summing_to_exactly_one(weights)


def no_mask(right: Attention, Q: Array, K: Array, V: Array, causal: bool) -> Result:
    return _with_output(normalised(_visible(right, Q, K, V)), V)


def mask_faces_future(right: Attention, Q: Array, K: Array, V: Array, causal: bool) -> Result:
    allowed = _readable(right, K, Q, causal).T
    allowed[:, -1] = True
    return _with_output(normalised(_visible(right, Q, K, V) * allowed), V)


def rows_not_normalised(right: Attention, Q: Array, K: Array, V: Array, causal: bool) -> Result:
    too_much = np.exp(VISIBLE_GAP + 1) * _readable(right, Q, K, causal)
    return _with_output(_visible(right, Q, K, V) * too_much, V)


def masked_after_softmax(right: Attention, Q: Array, K: Array, V: Array, causal: bool) -> Result:
    return _with_output(normalised(_visible(right, Q, K, V)) * _readable(right, Q, K, causal), V)


def normalised_over_queries(right: Attention, Q: Array, K: Array, V: Array, causal: bool) -> Result:
    shares = _visible(right, Q, K, V) * _readable(right, Q, K, causal)
    return _with_output(normalised(shares, -2), V)


def always_masks(right: Attention, Q: Array, K: Array, V: Array, causal: bool) -> Result:
    return right_attention(right, Q, K, V, True)


def never_masks(right: Attention, Q: Array, K: Array, V: Array, causal: bool) -> Result:
    return right_attention(right, Q, K, V, False)


def right_softmax(right: Softmax, x: Array, axis: int) -> Array:
    return summing_to_exactly_one(right(x, axis), axis)


def overflows(right: Softmax, x: Array, axis: int) -> Array:
    """Loses a whole slice of large logits once one, of either sign, is beyond exp's range."""
    beyond = (np.isfinite(x) & np.isinf(np.exp(np.abs(x)))).any(axis=axis, keepdims=True)
    large = np.abs(np.amax(x, axis, keepdims=True)) > ALREADY_SHIFTED
    return np.where(beyond & large, np.nan, right_softmax(right, x, axis))
