"""The running counts behind the class report: scores, misconceptions and multiple-choice items."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from attention_grader.intake.models import Person
from attention_grader.scoring.findings import Choice
from attention_grader.scoring.score import RoutedMistake
from attention_grader.text import Text


@dataclass
class Distribution:
    """The scores of one section, or a total, among the students who have one."""

    title: Text
    max_score: Fraction
    # The width of a histogram's bar.
    step: Fraction
    scores: Counter[Fraction] = field(default_factory=Counter)
    # How many met a section's minimum.
    met: int = 0

    @property
    def count(self) -> int:
        return self.scores.total()

    @property
    def mean(self) -> Fraction:
        return statistics.mean(self.scores.elements())

    @property
    def median(self) -> Fraction:
        return statistics.median(self.scores.elements())

    def bins(self) -> dict[Fraction, int]:
        """Students by score, rounded down so that a near miss never shows at the pass mark."""
        counts: Counter[Fraction] = Counter()
        for points, students in sorted(self.scores.items()):
            counts[points // self.step * self.step] += students
        return dict(counts)


@dataclass
class Misconception:
    """One family of mistakes. A student counts once, however often they made it."""

    title: Text
    students: list[Person] = field(default_factory=list)
    sections: Counter[str] = field(default_factory=Counter)
    routes: Counter[str] = field(default_factory=Counter)
    messages: Counter[Text] = field(default_factory=Counter)

    def add(self, person: Person, mistakes: list[RoutedMistake]) -> None:
        self.students.append(person)
        self.sections.update(dict.fromkeys((item.section for item in mistakes), 1))
        self.routes.update(dict.fromkeys((item.route for item in mistakes), 1))
        self.messages.update(dict.fromkeys((item.mistake.message for item in mistakes), 1))


@dataclass
class Option:
    text: Text
    right: bool
    # Variants shuffle the options, so one text can stand under several letters.
    letters: set[str] = field(default_factory=set)
    chosen: int = 0


@dataclass
class Item:
    """One multiple-choice item of the bank, over every variant that asked it."""

    title: Text
    prompt: Text
    options: dict[Text, Option] = field(default_factory=dict)
    # For each student: whether they were right, and their other automatic points.
    right: list[bool] = field(default_factory=list)
    rest: list[float] = field(default_factory=list)

    def add(self, choice: Choice, other_points: Fraction) -> None:
        for letter, text in choice.options.items():
            option = self.options.setdefault(text, Option(text, right=letter == choice.key))
            option.letters.add(letter)
            option.chosen += letter == choice.chosen
        self.right.append(choice.chosen == choice.key)
        self.rest.append(float(other_points))

    @property
    def asked(self) -> int:
        return len(self.right)

    @property
    def unanswered(self) -> int:
        return self.asked - sum(option.chosen for option in self.options.values())

    @property
    def shuffled(self) -> bool:
        return any(len(option.letters) > 1 for option in self.options.values())

    @property
    def difficulty(self) -> Fraction:
        """The share of students who were right, as item analysis defines it."""
        return Fraction(sum(self.right), self.asked)

    @property
    def discrimination(self) -> float | None:
        """The corrected point-biserial correlation; None where either side does not vary."""
        if len(set(self.right)) < 2 or len(set(self.rest)) < 2:
            return None
        return statistics.correlation([float(right) for right in self.right], self.rest)


@dataclass
class Question:
    """One test, or one question that a person marks."""

    title: Text
    scored: int = 0
    right: int = 0
