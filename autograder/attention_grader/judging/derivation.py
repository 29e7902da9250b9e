"""Marking steps that are worked by hand, with errors carried forward."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from attention_grader.judging.answers import Answers
from attention_grader.judging.comparing import Array, close
from attention_grader.judging.declaring import declared_at
from attention_grader.judging.forms import read_numbers
from attention_grader.judging.wording import Cause, Wording
from attention_grader.scoring.findings import Outcome

# In binary, 1.01 - 1 is a little over 0.01, and a little more so in float32.
_BINARY_SLACK = 1e-6
# Skipping two steps makes three answers equal in a real attempt. More is no attempt.
_MOST_EQUAL_STEPS = 3
# Of the ways in which a student may have rounded the earlier steps, so many are followed.
_MOST_LEADS = 32


@dataclass(frozen=True)
class Move:
    """A formula of the given values and then of earlier steps, which its parameters name."""

    formula: Callable[..., Any]

    @cached_property
    def sources(self) -> list[str]:
        return list(inspect.signature(self.formula).parameters)[1:]

    def __call__(self, given: Any, earlier: Mapping[str, Array]) -> Array:
        # A student's numbers can give NaN, which then matches nothing.
        with np.errstate(all="ignore"):
            result = self.formula(given, *(earlier[source].copy() for source in self.sources))
        return np.asarray(result, dtype=np.float64)


@dataclass(frozen=True)
class Step(Move):
    # By the key of its message. Where two give the same numbers, the first is the likelier.
    slips: Mapping[str, Move]
    first_row_only: bool
    place: str = field(default_factory=declared_at)

    def asked(self, numbers: Array) -> Array:
        return numbers[:1] if self.first_row_only else numbers


@dataclass(eq=False, kw_only=True)
class Derivation:
    """Steps whose answers are numbers, lists or matrices. docs/authoring.md has the options."""

    tolerance: float = 0.01
    inputs: Callable[[Any], Any] = lambda given: given
    minus_infinity_from: float = -math.inf
    no_attempt: Callable[[str, Array], Cause | None] | None = None
    explain: Callable[[str, Array, Sequence[str]], Cause | None] | None = None
    implies: Mapping[str, str] = field(default_factory=dict)
    steps: dict[str, Step] = field(default_factory=dict, init=False)

    def add(
        self,
        name: str,
        formula: Callable[..., Any],
        *,
        wrong: Mapping[str, Callable[..., Any]] | None = None,
        first_row_only: bool = False,
    ) -> None:
        """Ask for a step. `wrong` has the formulas of its usual slips, by their messages' keys."""
        step = Step(formula, {k: Move(slip) for k, slip in (wrong or {}).items()}, first_row_only)
        for move in (step, *step.slips.values()):
            for source in set(move.sources) - set(self.steps):
                raise ValueError(f"a formula of {name} takes `{source}`, which is no earlier step")
        self.steps[name] = step

    @property
    def names(self) -> list[str]:
        return [*self.steps]

    def work_out(self, inputs: Any) -> dict[str, Array]:
        """Every step's right numbers, with all rows."""
        right: dict[str, Array] = {}
        for name, step in self.steps.items():
            right[name] = step(inputs, right)
        return right

    def keys(self, inputs: Any) -> dict[str, Any]:
        right = self.work_out(inputs)
        return {
            name: (right[name][0] if step.first_row_only else right[name]).tolist()
            for name, step in self.steps.items()
        }

    def agrees(self, answer: Array, expected: Array, tolerance: float | None = None) -> bool:
        """Whether `answer` is near `expected`, or near its first row if it is only one row."""
        if answer.ndim == expected.ndim > 1:
            expected = expected[: len(answer)]
        limit = (self.tolerance if tolerance is None else tolerance) + _BINARY_SLACK
        with np.errstate(all="ignore"):
            return close(answer, expected, limit, relative=False)

    def mark(self, given: Any, answers: Answers) -> dict[str, Outcome]:
        """An outcome for each readable answer. Answers that share a cause share one `Mistake`."""
        working = _Working(self, self.inputs(given), answers)
        return {name: working.outcome(name) for name in working.answers}


@dataclass(frozen=True)
class _Lead:
    """Numbers that the student may have gone on from: as written, or before rounding."""

    numbers: Array
    # The step whose wrong answer they stem from, if any.
    origin: str | None = None
    # Why they are no real attempt, if they are not. Nothing is carried from them then.
    void: Cause | None = None


@dataclass(frozen=True)
class _Mark:
    leads: tuple[_Lead, ...]
    cause: Cause | None = None
    remark: Cause | None = None


class _Working:
    """One student's steps, marked in order."""

    def __init__(self, derivation: Derivation, inputs: Any, answers: Answers) -> None:
        self.derivation, self.steps, self.inputs = derivation, derivation.steps, inputs
        self.agrees = derivation.agrees
        self.say: Wording = answers.say
        self.right = derivation.work_out(inputs)
        self.answers: dict[str, Array] = {}
        for name, step in self.steps.items():
            shape, first_row_only = self.right[name].shape, step.first_row_only
            reader = partial(read_numbers, shape=shape, first_row_only=first_row_only)
            if (read := answers.read(name, reader)) is not None:
                self.answers[name] = np.where(read <= derivation.minus_infinity_from, -np.inf, read)
        self.marks: dict[str, _Mark] = {}
        for name in self.steps:
            self.marks[name] = self._mark(name)
            self._merge_implied(name)

    def outcome(self, name: str) -> Outcome:
        mark, say = self.marks[name], self.say
        if mark.cause is None:
            remarks = (say.cause(mark.remark),) if mark.remark else ()
            return Outcome(1, say.title(name), remarks=remarks)
        alike = {
            other: (_shown(answer), _shown(self.steps[other].asked(self.right[other])))
            for other, answer in self.answers.items()
            if self.marks[other].cause == mark.cause
        }
        return Outcome(0, say.title(name), (say.shared_mistake(mark.cause, alike),))

    def _mark(self, name: str) -> _Mark:
        answer, onward = self.answers.get(name), self._moved(self.steps[name])
        if answer is None:
            # A step left blank does not break the chain.
            return _Mark(tuple(onward))
        if self.agrees(answer, self.right[name]):
            return _Mark((_Lead(answer), _Lead(self.right[name])))

        followed = next((lead for lead in onward if self.agrees(answer, lead.numbers)), None)
        if followed is not None:
            leads = (replace(followed, numbers=answer), followed)
            if followed.void:
                return _Mark(leads, followed.void)
            remark = Cause(
                "carried" if followed.origin else "rounded", None, {"origin": followed.origin}
            )
            return _Mark(leads, remark=remark)

        if void := self._why_void(name, answer):
            return _Mark((_Lead(answer, name, void),), void)
        return self._diagnose(name, answer)

    def _moved(self, move: Move, *, also_from_right: bool = False) -> Iterator[_Lead]:
        """What `move` gives from each way of going on from the student's earlier steps."""
        choices = (
            self.marks[source].leads[:_MOST_LEADS] + (_Lead(self.right[source]),) * also_from_right
            for source in move.sources
        )
        for leads in product(*choices):
            earlier = {name: lead.numbers for name, lead in zip(move.sources, leads, strict=True)}
            try:
                numbers = move(self.inputs, earlier)
            except Exception:
                # The formula cannot go on from these numbers, as with the root of a negative one.
                continue
            origin = next(filter(None, (lead.origin for lead in leads)), None)
            yield _Lead(numbers, origin, next(filter(None, (lead.void for lead in leads)), None))

    def _why_void(self, name: str, answer: Array) -> Cause | None:
        if self.agrees(answer, np.zeros_like(answer)):
            return Cause("unknown.zeros")
        whole = (own for step, own in self.answers.items() if not self.steps[step].first_row_only)
        if sum(self.agrees(answer, other, tolerance=0) for other in whole) > _MOST_EQUAL_STEPS:
            return Cause("unknown.repeated")
        return self.say.from_hook(self.derivation.no_attempt, name, answer)

    def _diagnose(self, name: str, answer: Array) -> _Mark:
        written = _Lead(answer, name)
        for key, slip in self.steps[name].slips.items():
            for lead in self._moved(slip, also_from_right=True):
                if not lead.void and self.agrees(answer, lead.numbers):
                    return _Mark((written, _Lead(lead.numbers, name)), Cause(key))
        sound = [
            step for step, mark in self.marks.items() if step in self.answers and not mark.cause
        ]
        own_key = f"unknown.{name}" if f"unknown.{name}" in self.say.entries else "unknown.step"
        cause = self.say.from_hook(self.derivation.explain, name, answer, sound) or Cause(own_key)
        return _Mark((written,), cause)

    def _merge_implied(self, name: str) -> None:
        cause = self.marks[name].cause
        if cause and (implied := self.derivation.implies.get(cause.key)):
            for source in self.steps[name].sources:
                if self.marks[source].cause == Cause(implied):
                    self.marks[source] = replace(self.marks[source], cause=cause)


def _shown(numbers: Array) -> str:
    if numbers.ndim == 0:
        return f"{round(float(numbers), 4) + 0:.6g}".replace("inf", "∞")
    if numbers.ndim > 1 and len(numbers) == 1:
        return _shown(numbers[0])
    return "[" + (",\n " if numbers.ndim > 1 else ", ").join(map(_shown, numbers)) + "]"
