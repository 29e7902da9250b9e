"""The numbers of one variant, and how the notebook prints them."""

from typing import Any

import numpy as np
from msgspec import Struct

AXES = ("B", "Tq", "Tk", "C", "H", "D")

Matrix = tuple[tuple[float, ...], ...]


class Sizes(Struct, frozen=True):
    B: int
    Tq: int
    Tk: int
    H: int
    D: int


class TwoTokens(Struct, frozen=True):
    """Two rows each. D is the width of Q and K."""

    Q: Matrix
    K: Matrix
    V: Matrix


# Variant 0: the numbers of the chapter's review page, which also prints their answers.
PAGE_SIZES = Sizes(B=2, Tq=6, Tk=5, H=3, D=4)
PAGE_TOKENS = TwoTokens(Q=((1, 0), (0, 1)), K=((1, 0), (0, 1)), V=((2, 0), (0, 4)))


def axis_sizes(sizes: Any) -> dict[str, int]:
    return {axis: sizes.H * sizes.D if axis == "C" else getattr(sizes, axis) for axis in AXES}


def fields(given: Any) -> dict[str, object]:
    """The master's `FILL.sizes`, `FILL.matrices`, `FILL.Q`, `FILL.K` and `FILL.V`."""
    printed = {"sizes": sizes_text(given.sizes), "matrices": matrices_latex(given.tokens)}
    return {**printed, **vars(given.tokens)}


def sizes_text(sizes: Any) -> str:
    return ", ".join(f"{axis}={size}" for axis, size in axis_sizes(sizes).items())


def matrices_latex(tokens: Any) -> str:
    matrices = (f"{name} = {_latex(getattr(tokens, name))}" for name in "QKV")
    return r", \quad ".join([*matrices, f"D = {len(tokens.Q[0])}"])


def _latex(matrix: Matrix) -> str:
    rows = r" \\ ".join(" & ".join(f"{x:.10g}" for x in row) for row in np.round(matrix, 4))
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
