"""`decoder_block`: hidden inputs, and the ways to wire its two halves wrongly."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from solutions.reference import decoder_block

from attention_grader.authoring import (
    Array,
    Chapter,
    Draw,
    Formula,
    Function,
    GradedFunction,
    Input,
)

# Simple enough to follow by hand, and such that no two orders of them give the same numbers.
PARTS = (
    Formula("np.cumsum(np.tanh(x), axis=-2)"),
    Formula("np.sin(x) + x / 4"),
    Formula("x / 2 - 1"),
    Formula("2 * x + 0.5"),
)

# How half of a block is miswired. Each takes its input, its layer, its norm and the other norm.
HALVES: dict[str, Function] = {
    "residual.missing": lambda x, layer, norm, other: layer(norm(x)),
    "residual.from-normed": lambda x, layer, norm, other: norm(x) + layer(norm(x)),
    "residual.not-added": lambda x, layer, norm, other: x - layer(norm(x)),
    "block-order.post-norm": lambda x, layer, norm, other: norm(x + layer(x)),
    "block-order.norm-after-layer": lambda x, layer, norm, other: x + norm(layer(x)),
    "block-order.no-norm": lambda x, layer, norm, other: x + layer(x),
    "block-order.other-norm": lambda x, layer, norm, other: x + layer(other(x)),
    "block-order.half-missing": lambda x, layer, norm, other: x,
}


def inputs(draw: Draw) -> Iterator[tuple[str, Input]]:
    yield "plain", Input(draw.tenths(3, 4), *PARTS)
    yield "plain", Input(draw.tenths(5, 2), *PARTS[1::-1], *PARTS[:1:-1])
    yield "batch", Input(draw.tenths(2, 3, 4), *PARTS)
    yield "batch", Input(draw.tenths(2, 2, 4, 3), *PARTS)
    yield "single", Input(draw.tenths(1, 1, 3), *PARTS)


def _pre_norm(x: Array, layer: Function, norm: Function, other: Function) -> Any:
    return x + layer(norm(x))


def model(
    x: Array,
    attend: Function,
    feed_forward: Function,
    norm_1: Function,
    norm_2: Function,
    *,
    first: Function = _pre_norm,
    second: Function = _pre_norm,
) -> Any:
    return second(first(x, attend, norm_1, norm_2), feed_forward, norm_2, norm_1)


def declare(chapter: Chapter) -> GradedFunction:
    block = chapter.function(decoder_block)
    block.inputs(inputs)
    vary = partial(block.vary, model)
    for key, half in HALVES.items():
        vary(key, first=half)
        vary(key, second=half)
        vary(key, first=half, second=half)
    for key, version in (
        ("residual.from-input", lambda x, a, f, n1, n2: x + f(n2(x + a(n1(x))))),
        ("residual.from-input", lambda x, a, f, n1, n2: x + f(n2(a(n1(x))))),
        ("residual.from-input", lambda x, a, f, n1, n2: a(n1(x)) + f(n2(x + a(n1(x))))),
        ("residual.twice", lambda x, *parts: x + decoder_block(x, *parts)),
        ("block-order.parallel", lambda x, a, f, n1, n2: x + a(n1(x)) + f(n2(x))),
        ("block-order.parallel", lambda x, a, f, n1, n2: x + a(n1(x)) + f(n2(a(n1(x))))),
        ("block-order.parallel", lambda x, a, f, n1, n2: x + a(n1(x)) + f(n1(x))),
        ("block-order.swapped", lambda x, a, f, n1, n2: decoder_block(x, f, a, n1, n2)),
        ("block-order.swapped", lambda x, a, f, n1, n2: decoder_block(x, f, a, n2, n1)),
        ("block-order.same-layer", lambda x, a, f, n1, n2: decoder_block(x, a, a, n1, n2)),
        ("block-order.same-layer", lambda x, a, f, n1, n2: decoder_block(x, f, f, n1, n2)),
        ("block-order.extra-norm", lambda x, a, f, n1, n2: n2(decoder_block(x, a, f, n1, n2))),
    ):
        block.wrong(key)(version)
    return block
