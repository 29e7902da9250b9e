"""The five functions. Every expected value of the hidden checks comes from here."""

import numpy as np

from attention_grader.authoring import Array, Function


def split_heads(x: Array, heads: int) -> Array:
    if heads < 1 or x.shape[-1] % heads:
        raise ValueError(f"heads must divide the last axis of x; got {heads} and {x.shape[-1]}")
    return x.reshape(*x.shape[:-1], heads, -1).swapaxes(-2, -3)


def merge_heads(x: Array) -> Array:
    tokens_first = x.swapaxes(-2, -3)
    return tokens_first.reshape(*tokens_first.shape[:-2], -1)


def softmax(scores: Array, axis: int | tuple[int, ...] | None = -1) -> Array:
    exps = np.exp(scores - scores.max(axis=axis, keepdims=True))
    weights: Array = exps / exps.sum(axis=axis, keepdims=True)
    return weights


def multi_head_attention(
    x: Array, W_q: Array, W_k: Array, W_v: Array, W_o: Array, heads: int, causal: bool = True
) -> Array:
    Q, K, V = (split_heads(x @ W, heads) for W in (W_q, W_k, W_v))
    scores = Q @ K.swapaxes(-1, -2) / np.sqrt(Q.shape[-1])
    if causal:
        scores = np.where(np.tri(x.shape[-2], dtype=bool), scores, -np.inf)
    output: Array = merge_heads(softmax(scores) @ V) @ W_o
    return output


def layer_norm(x: Array, gain: Array, bias: Array, eps: float = 1e-5) -> Array:
    centred = x - x.mean(axis=-1, keepdims=True)
    output: Array = centred / np.sqrt(x.var(axis=-1, keepdims=True) + eps) * gain + bias
    return output


def decoder_block(
    x: Array, attend: Function, feed_forward: Function, norm_1: Function, norm_2: Function
) -> Array:
    attended = x + attend(norm_1(x))
    output: Array = attended + feed_forward(norm_2(attended))
    return output
