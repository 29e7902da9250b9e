"""Marking the two-token steps, with errors carried forward."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from attention_grader.checks.given import PAGE_TOKENS, TwoTokens
from attention_grader.checks.paper.steps import (
    MAY_READ,
    START,
    STEPS,
    Array,
    Inputs,
    Move,
    close,
    work_out,
)
from attention_grader.checks.paper.wording import (
    LIKELY,
    NAMED,
    UNEXPLAINED,
    listed,
    say,
    side_by_side,
)
from attention_grader.scoring.findings import UNKNOWN_FAMILY, Mistake, Outcome
from attention_grader.text import Text

# Skipping both the scale and the mask makes three steps equal in a real attempt.
MOST_EQUAL_STEPS = 3
# The page's weights can also come from an honest slip in a retake; its scores cannot.
SCORE_STEPS = ("hand_qk", "hand_scaled", "hand_masked")


class Cause(NamedTuple):
    """`key` is an entry of the catalogue."""

    key: str
    family: str = UNKNOWN_FAMILY
    rank: int = UNEXPLAINED


NOT_MASKED = Cause("not-masked", "mask-missing", NAMED)
MASKED_LATE = Cause("masked-late", "mask-application", NAMED)


@dataclass(frozen=True)
class Lead:
    """Numbers that the student may have gone on from: as written, or before rounding."""

    matrix: Array
    # The step whose wrong answer they stem from, if any.
    origin: str | None = None
    # Why they are no real attempt, if they are not. Nothing is carried from them then.
    void: Cause | None = None


@dataclass(frozen=True)
class Mark:
    leads: tuple[Lead, ...]
    cause: Cause | None = None
    remark: Text | None = None


def mark_steps(tokens: TwoTokens, answers: Mapping[str, Array]) -> dict[str, Outcome]:
    """An outcome for each answer given. Answers that share a cause share one `Mistake`."""
    working = _Working(tokens, answers)
    return {name: working.outcome(name) for name in answers}


def _shown(matrix: Array) -> str:
    rows = ["[" + ", ".join(f"{round(x, 4) + 0:.6g}" for x in row) + "]" for row in matrix.tolist()]
    text = rows[0] if len(rows) == 1 else "[" + ",\n ".join(rows) + "]"
    return text.replace("inf", "∞")


class _Working:
    """One student's steps, marked in order."""

    def __init__(self, tokens: TwoTokens, answers: Mapping[str, Array]) -> None:
        self.answers = answers
        self.inputs = Inputs.of(tokens)
        self.right = work_out(self.inputs)
        self.marks = {START: Mark((Lead(self.right[START]),))}
        for name in STEPS:
            self.marks[name] = self._mark(name)
        # Whoever masks after the softmax also leaves the scores unmasked, for the same reason.
        masked, weights = self.marks["hand_masked"], self.marks["hand_weights"]
        if (masked.cause, weights.cause) == (NOT_MASKED, MASKED_LATE):
            self.marks["hand_masked"] = replace(masked, cause=MASKED_LATE)

    def outcome(self, name: str) -> Outcome:
        mark, title = self.marks[name], say(f"title.{name}")
        if mark.cause is None:
            return Outcome(1, title, remarks=(mark.remark,) if mark.remark else ())
        alike = [other for other in self.answers if self.marks[other].cause == mark.cause]
        exhibits = (
            exhibit
            for other in alike
            for exhibit in side_by_side(
                other, _shown(self.answers[other]), _shown(STEPS[other].asked(self.right[other]))
            )
        )
        message = say("at", names=listed(alike), cause=say(f"slip.{mark.cause.key}"))
        mistake = Mistake(mark.cause.family, message, tuple(exhibits), mark.cause.rank)
        return Outcome(0, title, (mistake,))

    def _mark(self, name: str) -> Mark:
        step, answer = STEPS[name], self.answers.get(name)
        onward = self._moved(step, self.marks[step.source].leads)
        if answer is None:
            # A step left blank does not break the chain.
            return Mark(onward)
        if close(answer, self.right[name]):
            return Mark((Lead(answer), Lead(self.right[name])))

        followed = next((lead for lead in onward if close(answer, lead.matrix)), None)
        if followed is not None:
            leads = (replace(followed, matrix=answer), followed)
            if followed.void:
                return Mark(leads, followed.void)
            remark = say("carried", origin=followed.origin) if followed.origin else say("rounded")
            return Mark(leads, remark=remark)

        void = self._why_void(name, answer)
        if void:
            return Mark((Lead(answer, name, void),), void)
        return self._diagnose(name, answer)

    def _moved(self, move: Move, leads: Iterable[Lead]) -> tuple[Lead, ...]:
        return tuple(replace(lead, matrix=move(lead.matrix, self.inputs)) for lead in leads)

    def _why_void(self, name: str, answer: Array) -> Cause | None:
        if close(answer, np.zeros((2, 2))):
            return Cause("zeros")
        matrices = [given for step, given in self.answers.items() if not STEPS[step].first_row_only]
        if sum(close(answer, matrix, tolerance=0) for matrix in matrices) > MOST_EQUAL_STEPS:
            return Cause("repeated")
        page = work_out(Inputs.of(PAGE_TOKENS))
        if name in SCORE_STEPS and close(answer, page[name]):
            return Cause("from-the-page")
        return None

    def _diagnose(self, name: str, answer: Array) -> Mark:
        written = Lead(answer, name)
        for slip in STEPS[name].slips:
            starts = (*self.marks[slip.source].leads, Lead(self.right[slip.source]))
            for lead in self._moved(slip, starts):
                if not lead.void and close(answer, lead.matrix):
                    cause = Cause(slip.cause, slip.family, NAMED)
                    return Mark((written, Lead(lead.matrix, name)), cause)
        return Mark((written,), self._likely_cause(name, answer) or Cause(name))

    def _likely_cause(self, name: str, answer: Array) -> Cause | None:
        """What can still be said of an answer that matches no usual slip."""
        if name == "hand_masked":
            return _mask_cause(answer)
        weights = STEPS[name].source
        if name.endswith("output") and weights in self.answers and not self.marks[weights].cause:
            return Cause("mix", "value-mix", LIKELY)
        return None


def _mask_cause(masked: Array) -> Cause | None:
    hidden = np.isneginf(masked)
    if np.array_equal(hidden, ~MAY_READ):
        return None
    if hidden.any():
        return Cause("mask-pattern", "mask-shape", NAMED)
    # A future entry that dwarfs the others was meant as a mask.
    if np.abs(masked[~MAY_READ]).min() > 5 * np.abs(masked[MAY_READ]).max():
        return Cause("mask-fill", "mask-application", NAMED)
    return NOT_MASKED
