"""The questions that are worked on paper: three shapes, and one layer norm by hand."""

from typing import Any

import numpy as np

from attention_grader.authoring import Chapter, Draw


def draw_numbers(draw: Draw, variant: int) -> dict[str, Any]:
    """Sizes that all differ, and a token whose mean and variance are whole numbers above 1."""
    H, D = draw.pick([(3, 4), (4, 3), (3, 5), (5, 3), (4, 5), (5, 4)])
    deviations = draw.shuffled(draw.pick([(-3, -1, 1, 3), (-4, -2, 2, 4), (-5, -1, 1, 5)]))
    mean = draw.pick(range(2, 7))
    sizes = {"B": 2, "T": draw.pick(range(6, 10)), "C": H * D, "H": H, "D": D}
    return {**sizes, "token": [mean + deviation for deviation in deviations]}


def declare(chapter: Chapter) -> None:
    shapes = chapter.shapes(
        lambda given: {axis: getattr(given, axis) for axis in "BTCHD"}, products={"C": ("H", "D")}
    )
    shapes.add("shape_split", "B H T D")
    shapes.add("shape_merged", "B T C")
    shapes.count("shape_elements", of="shape_split")

    steps = chapter.derivation(tolerance=0.01)
    steps.add(
        "hand_mean",
        lambda g: g.token.mean(),
        wrong={"norm-statistics.sum": lambda g: g.token.sum()},
    )
    steps.add(
        "hand_variance",
        lambda g, hand_mean: np.mean((g.token - hand_mean) ** 2),
        wrong={
            "norm-statistics.hand-unbiased": lambda g, hand_mean: (
                np.sum((g.token - hand_mean) ** 2) / 3
            ),
            "norm-statistics.sum": lambda g, hand_mean: np.sum((g.token - hand_mean) ** 2),
            "norm-statistics.hand-root": lambda g: g.token.std(),
        },
    )
    steps.add(
        "hand_normed",
        lambda g, hand_mean, hand_variance: (g.token - hand_mean) / np.sqrt(hand_variance),
        wrong={
            "norm-statistics.hand-no-root": lambda g, hand_mean, hand_variance: (
                (g.token - hand_mean) / hand_variance
            ),
            "norm-statistics.hand-not-centred": lambda g, hand_variance: (
                g.token / np.sqrt(hand_variance)
            ),
        },
    )
