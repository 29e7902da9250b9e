"""Question 5: the decoder block. Positions count from 1."""

from typing import Any

import numpy as np

from attention_grader.authoring import Array, ComputedItem, Draw
from solutions.quiz.listing import positions


def _token(draw: Draw) -> dict[str, Any]:
    """The ReLU keeps one entry of the FFN's input and drops the other."""
    entries = [each for each in range(-6, 7) if each]
    while True:
        x, attended = (np.array([draw.pick(entries), draw.pick(entries)]) for _ in range(2))
        middle, factor = x + attended, draw.pick([2, 3, 4])
        if middle.prod() < 0:
            fed = factor * np.maximum(middle, 0)
            return {"x": x, "attended": attended, "factor": factor, "middle": middle, "fed": fed}


def _ffn(n: Any, entries: Array) -> Any:
    return n.factor * np.maximum(entries, 0)


def _stack(draw: Draw) -> dict[str, Any]:
    """The change in the last block stands before the other, with a position between them."""
    blocks, tokens = draw.pick([2, 3]), draw.pick([8, 9, 10])
    early = draw.pick(range(4, tokens - blocks + 1))
    late = draw.pick(range(2, early - 1))
    return {"blocks": blocks, "T": tokens, "early": early, "late": late}


ITEMS = [
    ComputedItem(
        "quiz_5",
        "block-by-hand",
        _token,
        right=lambda n: n.middle + n.fed,
        wrong={
            "residual.first-left-out": lambda n: n.attended + _ffn(n, n.attended),
            "residual.second-left-out": lambda n: n.fed,
            "residual.from-block-input": lambda n: n.x + n.fed,
            "block-roles.side-by-side": lambda n: n.middle + _ffn(n, n.x),
        },
    ),
    ComputedItem(
        "quiz_5",
        "two-changes",
        _stack,
        right=lambda n: positions([n.late, *range(n.early, n.T + 1)]),
        wrong={
            "block-roles.ffn-mixes": lambda n: positions(range(n.late, n.T + 1)),
            "block-roles.nothing-mixes": lambda n: positions([n.late, n.early]),
            "block-roles.one-step": lambda n: positions(
                [n.late, *range(n.early, n.early + n.blocks)]
            ),
            "mask-shape.reversed": lambda n: positions(range(1, n.early + 1)),
            "causality.leaks-with-depth": lambda n: positions(range(1, n.T + 1)),
        },
    ),
]
