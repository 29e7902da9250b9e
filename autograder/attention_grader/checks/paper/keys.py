"""The right answers, computed from the given numbers."""

import math
from string import ascii_uppercase

from attention_grader.checks.given import Item, Option, Sizes, TwoTokens
from attention_grader.checks.paper.steps import STEPS, Array, Inputs, work_out

AXES = ("B", "Tq", "Tk", "C", "H", "D")
SHAPES = {
    "shape_q_packed": ("B", "Tq", "C"),
    "shape_q_reshaped": ("B", "Tq", "H", "D"),
    "shape_q_transposed": ("B", "H", "Tq", "D"),
    "shape_k_transposed": ("B", "H", "D", "Tk"),
    "shape_scores": ("B", "H", "Tq", "Tk"),
    "shape_weighted_v": ("B", "H", "Tq", "D"),
    "shape_merged": ("B", "Tq", "C"),
}
ELEMENTS = "shape_elements"
# The shape whose elements are counted.
COUNTED = "shape_scores"


def axis_sizes(sizes: Sizes) -> dict[str, int]:
    return {axis: getattr(sizes, axis) for axis in AXES}


def element_count(sizes: Sizes) -> int:
    return math.prod(axis_sizes(sizes)[axis] for axis in SHAPES[COUNTED])


def shape_keys(sizes: Sizes) -> dict[str, dict[str, int] | int]:
    size = axis_sizes(sizes)
    shapes = {name: {axis: size[axis] for axis in axes} for name, axes in SHAPES.items()}
    return {**shapes, ELEMENTS: element_count(sizes)}


def hand_keys(tokens: TwoTokens) -> dict[str, Array]:
    """Each step's matrix; for the two unmasked steps, its first row."""
    right = work_out(Inputs.of(tokens))
    return {
        name: right[name][0] if step.first_row_only else right[name] for name, step in STEPS.items()
    }


def lettered(item: Item) -> dict[str, Option]:
    return dict(zip(ascii_uppercase, item.options, strict=False))


def letter_key(item: Item) -> str:
    return next(letter for letter, option in lettered(item).items() if option.family is None)
