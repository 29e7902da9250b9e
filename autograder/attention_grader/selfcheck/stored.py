"""Expected results as the notebook stores them. Of a long one, it keeps a sample."""

from typing import Any, NamedTuple

import numpy as np

from attention_grader.judging.comparing import Array, first_difference, matches

_KEPT_NUMBERS = 48


class Sample(NamedTuple):
    shape: tuple[int, ...]
    # Evenly spread entries, and last one figure in which every entry has a part.
    numbers: Array


def stored(expected: Any) -> Any:
    is_long = isinstance(expected, np.ndarray) and expected.size > _KEPT_NUMBERS
    return sample(expected) if is_long and expected.dtype.kind == "f" else expected


def sample(array: Array) -> Sample:
    flat = array.astype(np.float64).ravel()
    # Scaled so that entries which are all within a tolerance keep the figure within it too.
    with np.errstate(all="ignore"):
        mixed = np.mean(np.arcsinh(flat) * (0.5 + 0.2 * np.sin(np.arange(flat.size))))
    return Sample(array.shape, np.append(flat[_places(flat.size)], mixed))


def _places(size: int) -> Array:
    return np.linspace(0, size - 1, _KEPT_NUMBERS).astype(int)


def like(expected: Any) -> Any:
    """Something of the result's type and shape."""
    return np.zeros(expected.shape) if isinstance(expected, Sample) else expected


def agrees(found: Any, expected: Any, tolerance: float) -> bool:
    if not isinstance(expected, Sample):
        return matches(found, expected, tolerance)
    is_shaped = isinstance(found, np.ndarray) and found.shape == expected.shape
    return is_shaped and matches(sample(found).numbers, expected.numbers, tolerance)


def wrong_entry(
    found: Array, expected: Array | Sample, tolerance: float
) -> tuple[tuple[int, ...], Any] | None:
    """The index of a wrong entry, if one is stored, and its right value."""
    if not isinstance(expected, Sample):
        at = first_difference(found, expected, tolerance)
        return None if at is None else (at, expected[at].item())
    places = _places(found.size)
    if at := first_difference(found.ravel()[places], expected.numbers[:-1], tolerance):
        index = np.unravel_index(places[at], found.shape)
        return tuple(map(int, index)), expected.numbers[at].item()
    return None
