"""Question 1: from text to X. Ids and positions count from 0."""

from typing import Any

import numpy as np

from attention_grader.authoring import ComputedItem, Draw
from solutions.quiz.listing import positions

TOKENS = 7


def _tables(draw: Draw) -> dict[str, Any]:
    """Tens in one table and units in the other make the sum easy."""
    ids = draw.shuffled(range(4))
    position = draw.pick([at for at in range(4) if ids[at] != at] or [0])
    tens, units = (np.reshape(draw.shuffled(range(1, 10))[:8], (4, 2)) for _ in range(2))
    return {"ids": ids, "position": position, "id": ids[position], "E": 10 * tens, "P": units}


def _sentence(draw: Draw) -> dict[str, Any]:
    """The id is also a position and the position also an id, and both ids occur twice."""
    while True:
        token, position, *others = draw.shuffled(range(TOKENS))
        ids = draw.shuffled([token, token, position, position, *others[: TOKENS - 4]])
        if not {ids[token], ids[position]} & {token, position}:
            first, second = (at for at, each in enumerate(ids) if each == token)
            return {"ids": ids, "id": token, "position": position, "first": first, "second": second}


def _holding(n: Any, token: int) -> list[int]:
    return [at for at, each in enumerate(n.ids) if each == token]


ITEMS = [
    ComputedItem(
        "quiz_1",
        "row-of-x",
        _tables,
        right=lambda n: n.E[n.id] + n.P[n.position],
        wrong={
            "position.left-out": lambda n: n.E[n.id],
            "position.by-id": lambda n: n.E[n.id] + n.P[n.id],
            "token-embedding.by-position": lambda n: n.E[n.position] + n.P[n.position],
            "token-embedding.tables-exchanged": lambda n: n.E[n.position] + n.P[n.id],
        },
    ),
    ComputedItem(
        "quiz_1",
        "changed-rows",
        _sentence,
        right=lambda n: positions([n.first, n.second, n.position]),
        wrong={
            "token-embedding.by-position": lambda n: positions([n.id, n.position]),
            "token-embedding.tables-exchanged": lambda n: positions(
                [n.id, *_holding(n, n.position)]
            ),
            "position.by-id": lambda n: positions([n.first, n.second, *_holding(n, n.position)]),
            "token-embedding.has-context": lambda n: positions(
                range(min(n.first, n.position), TOKENS)
            ),
        },
    ),
]
