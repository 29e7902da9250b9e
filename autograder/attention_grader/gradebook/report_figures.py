"""The figures of a class, gathered one student at a time.

Only graded notebooks count towards automatic scores, misconceptions, items and routes: the zeros
of a notebook that was not graded say nothing about what the class understands.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from attention_grader.gradebook.report_near_miss import deciding_items
from attention_grader.gradebook.report_tallies import (
    Distribution,
    Item,
    Misconception,
    Question,
)
from attention_grader.intake.models import Person
from attention_grader.marking.roster import Entry
from attention_grader.scoring.findings import UNKNOWN_FAMILY, Findings
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.score import RoutedMistake, Score, SectionScore, Verdict, score
from attention_grader.text import Catalogue, Text

MESSAGES = Catalogue(Path(__file__).with_name("report_messages.yaml"))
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
    """A reason for a person to look. `kind` is a status, or absent, notes, stale or held-back."""

    person: Person
    kind: str
    details: tuple[Text, ...]
    origin: str


class ClassFigures:
    def __init__(self, rubric: Rubric) -> None:
        # A route that everyone is offered groups only those who have a reason to take it.
        routes = {key: replace(route, always=False) for key, route in rubric.routes.items()}
        self.rubric = replace(rubric, routes=routes)
        self.verdicts: dict[Verdict, list[Person]] = {"pass": [], "fail": [], "pending": []}
        self.sections: dict[str, Distribution] = {}
        automatic = sum(s.points for s in rubric.sections.values() if s.scored_by == "autograder")
        self.automatic = Distribution(MESSAGES("automatic"), Fraction(automatic), TOTAL_STEP)
        self.total = Distribution(MESSAGES("total"), Fraction(rubric.points), TOTAL_STEP)
        self.families: dict[str, Misconception] = {}
        self.items: dict[str, Item] = {}
        self.questions: dict[str, dict[tuple[str, str], Question]] = defaultdict(dict)
        self.routes: dict[str, list[Person]] = {key: [] for key in rubric.routes}
        self.near_misses: list[NearMiss] = []
        self.concerns: list[Concern] = []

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

    def add(self, entry: Entry) -> None:
        findings = entry.findings
        result = score(self.rubric, findings, entry.marks)
        self.verdicts[result.verdict].append(entry.person)
        self.concerns += _concerns(self.rubric, entry)
        for key, section in self.rubric.sections.items():
            if section.scored_by == "rubric":
                self._add_marks(key, result.sections[key])
        if findings and findings.status == "graded":
            self._add_tests(result)
            self._add_mistakes(entry.person, result)
            self._add_standing(entry.person, findings, entry.marks, result)

    def _add_marks(self, key: str, part: SectionScore) -> None:
        self._add_section(key, part)
        for name, worth in self.rubric.sections[key].questions.items():
            question = self._question(key, name, name, self.rubric.manual[name].title)
            question.scored += part.questions[name] is not None
            question.right += part.questions[name] == Fraction(worth)

    def _add_tests(self, result: Score) -> None:
        parts = {
            key: part
            for key, part in result.sections.items()
            if self.rubric.sections[key].scored_by == "autograder"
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
            by_family[item.mistake.family].append(item)
        for key, mistakes in by_family.items():
            title = self.rubric.family_title(key)
            self.families.setdefault(key, Misconception(title)).add(person, mistakes)
        for route in result.routes:
            self.routes[route].append(person)

    def _add_standing(
        self, person: Person, findings: Findings, marks: Marks, result: Score
    ) -> None:
        pending = result.verdict == "pending"
        if not pending:
            self.total.scores[result.total] += 1
        if result.verdict != "pass" and (items := deciding_items(self.rubric, findings, marks)):
            self.near_misses.append(NearMiss(person, result.total, pending, items))


def _concerns(rubric: Rubric, entry: Entry) -> list[Concern]:
    findings, marks = entry.findings, entry.marks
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
    if marks.held_back:
        reasons["held-back"] = (marks.held_back,)
    origin = entry.record.origin if entry.record else ""
    return [Concern(entry.person, kind, details, origin) for kind, details in reasons.items()]
