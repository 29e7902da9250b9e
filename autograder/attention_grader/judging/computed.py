"""Quiz items whose numbers are drawn for each variant, and whose options are worked out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from attention_grader.judging.draw import Draw
from attention_grader.judging.given import as_given, stored
from attention_grader.judging.quiz import QuizItem, QuizOption
from attention_grader.judging.wording import Wording
from attention_grader.text import Text

# The messages `item.ID.prompt`, `item.ID.option`, `item.ID.right` and `item.ID.MISCONCEPTION`.
MESSAGE_PREFIX = "item."
_DRAWS_TRIED = 500


@dataclass(frozen=True, eq=False)
class ComputedItem:
    """`right` and each of `wrong` take the numbers, as `n.x`, and return an answer."""

    # The answer's name, such as `quiz_3`.
    question: str
    id: str
    numbers: Callable[[Draw], Mapping[str, Any]]
    right: Callable[[Any], Any]
    # By misconception: its family, a full stop, and its own name.
    wrong: Mapping[str, Callable[[Any], Any]]
    # How many a paper shows, the right one among them. If there are more, the rest take turns.
    options: int = 4

    @property
    def message_keys(self) -> list[str]:
        return [self._key(part) for part in ("prompt", "right", *self.wrong)]

    def drawn(self, draw: Draw, say: Wording) -> QuizItem:
        """On numbers for which each misconception gives an answer of its own."""
        for _ in range(_DRAWS_TRIED):
            numbers = stored(self.numbers(draw), "numbers")
            answers = self._answers(numbers, ["", *self.wrong], say).values()
            if len({a.en for a in answers}) == len({a.zh for a in answers}) == len(answers):
                shown = draw.shuffled(self.wrong)[: self.options - 1]
                return self.asking(numbers, draw.shuffled(["", *shown]), say)
        raise ValueError(
            f"two options of the item {self.id} were alike in each of {_DRAWS_TRIED} draws. "
            "Draw numbers that tell them apart"
        )

    def asking(self, numbers: dict[str, Any], shown: Sequence[str], say: Wording) -> QuizItem:
        """`shown` names each option's misconception, in order. The right one's is empty."""
        answers = self._answers(numbers, dict.fromkeys(["", *shown]), say)
        values = {name: _printed(value) for name, value in numbers.items()} | {"right": answers[""]}
        options = (
            QuizOption(
                answers[key],
                say(self._key(key or "right"), **values | {"answer": answers[key]}),
                key.partition(".")[0] or None,
                key,
            )
            for key in shown
        )
        return QuizItem(self.id, say(self._key("prompt"), **values), (*options,), numbers)

    def _answers(
        self, numbers: Mapping[str, Any], keys: Iterable[str], say: Wording
    ) -> dict[str, Text]:
        given = as_given(numbers)
        formulas = {"": self.right, **self.wrong}
        return {key: self._option(formulas[key](given), say) for key in keys}

    def _option(self, answer: Any, say: Wording) -> Text:
        if self._key("option") not in say.entries:
            return _printed(answer)
        parts = answer if isinstance(answer, Mapping) else {"answer": answer}
        return say(self._key("option"), **{name: _printed(part) for name, part in parts.items()})

    def _key(self, part: str) -> str:
        return f"{MESSAGE_PREFIX}{self.id}.{part}"


def _printed(value: Any) -> Text:
    """Equal numbers read the same whatever their type, so that twin options are found."""
    match value.tolist() if isinstance(value, np.ndarray | np.generic) else value:
        case Text() as text:
            return text
        case [*entries]:
            parts = [_printed(entry) for entry in entries]
            return Text(*(f"[{', '.join(part[side] for part in parts)}]" for side in ("en", "zh")))
        case float(number):
            words = f"{round(number, 4) + 0:.10g}"
        case other:
            words = str(other)
    return Text(words, words)
