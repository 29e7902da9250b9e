"""The lab's five pieces of evidence: the hidden checks of a property, and the student's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from attention_grader.checks.lab import properties
from attention_grader.checks.lab.assertions import Check, Shortfall
from attention_grader.checks.lab.baseline import baseline_shortfall, heatmaps
from attention_grader.checks.lab.cases import ATTENTION, SOFTMAX, HiddenCases
from attention_grader.checks.lab.functions import Functions
from attention_grader.checks.lab.solutions import Solutions
from attention_grader.checks.lab.wording import say
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Mistake, Outcome
from attention_grader.text import join

T = TypeVar("T")


@dataclass(frozen=True)
class Piece:
    # Whether each function that the property needs has it.
    holds: Callable[[Functions], dict[str, bool]]
    # The student's function that is their own evidence. The baseline has two values instead.
    check: str | None = None
    checked: str = ATTENTION
    # Prefixes of the families that bear on this property.
    about: tuple[str, ...] = ("",)

    def relevant(self, functions: Functions, name: str) -> Sequence[Mistake]:
        """Attention's other mistakes are told under the pieces that they cost."""
        mistakes = functions.mistakes(name)
        bearing = [mistake for mistake in mistakes if mistake.family.startswith(self.about)]
        return bearing if bearing and name == ATTENTION else mistakes


NORMALISING = "softmax-", "mask-application"
PIECES = {
    "baseline": Piece(properties.baseline),
    "future_zero": Piece(properties.future_zero, "check_future_zero", about=("mask-",)),
    "rows_sum_to_one": Piece(
        properties.rows_sum_to_one, "check_rows_sum_to_one", about=NORMALISING
    ),
    "mask_ablation": Piece(properties.mask_ablation, "check_mask_ablation"),
    "stability": Piece(properties.stability, "check_stable_softmax", SOFTMAX, NORMALISING),
}


@dataclass
class Lab:
    student: Student
    cases: HiddenCases
    solutions: Solutions
    shuffle_seed: bytes

    @cached_property
    def _functions(self) -> Functions:
        return Functions(self.student, self.cases, self.solutions)

    # Wrong code gives NaN and infinity, and arithmetic on them is part of the diagnosis.
    @np.errstate(all="ignore")
    def evidence(self, name: str) -> Outcome:
        piece, functions = PIECES[name], self._functions
        broken = [function for function, holds in piece.holds(functions).items() if not holds]
        shortfall = self._shortfall(piece)
        own = shortfall or Shortfall()

        blamed = functions.faulty if own.remark and not broken else broken
        mistakes = [
            mistake for function in blamed for mistake in piece.relevant(functions, function)
        ]
        unwritten = [text for function in blamed for text in functions.form_problems(function)]
        problems = _distinct(*unwritten, own.form_problem)
        remarks = [say(f"hidden.{name}")] if broken and mistakes else []
        return Outcome(
            credit=0 if broken or shortfall else 1,
            title=say(f"title.{name}"),
            mistakes=_distinct(*mistakes, own.mistake),
            remarks=_distinct(*remarks, own.remark),
            form_problem=join(*problems) if problems else None,
            heatmaps=() if piece.check else heatmaps(functions),
        )

    def _shortfall(self, piece: Piece) -> Shortfall | None:
        if piece.check is None:
            return baseline_shortfall(self.student, self.cases, self._functions)
        suite = self.solutions.checks[piece.check]
        check = Check(self.student, piece.check, piece.checked, suite, self.shuffle_seed)
        return check.shortfall(self._functions)


def _distinct(*items: T | None) -> tuple[T, ...]:
    return tuple(dict.fromkeys(item for item in items if item is not None))
