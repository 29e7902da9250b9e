"""All that a course declares about its subject."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from attention_grader.judging.checks import Check
from attention_grader.judging.computed import ComputedItem
from attention_grader.judging.derivation import Derivation
from attention_grader.judging.draw import Draw
from attention_grader.judging.evidence import Evidence
from attention_grader.judging.functions import GradedFunction
from attention_grader.judging.observing import Function
from attention_grader.judging.shapes import Shapes
from attention_grader.judging.versions import Suite

T = TypeVar("T")


@dataclass(eq=False, kw_only=True)
class Chapter:
    """`solutions/chapter.py` makes one, named `chapter`. docs/authoring.md is the guide."""

    # A variant's given values, by name: numbers, text, and lists and dicts of them.
    given: Callable[[Draw, int], Mapping[str, Any]] = lambda draw, variant: {}
    # Further `FILL.name` fields for the master, from the given values.
    fields: Callable[[Any], Mapping[str, Any]] = lambda given: {}
    # The quiz questions whose one item every variant may ask.
    fixed_items: Collection[str] = ()
    # Only the build calls it, so it may import them.
    computed_items: Callable[[], Iterable[ComputedItem]] = tuple
    # The ids of fixed items that students can look up. No exam asks them, unless they are pinned.
    published_items: Collection[str] = ()

    def __post_init__(self) -> None:
        self.functions: dict[str, GradedFunction] = {}
        self.pieces: dict[str, Evidence] = {}
        self.probes: dict[str, Suite] = {}
        self.all_shapes: list[Shapes] = []
        self.derivations: list[Derivation] = []

    def function(self, reference: Function, **options: Any) -> GradedFunction:
        """Declare a function that students write. The options are `GradedFunction`'s."""
        return _add(self.functions, reference.__name__, GradedFunction(reference, **options))

    def evidence(self, name: str, *of: GradedFunction, **options: Any) -> Evidence:
        """Declare what `chapter.evidence(name)` tests. The options are `Evidence`'s."""
        if not all(isinstance(each, GradedFunction) for each in of):
            raise TypeError("evidence is of what `chapter.function` returns")
        piece = Evidence(name, of, **options)
        if piece.check and not isinstance(piece.check, Check):
            raise TypeError('write `check=Check("name", function, planted=[...])`')
        return _add(self.pieces, name, piece)

    def probe(self, name: str, suite: Suite) -> None:
        """Declare a student's probe, whose runs a marker is shown."""
        _add(self.probes, name, suite)

    def shapes(self, sizes: Callable[[Any], Mapping[str, int]], **options: Any) -> Shapes:
        """Start a set of shape questions. The options are `Shapes`'s."""
        self.all_shapes.append(shapes := Shapes(sizes, **options))
        return shapes

    def derivation(self, **options: Any) -> Derivation:
        """Start a derivation. The options are `Derivation`'s."""
        self.derivations.append(derivation := Derivation(**options))
        return derivation

    @property
    def checks(self) -> list[Check]:
        return [piece.check for piece in self.pieces.values() if piece.check]

    @property
    def suites(self) -> list[Suite]:
        return [*(check.suite for check in self.checks), *self.probes.values()]

    def keys(self, given: Any) -> dict[str, Any]:
        """The right answer to each shape and step."""
        parts = [
            *(each.keys(each.sizes(given)) for each in self.all_shapes),
            *(each.keys(each.inputs(given)) for each in self.derivations),
        ]
        return {name: key for part in parts for name, key in part.items()}


def _add(declared: dict[str, T], name: str, new: T) -> T:
    if declared.setdefault(name, new) is not new:
        raise ValueError(f"`{name}` is declared twice")
    return new
