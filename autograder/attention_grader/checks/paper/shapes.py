"""Marking the shapes: sizes, axis names and their order. Each is marked against its key alone."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attention_grader.checks.given import Sizes
from attention_grader.checks.paper.forms import Axis
from attention_grader.checks.paper.keys import (
    AXES,
    COUNTED,
    ELEMENTS,
    SHAPES,
    axis_sizes,
    element_count,
)
from attention_grader.checks.paper.wording import LIKELY, NAMED, listed, say, side_by_side
from attention_grader.scoring.findings import Mistake, Outcome
from attention_grader.text import Text

FAMILY = "shape-axis"
SIZES_ONLY_CREDIT = 0.5
TOKEN_AXES = {"Tq", "Tk"}

Shape = tuple[Axis, ...]


class Cause(NamedTuple):
    """An entry of the catalogue, and the axes that it speaks of."""

    key: str
    axes: tuple[str, ...] = ()

    @property
    def message(self) -> Text:
        return say(f"shape.{self.key}", **dict(zip(("one", "other"), self.axes, strict=False)))


UNEXPLAINED_SHAPE = Cause("wrong")
UNEXPLAINED_COUNT = Cause("wrong-count")


def mark_shapes(sizes: Sizes, shapes: Mapping[str, Shape], count: int | None) -> dict[str, Outcome]:
    """An outcome for each answer given. Answers that share a cause share one `Mistake`."""
    size = axis_sizes(sizes)
    causes = {name: shape_cause(shape, SHAPES[name], size) for name, shape in shapes.items()}
    shown = {name: (_shown(shapes[name]), _shown(_key(SHAPES[name], size))) for name in shapes}
    if count is not None:
        causes[ELEMENTS] = count_cause(count, sizes)
        shown[ELEMENTS] = (str(count), str(element_count(sizes)))
        # Counting a wrong shape rightly earns nothing, but it is not a second mistake.
        if causes[ELEMENTS] and count == math.prod(axis.size for axis in shapes.get(COUNTED, ())):
            causes[ELEMENTS] = causes.get(COUNTED) or causes[ELEMENTS]

    outcomes = {}
    for name, cause in causes.items():
        unnamed = any(axis.name is None for axis in shapes.get(name, ()))
        alike = {other: shown[other] for other in causes if causes[other] == cause}
        outcomes[name] = Outcome(
            credit=0 if cause else SIZES_ONLY_CREDIT if unnamed else 1,
            title=say(f"title.{name}"),
            mistakes=(_mistake(cause, alike),) if cause else (),
            remarks=(say("shape.sizes-only"),) if unnamed and not cause else (),
            form_problem=say("form.axis-names", name=name, axes=listed(AXES)) if unnamed else None,
        )
    return outcomes


def shape_cause(shape: Shape, axes: Sequence[str], size: Mapping[str, int]) -> Cause | None:
    """Why `shape` is not `axes`, or None when its sizes, and the names it gives, are right."""
    # All sizes differ, so a size tells which axis a student had in mind.
    axis_of = {number: axis for axis, number in size.items()}
    by_size = [axis_of.get(axis.size, "") for axis in shape]
    by_name = [axis.name or guess for axis, guess in zip(shape, by_size, strict=True)]
    if len(shape) == len(axes):
        by_name = [name or axis for name, axis in zip(by_name, axes, strict=True)]
    if by_name != list(axes):
        return _order_cause(by_name, axes)

    missized = [axis for axis, given in zip(axes, shape, strict=True) if given.size != size[axis]]
    if not missized:
        return None
    if sorted(by_size) == sorted(axes) or {*missized, *set(by_size) - set(axes)} == TOKEN_AXES:
        return _order_cause(by_size, axes)
    return Cause("size", (missized[0],)) if len(missized) == 1 else UNEXPLAINED_SHAPE


def count_cause(count: int, sizes: Sizes) -> Cause | None:
    right, size = element_count(sizes), axis_sizes(sizes)
    if count == right:
        return None
    for axis in SHAPES[COUNTED]:
        if count * size[axis] == right:
            return Cause("uncounted", (axis,))
    if count == sum(size[axis] for axis in SHAPES[COUNTED]):
        return Cause("added")
    return UNEXPLAINED_COUNT


def _order_cause(given: Sequence[str], axes: Sequence[str]) -> Cause:
    missing = [axis for axis in axes if axis not in given]
    extra = [axis for axis in given if axis not in axes]
    if len(given) != len(axes):
        if (missing, extra) in ((["C"], ["H", "D"]), (["H", "D"], ["C"])):
            return Cause("heads-apart" if missing == ["C"] else "heads-packed")
        if len(missing) == 1 and not extra:
            return Cause("missing", (missing[0],))
        if len(extra) == 1 and extra[0] and not missing:
            return Cause("extra", (extra[0],))
        return UNEXPLAINED_SHAPE

    differences = [pair for pair in zip(given, axes, strict=True) if pair[0] != pair[1]]
    involved = {axis for pair in differences for axis in pair}
    if involved == TOKEN_AXES:
        return Cause("queries-and-keys")
    if len(involved) != 2 or "" in involved:
        return Cause("order") if sorted(given) == sorted(axes) else UNEXPLAINED_SHAPE
    if len(differences) == 1:
        return _replaced(*differences[0])
    if "H" in involved and involved & TOKEN_AXES:
        return Cause("heads-and-tokens")
    if involved == {"D", "Tk"}:
        return Cause("keys-untransposed")
    return Cause("swapped", tuple(sorted(involved, key=AXES.index)))


def _replaced(given: str, right: str) -> Cause:
    """One axis stands where another belongs."""
    known = {
        ("C", "D"): "full-width-heads",
        ("D", "C"): "one-head-wide",
        ("D", "Tk"): "width-kept",
        ("Tk", "D"): "keys-kept",
    }
    return Cause(known.get((given, right), "replaced"), (given, right))


def _mistake(cause: Cause, shown: Mapping[str, tuple[str, str]]) -> Mistake:
    return Mistake(
        FAMILY,
        say("at", names=listed(shown), cause=cause.message),
        tuple(exhibit for name, pair in shown.items() for exhibit in side_by_side(name, *pair)),
        LIKELY if cause in (UNEXPLAINED_SHAPE, UNEXPLAINED_COUNT) else NAMED,
    )


def _key(axes: Sequence[str], size: Mapping[str, int]) -> Shape:
    return tuple(Axis(axis, size[axis]) for axis in axes)


def _shown(shape: Shape) -> str:
    return "[" + ", ".join(f"{name}={size}" if name else str(size) for name, size in shape) + "]"
