"""Marking shapes: sizes, axis names and their order. Each is marked against its key alone."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from attention_grader.judging.answers import Answers
from attention_grader.judging.declaring import declared_at
from attention_grader.judging.forms import axis_name, read_count, read_sizes
from attention_grader.judging.wording import Cause, Wording
from attention_grader.scoring.findings import Outcome
from attention_grader.text import listed

SIZES_ONLY_CREDIT = 0.5
UNEXPLAINED_SHAPE = Cause("shape-axis.wrong", certain=False)
UNEXPLAINED_COUNT = Cause("shape-axis.wrong-count", certain=False)


class Axis(NamedTuple):
    # None when the answer gives none of the course's names.
    name: str | None
    size: int


def axis_cause(mistake: str, *axes: str) -> Cause:
    return Cause(f"shape-axis.{mistake}", values=dict(zip(("one", "other"), axes, strict=False)))


@dataclass(eq=False)
class Shapes:
    """Answers such as `dict(B=2, T=6)`. docs/authoring.md has the options."""

    sizes: Callable[[Any], Mapping[str, int]]
    _: KW_ONLY
    products: Mapping[str, Sequence[str]] = field(default_factory=dict)
    confusable: Sequence[set[str]] = ()
    explain: Callable[[Sequence[str], Sequence[str]], Cause | None] | None = None

    def __post_init__(self) -> None:
        self.place = declared_at()
        self.axes: dict[str, tuple[str, ...]] = {}
        # By the name of a count, the shape whose elements it counts.
        self.counts: dict[str, str] = {}

    def add(self, name: str, axes: str) -> None:
        """Ask for a shape. `axes` names them in order, as in "B T C"."""
        self.axes[name] = tuple(axes.split())

    def count(self, name: str, of: str) -> None:
        """Ask for the number of elements in a shape that was added."""
        self.counts[name] = of

    @property
    def names(self) -> list[str]:
        return [*self.axes, *self.counts]

    def keys(self, size: Mapping[str, int]) -> dict[str, Any]:
        shapes = {name: {axis: size[axis] for axis in axes} for name, axes in self.axes.items()}
        counts = {
            name: math.prod(size[a] for a in self.axes[of]) for name, of in self.counts.items()
        }
        return {**shapes, **counts}

    def mark(self, given: Any, answers: Answers) -> dict[str, Outcome]:
        """An outcome for each readable answer. Answers that share a cause share one `Mistake`."""
        size, say = self.sizes(given), answers.say
        shapes: dict[str, list[Axis]] = {}
        causes: dict[str, Cause | None] = {}
        shown: dict[str, tuple[str, str]] = {}
        for name, axes in self.axes.items():
            if pairs := answers.read(name, read_sizes):
                shapes[name] = [
                    Axis(axis_name(label, size, self.products), n) for label, n in pairs
                ]
                causes[name] = self.shape_cause(shapes[name], axes, size, say)
                shown[name] = _shown(shapes[name]), _shown([Axis(a, size[a]) for a in axes])
        for name, of in self.counts.items():
            if (count := answers.read(name, read_count)) is not None:
                causes[name] = count_cause(count, self.axes[of], size)
                shown[name] = str(count), str(self.keys(size)[name])
                # Counting a wrong shape rightly earns nothing, but it is not a second mistake.
                if causes[name] and count == math.prod(axis.size for axis in shapes.get(of, ())):
                    causes[name] = causes.get(of) or causes[name]

        outcomes = {}
        for name, cause in causes.items():
            unnamed = any(axis.name is None for axis in shapes.get(name, ()))
            alike = {other: shown[other] for other in causes if causes[other] == cause}
            ask_for_names = (
                say("form.axis-names", name=answers.located(name), axes=listed(size))
                if unnamed
                else None
            )
            outcomes[name] = Outcome(
                credit=0 if cause else SIZES_ONLY_CREDIT if unnamed else 1,
                title=say.title(name),
                mistakes=(say.shared_mistake(cause, alike),) if cause else (),
                remarks=(say("sizes-only"),) if unnamed and not cause else (),
                form_problem=ask_for_names,
            )
        return outcomes

    def shape_cause(
        self, shape: Sequence[Axis], axes: Sequence[str], size: Mapping[str, int], say: Wording
    ) -> Cause | None:
        """Why `shape` is not `axes`, or None when its sizes, and the names it gives, are right."""
        # A size tells which axis a student had in mind: the right one, if that is as long.
        axis_of = {number: axis for axis, number in size.items()}
        by_size = [
            axes[at] if at < len(axes) and size[axes[at]] == n else axis_of.get(n, "")
            for at, (_, n) in enumerate(shape)
        ]
        by_name = [axis.name or guess for axis, guess in zip(shape, by_size, strict=True)]
        if len(shape) == len(axes):
            by_name = [name or axis for name, axis in zip(by_name, axes, strict=True)]
        if by_name != list(axes):
            return say.from_hook(self.explain, by_name, axes) or _order_cause(by_name, axes, size)

        missized = [axis for axis, own in zip(axes, shape, strict=True) if own.size != size[axis]]
        if not missized:
            return None
        mixed_up = {*missized, *set(by_size) - set(axes)}
        if sorted(by_size) == sorted(axes) or mixed_up in self.confusable:
            return say.from_hook(self.explain, by_size, axes) or _order_cause(by_size, axes, size)
        return axis_cause("size", *missized) if len(missized) == 1 else UNEXPLAINED_SHAPE


def _order_cause(written: Sequence[str], axes: Sequence[str], size: Mapping[str, int]) -> Cause:
    missing = [axis for axis in axes if axis not in written]
    extra = [axis for axis in written if axis not in axes]
    if len(written) != len(axes):
        if len(missing) == 1 and not extra:
            return axis_cause("missing", *missing)
        if len(extra) == 1 and all(extra) and not missing:
            return axis_cause("extra", *extra)
        return UNEXPLAINED_SHAPE

    differences = [pair for pair in zip(written, axes, strict=True) if pair[0] != pair[1]]
    involved = {axis for pair in differences for axis in pair}
    if len(involved) != 2 or "" in involved:
        return axis_cause("order") if sorted(written) == sorted(axes) else UNEXPLAINED_SHAPE
    if len(differences) == 1:
        return axis_cause("replaced", *differences[0])
    return axis_cause("swapped", *sorted(involved, key=list(size).index))


def count_cause(count: int, axes: Sequence[str], size: Mapping[str, int]) -> Cause | None:
    right = math.prod(size[axis] for axis in axes)
    if count == right:
        return None
    for axis in axes:
        if count * size[axis] == right:
            return axis_cause("uncounted", axis)
    return axis_cause("added") if count == sum(size[axis] for axis in axes) else UNEXPLAINED_COUNT


def _shown(shape: Sequence[Axis]) -> str:
    return "[" + ", ".join(f"{name}={size}" if name else str(size) for name, size in shape) + "]"
