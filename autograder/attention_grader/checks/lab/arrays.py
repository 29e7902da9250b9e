"""Reading untrusted values as arrays, and comparing them within the contract's tolerance."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
TOLERANCE = 1e-6


def as_array(value: object) -> Array | None:
    """The value as an array of real numbers or bools, or None if it is anything else."""
    if isinstance(value, np.ndarray):
        return value if value.dtype.kind in "biuf" else None
    try:
        if isinstance(value, list | tuple):
            parts = [as_array(part) for part in value]
            return None if any(part is None for part in parts) else np.array(parts)
        if isinstance(value, bool | int | float | Fraction):
            return np.array(value if isinstance(value, bool) else float(value))
    except (ValueError, OverflowError):
        pass
    return None


def shaped(array: Array | None, like: Array) -> Array | None:
    """The array in float64, provided that it has the shape of `like`."""
    if array is None or array.shape != like.shape:
        return None
    return array.astype(np.float64, copy=False)


def close(found: Array | None, wanted: Array, tolerance: float = TOLERANCE) -> bool:
    """True when each number is within `tolerance·(1 + |wanted|)`. NaN is close to nothing."""
    if found is None or found.shape != wanted.shape:
        return False
    return bool((np.abs(found - wanted) <= tolerance * (1 + np.abs(wanted))).all())


def all_close(found: Sequence[Array | None], wanted: Sequence[Array], tolerance: float) -> bool:
    return all(close(*pair, tolerance) for pair in zip(found, wanted, strict=True))


def same(first: Array | None, second: Array | None) -> bool:
    return first is not None and second is not None and np.array_equal(first, second, True)


def finite(array: Array | None) -> bool:
    return array is not None and bool(np.isfinite(array).all())


def sums_to_one(weights: Array | None, axis: int = -1) -> bool:
    """As loose as it must be for weights that are each within the tolerance."""
    if weights is None:
        return False
    slack = TOLERANCE * (weights.shape[axis] + 1)
    return bool((np.abs(weights.sum(axis=axis) - 1) <= slack).all())


def last_matrix(array: Array) -> Array:
    """The last item of a batch: the one that code written for a single item gets wrong."""
    matrix: Array = array.reshape(-1, *array.shape[-2:])[-1]
    return matrix
