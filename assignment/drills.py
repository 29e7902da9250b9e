"""The practice drills: their text, and tables of answers and usual mistakes worked out in advance.

The practice notebook only looks answers up in these tables, so it holds no attention code.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from attention_grader.authoring import Array, Axis, Language, Text, Wording, axis_cause, count_cause
from solutions.chapter import shapes, steps
from solutions.paper.given import AXES, Sizes, TwoTokens, axis_sizes, matrices_latex, sizes_text
from solutions.paper.steps import MASKED_FROM, TOLERANCE, Inputs
from solutions.paper.variants import SIZE_RANGE, tells_slips_apart

Table = dict[str, Any]
ELEMENTS = "shape_elements"
MASKED = "hand_masked"


class Stage(Struct, frozen=True, forbid_unknown_fields=True):
    """One stage of the data flow. `why_here` explains its place, `hint` its result's shape."""

    title: Text
    shape: tuple[str, ...]
    why_here: Text
    hint: Text


class Round(Struct, frozen=True, forbid_unknown_fields=True):
    """Numbers for day 7. They lie outside what a variant's draw can give."""

    sizes: Sizes
    tokens: TwoTokens

    def __post_init__(self) -> None:
        if len(set(axis_sizes(self.sizes).values())) < len(AXES):
            raise ValueError("Make all six sizes differ, C = H × D included")
        if min(self.sizes.Tq, self.sizes.Tk) <= max(SIZE_RANGE):
            raise ValueError(f"Make Tq and Tk over {max(SIZE_RANGE)}, unlike any graded variant's")
        if any([len(row) for row in matrix] != [2, 2] for matrix in astuple(self.tokens)):
            raise ValueError("Give each of Q, K and V two rows of two numbers")
        if np.min([self.tokens.Q, self.tokens.K]) >= 0:
            raise ValueError("Put a negative number into Q or K, unlike any graded variant's")
        if not tells_slips_apart(Inputs.of(self.tokens)):
            raise ValueError("Two usual mistakes give the same numbers. Choose other matrices")


class Drills(Struct, frozen=True, forbid_unknown_fields=True):
    # In the right order, by the name that the student types.
    flow: dict[str, Stage]
    rounds: tuple[Round, ...]


class Exercise(NamedTuple):
    """The numbers of one round in Markdown, and the cell to fill in."""

    given: str
    code: str


def flow_exercise(drills: Drills, language: Language) -> str:
    """The stages in alphabetical order, which is not their own."""
    lines = [f'{name}="",  # {drills.flow[name].title[language]}' for name in sorted(drills.flow)]
    return _call("check_flow", lines)


def shape_exercises(drills: Drills, say: Wording, language: Language) -> Iterator[Exercise]:
    for number, each in enumerate(drills.rounds, start=1):
        lines = [f"drill={number},", *_blanks([*shapes.axes, *shapes.counts], say, language)]
        yield Exercise(f"**{sizes_text(each.sizes)}**", _call("check_shapes", lines))


def number_exercises(drills: Drills, say: Wording, language: Language) -> Iterator[Exercise]:
    for number, each in enumerate(drills.rounds, start=1):
        lines = [f"drill={number},", *_blanks(list(steps.steps), say, language)]
        yield Exercise(f"$${matrices_latex(each.tokens)}$$", _call("check_numbers", lines))


def tables(drills: Drills, say: Wording, language: Language) -> Table:
    """What assignment/practice_checks.py looks up, as plain data."""
    flow = {
        name: {"shape": s.shape, "why_here": s.why_here[language], "hint": s.hint[language]}
        for name, s in drills.flow.items()
    }
    return {
        "flow": flow,
        "queries_and_keys": say("shape-axis.queries-and-keys")[language],
        "axes": {
            _short(name): _axes_table(axes, say, language) for name, axes in shapes.axes.items()
        },
        "sizes": [_sizes_table(each.sizes, say, language) for each in drills.rounds],
        "numbers": [_numbers_table(each.tokens, say, language) for each in drills.rounds],
        "tolerance": TOLERANCE,
        "masked_from": MASKED_FROM,
    }


def _short(name: str) -> str:
    """Without `shape_` or `hand_`, so that nobody takes a drill for a graded answer."""
    return name.partition("_")[2]


def _blanks(names: Sequence[str], say: Wording, language: Language) -> list[str]:
    return [f"{_short(name)}=...,  # {say(f'title.{name}')[language]}" for name in names]


def _call(function: str, lines: Sequence[str]) -> str:
    return "\n".join([f"{function}(", *(f"    {line}" for line in lines), ")"])


def _near_misses(axes: Sequence[str]) -> Iterator[list[str]]:
    """`axes` with one thing wrong."""
    for one, other in combinations(AXES, 2):
        yield [{one: other, other: one}.get(axis, axis) for axis in axes]
    for index in range(len(axes)):
        yield [*axes[:index], *axes[index + 1 :]]
    for apart, packed in (("C", "H D"), ("H D", "C"), ("H Tq D", "Tq C")):
        yield " ".join(axes).replace(apart, packed).split()


def _axes_table(axes: Sequence[str], say: Wording, language: Language) -> Table:
    any_sizes = {axis: size for size, axis in enumerate(AXES)}
    slips: dict[str, list[str]] = {}
    for wrong in _near_misses(axes):
        cause = shapes.shape_cause(
            tuple(Axis(axis, any_sizes[axis]) for axis in wrong), axes, any_sizes, say
        )
        if cause:
            slips.setdefault(say.cause(cause)[language], []).append(" ".join(wrong))
    return {"right": " ".join(axes), "slips": slips, "else": say("shape-axis.wrong")[language]}


def _sizes_table(sizes: Sizes, say: Wording, language: Language) -> Table:
    size, counted = axis_sizes(sizes), shapes.axes[shapes.counts[ELEMENTS]]
    right = shapes.keys(size)[ELEMENTS]
    factors = [size[axis] for axis in counted]
    slips = {}
    for count in (sum(factors), *(right // factor for factor in factors)):
        if cause := count_cause(count, counted, size):
            slips[say.cause(cause)[language]] = [count]
    return {
        "size": size,
        "wrong_size": {axis: say.cause(axis_cause("size", axis))[language] for axis in AXES},
        "elements": {
            "right": right,
            "slips": slips,
            "else": say("shape-axis.wrong-count")[language],
        },
    }


def _numbers_table(tokens: TwoTokens, say: Wording, language: Language) -> Table:
    inputs = Inputs.of(tokens)
    right = steps.work_out(inputs)

    def flat(matrix: Array) -> list[float]:
        return [round(max(float(entry), MASKED_FROM), 5) for entry in matrix.flat]

    table: Table = {
        _short(name): {
            "right": flat(step.asked(right[name])),
            "slips": {
                say(key)[language]: [flat(step.asked(slip(inputs, right)))]
                for key, slip in step.slips.items()
            },
            "else": say(f"unknown.{name}")[language],
        }
        for name, step in steps.steps.items()
    }
    # This step's own message says that the right entry is masked, so it cannot be the last resort.
    table[_short(MASKED)] |= {
        "else": say("unknown.step")[language],
        "mask": {
            "absent": say("mask-missing.not-masked")[language],
            "misplaced": say("mask-shape.mask-pattern")[language],
            "fill": say("mask-application.mask-fill")[language],
            "others": say(f"unknown.{MASKED}")[language],
        },
    }
    return table
