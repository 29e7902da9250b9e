"""Question 2: the roles of Q, K and V. Tokens count from 1."""

from itertools import product
from typing import Any

import numpy as np

from attention_grader.authoring import ComputedItem, Draw

VECTORS = [pair for pair in product(range(-2, 4), repeat=2) if any(pair)]
# Rows of weights in tenths. No two entries of one are equal, so that it has one winner.
WEIGHTS = [row for row in product(range(1, 8), repeat=3) if sum(row) == 10 and len(set(row)) == 3]


def _vectors(draw: Draw) -> dict[str, Any]:
    """Each way to go wrong ends at another token, so that the options are the four Values."""
    token, winner, by_key, by_value = draw.shuffled(range(4))

    def won_by(best: int, probe: tuple[int, ...], own: tuple[int, ...]) -> list[tuple[int, ...]]:
        """Four vectors, with `own` as the token's. The one at `best` fits `probe` best."""
        rows = [draw.pick(VECTORS) for _ in range(4)]
        rows[token] = own
        first, second, *_ = sorted(range(4), key=lambda at: -np.dot(probe, rows[at]))
        if first == token or np.dot(probe, rows[first]) == np.dot(probe, rows[second]):
            return []
        rows[first], rows[best] = rows[best], rows[first]
        return rows if len(set(rows)) == 4 else []

    while True:
        query, key, value = (draw.pick(VECTORS) for _ in range(3))
        if (
            (keys := won_by(winner, query, key))
            and (queries := won_by(by_key, key, query))
            and (values := won_by(by_value, query, value))
        ):
            return {
                "Q": queries,
                "K": keys,
                "V": values,
                "token": token + 1,
                "query": query,
                "scores": np.dot(keys, query),
                "winner": winner + 1,
            }


def _weights(draw: Draw) -> dict[str, Any]:
    """Values are tens and weights are tenths, so every product is a whole number."""
    while True:
        tenths, token = np.array([draw.pick(WEIGHTS) for _ in range(3)]), draw.pick(range(3))
        # Then only the rows can be a softmax's.
        if tenths[:, token].sum() != 10:
            values = draw.shuffled([-30, -20, -10, 10, 20, 30, 40, 50])[:3]
            return {"W": tenths / 10, "V": values, "token": token + 1, "row": tenths[token] / 10}


ITEMS = [
    ComputedItem(
        "quiz_2",
        "sharp-lookup",
        _vectors,
        right=lambda n: n.V[np.argmax(n.K @ n.query)],
        wrong={
            "qkv-roles.key-asks": lambda n: n.V[np.argmax(n.Q @ n.K[n.token - 1])],
            "qkv-roles.value-matched": lambda n: n.V[np.argmax(n.V @ n.query)],
            "qkv-roles.own-value": lambda n: n.V[n.token - 1],
            "qkv-roles.key-passed-on": lambda n: n.K[n.winner - 1],
        },
    ),
    ComputedItem(
        "quiz_2",
        "mixed-values",
        _weights,
        right=lambda n: n.row @ n.V,
        wrong={
            "qkv-roles.column": lambda n: n.W[:, n.token - 1] @ n.V,
            "qkv-roles.own-value": lambda n: n.row[n.token - 1] * n.V[n.token - 1],
            "value-mix.winner": lambda n: n.V[np.argmax(n.row)],
            "value-mix.unweighted": lambda n: n.V.sum(),
        },
    ),
]
