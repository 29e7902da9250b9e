"""Exact totals, the verdict and the remediation routes."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from attention_grader.scoring.findings import Findings, Mistake, TestResult
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import Rubric, Section

Verdict = Literal["pass", "fail", "pending"]


@dataclass(frozen=True)
class ScoredTest:
    result: TestResult
    score: Fraction
    max_score: Fraction


@dataclass(frozen=True)
class SectionScore:
    """`score` is None until something is marked, and `met` until everything is."""

    score: Fraction | None
    max_score: Fraction
    met: bool | None
    # Points earned by question; None for a missing mark.
    questions: dict[str, Fraction | None]
    tests: tuple[ScoredTest, ...] = ()


@dataclass(frozen=True)
class RoutedMistake:
    section: str
    route: str
    mistake: Mistake


@dataclass(frozen=True)
class Score:
    sections: dict[str, SectionScore]
    total: Fraction
    verdict: Verdict
    # The most likely cause first.
    mistakes: tuple[RoutedMistake, ...]
    routes: tuple[str, ...]
    # The automatic sections if they were never tried, so that their zeros say nothing.
    untried: frozenset[str]

    @property
    def assessed(self) -> bool:
        return not self.untried

    def earned(self, section: str) -> Fraction | None:
        """None where nothing is known yet, which is not a zero."""
        return None if section in self.untried else self.sections[section].score

    @property
    def lab_passed(self) -> bool:
        """About the section keyed `lab` alone, whichever sections a pass requires."""
        return "lab" in self.sections and self.sections["lab"].met is True


@lru_cache(maxsize=1024)
def exact(number: float | Decimal) -> Fraction:
    """The number as it was written: 0.1 is a tenth, not the nearest binary fraction."""
    return Fraction(str(number))


def score(rubric: Rubric, findings: Findings | None, marks: Marks) -> Score:
    """Combine automatic findings, or None when nothing was handed in, with manual marks."""
    tests = findings.tests if findings else ()
    sections = {
        key: _marked(section, marks) if section.scored_by == "rubric" else _tested(section, tests)
        for key, section in rubric.sections.items()
    }
    gave_up = findings is not None and findings.status in ("grader-fault", "wrong-variant")
    automatic = (key for key, section in rubric.sections.items() if section.scored_by != "rubric")
    total = _sum(part.score for part in sections.values())
    mistakes = _mistakes(rubric, sections)
    return Score(
        sections,
        total,
        "pending" if gave_up else _verdict(rubric, sections, total),
        mistakes,
        _routes(rubric, {} if gave_up else sections, mistakes),
        untried=frozenset(automatic if gave_up else ()),
    )


def _verdict(rubric: Rubric, sections: dict[str, SectionScore], total: Fraction) -> Verdict:
    if any(part.met is None for part in sections.values()):
        return "pending"
    required = (sections[key] for key, section in rubric.sections.items() if section.required)
    passed = total >= exact(rubric.pass_mark) and all(part.met for part in required)
    return "pass" if passed else "fail"


def _tested(section: Section, results: tuple[TestResult, ...]) -> SectionScore:
    tests: list[ScoredTest] = []
    earned: dict[str, Fraction | None] = {}
    for question, points in section.questions.items():
        own = [result for result in results if result.question == question]
        worths = _divided(points, tuple(result.weight for result in own))
        scored = [
            ScoredTest(result, worth * exact(result.outcome.credit), worth)
            for result, worth in zip(own, worths, strict=True)
        ]
        earned[question] = _sum(test.score for test in scored)
        tests += scored
    return _summed(section, earned, tuple(tests))


@lru_cache(maxsize=1024)
def _divided(points: Decimal, weights: tuple[float, ...]) -> tuple[Fraction, ...]:
    """A question's points, shared among its tests. It is the same for a whole class."""
    total = _sum(map(exact, weights))
    return tuple(exact(points) * exact(weight) / total for weight in weights)


def _sum(points: Iterable[Fraction | None]) -> Fraction:
    return sum(filter(None, points), exact(0))


def _marked(section: Section, marks: Marks) -> SectionScore:
    earned = {
        question: exact(points) * exact(marks.credits[question])
        if question in marks.credits
        else None
        for question, points in section.questions.items()
    }
    return _summed(section, earned, ())


def _summed(
    section: Section, earned: dict[str, Fraction | None], tests: tuple[ScoredTest, ...]
) -> SectionScore:
    known = [points for points in earned.values() if points is not None]
    complete = sum(earned[name] == exact(points) for name, points in section.questions.items())
    needed = len(earned) if section.minimum == "all" else section.minimum
    return SectionScore(
        score=_sum(known) if known else None,
        max_score=exact(section.points),
        met=complete >= needed if len(known) == len(earned) else None,
        questions=earned,
        tests=tests,
    )


def _mistakes(rubric: Rubric, sections: dict[str, SectionScore]) -> tuple[RoutedMistake, ...]:
    found: dict[tuple[str, Mistake], RoutedMistake] = {}
    for key, part in sections.items():
        for test in part.tests:
            for mistake in test.result.outcome.mistakes:
                family = rubric.families.get(mistake.family)
                route = (family and family.route) or rubric.sections[key].route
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
    routes += [key for key, route in rubric.routes.items() if route.always]
    return tuple(dict.fromkeys(routes))
