"""Exact totals, the verdict and the remediation routes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct

from attention_grader.scoring.findings import Findings, Mistake, TestResult
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import Rubric, Section

# Without a pass rule, a score with nothing missing is `final`, and is neither a pass nor a fail.
Verdict = Literal["pass", "fail", "pending", "final"]
# Points by question, as in `Terms.adjusted`.
_Adjusted = tuple[tuple[str, Fraction], ...]
# A class has few distinct outcomes in any one section, so so many section scores are remembered.
_REMEMBERED = 512
_ZERO = Fraction()


class Terms(Struct, frozen=True):
    """What changes a score besides the work and its marks."""

    # Points by question, in place of what it earned.
    adjusted: dict[str, Fraction] = {}
    # Taken off the total before the pass rule.
    penalty: Fraction = _ZERO
    # The highest total, applied after the verdict.
    cap: Fraction | None = None


class ScoredTest(Struct, frozen=True, cache_hash=True):
    result: TestResult
    score: Fraction
    max_score: Fraction


@dataclass(frozen=True, eq=False)
class SectionScore:
    """`score` is None until something is marked, and `met` until everything is.

    A section without a minimum is never met or missed. Students with the same outcome share one
    object, which is compared by identity, so that what is made of it is cheap to look up.
    """

    key: str
    section: Section
    score: Fraction | None
    max_score: Fraction
    met: bool | None
    # Points by question; None for a missing mark, or a question that was never asked.
    questions: dict[str, Fraction | None]
    # The same without adjustments.
    unadjusted: dict[str, Fraction | None]
    tests: tuple[ScoredTest, ...] = ()

    @cached_property
    def is_complete(self) -> bool:
        return all(points is not None for points in self.questions.values())

    @cached_property
    def faulted(self) -> tuple[ScoredTest, ...]:
        """The tests that found a mistake, or a problem of form."""
        outcomes = ((test, test.result.outcome) for test in self.tests)
        return tuple(test for test, found in outcomes if found.mistakes or found.form_problem)

    @cached_property
    def untested(self) -> Fraction:
        """Of an automatic section: the points that none of `tests` stands for."""
        return self.max_score - known_sum(test.max_score for test in self.tests)


class RoutedMistake(Struct, frozen=True, cache_hash=True):
    section: str
    route: str | None
    mistake: Mistake


class Score(Struct, frozen=True):
    sections: dict[str, SectionScore]
    total: Fraction
    verdict: Verdict
    # For each of `Rubric.passable`: whether its minimum is met.
    passed: dict[str, bool]
    # The most likely cause first.
    mistakes: tuple[RoutedMistake, ...]
    # Those that a mistake or a missed minimum calls for; then with those that everyone is offered.
    needed_routes: tuple[str, ...]
    routes: tuple[str, ...]
    # The automatic sections if they were never tried, so that their zeros say nothing.
    untried: frozenset[str]
    # What lateness and a retake's cap have taken off `total`.
    penalty: Fraction
    over_cap: Fraction
    has_pass_rule: bool

    @property
    def stated_verdict(self) -> Verdict | None:
        """What files say. Without a pass rule there is none, unless the grader gave up."""
        return self.verdict if self.has_pass_rule or not self.assessed else None

    @property
    def assessed(self) -> bool:
        return not self.untried

    @property
    def missed(self) -> list[str]:
        """The required sections that are known to miss their minimum."""
        return [
            k for k, part in self.sections.items() if part.section.required and part.met is False
        ]

    @property
    def known_total(self) -> Fraction | None:
        return self.total if self.assessed else None

    @property
    def uncapped(self) -> Fraction:
        """What the pass rule is applied to."""
        return self.total + self.over_cap

    @property
    def unadjusted(self) -> dict[str, Fraction | None]:
        """Every question's points before any adjustment."""
        return {name: p for part in self.sections.values() for name, p in part.unadjusted.items()}

    def earned(self, section: str) -> Fraction | None:
        """None where nothing is known yet, which is not a zero."""
        return None if section in self.untried else self.sections[section].score


@lru_cache(maxsize=1024)
def exact(number: float | Decimal) -> Fraction:
    """The number as it was written: 0.1 is a tenth, not the nearest binary fraction."""
    return Fraction(str(number))


def score(
    rubric: Rubric, findings: Findings | None, marks: Marks, terms: Terms | None = None
) -> Score:
    """Combine automatic findings, or None when nothing was handed in, with manual marks."""
    terms = terms or Terms()
    adjusted, tests = tuple(terms.adjusted.items()), findings.tests if findings else ()
    was_graded = findings is not None and findings.status == "graded"
    sections = {}
    for key, section in rubric.sections.items():
        questions = section.questions
        if section.scored_by == "rubric":
            sections[key] = _marked(key, section, (*map(marks.credits.get, questions),), adjusted)
        else:
            own = (*[test for test in tests if test.question in questions],)
            sections[key] = _tested(key, section, own, was_graded, adjusted)
    gave_up = (
        findings is not None
        and findings.status in ("grader-fault", "wrong-variant")
        # Unless a person has given every point that the grader could not.
        and not terms.adjusted.keys() >= rubric.points_scored_by("autograder").keys()
    )
    automatic = (key for key, section in rubric.sections.items() if section.scored_by != "rubric")
    earned = known_sum([part.score for part in sections.values()])
    penalty = terms.penalty and min(terms.penalty, earned)
    total = earned - penalty if penalty else earned
    over_cap = _ZERO if terms.cap is None else max(total - terms.cap, _ZERO)
    mistakes = _mistakes(rubric, sections)
    needed = _routes(rubric, {} if gave_up else sections, mistakes)
    offered = (key for key, route in rubric.routes.items() if route.always)
    return Score(
        sections,
        total - over_cap if over_cap else total,
        "pending" if gave_up else _verdict(rubric, sections, total),
        {key: bool(sections[key].met) for key in rubric.passable},
        mistakes,
        needed,
        tuple(dict.fromkeys((*needed, *offered))),
        frozenset(automatic if gave_up else ()),
        penalty,
        over_cap,
        rubric.pass_mark is not None,
    )


def unmet_requirements(rubric: Rubric, sections: dict[str, SectionScore]) -> list[str]:
    """The required sections whose minimum is not met, or not yet."""
    return [key for key, each in rubric.sections.items() if each.required and not sections[key].met]


def possible_verdicts(rubric: Rubric) -> tuple[Verdict, ...]:
    return ("final", "pending") if rubric.pass_mark is None else ("pass", "fail", "pending")


def _verdict(rubric: Rubric, sections: dict[str, SectionScore], total: Fraction) -> Verdict:
    if not all(part.is_complete for part in sections.values()):
        return "pending"
    if rubric.pass_mark is None:
        return "final"
    passed = total >= exact(rubric.pass_mark) and not unmet_requirements(rubric, sections)
    return "pass" if passed else "fail"


@lru_cache(_REMEMBERED)
def _tested(
    key: str,
    section: Section,
    results: tuple[TestResult, ...],
    was_graded: bool,
    adjusted: _Adjusted,
) -> SectionScore:
    tests: list[ScoredTest] = []
    earned: dict[str, Fraction | None] = {}
    for question, points in section.questions.items():
        own = [test for test in results if test.question == question]
        worths = _divided(points, tuple(result.weight for result in own))
        scored = [
            ScoredTest(result, worth * exact(result.outcome.credit), worth)
            for result, worth in zip(own, worths, strict=True)
        ]
        # A graded notebook has tests for every question that it was asked.
        earned[question] = (
            known_sum(test.score for test in scored) if own or not was_graded else None
        )
        tests += scored
    return _summed(key, section, earned, dict(adjusted), tuple(tests))


@lru_cache(maxsize=1024)
def _divided(points: Decimal, weights: tuple[float, ...]) -> tuple[Fraction, ...]:
    """A question's points, shared among its tests. It is the same for a whole class."""
    shares = [_meant(weight) for weight in weights]
    total = known_sum(shares) or 1
    return tuple(exact(points) * share / total for share in shares)


def _meant(weight: float) -> Fraction:
    """Otter shares points out in floats, in which 0.3333333333333333 stands for a third."""
    simple = exact(weight).limit_denominator(10**6)
    return simple if math.isclose(simple, weight, rel_tol=1e-14) else exact(weight)


def known_sum(points: Iterable[Fraction | None]) -> Fraction:
    """Over one denominator, which is several times faster than adding fractions one by one."""
    ratios = [each.as_integer_ratio() for each in points if each is not None]
    common = math.lcm(*[denominator for _, denominator in ratios])
    return Fraction(sum([above * common // below for above, below in ratios]), common)


@lru_cache(_REMEMBERED)
def _marked(
    key: str, section: Section, shares: tuple[float | None, ...], adjusted: _Adjusted
) -> SectionScore:
    earned = {
        question: None if share is None else exact(points) * exact(share)
        for (question, points), share in zip(section.questions.items(), shares, strict=True)
    }
    return _summed(key, section, earned, dict(adjusted), ())


def _summed(
    key: str,
    section: Section,
    unadjusted: dict[str, Fraction | None],
    adjusted: dict[str, Fraction],
    tests: tuple[ScoredTest, ...],
) -> SectionScore:
    earned = {name: adjusted.get(name, points) for name, points in unadjusted.items()}
    known = [points for points in earned.values() if points is not None]
    complete = sum(earned[name] == exact(points) for name, points in section.questions.items())
    needed = len(earned) if section.minimum == "all" else section.minimum
    return SectionScore(
        key,
        section,
        score=known_sum(known) if known else None,
        max_score=exact(section.points),
        met=complete >= needed if needed is not None and len(known) == len(earned) else None,
        questions=earned,
        unadjusted=unadjusted,
        tests=tests,
    )


def _mistakes(rubric: Rubric, sections: dict[str, SectionScore]) -> tuple[RoutedMistake, ...]:
    found: dict[tuple[str, Mistake], RoutedMistake] = {}
    for key, part in sections.items():
        worth = part.section.questions
        for test in part.faulted:
            question = test.result.question
            if part.unadjusted[question] != part.questions[question] == exact(worth[question]):
                # An appeal gave the question full points, so there is nothing to relearn.
                continue
            for mistake in test.result.outcome.mistakes:
                family = rubric.families.get(mistake.family)
                route = (family and family.route) or part.section.route
                found.setdefault((key, mistake), RoutedMistake(key, route, mistake))
    # Among equally likely causes, one that blocks a pass comes first.
    return tuple(
        sorted(
            found.values(),
            key=lambda item: (item.mistake.rank, not rubric.sections[item.section].required),
        )
    )


def _routes(
    rubric: Rubric, sections: dict[str, SectionScore], mistakes: tuple[RoutedMistake, ...]
) -> tuple[str, ...]:
    explained = {item.section for item in mistakes}
    routes = [item.route for item in mistakes]
    routes += [
        rubric.sections[key].route
        for key, part in sections.items()
        if part.met is False and key not in explained
    ]
    return tuple(dict.fromkeys(filter(None, routes)))
