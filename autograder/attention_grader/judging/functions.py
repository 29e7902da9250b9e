"""A function that students write: its reference, hidden inputs and named wrong versions."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

from attention_grader.judging.comparing import TOLERANCE
from attention_grader.judging.draw import Draw
from attention_grader.judging.observing import (
    Function,
    HiddenInput,
    Observation,
    StudentFunction,
    run_version,
    version_reply,
)
from attention_grader.judging.wording import Cause
from attention_grader.sandbox.calls import Call

F = TypeVar("F", bound=Function)
# Without `accepts`, the longest axis or largest whole number that a check may pass, and the most
# elements. A product of two such arguments still fits in memory.
LONGEST, MOST_ELEMENTS = 1024, 4096


def declared_at() -> str:
    """The file and line of the course's code that is running, for the build's messages."""
    frames = traceback.walk_stack(inspect.currentframe())
    places = ((frame.f_code.co_filename, line) for frame, line in frames)
    own = (f"{file}, line {line}" for file, line in places if file.startswith("solutions/"))
    return next(own, "solutions/")


class Input:
    """The arguments of one hidden call, written as the call itself would be."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args, self.kwargs = args, kwargs


class Formula:
    """A function of `x` to pass as an argument. Feedback shows it as the lambda that it is."""

    def __init__(self, expression: str) -> None:
        self._source = f"lambda x: {expression}"
        self._function = eval(self._source, {"np": np})

    def __call__(self, x: Any) -> Any:
        return self._function(np.asarray(x))

    def __repr__(self) -> str:
        return self._source


@dataclass(frozen=True)
class WrongVersion:
    # The keys of its mistakes' messages.
    keys: tuple[str, ...]
    function: Function
    place: str = field(default_factory=declared_at)


@dataclass(eq=False)
class GradedFunction:
    """Students define a function with the reference's name. docs/authoring.md has the options."""

    reference: Function
    _: KW_ONLY
    uses: Sequence["GradedFunction"] = ()
    results: Sequence[str] = ()
    tolerance: float = TOLERANCE
    accepts: Callable[..., tuple[Any, ...]] | None = None
    stand_in: Function | None = None
    diagnose: Callable[[Sequence[Any], StudentFunction[Any]], Iterable[Cause]] | None = None
    echoes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    smaller: Callable[..., Iterable[tuple[Any, ...]]] | None = None
    observation: type[Observation] = Observation

    def __post_init__(self) -> None:
        self.name = self.reference.__name__
        self.place = declared_at()
        self.wrong_versions: list[WrongVersion] = []
        self.hidden: list[HiddenInput] = []
        self._makers: list[Callable[[Draw], Iterable[Input | tuple[str, Input]]]] = []
        self._variations: list[tuple[str, Function, dict[str, Any]]] = []

    def inputs(self, make: F) -> F:
        """Decorates a generator that takes a `Draw` and yields inputs, the plainest first.

        Each is an `Input`, or a pair of what sets it apart, such as "batch", and an `Input`.
        """
        self._makers.append(make)
        return make

    def wrong(self, key: str) -> Callable[[F], F]:
        """Decorates a wrong version. A student whose results are the same gets message `key`."""
        if not isinstance(key, str):
            raise TypeError('`wrong` takes the key of a message, as in @f.wrong("family.name")')
        place = declared_at()

        def declare(function: F) -> F:
            self.wrong_versions.append(WrongVersion((key,), function, place))
            return function

        return declare

    def vary(self, model: Function, key: str, /, **steps: Any) -> None:
        """Declare `model`, with these keyword arguments, as a wrong version.

        Two variations of one model in different steps are also recognised together.
        """
        self.wrong(key)(partial(model, **steps))
        self._variations.append((key, model, steps))

    @cached_property
    def wrong_pairs(self) -> list[WrongVersion]:
        return [
            WrongVersion((key, other_key), partial(model, **steps, **others), self.place)
            for (key, model, steps), (other_key, other_model, others) in combinations(
                self._variations, 2
            )
            if model is other_model and key != other_key and steps.keys().isdisjoint(others)
        ]

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.reference)

    @cached_property
    def helpers(self) -> list["GradedFunction"]:
        """Those that it uses, directly or through one another."""
        return list(dict.fromkeys(each for used in self.uses for each in (*used.helpers, used)))

    def draw_inputs(self, draw: Draw) -> None:
        self.hidden = [
            self.case(feature, *each.args, **each.kwargs) for feature, each in self._drawn(draw)
        ]

    def _drawn(self, draw: Draw) -> Iterator[tuple[str, Input]]:
        for make in self._makers:
            made = make(draw)
            for each in made if isinstance(made, Iterable) else [None]:
                pair = each if isinstance(each, tuple) else ("plain", each)
                if len(pair) != 2 or not isinstance(pair[1], Input):
                    line = make.__code__.co_firstlineno
                    raise TypeError(
                        f"{make.__name__}, at line {line}, must yield Input(...) "
                        'or "kind", Input(...)'
                    )
                yield pair

    def case(self, feature: str, /, *args: Any, **kwargs: Any) -> HiddenInput:
        """An input with what the reference makes of it."""
        call = Call(args, kwargs)
        return HiddenInput.of(self.name, feature, call, run_version(self.reference, call))

    def observe_version(self, version: Function, case: HiddenInput) -> Observation:
        """What one of the course's own versions does with an input."""
        return self.observation(case, version_reply(version, case.call), self.tolerance)

    def in_place_of_students(self, *args: Any, **kwargs: Any) -> Any:
        """The reference, made safe for a student's code to call."""
        if self.stand_in:
            return self.stand_in(*args, **kwargs)
        call = self.read_arguments(*args, **kwargs)
        return self.reference(*call.args, **call.kwargs)

    def read_arguments(self, *args: Any, **kwargs: Any) -> Call:
        """Check and bound what a student's code passes, since it will run in the judge."""
        if self.accepts:
            return Call(self.accepts(*args, **kwargs))
        bound = self.signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            examples = self._examples.get(name, [])
            if any(isinstance(each, np.ndarray) and each.dtype.kind == "f" for each in examples):
                value = np.asarray(value, dtype=np.float64)
            elif any(isinstance(each, np.ndarray) for each in examples):
                value = np.asarray(value)
            for measure, least in (_length, LONGEST), (_elements, MOST_ELEMENTS):
                if measure(value) > (most := max([least, *map(measure, examples)])):
                    raise ValueError(f"{name} is too large for a check; keep it within {most}")
            bound.arguments[name] = value
        bound.apply_defaults()
        call = Call(bound.args, bound.kwargs)
        # An invalid input must fail alike for every version, or the error would tell them apart.
        run_version(self.reference, call)
        return call

    @cached_property
    def _examples(self) -> dict[str, list[Any]]:
        """The values that each parameter has in the hidden inputs."""
        examples: dict[str, list[Any]] = {}
        for case in self.hidden:
            bound = self.signature.bind(*case.call.args, **case.call.kwargs)
            bound.apply_defaults()
            for name, value in bound.arguments.items():
                examples.setdefault(name, []).append(value)
        return examples


def _elements(value: object) -> int:
    return value.size if isinstance(value, np.ndarray) else 0


def _length(value: object) -> int:
    if isinstance(value, np.ndarray):
        return max(value.shape) if value.ndim else _length(value.item())
    if isinstance(value, int | np.integer):
        return abs(int(value))
    return len(value) if isinstance(value, str | bytes | list | tuple | dict | set) else 0
