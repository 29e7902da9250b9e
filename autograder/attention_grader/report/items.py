"""The statistics of a multiple-choice item."""

import statistics
from dataclasses import dataclass, field
from fractions import Fraction

from attention_grader.scoring.findings import Choice
from attention_grader.text import Text

ItemKey = str | tuple[str, Text, frozenset[Text], Text]


def item_key(choice: Choice) -> ItemKey:
    """The same under a shuffle of the options, and for a computed item whatever its numbers."""
    if choice.misconceptions:
        return choice.item
    options = choice.options
    return choice.item, choice.prompt, frozenset(options.values()), options[choice.key]


@dataclass
class Option:
    # None for a computed item's option that its `Item.example` did not have.
    text: Text | None
    right: bool
    misconception: str = ""
    accepted: bool = False
    # Variants shuffle the options, so one text can stand under several letters.
    letters: set[str] = field(default_factory=set)
    # How many students had it among their options, and how many chose it.
    offered: int = 0
    chosen: int = 0


@dataclass
class Item:
    """One multiple-choice item, over every variant of a sitting that asked it.

    Being right is choosing the key, whatever was ruled after the exam.
    """

    id: str
    title: Text
    # As the variant `example` has it. A computed item has other numbers in the others.
    prompt: Text
    example: int
    variants: set[int] = field(default_factory=set)
    # By text, or for a computed item by misconception.
    options: dict[Text | str, Option] = field(default_factory=dict)
    void: bool = False
    # For each student: whether they were right, and their other automatic points.
    right: list[bool] = field(default_factory=list)
    rest: list[float] = field(default_factory=list)

    def add(self, choice: Choice, variant: int, other_points: Fraction) -> None:
        self.variants.add(variant)
        self.void |= choice.void
        for letter, text in choice.options.items():
            name = choice.misconceptions.get(letter, "")
            shown = text if variant == self.example or not choice.misconceptions else None
            new = Option(shown, letter == choice.key, name)
            option = self.options.setdefault(name if choice.misconceptions else text, new)
            option.letters.add(letter)
            option.accepted |= letter in choice.accepted
            option.offered += 1
            option.chosen += letter == choice.chosen
        self.right.append(choice.chosen == choice.key)
        self.rest.append(float(other_points))

    @property
    def has_other_numbers(self) -> bool:
        return len(self.variants) > 1 and any(o.misconception for o in self.options.values())

    @property
    def asked(self) -> int:
        return len(self.right)

    @property
    def unanswered(self) -> int:
        return self.asked - sum(option.chosen for option in self.options.values())

    @property
    def shuffled(self) -> bool:
        several = any(len(option.letters) > 1 for option in self.options.values())
        return several or self.has_other_numbers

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
