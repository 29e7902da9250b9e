"""The right versions and planted bugs that each diagnosis probe is tried on.

A bug's name is the key of its description in messages.yaml.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from attention_grader.authoring import Suite
from solutions.oracle import Array, causal_mask, stable_softmax
from solutions.public import (
    VISIBLE_GAP,
    normalised,
    read_array,
    refuse_huge,
    require_equal,
    summing_to_exactly_one,
    with_equal_leading_axes,
)

Mask = NDArray[np.bool_]
Tokens = NDArray[Any]
Pairs = tuple[Tokens, Tokens, Mask]


def scores(Q: ArrayLike, K: ArrayLike) -> tuple[Array, Array]:
    queries, keys = with_equal_leading_axes(read_array(Q, "Q", 2), read_array(K, "K", 2))
    require_equal("the last axes of Q and K", queries.shape[-1], keys.shape[-1])
    refuse_huge((*queries.shape[:-1], keys.shape[-2]), queries.shape[-1])
    return queries, keys


def scaled_scores(Q: Array, K: Array) -> Array:
    return scores_not_scaled(Q, K) / float(np.sqrt(Q.shape[-1]))


def keys_not_transposed(Q: Array, K: Array) -> Array:
    """Stands a reshape in for the transpose, which is what makes the shape error go away."""
    return Q @ K.reshape(*K.shape[:-2], K.shape[-1], K.shape[-2]) / float(np.sqrt(Q.shape[-1]))


def queries_and_keys_swapped(Q: Array, K: Array) -> Array:
    return scaled_scores(K, Q)


def scores_not_scaled(Q: Array, K: Array) -> Array:
    return Q @ K.swapaxes(-1, -2)


def weights(scores: ArrayLike, mask: ArrayLike) -> tuple[Array, Mask]:
    logits, allowed = read_array(scores, "scores", 1), read_array(mask, "mask", 1) != 0
    shape = np.broadcast_shapes(logits.shape, allowed.shape)
    refuse_huge(shape)
    return np.broadcast_to(logits, shape), np.broadcast_to(allowed, shape)


def visible_exps(scores: Array) -> Array:
    exps: Array = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -VISIBLE_GAP))
    return exps


def right_weights(scores: Array, mask: Mask) -> Array:
    return summing_to_exactly_one(stable_softmax(np.where(mask, scores, -np.inf)))


def weights_over_queries(scores: Array, mask: Mask) -> Array:
    return normalised(visible_exps(scores) * mask, axis=max(-2, -scores.ndim))


def weights_masked_late(scores: Array, mask: Mask) -> Array:
    return normalised(visible_exps(scores)) * mask


def weights_not_normalised(scores: Array, mask: Mask) -> Array:
    return 2 * visible_exps(scores) * mask


def training_pairs(tokens: ArrayLike) -> tuple[Tokens]:
    ids = read_array(tokens, "tokens", 1).astype(np.int64)
    if ids.ndim != 1 or len(ids) < 2:
        raise ValueError(f"tokens must be one row of two or more ids; got shape {ids.shape}")
    refuse_huge((len(ids), len(ids)))
    return (ids,)


def right_pairs(tokens: Tokens) -> Pairs:
    return tokens[:-1], tokens[1:], causal_mask(len(tokens) - 1, len(tokens) - 1)


def targets_not_shifted(tokens: Tokens) -> Pairs:
    inputs, _, mask = right_pairs(tokens)
    return inputs, inputs, mask


def future_visible(tokens: Tokens) -> Pairs:
    inputs, targets, mask = right_pairs(tokens)
    return inputs, targets, np.ones_like(mask)


def next_token_visible(tokens: Tokens) -> Pairs:
    inputs, targets, _ = right_pairs(tokens)
    return inputs, targets, np.tri(len(inputs), k=1, dtype=bool)


def residual(x: ArrayLike, heads: ArrayLike, W_o: ArrayLike) -> tuple[Array, Array, Array]:
    stream, merged = read_array(x, "x", 2), read_array(heads, "heads", 2)
    projection = read_array(W_o, "W_o", 2)
    if stream.shape[:-1] != merged.shape[:-1] or projection.ndim != 2:
        raise ValueError("x must be [B, T, C], heads [B, T, E] and W_o [E, C]")
    require_equal("the width of heads and the rows of W_o", merged.shape[-1], len(projection))
    require_equal("the widths of x and W_o", stream.shape[-1], projection.shape[-1])
    refuse_huge(stream.shape, merged.shape[-1])
    return stream, merged, projection


def right_residual(x: Array, heads: Array, W_o: Array) -> Array:
    return x + heads @ W_o


def not_projected_back(x: Array, heads: Array, W_o: Array) -> Array:
    """Where the widths differ the sum is impossible, so the heads come back as they are."""
    return x + heads if x.shape == heads.shape else heads


def concatenated(x: Array, heads: Array, W_o: Array) -> Array:
    return np.concatenate([x, heads @ W_o], axis=-1)


def residual_dropped(x: Array, heads: Array, W_o: Array) -> Array:
    return heads @ W_o


def merge_heads(heads: ArrayLike) -> tuple[Array]:
    split = read_array(heads, "heads", 4)
    require_equal("the numbers of axes of heads and of [B, H, T, D]", split.ndim, 4)
    return (split,)


def merged_in_order(heads: Array, order: tuple[int, ...]) -> Array:
    batch, _, tokens, _ = heads.shape
    return heads.transpose(order).reshape(batch, tokens, -1)


def right_merge(heads: Array) -> Array:
    return merged_in_order(heads, (0, 2, 1, 3))


def merged_without_transpose(heads: Array) -> Array:
    return merged_in_order(heads, (0, 1, 2, 3))


def heads_interleaved(heads: Array) -> Array:
    return merged_in_order(heads, (0, 2, 3, 1))


SUITES = {
    "probe_scores": Suite(
        scores, (scaled_scores,), (keys_not_transposed, queries_and_keys_swapped, scores_not_scaled)
    ),
    "probe_weights": Suite(
        weights,
        (right_weights,),
        (weights_over_queries, weights_masked_late, weights_not_normalised),
    ),
    "probe_training_pairs": Suite(
        training_pairs, (right_pairs,), (targets_not_shifted, future_visible, next_token_visible)
    ),
    "probe_residual": Suite(
        residual, (right_residual,), (not_projected_back, concatenated, residual_dropped)
    ),
    "probe_merge_heads": Suite(
        merge_heads, (right_merge,), (merged_without_transpose, heads_interleaved)
    ),
}
