"""The figures of a class, gathered one student at a time.

Only graded notebooks count towards automatic scores, misconceptions, items and routes: the zeros
of a notebook that was not graded say nothing about what the class understands.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from attention_grader.intake.models import Person
from attention_grader.report.near_miss import deciding_items
from attention_grader.report.tallies import (
    Distribution,
    Item,
    Misconception,
    Question,
)
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import UNKNOWN_FAMILY
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.score import RoutedMistake, Score, SectionScore, Verdict
from attention_grader.scoring.standing import Standing
from attention_grader.text import Catalogue, Text

MESSAGES = Catalogue(Path(__file__).with_name("messages.yaml"))
TOTAL_STEP = Fraction(1, 2)
NOTES_PER_STUDENT = 3


@dataclass(frozen=True)
class NearMiss:
    person: Person
    total: Fraction
    pending: bool
    deciding: dict[str, list[Text]]


@dataclass(frozen=True)
class Concern:
    """A reason for a person to look. `kind` is a status, or absent, notes, stale, or the like."""

    person: Person
    kind: str
    details: tuple[Text, ...]
    origin: str


class ClassFigures:
    """Of each student's attempt that counts."""

    def __init__(self, rubric: Rubric, earlier: Iterable[Rubric] = ()) -> None:
        # An attempt under an earlier rubric may name a route or family that is gone.
        routes, families = rubric.routes, rubric.families
        for other in earlier:
            routes, families = routes | other.routes | routes, other.families | families
        self.rubric = replace(rubric, routes=routes, families=families)
        self.verdicts: dict[Verdict, list[Person]] = {"pass": [], "fail": [], "pending": []}
        self.sections: dict[str, Distribution] = {}
        automatic = sum(s.points for s in rubric.sections.values() if s.scored_by == "autograder")
        self.automatic = Distribution(MESSAGES("automatic"), Fraction(automatic), TOTAL_STEP)
        self.total = Distribution(MESSAGES("total"), Fraction(rubric.points), TOTAL_STEP)
        self.families: dict[str, Misconception] = {}
        self.items: dict[str, Item] = {}
        self.questions: dict[str, dict[tuple[str, str], Question]] = defaultdict(dict)
        self.routes: dict[str, list[Person]] = {key: [] for key in routes}
        self.near_misses: list[NearMiss] = []
        self.concerns: list[Concern] = []
        self.has_retakes = False

    @property
    def students(self) -> int:
        return sum(map(len, self.verdicts.values()))

    @property
    def graded(self) -> int:
        return self.automatic.count

    def misconceptions(self) -> list[Misconception]:
        """The most widely held first. A mistake of unknown cause is no misconception."""
        named = [self.families[key] for key in sorted(self.families) if key != UNKNOWN_FAMILY]
        return sorted(named, key=lambda family: -len(family.students))

    def unexplained(self) -> Misconception | None:
        return self.families.get(UNKNOWN_FAMILY)

    def add(self, person: Person, standing: Standing) -> None:
        attempt = standing.counting
        findings, result = attempt.findings, attempt.score
        self.verdicts[result.verdict].append(person)
        self.has_retakes |= len(standing.attempts) > 1
        self.concerns += _concerns(person, standing.latest)
        for key, section in self.rubric.sections.items():
            if section.scored_by == "rubric" and key in result.sections:
                self._add_marks(key, result.sections[key], attempt.rubric)
        if findings and findings.status == "graded":
            self._add_tests(result)
            self._add_mistakes(person, result)
            self._add_standing(person, attempt)

    def _add_marks(self, key: str, part: SectionScore, rubric: Rubric) -> None:
        self._add_section(key, part)
        for name, worth in rubric.sections[key].questions.items():
            if item := rubric.manual.get(name):
                question = self._question(key, name, name, item.title)
                question.scored += part.questions[name] is not None
                question.right += part.questions[name] == Fraction(worth)

    def _add_tests(self, result: Score) -> None:
        parts = {
            key: result.sections[key]
            for key, section in self.rubric.sections.items()
            if section.scored_by == "autograder" and key in result.sections
        }
        points = sum((part.score or Fraction() for part in parts.values()), Fraction())
        self.automatic.scores[points] += 1
        for key, part in parts.items():
            self._add_section(key, part)
            for test in part.tests:
                name, outcome = test.result.name, test.result.outcome
                question = self._question(key, test.result.question, name, outcome.title)
                question.scored += 1
                question.right += outcome.credit == 1
                if choice := outcome.choice:
                    item = self.items.setdefault(choice.item, Item(outcome.title, choice.prompt))
                    item.add(choice, points - test.score)

    def _add_section(self, key: str, part: SectionScore) -> None:
        if part.score is None or part.met is None:
            return
        if key not in self.sections:
            step = part.max_score / max(len(part.tests), len(part.questions))
            self.sections[key] = Distribution(self.rubric.sections[key].title, part.max_score, step)
        self.sections[key].scores[part.score] += 1
        self.sections[key].met += part.met

    def _question(self, key: str, question: str, name: str, title: Text) -> Question:
        return self.questions[key].setdefault((question, name), Question(title))

    def _add_mistakes(self, person: Person, result: Score) -> None:
        by_family: dict[str, list[RoutedMistake]] = defaultdict(list)
        for item in result.mistakes:
            if item.section in self.rubric.sections:
                by_family[item.mistake.family].append(item)
        for key, mistakes in by_family.items():
            title = self.rubric.family_title(key)
            self.families.setdefault(key, Misconception(title)).add(person, mistakes)
        for route in result.needed_routes:
            self.routes[route].append(person)

    def _add_standing(self, person: Person, attempt: Attempt) -> None:
        result = attempt.score
        pending = result.verdict == "pending"
        if not pending:
            self.total.scores[result.total] += 1
        items = {} if result.verdict == "pass" else deciding_items(attempt)
        if items and items.keys() <= self.rubric.sections.keys():
            self.near_misses.append(NearMiss(person, result.total, pending, items))


def _concerns(person: Person, attempt: Attempt) -> list[Concern]:
    findings, marks, rubric = attempt.findings, attempt.marks, attempt.rubric
    reasons: dict[str, tuple[Text, ...]] = {}
    if findings is None:
        reasons["absent"] = ()
    elif findings.fault:
        reasons[findings.status] = (Text(en=findings.fault, zh=findings.fault),)
    elif findings.status != "graded":
        reasons[findings.status] = (findings.problem,) if findings.problem else ()
    elif findings.needs_a_look:
        reasons["notes"] = findings.notes[:NOTES_PER_STUDENT]
    if marks.stale:
        reasons["stale"] = tuple(
            i.title for name, i in rubric.manual.items() if name in marks.stale
        )
    if attempt.stale_adjustments:
        reasons["stale-adjustment"] = tuple(Text(name, name) for name in attempt.stale_adjustments)
    if later := attempt.passed_over:
        reasons["passed-over"] = (later.findings.problem,) if later.findings.problem else ()
    origin = attempt.work.origin if attempt.work else ""
    return [Concern(person, kind, details, origin) for kind, details in reasons.items()]
