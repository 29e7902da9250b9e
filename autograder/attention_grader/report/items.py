"""The statistics of a multiple-choice item."""

import statistics
from dataclasses import dataclass, field
from fractions import Fraction

from attention_grader.scoring.findings import Choice
from attention_grader.text import Text

ItemKey = tuple[str, Text, frozenset[Text], Text]


def item_key(choice: Choice) -> ItemKey:
    """The same under a shuffle of the options, but not with other numbers or another key."""
    options = choice.options
    return choice.item, choice.prompt, frozenset(options.values()), options[choice.key]


@dataclass
class Option:
    text: Text
    right: bool
    # Variants shuffle the options, so one text can stand under several letters.
    letters: set[str] = field(default_factory=set)
    chosen: int = 0


@dataclass
class Item:
    """One multiple-choice item, over every variant of a sitting that asked it in the same words."""

    id: str
    title: Text
    prompt: Text
    variants: set[int] = field(default_factory=set)
    options: dict[Text, Option] = field(default_factory=dict)
    # For each student: whether they were right, and their other automatic points.
    right: list[bool] = field(default_factory=list)
    rest: list[float] = field(default_factory=list)

    def add(self, choice: Choice, variant: int, other_points: Fraction) -> None:
        self.variants.add(variant)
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
