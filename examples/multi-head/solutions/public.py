"""What each `check_*` function is tried on. Students get this file, so it holds no solution.

Every planted bug is built on `right`: the reference in the grader, and in the notebook the
student's own function.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Function = Callable[..., Array]

# A check's arguments are untrusted. This holds for each array, and for attention's scores.
MOST_ELEMENTS = 2_000_000


def _array(value: ArrayLike, name: str, least_axes: int, shape: tuple[int, ...] = ()) -> Array:
    array = np.asarray(value, dtype=np.float64)
    if array.ndim < least_axes or not array.size or (shape and array.shape != shape):
        raise ValueError(f"{name} cannot have the shape {array.shape}")
    if array.size > MOST_ELEMENTS:
        raise ValueError(f"{name} is too large for a check; keep it within {MOST_ELEMENTS:,}")
    return array


def read_split(x: ArrayLike, heads: int) -> tuple[Array, int]:
    tokens = _array(x, "x", 2)
    if operator.index(heads) < 1 or tokens.shape[-1] % heads:
        raise ValueError(f"heads must divide the last axis of x; got {heads} and {tokens.shape}")
    return tokens, int(heads)


def read_attention(
    x: ArrayLike,
    W_q: ArrayLike,
    W_k: ArrayLike,
    W_v: ArrayLike,
    W_o: ArrayLike,
    heads: int,
    causal: bool = True,
) -> tuple[Any, ...]:
    tokens, heads = read_split(x, heads)
    T, C = tokens.shape[-2:]
    if tokens.size // C * heads * T > MOST_ELEMENTS:
        raise ValueError(f"x is too large for a check; keep the scores within {MOST_ELEMENTS:,}")
    matrices = (_array(W, "each W", 2, (C, C)) for W in (W_q, W_k, W_v, W_o))
    return tokens, *matrices, heads, bool(causal)


def read_norm(
    x: ArrayLike, gain: ArrayLike, bias: ArrayLike, eps: float = 1e-5
) -> tuple[Array, Array, Array, float]:
    tokens = _array(x, "x", 1)
    gains, biases = (np.full(tokens.shape[-1], each, dtype=np.float64) for each in (gain, bias))
    return tokens, gains, biases, float(eps)


def split_by_reshape(right: Function, x: Array, heads: int) -> Array:
    return x.reshape(right(x, heads).shape)


def split_interleaved(right: Function, x: Array, heads: int) -> Array:
    return right(x[..., np.argsort(np.arange(x.shape[-1]) % heads, kind="stable")], heads)


def _gentle(x: Array, W_q: Array, W_k: Array) -> Array:
    """W_q, shrunk until no score can hide a key from a check."""
    largest = np.linalg.norm(x @ W_q, axis=-1).max() * np.linalg.norm(x @ W_k, axis=-1).max()
    return W_q / max(1.0, float(largest) / 2)


def no_mask(right: Function, x: Array, W_q: Array, W_k: Array, *rest: Any) -> Array:
    return right(x, _gentle(x, W_q, W_k), W_k, *rest[:-1], False)


def mask_faces_future(right: Function, x: Array, W_q: Array, W_k: Array, *rest: Any) -> Array:
    return np.flip(right(np.flip(x, -2), _gentle(x, W_q, W_k), W_k, *rest), -2)


def not_centred(right: Function, x: Array, gain: Array, bias: Array, eps: float) -> Array:
    return right(x, gain, bias + gain, eps)


def not_scaled(right: Function, x: Array, gain: Array, bias: Array, eps: float) -> Array:
    return right(x, 3 * gain, bias, eps)


def over_tokens(right: Function, x: Array, gain: Array, bias: Array, eps: float) -> Array:
    turned = x.swapaxes(-1, -2) if x.ndim > 1 else x[:, None]
    ones = np.ones(turned.shape[-1])
    return right(turned, ones, 0 * ones, eps).swapaxes(-1, -2).reshape(x.shape) * gain + bias
