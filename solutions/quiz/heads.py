"""Question 4: multi-head shapes. Indices count from 0."""

from typing import Any

from attention_grader.authoring import ComputedItem, Draw


def _entry(draw: Draw) -> dict[str, Any]:
    heads, width, tokens = draw.shuffled(range(3, 9))[:3]
    token, feature = draw.pick(range(1, tokens)), draw.pick(range(width, heads * width))
    sizes = {"T": tokens, "C": heads * width, "H": heads, "D": width}
    return sizes | {"t": token, "c": feature, "head": feature // width, "column": feature % width}


def _place(head: int, row: int, column: int) -> dict[str, int]:
    return {"h": head, "r": row, "d": column}


def _reshaped_only(n: Any) -> dict[str, int]:
    head, rest = divmod(n.t * n.C + n.c, n.T * n.D)
    return _place(head, *divmod(rest, n.D))


def _sizes(draw: Draw) -> dict[str, Any]:
    batch = draw.pick([2, 3])
    heads, queries, keys, width = draw.shuffled(range(4, 10))[:4]
    return {"B": batch, "H": heads, "Tq": queries, "Tk": keys, "D": width, "C": heads * width}


def _softmaxes(count: int, length: int) -> dict[str, int]:
    return {"count": count, "length": length}


ITEMS = [
    ComputedItem(
        "quiz_4",
        "entry-after-split",
        _entry,
        right=lambda n: _place(n.head, n.t, n.column),
        wrong={
            "head-roles.dealt-in-turn": lambda n: _place(n.c % n.H, n.t, n.c // n.H),
            "head-roles.width-is-count": lambda n: _place(n.c // n.H, n.t, n.c % n.H),
            "head-roles.tokens-shared-out": lambda n: _place(n.t % n.H, n.t // n.H, n.c),
            "shape-axis.reshape-only": _reshaped_only,
        },
    ),
    ComputedItem(
        "quiz_4",
        "count-softmaxes",
        _sizes,
        right=lambda n: _softmaxes(n.B * n.H * n.Tq, n.Tk),
        wrong={
            "softmax-axis.over-queries": lambda n: _softmaxes(n.B * n.H * n.Tk, n.Tq),
            "softmax-axis.whole-matrix": lambda n: _softmaxes(n.B * n.H, n.Tq * n.Tk),
            "head-roles.shared-weights": lambda n: _softmaxes(n.B * n.Tq, n.Tk),
            "head-roles.heads-compete": lambda n: _softmaxes(n.B * n.Tq, n.H * n.Tk),
            "shape-axis.features-remain": lambda n: _softmaxes(n.B * n.H * n.Tq, n.D),
        },
    ),
]
