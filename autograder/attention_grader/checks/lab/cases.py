"""The hidden inputs of the three functions, with what the oracle makes of them.

Every input lies within the contract and is well conditioned: large scores meet only small
values, so reordering float64 arithmetic stays far inside the tolerance. Each list runs from
the plainest input to the hardest, and diagnosis relies on that order.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from attention_grader.checks.given import TwoTokens
from attention_grader.checks.lab.arrays import Array
from attention_grader.checks.lab.solutions import Function, Solutions
from attention_grader.sandbox.calls import Call

SOFTMAX = "stable_softmax"
MASK = "causal_mask"
ATTENTION = "single_head_attention"

# What an input has that the plain ones lack.
Feature = Literal[
    "plain",
    "default",
    "axis",
    "rank",
    "unequal",
    "batch",
    "single",
    "long",
    "ties",
    "large_values",
    "integers",
    "blocked",
    "extreme",
]


@dataclass(frozen=True, eq=False)
class Case:
    function: str
    feature: Feature
    call: Call
    # One array, or attention's output and weights.
    expected: tuple[Array, ...]

    @property
    def causal(self) -> bool:
        return bool(self.call.kwargs.get("causal", True))

    @property
    def batched(self) -> bool:
        return self.expected[-1].ndim > 2

    @property
    def axis(self) -> int:
        return int(self.call.kwargs.get("axis", -1))


@dataclass(frozen=True)
class Oracle:
    """Makes cases of one function."""

    name: str
    function: Function

    def case(self, feature: Feature, *args: Any, **kwargs: Any) -> Case:
        result = self.function(*args, **kwargs)
        expected = result if isinstance(result, tuple) else (result,)
        return Case(self.name, feature, Call(args, kwargs), expected)


class _Draw:
    """Seeded numbers with few digits, so that feedback can show them.

    NumPy's generators would cost more to import than all of these cost to draw.
    """

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed)

    def integers(self, *shape: int, limit: int = 3) -> Array:
        """Between -limit and limit, and never 0."""
        bits = np.frombuffer(self._random.randbytes(int(np.prod(shape))), dtype=np.uint8)
        drawn = bits.astype(np.int64).reshape(shape) % (2 * limit) - limit
        return np.where(drawn < 0, drawn, drawn + 1)

    def tenths(self, *shape: int, limit: float = 1.5) -> Array:
        return self.integers(*shape, limit=round(10 * limit)) / 10

    def qkv(self, tq: int, tk: int, d: int, dv: int, *batch: int) -> tuple[Array, Array, Array]:
        return self.tenths(*batch, tq, d), self.tenths(*batch, tk, d), self.tenths(*batch, tk, dv)


class HiddenCases:
    def __init__(self, solutions: Solutions, tokens: TwoTokens, seed: str) -> None:
        self._solutions = solutions
        self._tokens = tokens
        self._seed = seed

    def oracle(self, name: str) -> Oracle:
        return Oracle(name, self._solutions.oracle(name))

    @cached_property
    def example(self) -> Case:
        """The variant's two tokens. Feedback never shows it: it is also the derivation."""
        matrices = self._tokens.Q, self._tokens.K, self._tokens.V
        return self.oracle(ATTENTION).case("plain", *(np.array(m, dtype=float) for m in matrices))

    @cached_property
    def by_function(self) -> dict[str, list[Case]]:
        draw = _Draw(self._seed)
        return {
            SOFTMAX: list(_softmax_cases(self.oracle(SOFTMAX), draw)),
            MASK: list(_mask_cases(self.oracle(MASK))),
            ATTENTION: list(_attention_cases(self.oracle(ATTENTION), draw)),
        }


def _softmax_cases(oracle: Oracle, draw: _Draw) -> Iterator[Case]:
    def logits(*shape: int) -> Array:
        return draw.tenths(*shape, limit=3)

    # A square array comes first: on it a wrong axis gives numbers to read, and not an error.
    yield oracle.case("default", logits(5, 5))
    yield oracle.case("plain", logits(5, 5), axis=-1)
    yield oracle.case("axis", logits(5, 5), axis=0)
    yield oracle.case("axis", logits(3, 4), axis=1)
    yield oracle.case("rank", logits(4))
    yield oracle.case("rank", logits(2, 3, 4))
    yield oracle.case("axis", logits(4), axis=0)
    yield oracle.case("axis", logits(4, 3), axis=-2)
    for axis in (0, 1, 2, -2, -3):
        yield oracle.case("axis", logits(2, 3, 4), axis=axis)
    yield oracle.case("rank", logits(2, 3, 2, 4))
    yield oracle.case("axis", logits(2, 3, 2, 4), axis=1)
    yield oracle.case("single", logits(3, 1))
    yield oracle.case("single", logits(1, 3))
    yield oracle.case("long", logits(2, 256))
    yield oracle.case("ties", np.array([[2.0, 2, 1], [0, 0, 0], [0, -1, 1], [1e-4, 0, -1e-300]]))
    yield oracle.case("integers", draw.integers(3, 3))
    yield oracle.case("blocked", np.where(np.tri(3, dtype=bool)[::-1, ::-1], logits(3, 3), -np.inf))
    yield from _extreme_softmax_cases(oracle, logits(4, 4))


def _extreme_softmax_cases(oracle: Oracle, small: Array) -> Iterator[Case]:
    mixed = small + np.array([[1000], [-1000], [999_990], [-999_990]])
    yield oracle.case("extreme", small + 1000)
    yield oracle.case("extreme", mixed)
    yield oracle.case("extreme", mixed.T.copy(), axis=0)
    yield oracle.case("extreme", small[0] - 1000)
    yield oracle.case("extreme", np.array([[-1e6, 1e6, 0, 1e6], [0, -6, -12, -20]]))
    yield oracle.case("extreme", np.array([[-1e6, -np.inf, -999_999, -1e6]]))
    yield oracle.case("extreme", np.stack([mixed[:2], mixed[2:]]))


def _mask_cases(oracle: Oracle) -> Iterator[Case]:
    for size in (2, 3, 5):
        yield oracle.case("plain", size, size)
    for tq, tk in (2, 3), (3, 2), (4, 7), (7, 4):
        yield oracle.case("unequal", tq, tk)
    for tq, tk in (256, 3), (3, 256), (140, 131):
        yield oracle.case("long", tq, tk)
    # After the long ones, these also overwrite a buffer that calls share.
    for tq, tk in (1, 3), (3, 1), (1, 1):
        yield oracle.case("single", tq, tk)


def _attention_cases(oracle: Oracle, draw: _Draw) -> Iterator[Case]:
    """Each input without the mask and then with it; at the end, the first with the default."""
    inputs = list(_attention_inputs(oracle, draw))
    for feature, arrays in inputs:
        yield oracle.case(feature, *arrays, causal=False)
        yield oracle.case(feature, *arrays, causal=True)
    yield oracle.case("default", *inputs[0][1])


def _attention_inputs(oracle: Oracle, draw: _Draw) -> Iterator[tuple[Feature, tuple[Array, ...]]]:
    # With all sizes equal, code that confuses them still runs, and shows what it computes.
    yield "plain", draw.qkv(5, 5, 5, 5)
    yield "unequal", draw.qkv(5, 7, 4, 3)
    yield "unequal", draw.qkv(7, 4, 2, 6)
    yield "batch", draw.qkv(4, 5, 3, 6, 2)
    yield "batch", draw.qkv(3, 3, 5, 2, 2, 4)
    yield "single", draw.qkv(1, 3, 2, 1, 1)
    yield "single", draw.qkv(3, 1, 1, 2)
    yield "long", draw.qkv(256, 3, 2, 1)
    yield "long", draw.qkv(2, 256, 1, 2)
    yield "long", draw.qkv(3, 4, 256, 255)
    yield "long", draw.qkv(1, 2, 1, 1, 256)
    yield "long", draw.qkv(67, 66, 1, 1)

    # Scores of exactly 0, and equal scores.
    queries = np.array([[1.0, 0], [0, 2], [0, 0], [1, 1]])
    yield "ties", (queries, np.array([[0.0, 1], [1, 0], [0, 1], [1, -1]]), draw.tenths(4, 3))

    # Values that cancel in the last row, where an error in a weight is magnified most. The sizes
    # are those of an earlier input, which exposes answers that are remembered by shape.
    Q, K, V = draw.qkv(5, 7, 4, 3)
    output, _ = oracle.function(Q, K, V, causal=False)
    yield "large_values", (Q, K, np.round(330 * (V - output[-1]), 3))

    yield "integers", (draw.integers(4, 4), draw.integers(4, 4, limit=2), draw.integers(4, 4))

    # Rows of very different size, each with scores close enough to share the weight.
    Q, K, V = draw.qkv(5, 4, 4, 3)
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
