"""`multi_head_attention`: hidden inputs, and what goes wrong at each of its steps."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from solutions.attention_steps import faulty_step
from solutions.reference import merge_heads, multi_head_attention, softmax, split_heads

from attention_grader.authoring import Array, Chapter, Draw, Function, GradedFunction, Input
from solutions import heads as layout


def inputs(draw: Draw) -> Iterator[tuple[str, Input]]:
    def arrays(batch: tuple[int, ...], T: int, C: int) -> list[Array]:
        # Smaller weights for a wider input keep every softmax well away from 0 and 1.
        weights = [draw.tenths(C, C, limit=1 if C < 16 else 0.3) for _ in "qkvo"]
        return [draw.tenths(*batch, T, C), *weights]

    for feature, batch, T, H, D in layout.SIZES:
        given = arrays(batch, T, H * D)
        yield feature, Input(*given, H, causal=False)
        yield feature, Input(*given, H, causal=True)
    yield "default", Input(*arrays((), 4, 6), 2)

    # Scores of up to ±1e6, in rows of very different size. The first token may read only its
    # lowest score, so a mask must push the others lower than that.
    x = np.column_stack([[1000, -1000, 1, 999], draw.tenths(4)])
    for causal in False, True:
        W_q, W_k = np.eye(2), np.diag([-1.0, 1])
        yield "extreme", Input(x, W_q, W_k, *arrays((), 1, 2)[1:3], 2, causal=causal)


def hide(scores: Array, allowed: Array | None = None, fill: float = -np.inf) -> Array:
    return np.where(past(scores) if allowed is None else allowed, scores, fill)


def past(scores: Array, ahead: int = 0) -> Array:
    return np.tri(scores.shape[-1], k=ahead, dtype=bool)


def model(
    x: Array,
    W_q: Array,
    W_k: Array,
    W_v: Array,
    W_o: Array,
    heads: int,
    causal: bool = True,
    *,
    project: Function = lambda x, q, k, v: (x @ q, x @ k, x @ v),
    split: Function = split_heads,
    match: Function = lambda Q, K: Q @ K.swapaxes(-1, -2),
    divisor: Function = lambda T, H, D: D**0.5,
    flag: Function = bool,
    mask: Function = hide,
    weigh: Function = softmax,
    late: Function = lambda weights, D, causal: weights,
    mix: Function = lambda weights, K, V: weights @ V,
    merge: Function = merge_heads,
    output: Function = lambda merged, W_o, x: merged @ W_o,
) -> Any:
    """The reference, with each step open to replacement."""
    Q, K, V = (split(each, heads) for each in project(x, W_q, W_k, W_v))
    T, D = x.shape[-2], x.shape[-1] // heads
    scores = match(Q, K) / divisor(T, heads, D)
    weights = late(weigh(mask(scores) if flag(causal) else scores), D, causal)
    return output(merge(mix(weights, K, V)), W_o, x)


def _one_head(x: Array, heads: int) -> Array:
    return split_heads(x, 1)


def _unshifted(scores: Array, shift: Array | float = 0) -> Array:
    exps = np.exp(scores - shift)
    weights: Array = exps / exps.sum(axis=-1, keepdims=True)
    return weights


def _shifted_exps(scores: Array) -> Array:
    exps: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return exps


def _without_keepdims(scores: Array) -> Array:
    exps = np.exp(scores - scores.max(axis=-1))
    weights: Array = exps / exps.sum(axis=-1)
    return weights


def _vary_projections(vary: Function) -> None:
    vary("projection.transposed", project=lambda x, q, k, v: (x @ q.T, x @ k.T, x @ v.T))
    vary(
        "projection.transposed",
        project=lambda x, q, k, v: (x @ q.T, x @ k.T, x @ v.T),
        output=lambda merged, W_o, x: merged @ W_o.T,
    )
    vary("projection.transposed", output=lambda merged, W_o, x: merged @ W_o.T)
    vary("projection.on-the-left", project=lambda x, q, k, v: (q @ x, k @ x, v @ x))
    vary("projection.skipped", project=lambda x, q, k, v: (x, x, x))
    vary("projection.skipped", project=lambda x, q, k, v: (x @ q, x @ k, x))
    vary("projection.swapped", project=lambda x, q, k, v: (x @ k, x @ q, x @ v))
    for chosen in "qqq", "qqv", "kkv", "qvv", "qvk":
        vary("projection.reused", project=partial(_project_with, chosen))
    vary("projection.values", project=lambda x, q, k, v: (x @ q, x @ k, x @ k))
    vary("projection.values", project=lambda x, q, k, v: (x @ q, x @ k, x @ q))
    vary("projection.no-output", output=lambda merged, W_o, x: merged)
    vary("residual.in-attention", output=lambda merged, W_o, x: x + merged @ W_o)


def _project_with(chosen: str, x: Array, *weights: Array) -> list[Array]:
    return [x @ weights["qkv".index(letter)] for letter in chosen]


def _vary_heads(vary: Function) -> None:
    vary("head-layout.split-by-reshape", split=layout.split_by_reshape)
    vary("head-layout.merge-by-reshape", merge=layout.merge_by_reshape)
    vary(
        "head-layout.split-by-reshape", split=layout.split_by_reshape, merge=layout.merge_by_reshape
    )
    vary("head-layout.split-interleaved", split=layout.split_interleaved)
    vary("head-layout.merge-interleaved", merge=layout.merge_interleaved)
    vary(
        "head-layout.split-interleaved",
        split=layout.split_interleaved,
        merge=layout.merge_interleaved,
    )
    vary("head-layout.reversed", merge=layout.merge_reversed)
    vary("head-layout.averaged", merge=lambda x: np.tile(x.mean(axis=-3), x.shape[-3]))
    vary("head-layout.averaged", merge=lambda x: np.tile(x.sum(axis=-3), x.shape[-3]))
    vary("head-layout.one-head", split=_one_head)
    vary("head-layout.one-head", split=_one_head, divisor=lambda T, H, D: (H * D) ** 0.5)
    vary("head-layout.heads-as-width", split=layout.split_by_width, divisor=lambda T, H, D: H**0.5)
    vary(
        "head-layout.tokens-first",
        split=layout.split_tokens_first,
        merge=lambda x: x.reshape(*x.shape[:-2], -1),
    )


def _vary_weights(vary: Function) -> None:
    vary("scores.not-transposed", match=lambda Q, K: Q @ K.reshape(K.swapaxes(-1, -2).shape))
    vary("scores.not-transposed", match=lambda Q, K: Q @ K)
    vary("scores.all-axes-reversed", match=lambda Q, K: Q @ K.T)
    vary("scale.none", divisor=lambda T, H, D: 1)
    vary("scale.full-width", divisor=lambda T, H, D: (H * D) ** 0.5)
    vary("scale.no-root", divisor=lambda T, H, D: D)
    vary("scale.multiplied", divisor=lambda T, H, D: D**-0.5)
    vary("scale.heads", divisor=lambda T, H, D: H**0.5)
    vary("scale.tokens", divisor=lambda T, H, D: T**0.5)
    vary("scale.late", divisor=lambda T, H, D: 1, late=lambda weights, D, _: weights / D**0.5)
    vary("softmax.over-queries", weigh=lambda s: softmax(s, axis=-2))
    vary("softmax.other-axis", weigh=lambda s: softmax(s, axis=-3))
    vary("softmax.other-axis", weigh=lambda s: softmax(s, axis=(-2, -1)))
    vary("softmax.other-axis", weigh=lambda s: softmax(s, axis=None))
    vary("softmax.keepdims", weigh=lambda s: _shifted_exps(s) / _shifted_exps(s).sum(axis=-1))
    vary("softmax.keepdims", weigh=lambda s: _unshifted(s, s.max(axis=-1)))
    vary("softmax.keepdims", weigh=_without_keepdims)
    vary(
        "softmax.over-queries",
        weigh=lambda s: _shifted_exps(s) / _shifted_exps(s).sum(axis=-2, keepdims=True),
    )
    vary("softmax.missing", weigh=lambda s: np.where(np.isinf(s), 0, s))
    vary("softmax.not-normalised", weigh=_shifted_exps)
    vary("softmax.not-normalised", weigh=np.exp)
    vary("softmax.twice", weigh=lambda s: softmax(softmax(s)))
    vary("softmax.unstable", weigh=_unshifted)
    vary("softmax.unstable", weigh=lambda s: _unshifted(s, s.max()))
    vary("scores.weights-transposed", mix=lambda weights, K, V: weights.swapaxes(-1, -2) @ V)


def _vary_mask(vary: Function) -> None:
    vary("mask.missing", flag=lambda causal: False)
    vary("mask.always", flag=lambda causal: True)
    vary("mask.reversed-flag", flag=lambda causal: not causal)
    vary("mask.transposed", mask=lambda s: hide(s, past(s).T))
    vary("mask.one-ahead", mask=lambda s: hide(s, past(s, 1)))
    # These leave a row with nothing to read, and what that gives depends on how it is hidden.
    for hiding in hide, partial(hide, fill=-1e9), lambda s, allowed: s - 1e9 * ~allowed:
        vary("mask.inverted", mask=lambda s, hiding=hiding: hiding(s, ~past(s)))
        vary("mask.hides-self", mask=lambda s, hiding=hiding: hiding(s, past(s, -1)))
    vary("mask.zero", mask=partial(hide, fill=0))
    vary("mask.zero", mask=lambda s: s + past(s))
    vary("mask.not-a-number", mask=lambda s: s + ~past(s) * -np.inf)
    vary(
        "mask.late",
        flag=lambda causal: False,
        late=lambda weights, D, causal: hide(weights, fill=0) if causal else weights,
    )


def declare(chapter: Chapter, uses: Sequence[GradedFunction]) -> GradedFunction:
    attention = chapter.function(multi_head_attention, uses=uses, diagnose=faulty_step)
    attention.inputs(inputs)
    for vary_step in _vary_projections, _vary_heads, _vary_weights, _vary_mask:
        vary_step(partial(attention.vary, model))
    return attention
