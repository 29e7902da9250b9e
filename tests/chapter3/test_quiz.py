import re

import numpy as np
import pytest
from msgspec.structs import replace

from attention_grader.sandbox.calls import Opaque
from attention_grader.text import LANGUAGES
from tests.chapter3.answering import BANK, PAGE, mark

ITEMS = [item for items in BANK.questions.values() for item in items]
# Its key is B.
QUESTION = "quiz_4"


@pytest.mark.parametrize(
    "answer",
    [
        "B",
        "b",
        " b ",
        "b. ",
        "B.",
        "Ｂ。",
        "ｂ．",
        "(b)",
        "（B）",
        "B)",
        "\u3000B\n",
        "\u200bB",
        "'B'",
    ],
)
def test_a_letter_counts_however_it_is_typed(answer):
    outcome = mark(QUESTION, answer)
    assert (outcome.credit, outcome.form_problem, outcome.choice.chosen) == (1, None, "B")


def test_a_letter_counts_in_a_0d_array():
    assert mark(QUESTION, np.array("b")).credit == 1


@pytest.mark.parametrize(
    "answer",
    [
        "AB",
        "B,C",
        "B or C",
        "ABCD",
        "BB",
        ["B"],
        ("A", "B"),
        {"B"},
        "",
        "E",
        1,
        True,
        Opaque("Any"),
    ],
)
def test_a_hedge_or_a_non_letter_earns_nothing_and_is_no_misconception(answer):
    outcome = mark(QUESTION, answer)
    assert (outcome.credit, outcome.mistakes, outcome.choice.chosen) == (0, (), None)
    assert "`quiz_4` (cell 7)" in outcome.form_problem.en


@pytest.mark.parametrize("item", ITEMS, ids=lambda item: item.id)
def test_feedback_explains_the_option_that_was_chosen(item):
    given = replace(PAGE, items={"quiz_1": item})
    for letter, option in item.lettered.items():
        outcome = mark("quiz_1", letter, given)
        assert outcome.form_problem is None
        assert (outcome.choice.item, outcome.choice.chosen) == (item.id, letter)
        assert outcome.credit == (letter == outcome.choice.key)
        assert [m.family for m in outcome.mistakes] == ([] if outcome.credit else [option.family])
        said = outcome.remarks[0] if outcome.credit else outcome.mistakes[0].message
        assert all(option.explanation[language] in said[language] for language in LANGUAGES)


def test_the_counterfactual_is_marked_as_a_letter():
    key = PAGE.items["hand_counterfactual"].key
    earned = {letter: mark("hand_counterfactual", letter).credit for letter in "ABCD"}
    assert earned == {letter: letter == key for letter in "ABCD"}


def test_every_topic_has_three_items():
    assert all(len(BANK.questions[f"quiz_{number}"]) >= 3 for number in range(1, 6))


def test_each_option_has_an_explanation_of_its_own_that_cites_no_letter():
    explanations = [option.explanation.en for item in ITEMS for option in item.options]
    assert len(set(explanations)) == len(explanations)
    assert not re.search(r"\b[Oo]ption [A-D]\b|of the above", " ".join(explanations))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("extreme", [max, min])
def test_picking_by_length_does_little_better_than_chance(language, extreme):
    expected_hits = 0
    for item in ITEMS:
        length = extreme(len(option.text[language]) for option in item.options)
        tied = [option for option in item.options if len(option.text[language]) == length]
        expected_hits += sum(option.family is None for option in tied) / len(tied)
    assert expected_hits / len(ITEMS) <= 1 / 3


def test_the_keys_of_variant_0_use_every_position():
    assert {PAGE.items[f"quiz_{number}"].key for number in range(1, 6)} == set("ABCD")
