"""Exact totals, the verdict and the remediation routes."""

from dataclasses import dataclass
from fractions import Fraction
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
    # False when the automatic sections were never tried, so that their zeros say nothing.
    assessed: bool = True

    @property
    def lab_passed(self) -> bool:
        """About the section keyed `lab` alone, whichever sections a pass requires."""
        return "lab" in self.sections and self.sections["lab"].met is True


def exact(number: float) -> Fraction:
    """The number as it was written: 0.1 is a tenth, not the nearest binary fraction."""
    return Fraction(str(number))


def score(rubric: Rubric, findings: Findings | None, marks: Marks) -> Score:
    """Combine automatic findings, or None when nothing was handed in, with manual marks."""
    tests = findings.tests if findings else ()
    sections = {
        key: _marked(section, marks) if section.scored_by == "rubric" else _tested(section, tests)
        for key, section in rubric.sections.items()
    }
    return _combined(rubric, sections, findings)


def with_marks(
    rubric: Rubric, before: dict[str, SectionScore], findings: Findings | None, marks: Marks
) -> Score:
    """As `score`, but much faster, given the sections of an earlier score of these findings."""
    sections = {
        key: _marked(section, marks) if section.scored_by == "rubric" else before[key]
        for key, section in rubric.sections.items()
    }
    return _combined(rubric, sections, findings)


def _combined(
    rubric: Rubric, sections: dict[str, SectionScore], findings: Findings | None
) -> Score:
    total = sum((part.score or Fraction() for part in sections.values()), Fraction())
    mistakes = _mistakes(rubric, sections)
    not_assessed = findings is not None and findings.status in ("grader-fault", "wrong-variant")

    verdict: Verdict
    if not_assessed or any(part.met is None for part in sections.values()):
        verdict = "pending"
    elif total >= Fraction(rubric.pass_mark) and all(
        sections[key].met for key, section in rubric.sections.items() if section.required
    ):
        verdict = "pass"
    else:
        verdict = "fail"
    routes = _routes(rubric, {} if not_assessed else sections, mistakes)
    return Score(sections, total, verdict, mistakes, routes, assessed=not not_assessed)


def _tested(section: Section, results: tuple[TestResult, ...]) -> SectionScore:
    tests: list[ScoredTest] = []
    earned: dict[str, Fraction | None] = {}
    for question, points in section.questions.items():
        own = [result for result in results if result.question == question]
        total_weight = sum(exact(result.weight) for result in own)
        scored = []
        for result in own:
            worth = Fraction(points) * exact(result.weight) / total_weight
            scored.append(ScoredTest(result, worth * exact(result.outcome.credit), worth))
        earned[question] = sum((test.score for test in scored), Fraction())
        tests += scored
    return _summed(section, earned, tuple(tests))


def _marked(section: Section, marks: Marks) -> SectionScore:
    earned = {
        question: Fraction(points) * exact(marks.credits[question])
        if question in marks.credits
        else None
        for question, points in section.questions.items()
    }
    return _summed(section, earned, ())


def _summed(
    section: Section, earned: dict[str, Fraction | None], tests: tuple[ScoredTest, ...]
) -> SectionScore:
    known = [points for points in earned.values() if points is not None]
    complete = sum(earned[name] == Fraction(points) for name, points in section.questions.items())
    needed = len(earned) if section.minimum == "all" else section.minimum
    return SectionScore(
        score=sum(known, Fraction()) if known else None,
        max_score=Fraction(section.points),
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
