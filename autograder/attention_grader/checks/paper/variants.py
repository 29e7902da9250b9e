"""The quiz bank, and the draw of a variant's sizes, matrices and items."""

import hmac
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count, permutations, product
from string import ascii_uppercase
from typing import Literal, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from attention_grader.checks.given import (
    PAGE_SIZES,
    PAGE_TOKENS,
    Given,
    Item,
    Matrix,
    Sizes,
    TwoTokens,
)
from attention_grader.checks.paper.keys import axis_sizes, element_count
from attention_grader.checks.paper.steps import STEPS, TOLERANCE, Inputs, close, work_out
from attention_grader.errors import UserError
from attention_grader.text import LANGUAGES, Text

T = TypeVar("T")

# Over twice the tolerance, so that no answer is near two of the numbers to tell apart.
SEPARATION = 2.5 * TOLERANCE
SIZE_RANGE = range(2, 10)
MOST_ELEMENTS = 1000
# Its question is fixed by the task, so a retake only shuffles its options.
COUNTERFACTUAL = "hand_counterfactual"


class Bank(Struct, frozen=True, forbid_unknown_fields=True):
    """assignment/quiz.yaml: the items for each answer name. Variant 0 asks the first."""

    format: Literal[1]
    questions: dict[str, tuple[Item, ...]]

    def __post_init__(self) -> None:
        for name, items in self.questions.items():
            if not items:
                raise ValueError(f"questions.{name} has no items. Add one")
        check_items(item for items in self.questions.values() for item in items)


def check_items(items: Iterable[Item]) -> None:
    """Raise ValueError, which msgspec reports as invalid input, at the first unusable item."""
    seen = set()
    for item in items:
        if item.id in seen:
            raise ValueError(f"item `{item.id}`, field `id`: it is used twice. Rename one")
        seen.add(item.id)
        for field, fault in _faults(item):
            raise ValueError(f"item `{item.id}`, field `{field}`: {fault}")


def _faults(item: Item) -> Iterator[tuple[str, str]]:
    if not 2 <= len(item.options) <= len(ascii_uppercase):
        yield "options", f"there are {len(item.options)}. Give 2 to {len(ascii_uppercase)}"
    right = sum(option.family is None for option in item.options)
    if right != 1:
        yield "options", f"{right} have no `family`. Give one to all but the right option"
    texts: dict[str, Text] = {"prompt": item.prompt}
    for index, option in enumerate(item.options):
        texts[f"options[{index}].text"] = option.text
        texts[f"options[{index}].explanation"] = option.explanation
    for language in LANGUAGES:
        for field, text in texts.items():
            if not text[language].strip():
                yield f"{field}.{language}", "it is empty. Write it in both languages"
        if len({option.text[language] for option in item.options}) < len(item.options):
            yield "options", f"two have the same `text.{language}`. Reword one"


class Dice:
    """Keyed draws that are the same on every Python and NumPy, unlike their own generators."""

    def __init__(self, secret: bytes, purpose: str) -> None:
        self._rolls = (hmac.digest(secret, f"{purpose}/{n}".encode(), "sha256") for n in count())

    def shuffled(self, values: Iterable[T]) -> list[T]:
        return sorted(values, key=lambda _: next(self._rolls))

    def pick(self, values: Sequence[T]) -> T:
        return values[int.from_bytes(next(self._rolls), "big") % len(values)]


def draw(bank: Bank, variant: int, secret: bytes) -> Given:
    """Variant 0 is the chapter page's own; any other depends on the secret."""
    if variant < 0:
        raise UserError(f"There is no variant {variant}. Use 0, or 1, 2, 3... for a retake.")
    if variant == 0:
        first = {name: items[0] for name, items in bank.questions.items()}
        return Given(PAGE_SIZES, PAGE_TOKENS, first)
    return Given(
        _draw_sizes(Dice(secret, f"sizes/{variant}")),
        _draw_tokens(Dice(secret, f"tokens/{variant}")),
        {name: _draw_item(name, items, variant, secret) for name, items in bank.questions.items()},
    )


def _draw_item(name: str, items: Sequence[Item], variant: int, secret: bytes) -> Item:
    if len(items) == 1 and name != COUNTERFACTUAL:
        raise UserError(
            f"assignment/quiz.yaml: questions.{name} has only the item that variant 0 asks. "
            f"Add another for variant {variant}."
        )
    # Taking the items in turn keeps one retake from repeating the one before it.
    turns = Dice(secret, f"items/{name}").shuffled(items[1:] or items)
    item = turns[variant % len(turns)]
    options = Dice(secret, f"options/{name}/{variant}").shuffled(item.options)
    return replace(item, options=tuple(options))


def _draw_sizes(dice: Dice) -> Sizes:
    while True:
        sizes = Sizes(*dice.shuffled(SIZE_RANGE)[:5])
        size = axis_sizes(sizes)
        if (
            len(set(size.values())) == len(size)
            # Every shape has one of these two axes, so none is the page's.
            and sizes.Tq != PAGE_SIZES.Tq
            and sizes.Tk != PAGE_SIZES.Tk
            and element_count(PAGE_SIZES) != element_count(sizes) <= MOST_ELEMENTS
        ):
            return sizes


def _matrices(largest: int) -> list[Matrix]:
    """Each matrix of two different rows of two whole numbers, neither row all zeros."""
    rows = (row for row in product(range(largest + 1), repeat=2) if any(row))
    return list(permutations(rows, 2))


def _draw_tokens(dice: Dice) -> TwoTokens:
    queries, keys = _matrices(3), _matrices(2)
    # Values that are far apart make any change in the weights show in the output.
    values = [v for v in _matrices(5) if all(abs(a - b) >= 2 for a, b in zip(*v, strict=True))]
    while True:
        tokens = TwoTokens(dice.pick(queries), dice.pick(keys), dice.pick(values))
        inputs = Inputs.of(tokens)
        if all(suits(inputs) for suits in (_shows_bugs, _unlike_a_non_attempt, tells_slips_apart)):
            return tokens


def _shows_bugs(inputs: Inputs) -> bool:
    """No weight is near 0, 1 or another, so a wrong mask or softmax axis is plain to see."""
    scores = inputs.Q @ inputs.K.T
    gaps = {abs(first - second) for first, second in scores}
    return gaps == {1, 2} and bool(scores[0, 0] - scores[1, 0] <= 2)


def _unlike_a_non_attempt(inputs: Inputs) -> bool:
    """Neither the page's answers nor zeros can pass for work on these matrices."""
    right, page = work_out(inputs), work_out(Inputs.of(PAGE_TOKENS))
    if any(close(step.asked(right[name]), page[name], SEPARATION) for name, step in STEPS.items()):
        return False
    identity = page["hand_qk"]
    slipped = [slip(inputs.Q, inputs) for slip in STEPS["hand_qk"].slips]
    return int(np.count_nonzero(right["hand_qk"] != identity)) >= 3 and all(
        scores.any() and not close(scores, identity) for scores in slipped
    )


def tells_slips_apart(inputs: Inputs) -> bool:
    """Whether, at every step, the right move and each slip all give different numbers."""
    right = work_out(inputs)
    for step in STEPS.values():
        results = [step.asked(move(right[move.source], inputs)) for move in (step, *step.slips)]
        if np.isnan(np.array(results)).any() or any(
            close(one, other, SEPARATION) for one, other in combinations(results, 2)
        ):
            return False
    return True
