"""`split_heads` and `merge_heads`: hidden inputs, and the usual ways to scramble the heads."""

from collections.abc import Iterator, Sequence

import numpy as np
from solutions.reference import merge_heads, split_heads

from attention_grader.authoring import (
    Array,
    Cause,
    Chapter,
    Draw,
    GradedFunction,
    Input,
    Observation,
    close,
)

# What sets an input apart, its leading axes, and T, H and D. Where sizes are equal, code
# that confuses them still runs, and shows what it computes.
SIZES: list[tuple[str, tuple[int, ...], int, int, int]] = [
    ("plain", (), 5, 3, 2),
    ("plain", (), 3, 3, 3),
    ("plain", (), 4, 2, 2),
    ("plain", (), 6, 2, 4),
    ("batch", (2,), 5, 3, 4),
    ("batch", (3,), 3, 3, 3),
    ("batch", (2, 3), 4, 2, 5),
    ("batch", (2, 1, 2), 3, 4, 2),
    ("single", (), 1, 2, 3),
    ("single", (), 4, 1, 3),
    ("single", (), 4, 3, 1),
    ("single", (1,), 3, 2, 2),
    ("long", (), 70, 2, 2),
    ("long", (), 2, 9, 7),
]


def split_inputs(draw: Draw) -> Iterator[tuple[str, Input]]:
    for feature, batch, T, H, D in SIZES:
        yield feature, Input(draw.tenths(*batch, T, H * D, limit=9), H)


def merge_inputs(draw: Draw) -> Iterator[tuple[str, Input]]:
    for feature, batch, T, H, D in SIZES:
        yield feature, Input(draw.tenths(*batch, H, T, D, limit=9))


def split_by_reshape(x: Array, heads: int) -> Array:
    return x.reshape(split_heads(x, heads).shape)


def split_interleaved(x: Array, heads: int) -> Array:
    return np.stack([x[..., head::heads] for head in range(heads)], axis=-3)


def split_tokens_first(x: Array, heads: int) -> Array:
    return x.reshape(*x.shape[:-1], heads, -1)


def split_by_width(x: Array, heads: int) -> Array:
    return split_heads(x, x.shape[-1] // heads)


def split_at(x: Array, heads: int, stride: int) -> Array:
    width = x.shape[-1] // heads
    return np.stack([x[..., h * stride : h * stride + width] for h in range(heads)], axis=-3)


def merge_by_reshape(x: Array) -> Array:
    return x.reshape(merge_heads(x).shape)


def merge_interleaved(x: Array) -> Array:
    return np.moveaxis(x, -3, -1).reshape(merge_heads(x).shape)


def merge_reversed(x: Array) -> Array:
    return merge_heads(np.flip(x, axis=-3))


def misplaced_numbers(seen: Sequence[Observation], _: object) -> Iterator[Cause]:
    """For an order that no wrong version has: all the right numbers, in other places."""
    if all(one.right for one in seen if one.case.feature == "plain"):
        return
    for rank in {one.case.expected[0].ndim for one in seen}:
        if all(one.right for one in seen if one.case.expected[0].ndim == rank):
            # It is right for one number of axes, which the engine's own message says.
            return
    for one in seen:
        found, wanted = one.parts[0], one.case.expected[0]
        if one.usable and not one.right and close(np.sort(found, None), np.sort(wanted, None)):
            yield Cause("head-layout.order", one)
            return


def declare(chapter: Chapter) -> tuple[GradedFunction, GradedFunction]:
    split = chapter.function(split_heads, diagnose=misplaced_numbers)
    split.inputs(split_inputs)
    for key, version in (
        ("split-by-reshape", split_by_reshape),
        ("split-interleaved", split_interleaved),
        ("tokens-first", split_tokens_first),
        ("heads-as-width", split_by_width),
        ("reversed", lambda x, heads: np.flip(split_heads(x, heads), axis=-3)),
        ("wrong-axes", lambda x, heads: split_heads(x, heads).swapaxes(-1, -2)),
        ("wrong-axes", lambda x, heads: split_tokens_first(x, heads).swapaxes(-1, -2)),
        ("wrong-axes", lambda x, heads: split_tokens_first(x, heads).swapaxes(-1, -3)),
        ("before-batch", lambda x, heads: np.moveaxis(split_heads(x, heads), -3, 0)),
        ("split-tokens", lambda x, heads: np.stack(np.split(x, heads, axis=-2), axis=-3)),
        ("columns", lambda x, heads: split_at(x, heads, stride=0)),
        ("columns", lambda x, heads: split_at(x, heads, stride=1)),
    ):
        split.wrong(f"head-layout.{key}")(version)

    merge = chapter.function(merge_heads, diagnose=misplaced_numbers)
    merge.inputs(merge_inputs)
    for key, merging in (
        ("merge-by-reshape", merge_by_reshape),
        ("merge-interleaved", merge_interleaved),
        ("reversed", merge_reversed),
        ("averaged", lambda x: x.mean(axis=-3)),
        ("averaged", lambda x: x.sum(axis=-3)),
        ("averaged", lambda x: np.tile(x.mean(axis=-3), x.shape[-3])),
        ("averaged", lambda x: np.tile(x.sum(axis=-3), x.shape[-3])),
        ("not-joined", lambda x: x.swapaxes(-2, -3)),
        ("along-tokens", lambda x: x.reshape(*x.shape[:-3], -1, x.shape[-1])),
        ("merge-by-reshape", lambda x: x.reshape(*x.shape[:-2], -1)),
    ):
        merge.wrong(f"head-layout.{key}")(merging)
    return split, merge
