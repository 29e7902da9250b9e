"""A function that students write: its reference, hidden inputs and named wrong versions."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import combinations
from typing import Any, TypeVar

from attention_grader.judging.arguments import ArgumentReader
from attention_grader.judging.comparing import TOLERANCE
from attention_grader.judging.declaring import declared_at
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
from attention_grader.sandbox.calls import Call, CommonCalls

F = TypeVar("F", bound=Function)

# Of what wrong versions do with the hidden inputs, so many results of up to this size are kept.
_KEPT_RESULTS, _KEPT_NUMBERS = 2048, 512


class Input:
    """The arguments of one hidden call, written as the call itself would be."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args, self.kwargs = args, kwargs


@dataclass(frozen=True, eq=False)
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
        self.hidden_calls = CommonCalls()
        self._makers: list[Callable[[Draw], Iterable[Input | tuple[str, Input]]]] = []
        self._variations: list[tuple[str, Function, dict[str, Any]]] = []
        self._small: set[HiddenInput] = set()
        self._observed = lru_cache(_KEPT_RESULTS)(
            lambda version, case: self.observe_version(version.function, case)
        )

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
    def signature_text(self) -> str:
        """As students write it after `def`."""
        bare = [
            each.replace(annotation=each.empty, default=_shown_default(each.default))
            for each in self.signature.parameters.values()
        ]
        return f"{self.name}{inspect.Signature(bare)}"

    @cached_property
    def helpers(self) -> list["GradedFunction"]:
        """Those that it uses, directly or through one another."""
        return list(dict.fromkeys(each for used in self.uses for each in (*used.helpers, used)))

    def draw_inputs(self, draw: Draw) -> None:
        self.hidden = self.cases(draw)
        self.hidden_calls = CommonCalls(case.call for case in self.hidden)
        numeric = (case for case in self.hidden if case.is_numeric)
        self._small = {c for c in numeric if sum(e.size for e in c.expected) <= _KEPT_NUMBERS}

    def cases(self, draw: Draw) -> list[HiddenInput]:
        return [self.case(feature, *one.args, **one.kwargs) for feature, one in self._drawn(draw)]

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

    def observe_wrong(self, version: WrongVersion, case: HiddenInput) -> Observation:
        """On a hidden input, this is the same for every student."""
        if case in self._small:
            return self._observed(version, case)
        return self.observe_version(version.function, case)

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
        return self._reader(*args, **kwargs)

    @cached_property
    def _reader(self) -> ArgumentReader:
        return ArgumentReader(self.signature, (case.call for case in self.hidden), self.reference)


def _shown_default(value: object) -> object:
    """A default such as a function cannot be written out."""
    is_plain = value is inspect.Parameter.empty or type(value) in (bool, int, str)
    return value if is_plain or (type(value) is float and math.isfinite(value)) else None
