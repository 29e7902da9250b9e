"""A built paper's quiz item under today's bank: its new wording, and what is ruled on it.

Students may hold the paper, so its letters never move, and a letter's credit changes only where
the question and that option read as they did.
"""

import contextlib
import re
from difflib import SequenceMatcher

from msgspec.structs import replace

from attention_grader.compiling.quiz.bank import Bank
from attention_grader.judging.quiz import QuizItem, QuizOption
from attention_grader.text import LANGUAGES, Text

_NUMBER = re.compile(r"-?\d+")
# Below this likeness, one of several changed options is another option, and not a rewording.
_REWORDED = 0.5


def kept_item(asked: QuizItem, bank: Bank, *, is_past: bool) -> tuple[QuizItem, bool]:
    """The item for the paper, and whether that is how the bank has it.

    Removing `void` or `also_accept` takes it back, unless that is because the item was mended: it
    then reads otherwise, or a later sitting has been built, which `is_past` says.
    """
    now, ruling = _in_bank(asked, bank), bank.ruling(asked.id)
    twins = _twins(asked, now) if now else {}
    reworded = _reworded(asked, now, twins) if now else None
    is_same = reworded is not None and _shown(reworded) == _shown(asked)
    # A ruling is about the item as it was sat.
    is_ruled = ruling.is_in_force or asked.void or bool(asked.accepted)
    item = reworded if reworded and (is_same or not is_ruled) else asked

    stays = is_past or not is_same
    credited = set(asked.accepted if stays else ())
    for letter, option in asked.lettered.items():
        twin = twins.get(letter, option)
        # Where the item stays as it was sat, a key that the bank has moved counts beside the old.
        if now and now.prompt == asked.prompt and twin.text == option.text and not twin.family:
            credited.add(letter)
        if (says := ruling.accepts(twin)) is not None:
            credited = credited | {letter} if says else credited - {letter}
    accepted = sorted(credited - {item.key})
    void = stays and asked.void if ruling.void is None else ruling.void
    return replace(item, void=void, accepted=tuple(accepted)), item is reworded


def _in_bank(asked: QuizItem, bank: Bank) -> QuizItem | None:
    if asked.numbers is None:
        fixed = (item for items in bank.questions.values() for item in items)
        return next((item for item in fixed if item.id == asked.id), None)
    # The item may be gone, or its formulas may no longer take these numbers.
    with contextlib.suppress(Exception):
        shown = [option.misconception for option in asked.options]
        return bank.computed[asked.id].asking(asked.numbers, shown, bank.say)
    return None


def _twins(asked: QuizItem, now: QuizItem) -> dict[str, QuizOption]:
    """By the letter on the paper: that option in the bank, where it can be told."""
    if asked.numbers is not None:
        return now.lettered
    left, others = dict(asked.lettered), list(now.options)
    twins: dict[str, QuizOption] = {}

    def pair(letter: str, option: QuizOption) -> None:
        if letter in left and option in others:
            twins[letter] = option
            del left[letter]
            others.remove(option)

    for language in LANGUAGES:
        for letter, old in [*left.items()]:
            for option in [each for each in others if each.text[language] == old.text[language]]:
                pair(letter, option)
    least = 0 if len(left) == len(others) == 1 else _REWORDED
    alike = [
        (_likeness(old.text, option.text), letter, option)
        for letter, old in left.items()
        for option in others
        if (old.family is None) == (option.family is None)
    ]
    for likeness, letter, option in sorted(alike, key=lambda each: -each[0]):
        if likeness >= least:
            pair(letter, option)
    return twins


def _likeness(one: Text, other: Text) -> float:
    return max(SequenceMatcher(None, one[each], other[each]).ratio() for each in LANGUAGES)


def _reworded(asked: QuizItem, now: QuizItem, twins: dict[str, QuizOption]) -> QuizItem | None:
    """The bank's item in the paper's order, unless it has become another question."""
    options = tuple(twins[letter] for letter in asked.lettered if letter in twins)
    if len(options) < len(asked.options) or all(option.family for option in options):
        return None
    item = replace(now, options=options)
    if asked.numbers is not None:
        return item if _numbers_shown(item) == _numbers_shown(asked) else None
    return item if item.key == asked.key or item.prompt == asked.prompt else None


def _shown(item: QuizItem) -> object:
    return item.prompt, [option.text for option in item.options], item.key


def _numbers_shown(item: QuizItem) -> object:
    options = [_NUMBER.findall(option.text.en) for option in item.options]
    return sorted(_NUMBER.findall(item.prompt.en)), options
