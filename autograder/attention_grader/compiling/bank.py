"""The quiz bank: its items, checked against the rubric, and those that a variant asks."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from string import ascii_uppercase
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from attention_grader.compiling.course import BANK, REMEDIATION
from attention_grader.compiling.yaml_files import YamlFiles
from attention_grader.errors import UserError, refuse
from attention_grader.judging.draw import Draw
from attention_grader.judging.quiz import QuizItem
from attention_grader.text import LANGUAGES


class Bank(Struct, frozen=True, forbid_unknown_fields=True):
    """The items for each answer name. Variant 0 asks the first."""

    format: Literal[1]
    questions: dict[str, tuple[QuizItem, ...]]


def read_bank(files: YamlFiles, families: Collection[str] | None) -> Bank:
    """`families` is None if the rubric could not be read."""
    if not files.exists(BANK):
        return Bank(1, {})
    bank = files.read(BANK, Bank)
    lists = {f"questions.{name}": items for name, items in bank.questions.items()}
    empty = [(field, "it has no items. Add one.") for field, items in lists.items() if not items]
    refuse(files.error(BANK, *fault) for fault in (*empty, *item_faults(lists.items(), families)))
    return bank


def item_faults(
    lists: Iterable[tuple[str, Sequence[QuizItem]]], families: Collection[str] | None
) -> Iterator[tuple[str, str]]:
    """Each unusable field of these lists of items, and what is wrong with it."""
    seen = set()
    for field, items in lists:
        for position, item in enumerate(items):
            if item.id in seen:
                yield f"{field}[{position}].id", f"`{item.id}` is used twice. Rename one."
            seen.add(item.id)
            for inner, problem in _option_faults(item, families):
                yield f"{field}[{position}].options{inner}", problem


def _option_faults(item: QuizItem, families: Collection[str] | None) -> Iterator[tuple[str, str]]:
    options = item.options
    if not 2 <= len(options) <= len(ascii_uppercase):
        yield "", f"there are {len(options)}. Give 2 to {len(ascii_uppercase)}."
    if (right := sum(option.family is None for option in options)) != 1:
        yield "", f"{right} have no `family`. Give one to all but the right option."
    if any(len({option.text[each] for option in options}) < len(options) for each in LANGUAGES):
        yield "", "two have the same `text`. Reword one."
    for index, option in enumerate(options):
        if families is not None and option.family is not None and option.family not in families:
            problem = f"{REMEDIATION} has no family `{option.family}`. Correct it or add it."
            yield f"[{index}].family", problem


def draw_items(
    bank: Bank, variant: int, secret: bytes, fixed: Collection[str]
) -> dict[str, QuizItem]:
    if variant == 0:
        return {name: items[0] for name, items in bank.questions.items()}
    refuse(
        UserError(
            f"{BANK}: questions.{name} has only the item that variant 0 asks. Add another for "
            f"variant {variant}, or list it in `Chapter(fixed_items=...)` to ask it again."
        )
        for name, items in bank.questions.items()
        if len(items) == 1 and name not in fixed
    )
    drawn = {}
    for name, items in bank.questions.items():
        # Taking the items in turn keeps one retake from repeating the one before it.
        turns = Draw(f"items/{name}", secret).shuffled(items[1:] or items)
        item = turns[variant % len(turns)]
        options = Draw(f"options/{name}/{variant}", secret).shuffled(item.options)
        drawn[name] = replace(item, options=tuple(options))
    return drawn
