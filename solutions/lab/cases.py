"""The inputs of the three functions, each with what sets it apart from the plain ones.

Every input lies within the contract and is well conditioned: large scores meet only small
values, so reordering float64 arithmetic stays far inside the tolerance. Each list runs from
the plainest input to the hardest, and feedback shows the first that fails.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from attention_grader.authoring import Array, Draw, Input
from solutions.oracle import single_head_attention

SOFTMAX = "stable_softmax"
MASK = "causal_mask"
ATTENTION = "single_head_attention"

Inputs = Iterator[tuple[str, Input]]

# The corners of a failing input that are tried for the feedback, smallest first: the rows and
# columns of x, and Tq, Tk, D and Dv.
SOFTMAX_CORNERS = (1, 2), (2, 2), (2, 3), (3, 3)
ATTENTION_CORNERS = (
    (1, 2, 1, 1),
    (1, 2, 2, 1),
    (2, 2, 1, 1),
    (1, 2, 4, 1),
    (2, 2, 2, 2),
    (2, 3, 2, 1),
    (3, 2, 2, 1),
    (2, 3, 4, 3),
    (3, 3, 3, 3),
)


def two_tokens(given: Any) -> tuple[Array, ...]:
    """The variant's Q, K and V. Feedback never shows them: they are also the derivation."""
    return tuple(m.astype(float) for m in (given.tokens.Q, given.tokens.K, given.tokens.V))


def softmax_inputs(draw: Draw) -> Inputs:
    def logits(*shape: int) -> Array:
        return draw.tenths(*shape, limit=3)

    # A square array comes first: on it a wrong axis gives numbers to read, and not an error.
    yield "default", Input(logits(5, 5))
    yield "plain", Input(logits(5, 5), axis=-1)
    yield "axis", Input(logits(5, 5), axis=0)
    yield "axis", Input(logits(3, 4), axis=1)
    yield "rank", Input(logits(4))
    yield "rank", Input(logits(2, 3, 4))
    yield "axis", Input(logits(4), axis=0)
    yield "axis", Input(logits(4, 3), axis=-2)
    for axis in (0, 1, 2, -2, -3):
        yield "axis", Input(logits(2, 3, 4), axis=axis)
    yield "rank", Input(logits(2, 3, 2, 4))
    yield "axis", Input(logits(2, 3, 2, 4), axis=1)
    yield "single", Input(logits(3, 1))
    yield "single", Input(logits(1, 3))
    yield "long", Input(logits(2, 256))
    yield "ties", Input(np.array([[2.0, 2, 1], [0, 0, 0], [0, -1, 1], [1e-4, 0, -1e-300]]))
    yield "integers", Input(draw.integers(3, 3))
    yield "blocked", Input(np.where(np.tri(3, dtype=bool)[::-1, ::-1], logits(3, 3), -np.inf))
    yield from _extreme_logits(logits(4, 4))
    yield "rank", Input(logits(2, 2, 2, 2, 3))


def _extreme_logits(small: Array) -> Inputs:
    mixed = small + np.array([[1000], [-1000], [999_990], [-999_990]])
    yield "extreme", Input(small + 1000)
    yield "extreme", Input(mixed)
    yield "extreme", Input(mixed.T.copy(), axis=0)
    yield "extreme", Input(small[0] - 1000)
    yield "extreme", Input(np.array([[-1e6, 1e6, 0, 1e6], [0, -6, -12, -20]]))
    yield "extreme", Input(np.array([[-1e6, -np.inf, -999_999, -1e6]]))
    yield "extreme", Input(np.stack([mixed[:2], mixed[2:]]))


def mask_inputs(_: Draw) -> Inputs:
    for size in (2, 3, 5):
        yield "plain", Input(size, size)
    for tq, tk in (2, 3), (3, 2), (4, 7), (7, 4):
        yield "unequal", Input(tq, tk)
    for tq, tk in (256, 3), (3, 256), (140, 131):
        yield "long", Input(tq, tk)
    # After the long ones, these also overwrite a buffer that calls share.
    for tq, tk in (1, 3), (3, 1), (1, 1):
        yield "single", Input(tq, tk)


def attention_inputs(draw: Draw) -> Inputs:
    """Each input without the mask and then with it; at the end, the plain one with the default."""
    inputs = list(_attention_arrays(draw))
    for feature, arrays in inputs:
        yield feature, Input(*arrays, causal=False)
        yield feature, Input(*arrays, causal=True)
    yield "default", Input(*dict(inputs)["plain"])


def _attention_arrays(draw: Draw) -> Iterator[tuple[str, tuple[Array, ...]]]:
    def qkv(tq: int, tk: int, d: int, dv: int, *batch: int) -> tuple[Array, Array, Array]:
        return draw.tenths(*batch, tq, d), draw.tenths(*batch, tk, d), draw.tenths(*batch, tk, dv)

    # With all sizes equal, code that confuses them still runs, and shows what it computes.
    yield "plain", qkv(5, 5, 5, 5)
    yield "unequal", qkv(5, 7, 4, 3)
    yield "unequal", qkv(7, 4, 2, 6)
    yield "batch", qkv(4, 5, 3, 6, 2)
    yield "batch", qkv(3, 3, 5, 2, 2, 4)
    yield "single", qkv(1, 3, 2, 1, 1)
    yield "single", qkv(3, 1, 1, 2)

    # Scores of exactly 0, and equal scores.
    queries = np.array([[1.5, 0], [0, 2.5], [0, 0], [1.25, 1.25]])
    yield "ties", (queries, np.array([[0.0, 1], [1, 0], [0, 1], [1, -1]]), draw.tenths(4, 3))

    yield "long", qkv(256, 3, 2, 1)
    yield "long", qkv(2, 256, 1, 2)
    yield "long", qkv(3, 4, 256, 255)
    yield "long", qkv(1, 2, 1, 1, 256)
    yield "long", qkv(67, 66, 1, 1)

    # Values that cancel in the last row, where an error in a weight is magnified most. The sizes
    # are those of an earlier input, which exposes answers that are remembered by shape.
    Q, K, V = qkv(5, 7, 4, 3)
    output, _ = single_head_attention(Q, K, V, causal=False)
    yield "large_values", (Q, K, np.round(330 * (V - output[-1]), 3))

    yield "integers", (draw.integers(4, 4), draw.integers(4, 4, limit=2), draw.integers(4, 4))

    # Rows of very different size, each with scores close enough to share the weight.
    Q, K, V = qkv(5, 4, 4, 3)
    Q[:, 0], K[:, 0] = (2, -2, 990, -990, 0), 1000
    yield "extreme", (Q, K, V)
    # The lowest score that may be read, beside the highest that may not. Tq equals Tk, so that
    # code that also confuses the two gets far enough to show this mistake.
    Q = np.array([[1000], [1000], [-1000], [1000], [0.01]])
    K = np.array([[-1000], [500], [1000], [999.999], [0]])
    yield "extreme", (Q, K, draw.tenths(5, 2))
    # The same at the greatest width, where a fill that is scaled with the scores shrinks most.
    K = np.full((2, 256), [[-250.0], [250.0]])
    yield "extreme", (K[1:], K, draw.tenths(2, 1))

    # More axes than anyone would write a branch for.
    yield "batch", qkv(2, 3, 4, 3, 2, 2, 2)


def smaller_logits(x: Array) -> Iterator[tuple[Array]]:
    for rows, columns in SOFTMAX_CORNERS:
        yield (_corner(x, rows, columns),)


def smaller_attention(Q: Array, K: Array, V: Array) -> Iterator[tuple[Array, ...]]:
    for tq, tk, d, dv in ATTENTION_CORNERS:
        yield _corner(Q, tq, d), _corner(K, tk, d), _corner(V, tk, dv)


def _corner(array: Array, rows: int, columns: int) -> Array:
    # Two items of a batch are enough to mix up.
    leading = (2, *[1] * array.ndim)[: max(array.ndim - 2, 0)]
    sizes = (*leading, rows, columns)[-array.ndim :]
    return array[tuple(slice(size) for size in sizes)].copy()
