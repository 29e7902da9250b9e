"""The computed items of 200 variants. Each key is worked out again here, by running the model."""

import re
from collections import Counter
from fractions import Fraction
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from attention_grader.compiling.quiz.drawing import draw_item
from attention_grader.text import LANGUAGES
from solutions.chapter import chapter
from tests.chapter3.answering import BANK, SECRET, softmax

QUIZ = [f"quiz_{number}" for number in range(1, 6)]
RANDOM = np.random.default_rng(0)


@pytest.fixture(scope="module")
def papers():
    return [[draw_item(chapter, BANK, name, n, SECRET) for name in QUIZ] for n in range(1, 201)]


def changed(before, after):
    return np.flatnonzero(np.abs(before - after).max(axis=-1) > 1e-12)


def changed_rows(n):
    tokens, places = RANDOM.random((2, 7, 3))
    before = tokens[n.ids] + places
    tokens[n.id] += 1
    places[n.position] += 2
    return changed(before, tokens[n.ids] + places)


def masked_weight(n):
    scores = np.where(np.tri(6), np.log(n.row), -np.inf)
    return softmax(scores)[n.query - 1, n.key - 1]


def weight_ratio(n):
    first, second = softmax(np.array([[n.first, n.second]]) / np.sqrt(n.C / n.H))[0]
    return np.log(first / second)


def entry_after_split(n):
    packed = np.arange(n.T * n.C).reshape(n.T, n.C)
    return np.argwhere(packed.reshape(n.T, n.H, -1).transpose(1, 0, 2) == packed[n.t, n.c])


def count_softmaxes(n):
    queries, keys = (np.ones((n.B, n.H, length, n.C // n.H)) for length in (n.Tq, n.Tk))
    scores = queries @ keys.swapaxes(-1, -2)
    return scores[..., 0].size, scores.shape[-1]


def block_by_hand(n):
    x = np.add(n.x, n.attended)
    return x + np.where(x < 0, 0, x * n.factor)


def two_changes(n):
    start, ffn = RANDOM.random((n.T, 3)) / 4, RANDOM.random((3, 3)) / 4

    def stack(size):
        x = start
        for block in range(n.blocks):
            x = x + softmax(np.where(np.tri(n.T), x @ x.T / 9, -np.inf)) @ x
            x[n.early - 1] += size * (block == 0)
            x[n.late - 1] += size * (block == n.blocks - 1)
            x = x + np.tanh(x @ ffn)
        return x

    return changed(stack(0), stack(0.3)) + 1


WORKED_OUT = {
    "row-of-x": lambda n: (np.array(n.E)[n.ids] + n.P)[n.position],
    "changed-rows": changed_rows,
    "sharp-lookup": lambda n: (softmax(30.0 * np.array(n.Q) @ np.array(n.K).T) @ n.V)[n.token - 1],
    "mixed-values": lambda n: (np.array(n.W) @ n.V)[n.token - 1],
    "masked-weight": masked_weight,
    "weight-ratio": weight_ratio,
    "entry-after-split": entry_after_split,
    "count-softmaxes": count_softmaxes,
    "block-by-hand": block_by_hand,
    "two-changes": two_changes,
}


def read(item, text):
    """The numbers of an option. A ratio is compared by its logarithm."""
    numbers = [float(Fraction(each)) for each in re.findall(r"-?\d+(?:[/.]\d+)?", text)]
    return np.log(numbers) if item.id == "weight-ratio" and "exp" not in text else numbers


def test_exactly_one_option_is_right_and_it_is_the_key(papers):
    for item in (item for paper in papers for item in paper):
        right = np.ravel(WORKED_OUT[item.id](SimpleNamespace(**item.numbers)))
        for language in LANGUAGES:
            options = {key: read(item, each.text[language]) for key, each in item.lettered.items()}
            same = [k for k, v in options.items() if len(v) == len(right) and np.allclose(v, right)]
            assert (len(options), same) == (4, [item.key]), item


def test_letters_copied_from_another_variant_score_as_chance_does(papers):
    keys = np.array([[item.key for item in paper] for paper in papers])
    pairs = np.array([*permutations(range(len(papers)), 2)])
    assert abs(np.mean(keys[pairs[:, 0]] == keys[pairs[:, 1]]) - 0.25) < 0.01
    for apart in (1, 2):
        assert abs(np.mean(keys[apart:] == keys[:-apart]) - 0.25) < 0.05


def test_each_topic_has_two_items_and_no_published_one_is_asked(papers):
    for items in zip(*papers, strict=True):
        assert len({item.id for item in items}) >= 2
    assert {item.id for paper in papers for item in paper} == set(BANK.computed)
    assert set(chapter.published_items) == {item.id for n in QUIZ for item in BANK.questions[n]}


@pytest.mark.parametrize("item_id", WORKED_OUT)
def test_an_item_shows_every_misconception_and_has_no_usual_answer(papers, item_id):
    asked = [item for paper in papers for item in paper if item.id == item_id]
    shown = {option.misconception for item in asked for option in item.options}
    assert shown == {"", *BANK.computed[item_id].wrong}
    [(_, times)] = Counter(item.lettered[item.key].text for item in asked).most_common(1)
    assert times <= 0.3 * len(asked)


def test_both_languages_give_the_same_numbers(papers):
    for item in (item for paper in papers[:2] for item in paper):
        templates = [BANK.say.entries[key] for key in BANK.computed[item.id].message_keys]
        for text in templates:
            assert {*re.findall(r"\{\w+\}", text.en)} == {*re.findall(r"\{\w+\}", text.zh)}, text


def guesses(item):
    """By each trick that needs no knowledge, how well it rates each letter."""
    texts = {letter: option.text.en for letter, option in item.lettered.items()}
    numbers = {letter: {*re.findall(r"-?\d+", text)} for letter, text in texts.items()}
    yield {letter: len(text) for letter, text in texts.items()}
    yield {letter: -len(text) for letter, text in texts.items()}
    yield {
        k: sum(len(own & x) / len(own | x) for x in numbers.values()) for k, own in numbers.items()
    }


def test_the_longest_shortest_or_most_typical_option_is_little_better_than_chance(papers):
    hits = [
        [
            (rates[item.key] == top) / [*rates.values()].count(top)
            for rates in guesses(item)
            for top in [max(rates.values())]
        ]
        for paper in papers
        for item in paper
    ]
    assert np.mean(hits, axis=0).max() <= 1 / 3
