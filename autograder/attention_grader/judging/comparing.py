"""Reading untrusted values as arrays, and comparing results within a tolerance."""

import contextlib
import math
import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
TOLERANCE = 1e-6
_NUMPY = np.ndarray, np.generic


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Wrong code gives NaN and infinity, and arithmetic on them is part of the diagnosis."""
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


def as_array(value: object) -> Array | None:
    """The value as an array of real numbers or bools, or None if it is anything else."""
    if isinstance(value, _NUMPY):
        return np.asarray(value) if value.dtype.kind in "biuf" else None
    try:
        if isinstance(value, list | tuple):
            parts = [as_array(part) for part in value]
            return None if any(part is None for part in parts) else np.array(parts)
        if isinstance(value, bool | int | float | Fraction):
            is_exact = isinstance(value, int) and value.bit_length() < 64
            return np.array(value if is_exact else float(value))
    except (ValueError, OverflowError):
        pass
    return None


def close(
    found: Array | None, wanted: Array, tolerance: float = TOLERANCE, *, relative: bool = True
) -> bool:
    """True when each number is within `tolerance·(1 + |wanted|)`, or just `tolerance`.

    An infinity is close only to itself, and NaN to nothing.
    """
    if found is None or found.shape != wanted.shape:
        return False
    gaps = found - (wanted.astype(np.float64) if wanted.dtype.kind in "bu" else wanted)
    if gaps.dtype.char == "d":
        # The usual cases, in few steps: all gaps together are tiny, or the typical one is wide.
        together = _length(gaps)
        if together < tolerance / 2:
            return True
        widest = tolerance * (1 + _length(wanted)) if wanted.dtype.char == "d" else math.inf
        if together > 2 * widest * math.sqrt(gaps.size):
            return False
    gaps = np.abs(gaps)
    if relative:
        gaps = gaps / (1 + np.abs(wanted))
    near = gaps <= tolerance
    return bool(near.all() or (near | (found == wanted)).all())


def _length(numbers: Array) -> float:
    return math.sqrt((flat := numbers.ravel()).dot(flat))


def all_close(found: Sequence[Array | None], wanted: Sequence[Array], tolerance: float) -> bool:
    return all(close(*pair, tolerance) for pair in zip(found, wanted, strict=True))


def first_difference(
    found: object, wanted: Array, tolerance: float = TOLERANCE
) -> tuple[int, ...] | None:
    """The index of the first wrong number in an array of the right shape."""
    if not isinstance(found, np.ndarray) or found.shape != wanted.shape:
        return None
    wrong = np.argwhere(~np.isclose(found, wanted, tolerance, tolerance))
    return tuple(wrong[0].tolist()) if len(wrong) else None


def same(first: Array | None, second: Array | None) -> bool:
    return first is not None and second is not None and np.array_equal(first, second, True)


def finite(array: Array | None) -> bool:
    return array is not None and bool(np.isfinite(array).all())


def matches(found: Any, wanted: Any, tolerance: float) -> bool:
    """Whether a result is right: numbers within the tolerance, and all else equal."""
    if isinstance(wanted, dict):
        same_keys = isinstance(found, dict) and found.keys() == wanted.keys()
        return same_keys and all(matches(found[key], wanted[key], tolerance) for key in wanted)
    if (numbers := as_array(wanted)) is not None:
        found = as_array(found)
        if numbers.dtype.kind == "b":
            return found is not None and found.dtype.kind == "b" and np.array_equal(found, numbers)
        # Whole numbers are counts or ids, of which a million and one is not a million.
        return close(found, numbers, tolerance, relative=numbers.dtype.kind == "f")
    found, wanted = (v.tolist() if isinstance(v, _NUMPY) else v for v in (found, wanted))
    if isinstance(wanted, list | tuple):
        same_length = isinstance(found, list | tuple) and len(found) == len(wanted)
        return same_length and all(
            matches(*pair, tolerance) for pair in zip(found, wanted, strict=True)
        )
    return isinstance(found, type(wanted)) and bool(found == wanted)
