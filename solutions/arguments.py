"""Reading the arguments that a student's check passes to a function in the judge.

They are untrusted: a few small arrays can ask for a product that fills the machine.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from solutions.oracle import Array

MAX_ELEMENTS = 2_000_000
MAX_MULTIPLICATIONS = 200_000_000


def read_array(value: ArrayLike, name: str, min_axes: int) -> Array:
    array = np.asarray(value, dtype=np.float64)
    if array.ndim < min_axes or array.size == 0:
        raise ValueError(f"{name} needs {min_axes} or more axes, none empty; got {array.shape}")
    return array


def require_equal(what: str, first: int, second: int) -> None:
    if first != second:
        raise ValueError(f"{what} must be equal; got {first} and {second}")


def refuse_huge(shape: tuple[int, ...], terms: int = 1) -> None:
    """Refuse a result of this shape, each entry a sum of `terms` products, if it is too costly."""
    elements = math.prod(shape)
    if elements > MAX_ELEMENTS or elements * terms > MAX_MULTIPLICATIONS:
        raise ValueError(f"a result of shape {shape} is too large for a check; use a small input")


def leading_axes(*arrays: Array) -> tuple[int, ...]:
    """Those of a product of these matrices. Equal ones are the rule, and need no broadcasting."""
    shapes = {array.shape[:-2] for array in arrays}
    return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)


def read_queries_and_keys(Q: ArrayLike, K: ArrayLike) -> tuple[Array, Array]:
    queries, keys = read_array(Q, "Q", 2), read_array(K, "K", 2)
    require_equal("the last axes of Q and K", queries.shape[-1], keys.shape[-1])
    batch = leading_axes(queries, keys)
    refuse_huge((*batch, queries.shape[-2], keys.shape[-2]), queries.shape[-1])
    return queries, keys
