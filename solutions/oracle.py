"""The lab's reference solution. Every expected value of the hidden checks comes from here."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def stable_softmax(x: ArrayLike, axis: int = -1) -> Array:
    logits = np.asarray(x, dtype=np.float64)
    exps = np.exp(logits - logits.max(axis=axis, keepdims=True))
    weights: Array = exps / exps.sum(axis=axis, keepdims=True)
    return weights


def causal_mask(tq: int, tk: int) -> NDArray[np.bool_]:
    return np.arange(tk)[None, :] <= np.arange(tq)[:, None]


def single_head_attention(Q: Array, K: Array, V: Array, causal: bool = True) -> tuple[Array, Array]:
    scores = Q @ K.swapaxes(-1, -2) / np.sqrt(Q.shape[-1])
    if causal:
        scores = np.where(causal_mask(Q.shape[-2], K.shape[-2]), scores, -np.inf)
    weights = stable_softmax(scores, axis=-1)
    return weights @ V, weights
