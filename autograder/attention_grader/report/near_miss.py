"""Who is one item short of passing. The pass rule is not repeated: the student is scored again."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import TestResult
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.score import Score, score, unmet_requirements
from attention_grader.text import Text


@dataclass(frozen=True)
class _Gain:
    """An item that is not fully right: a test, or the name of a question that a person marks."""

    section: str
    item: TestResult | str
    title: Text
    points: Fraction


def deciding_items(attempt: Attempt) -> dict[str, list[Text]]:
    """By section, the titles of the items of which any one, if right, turns a fail into a pass.

    Missing marks are taken to come out full, so a pending student has such items only when
    marking alone cannot bring them to a pass.
    """
    rubric = attempt.rubric
    now = attempt.best_case if attempt.score.verdict == "pending" else attempt.score
    if now.verdict != "fail" or rubric.pass_mark is None:
        return {}
    gap = Fraction(rubric.pass_mark) - now.uncapped
    unmet = set(unmet_requirements(rubric, now.sections))
    titles: dict[str, list[Text]] = {}
    for gain in _gains(rubric, now):
        # Scoring is the slow part, so items that plainly cannot decide are passed over.
        could_decide = gain.points >= gap and unmet <= {gain.section}
        if could_decide and _score_with(gain.item, attempt).verdict == "pass":
            titles.setdefault(gain.section, []).append(gain.title)
    return titles


def _gains(rubric: Rubric, now: Score) -> Iterator[_Gain]:
    for key, part in now.sections.items():
        for test in part.tests:
            if lost := test.max_score - test.score:
                yield _Gain(key, test.result, test.result.outcome.title, lost)
        if rubric.sections[key].scored_by == "rubric":
            for name, worth in rubric.sections[key].questions.items():
                if lost := Fraction(worth) - (part.questions[name] or 0):
                    yield _Gain(key, name, rubric.manual[name].title, lost)


def _score_with(item: TestResult | str, attempt: Attempt) -> Score:
    findings, marks = attempt.findings, attempt.with_full_marks
    if isinstance(item, str):
        marks = replace(marks, credits=marks.credits | {item: 1.0})
    elif findings:
        tests = list(findings.tests)
        tests[tests.index(item)] = replace(item, outcome=replace(item.outcome, credit=1.0))
        findings = replace(findings, tests=tuple(tests))
    return score(attempt.rubric, findings, marks, attempt.terms)
