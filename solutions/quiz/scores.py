"""Question 3: scaled scores and the causal mask. Tokens count from 1."""

import math
from fractions import Fraction
from typing import Any

from attention_grader.authoring import ComputedItem, Draw

TOKENS = 6


def _row(draw: Draw) -> dict[str, Any]:
    """No exponential is 1, which is what a score of 0 gives."""
    exponentials = [draw.pick(range(2, 10)) for _ in range(TOKENS)]
    query = draw.pick([4, 5])
    key = draw.pick(range(2, query - 1))
    own, total = exponentials[key - 1], sum(exponentials[:query])
    return {"row": exponentials, "query": query, "key": key, "own": own, "total": total}


def _share(n: Any, total: Any) -> Fraction:
    return Fraction(n.own, int(total))


def _layer(draw: Draw) -> dict[str, Any]:
    """H and D are squares, so that each divisor that a student might think of is whole."""
    heads, root = draw.pick([(h, r) for h in (4, 9, 16) for r in (2, 3, 4, 5, 6, 8) if h != r * r])
    scaled = draw.pick(range(1, 7))
    second = draw.pick(range(2, 10))
    return {
        "C": heads * root**2,
        "H": heads,
        "D": root**2,
        "root": root,
        "first": second + scaled * root,
        "second": second,
        "gap": scaled * root,
    }


def _power(n: Any, divisor: int) -> str:
    return f"exp({Fraction(n.gap, divisor)})"


ITEMS = [
    ComputedItem(
        "quiz_3",
        "masked-weight",
        _row,
        right=lambda n: _share(n, n.total),
        wrong={
            "mask-application.after-softmax": lambda n: _share(n, n.row.sum()),
            "mask-application.zero-score": lambda n: _share(n, n.total + TOKENS - n.query),
            "mask-shape.no-diagonal": lambda n: _share(n, n.row[: n.query - 1].sum()),
            "mask-shape.by-key": lambda n: _share(n, n.row[: n.key].sum()),
            "mask-shape.reversed": lambda n: 0,
        },
    ),
    ComputedItem(
        "quiz_3",
        "weight-ratio",
        _layer,
        right=lambda n: _power(n, n.root),
        wrong={
            "scale.left-out": lambda n: _power(n, 1),
            "scale.no-root": lambda n: _power(n, n.D),
            "scale.model-width": lambda n: _power(n, math.isqrt(n.C)),
            "scale.head-count": lambda n: _power(n, math.isqrt(n.H)),
            "softmax-formula.proportional": lambda n: Fraction(n.first, n.second),
        },
    ),
]
