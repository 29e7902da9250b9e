"""The families of mistakes in a class, and who makes them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from attention_grader.intake.models import Person
from attention_grader.report.concerns import why_ungraded
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import UNKNOWN_FAMILY
from attention_grader.scoring.score import RoutedMistake
from attention_grader.text import Text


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
        self.routes.update(dict.fromkeys((item.route for item in mistakes if item.route), 1))
        self.messages.update(dict.fromkeys((item.mistake.message for item in mistakes), 1))


class Misconceptions:
    def __init__(self) -> None:
        self.graded = 0
        # By the reason.
        self.left_out: dict[str, list[Person]] = defaultdict(list)
        self._families: dict[str, Misconception] = {}

    def add(self, person: Person, attempt: Attempt) -> None:
        if reason := why_ungraded(attempt):
            self.left_out[reason].append(person)
            return
        self.graded += 1
        by_family: dict[str, list[RoutedMistake]] = defaultdict(list)
        for item in attempt.score.mistakes:
            by_family[item.mistake.family].append(item)
        for key, mistakes in by_family.items():
            title = attempt.rubric.family_title(key)
            self._families.setdefault(key, Misconception(title)).add(person, mistakes)

    def ranked(self) -> list[Misconception]:
        """The most widely held first. A mistake of unknown cause is no misconception."""
        named = [self._families[key] for key in sorted(self._families) if key != UNKNOWN_FAMILY]
        return sorted(named, key=lambda family: -len(family.students))

    def unexplained(self) -> Misconception | None:
        return self._families.get(UNKNOWN_FAMILY)
