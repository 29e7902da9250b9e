"""The draw of a variant's sizes and matrices."""

from itertools import combinations, permutations, product
from typing import Any

import msgspec
import numpy as np

from attention_grader.authoring import Draw
from solutions.chapter import steps
from solutions.paper.given import PAGE_SIZES, PAGE_TOKENS, Matrix, Sizes, TwoTokens, axis_sizes
from solutions.paper.steps import TOLERANCE, Inputs

# Over twice the tolerance, so that no answer is near two of the numbers to tell apart.
SEPARATION = 2.5 * TOLERANCE
SIZE_RANGE = range(2, 10)
MOST_ELEMENTS = 1000
PAGE_STEPS = steps.work_out(Inputs.of(PAGE_TOKENS))


def given_values(draw: Draw, variant: int) -> dict[str, Any]:
    """Variant 0 is the chapter page's own."""
    sizes = _draw_sizes(draw.part("sizes")) if variant else PAGE_SIZES
    tokens = _draw_tokens(draw.part("tokens")) if variant else PAGE_TOKENS
    return {"sizes": msgspec.to_builtins(sizes), "tokens": msgspec.to_builtins(tokens)}


def _element_count(sizes: Sizes) -> int:
    return sizes.B * sizes.H * sizes.Tq * sizes.Tk


def _draw_sizes(draw: Draw) -> Sizes:
    while True:
        sizes = Sizes(*draw.shuffled(SIZE_RANGE)[:5])
        size = axis_sizes(sizes)
        if (
            len(set(size.values())) == len(size)
            # Every shape has one of these two axes, so none is the page's.
            and sizes.Tq != PAGE_SIZES.Tq
            and sizes.Tk != PAGE_SIZES.Tk
            and _element_count(PAGE_SIZES) != _element_count(sizes) <= MOST_ELEMENTS
        ):
            return sizes


def _matrices(largest: int) -> list[Matrix]:
    """Each matrix of two different rows of two whole numbers, neither row all zeros."""
    rows = (row for row in product(range(largest + 1), repeat=2) if any(row))
    return list(permutations(rows, 2))


def _draw_tokens(draw: Draw) -> TwoTokens:
    queries, keys = _matrices(3), _matrices(2)
    # Values that are far apart make any change in the weights show in the output.
    values = [v for v in _matrices(5) if all(abs(a - b) >= 2 for a, b in zip(*v, strict=True))]
    while True:
        tokens = TwoTokens(draw.pick(queries), draw.pick(keys), draw.pick(values))
        inputs = Inputs.of(tokens)
        if all(suits(inputs) for suits in (_shows_bugs, _unlike_a_non_attempt, tells_slips_apart)):
            return tokens


def _shows_bugs(inputs: Inputs) -> bool:
    """No weight is near 0, 1 or another, so a wrong mask or softmax axis is plain to see."""
    scores = inputs.Q @ inputs.K.T
    gaps = {abs(first - second) for first, second in scores}
    return gaps == {1, 2} and bool(scores[0, 0] - scores[1, 0] <= 2)


def _unlike_a_non_attempt(inputs: Inputs) -> bool:
    """Neither the page's answers nor zeros can pass for work on these matrices."""
    right, page = steps.work_out(inputs), PAGE_STEPS
    if any(
        steps.agrees(step.asked(right[name]), page[name], SEPARATION)
        for name, step in steps.steps.items()
    ):
        return False
    identity = page["hand_qk"]
    slipped = [slip(inputs, right) for slip in steps.steps["hand_qk"].slips.values()]
    return int(np.count_nonzero(right["hand_qk"] != identity)) >= 3 and all(
        scores.any() and not steps.agrees(scores, identity) for scores in slipped
    )


def tells_slips_apart(inputs: Inputs) -> bool:
    """Whether, at every step, the right move and each slip all give different numbers."""
    right = steps.work_out(inputs)
    for step in steps.steps.values():
        results = [step.asked(move(inputs, right)) for move in (step, *step.slips.values())]
        if np.isnan(np.array(results)).any() or any(
            steps.agrees(one, other, SEPARATION) for one, other in combinations(results, 2)
        ):
            return False
    return True
