"""Trying a student's function on the public inputs, whose results are stored."""

import inspect
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from attention_grader.judging.observing import HiddenInput, Observation
from attention_grader.judging.printing import as_source
from attention_grader.judging.slips import Slips, failed, habit
from attention_grader.phrases import Phrase, sentences
from attention_grader.sandbox.calls import USUAL, Call, CallOptions, Student
from attention_grader.sandbox.handing import declared
from attention_grader.selfcheck.stored import Sample, agrees, like, wrong_entry

_SHOWN_CHARS = 200


class Fault(NamedTuple):
    phrase: Phrase
    # The graded function that has it, if one does.
    function: str = ""
    # The input that shows it, unless it is a slip.
    case: HiddenInput | None = None


def evaluated(source: str) -> Any:
    """What `printing.as_source` wrote."""
    return eval(source, {"np": np, "Sample": Sample})


class PublicFunction:
    """`spec` is its entry in `compiling.public.checks`."""

    def __init__(self, name: str, spec: Mapping[str, Any], words: Mapping[str, str]) -> None:
        self.name, self._spec, self._words = name, spec, words
        self.signature_text: str = spec["signature"]
        self.signature = inspect.signature(declared(self.signature_text))
        self.helpers: list[str] = spec["helpers"]

    @cached_property
    def cases(self) -> list[tuple[HiddenInput, tuple[Any, ...]]]:
        """Each with its stored results."""
        cases = []
        for feature, source, is_tuple in self._spec["cases"]:
            args, kwargs, results = evaluated(source)
            models = tuple(map(like, results))
            case = HiddenInput(self.name, feature, Call(args, kwargs), models, is_tuple)
            cases.append((case, results))
        return cases

    def fault(self, student: Student, slips: Slips) -> Fault | None:
        """What is wrong on the plainest input on which anything is."""
        seen = self._observe(student)
        flaw = next(self._flaws(seen), None)
        if flaw is None:
            return None
        if student.binding(self.name) is None or all(one.is_blank for one in seen):
            return Fault(slips.of_name(self.name), self.name)
        slip = slips.rebound(
            self.name, lambda options: not any(self._flaws(self._observe(student, options)))
        ) or next(filter(None, (slips.behind(one.failure) for one in seen)), None)
        if slip:
            return Fault(slip, self.name)
        # A PyTorch habit that gives wrong numbers on one input is named by its error on another.
        habitual = [one.case for one in seen if habit(one.failure)]
        return next((each for each in self._flaws(seen) if each.case in habitual), flaw)

    def _observe(self, student: Student, options: CallOptions = USUAL) -> list[Observation]:
        cases = [case for case, _ in self.cases]
        calls, arrays = [c.call for c in cases], all(c.takes_and_gives_arrays for c in cases)
        replies = student.call(self.name, calls, arrays=arrays, options=options)
        return [Observation(*pair) for pair in zip(cases, replies, strict=True)]

    def _flaws(self, seen: list[Observation]) -> Iterator[Fault]:
        for one, (case, results) in zip(seen, self.cases, strict=True):
            if detail := self._detail(one, results):
                keys = f"case.{self.name}.{case.feature}", f"case.{case.feature}"
                kind = next((Phrase(key) for key in keys if key in self._words), case.feature)
                opening = Phrase("public.fails", case=kind, name=self.name, call=self._shown(case))
                yield Fault(sentences(opening, detail), self.name, case)

    def _detail(self, seen: Observation, results: tuple[Any, ...]) -> Phrase | None:
        if seen.failure:
            return failed(self.name, seen.failure)
        names, tolerance = seen.case.result_names(self._spec["results"]), self._spec["tolerance"]
        differences = [
            self._difference(name, found, expected, tolerance)
            for name, found, expected in zip(names, seen.parts, results, strict=True)
            if not agrees(found, expected, tolerance)
        ]
        if differences:
            return sentences(*dict.fromkeys(differences))
        if seen.changed_input:
            return Phrase("interface.changes_input", name=self.name)
        return (
            Phrase("interface.shares_result", name=self.name) if seen.reply.changed_later else None
        )

    def _difference(self, name: str, found: Any, expected: Any, tolerance: float) -> Phrase:
        if not isinstance(expected, np.ndarray | Sample):
            return Phrase(
                "public.value", entry=name, found=_short(found), expected=_short(expected)
            )
        if found is None:
            own = f"interface.result_of_{self.name}"
            return Phrase(own if own in self._words else "interface.result", name=self.name)
        if found.shape != expected.shape:
            shapes = {"found": str(found.shape), "expected": str(expected.shape)}
            return Phrase("public.value", entry=f"{name}.shape", **shapes)
        if like(expected).dtype == bool and found.dtype != bool:
            return Phrase("public.value", entry=f"{name}.dtype", found=found.dtype, expected="bool")
        if not (wrong := wrong_entry(found, expected, tolerance)):
            return Phrase("public.some_entries", entry=name)
        at, right = wrong
        entry = f"{name}{list(at)}" if at else name
        return Phrase("public.value", entry=entry, found=_short(found[at]), expected=_short(right))

    def _shown(self, case: HiddenInput) -> tuple[Phrase | str, ...]:
        """The arguments, with each array's shape in its place."""
        named = [
            *zip(self.signature.parameters, case.call.args, strict=False),
            *case.call.kwargs.items(),
        ]
        return tuple(
            Phrase("public.shaped", name=name, shape=str(value.shape))
            if isinstance(value, np.ndarray)
            else f"`{name}={_short(value)}`"
            for name, value in named
            if not callable(value)
        )


def _short(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.8g}"
    try:
        return as_source(value)[:_SHOWN_CHARS]
    except (TypeError, ValueError):
        return f"<{type(value).__name__}>"
