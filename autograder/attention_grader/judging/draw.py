"""Seeded numbers and choices that are the same on every Python and NumPy."""

import hmac
import math
import random
from collections.abc import Iterable, Sequence
from itertools import count
from typing import TypeVar

import numpy as np

from attention_grader.judging.comparing import Array

T = TypeVar("T")


class Draw:
    """Numbers have few digits, so that feedback can show them.

    NumPy's generators change between releases, and cost more to import than these cost to draw.
    """

    def __init__(self, seed: str, secret: bytes = b"") -> None:
        self._seed, self._secret = seed, secret
        self._random = random.Random(seed + secret.hex())
        self._rolls = (hmac.digest(secret, f"{seed}/{n}".encode(), "sha256") for n in count())

    def part(self, purpose: str) -> "Draw":
        """A separate stream, which stays the same whatever is drawn from this one."""
        return Draw(f"{purpose}/{self._seed}", self._secret)

    def integers(self, *shape: int, limit: int = 3) -> Array:
        """From -limit to limit, and never 0."""
        kind = np.dtype("<u1" if limit <= 128 else "<u4")
        bits = np.frombuffer(self._random.randbytes(math.prod(shape) * kind.itemsize), dtype=kind)
        drawn = bits.astype(np.int64).reshape(shape) % (2 * limit) - limit
        return np.where(drawn < 0, drawn, drawn + 1)

    def tenths(self, *shape: int, limit: float = 1.5) -> Array:
        """Floats with one decimal, from -limit to limit, and never 0."""
        return self.integers(*shape, limit=round(10 * limit)) / 10

    def pick(self, values: Sequence[T]) -> T:
        return values[int.from_bytes(next(self._rolls), "big") % len(values)]

    def shuffled(self, values: Iterable[T]) -> list[T]:
        return sorted(values, key=lambda _: next(self._rolls))
