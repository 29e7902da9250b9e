"""From a student's facts to their standing. Everything that shows a grade comes through here."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from msgspec.structs import replace

from attention_grader.numerals import figure, rounded
from attention_grader.scoring.attempt import Attempt, Carried, Rubrics, attempt, rank
from attention_grader.scoring.facts import SittingFacts
from attention_grader.scoring.history import History


@dataclass(frozen=True)
class Standing:
    # By sitting, the earliest first. There is always one.
    attempts: tuple[Attempt, ...]
    counting: Attempt

    @property
    def latest(self) -> Attempt:
        return self.attempts[-1]

    def in_sitting(self, sitting: int) -> Attempt | None:
        return next((each for each in self.attempts if each.sitting == sitting), None)

    @cached_property
    def in_words(self) -> str:
        """`9.8 pass`, and with several attempts, `9.8 pass (sitting 1; sitting 2: 7 fail)`."""
        grades = {
            each.sitting: grade_in_words(each.score.known_total, each.score.verdict)
            for each in self.attempts
        }
        counting = grades.pop(self.counting.sitting)
        others = "".join(f"; sitting {sitting}: {grade}" for sitting, grade in grades.items())
        return f"{counting} (sitting {self.counting.sitting}{others})" if others else counting

    @property
    def needs_a_retake(self) -> bool:
        """Whether no attempt that can count passes, or would once its marks are in."""
        best = self.latest.rubric.retakes.count == "best"
        candidates = self.attempts if best else (self.latest,)
        return all(each.best_case.verdict == "fail" for each in candidates)


def grade_in_words(total: Fraction | float | None, verdict: str) -> str:
    return verdict if total is None else f"{figure(total)} {verdict}"


def briefly(grade: str) -> str:
    """A grade in words, with its totals rounded. The record keeps and compares the longer form."""
    return re.sub(r"\d+\.\d+", lambda total: rounded(float(total[0])), grade)


def standing(
    sittings: Sequence[SittingFacts], rubrics: Rubrics, *, including: int | None = None
) -> Standing:
    """`sittings` are in order. The sitting `including` is an attempt even with nothing in it."""
    attempted = _attempted(sittings, including)
    attempts: list[Attempt] = []
    carried: Carried = {}
    for facts in attempted:
        if attempts:
            carried |= attempts[-1].to_carry()
        attempts.append(attempt(facts, rubrics, carried, retake=bool(attempts)))
    if len(attempts) == 1 or rubrics[attempted[-1].rubric].retakes.count == "latest":
        return Standing(tuple(attempts), attempts[-1])
    return Standing(tuple(attempts), max(attempts, key=_claim_to_count))


def _claim_to_count(each: Attempt) -> tuple[Fraction | float, ...]:
    """Without a pass rule, no total is final while another attempt could still beat it."""
    if each.rubric.pass_mark is not None:
        return rank(each.score)
    level, most = rank(each.best_case)
    is_open = each.best_case.verdict == "pending"
    return level, math.inf if is_open else most, each.score.verdict == "final"


def _attempted(sittings: Sequence[SittingFacts], including: int | None) -> list[SittingFacts]:
    """The sittings with gradable work or with marks; failing those, one to show the upload in."""
    with_work = [facts for facts in sittings if any(work.is_gradable for work in facts.works)]
    found = {facts.sitting: facts for facts in with_work}
    for facts in sittings:
        if facts.sitting in found:
            continue
        if home := _home_of_marks(facts, with_work):
            found[home] = replace(found[home], changes=facts.changes + found[home].changes)
            facts = replace(facts, changes=(), adjustments=())
        if facts.sitting == including or _has_marks(facts):
            found[facts.sitting] = facts
    if not found:
        # A file that is of its own variant says more than the same file under another zip.
        return [max(reversed(sittings), key=lambda facts: facts.has_upload)]
    return [found[number] for number in sorted(found)]


def _home_of_marks(facts: SittingFacts, with_work: Sequence[SittingFacts]) -> int | None:
    """The sitting that marks belong to, if they were given before the student's own was known.

    Such marks are in the sitting of a zip that did not fit the notebook, or, for a student who was
    added by hand, in whichever sitting was the last.
    """
    if facts.added or facts.has_upload:
        return None
    homes = [each.sitting for each in with_work if facts.works or each.sitting < facts.sitting]
    return min(homes, key=lambda sitting: abs(sitting - facts.sitting), default=None)


def _has_marks(facts: SittingFacts) -> bool:
    points = {each.question: each.points for each in facts.adjustments}
    return History(facts.changes).has_marks or any(p is not None for p in points.values())
