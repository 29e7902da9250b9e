"""A multiple-choice item, as a build holds it."""

from string import ascii_uppercase
from typing import Any

from msgspec import Struct

from attention_grader.text import Text


class QuizOption(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A wrong option names the family of its misconception; the right one has none."""

    text: Text
    explanation: Text
    family: str | None = None
    # In a computed item: the key of the misconception that gives this answer.
    misconception: str = ""


class QuizItem(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    prompt: Text
    # In the order shown: A, B, C, D.
    options: tuple[QuizOption, ...]
    # What was drawn for a computed item.
    numbers: dict[str, Any] | None = None
    # Ruled after the exam: everyone gets the points, or these letters do as well as the key.
    void: bool = False
    accepted: tuple[str, ...] = ()

    @property
    def lettered(self) -> dict[str, QuizOption]:
        return dict(zip(ascii_uppercase, self.options, strict=False))

    @property
    def key(self) -> str:
        return next(letter for letter, option in self.lettered.items() if option.family is None)
