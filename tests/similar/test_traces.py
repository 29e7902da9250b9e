"""What a disguise leaves of a passage, and what sets two passages apart."""

import random
from collections import Counter

import numpy as np
import pytest

from attention_grader.similar.code import code_passages
from attention_grader.similar.evidence import RULES
from attention_grader.similar.flow import Vocabulary
from attention_grader.similar.matching import Index
from attention_grader.similar.passages import Passage, packed, titled
from attention_grader.similar.prose import wording_passage
from attention_grader.similar.trace_file import stored
from attention_grader.similar.typos import Typos
from benchmarks.copying.disguises import rearranged, renamed
from benchmarks.copying.grammar import CODE, Writer

ORIGINAL = """
def f(x, axis):
    top = np.max(x, axis=axis, keepdims=True)
    limit = 0.37 * len(x)
    shifted = x - top
    shifted += 1
    return np.exp(shifted) >= limit
"""


def keys(source, kind="code", numbers=()):
    passages = (
        each for each in code_passages(source, Vocabulary(numbers=numbers)) if each.kind == kind
    )
    return {key for each in passages for key in each.traces["key"].tolist()}


def prose(text):
    return wording_passage(titled("answer"), text)


def test_code_is_the_same_under_other_names_order_and_spelling():
    disguised = '''
def f(values, along):
    """Mine."""
    bound = len(values) * .370  # first
    return bound <= numpy.exp(
        1 + (values - values.max(along, keepdims=True))
    )
'''
    assert keys(disguised) == keys(ORIGINAL) != set()


@pytest.mark.parametrize(
    ("old", "new"), [("x - top", "top - x"), ("0.37", "0.38"), ("np.max", "np.min"), (">=", ">")]
)
def test_code_that_does_something_else_differs(old, new):
    assert keys(ORIGINAL) - keys(ORIGINAL.replace(old, new))


@pytest.mark.parametrize("seed", range(5))
def test_every_made_up_function_outlives_its_disguises(seed):
    chance = random.Random(seed)
    for name in CODE["functions"]:
        source = Writer(chance).function(name)
        assert keys(source) == keys(renamed(source, chance)) != set()
        assert keys(source) <= keys(rearranged(source, chance))


@pytest.mark.parametrize(
    "broken", ["%matplotlib inline", "!pip install torch", "x = 1，2", "def g(:\n    pass", "\0"]
)
def test_a_line_that_does_not_parse_hides_nothing_else(broken):
    assert keys(f"{broken}\n{ORIGINAL}") >= keys(ORIGINAL)


@pytest.mark.parametrize(
    "source", ["x = " + "1 + " * 5000 + "1", "(" * 500, "x = 1e999 * 10" + "0" * 400, "\f\n\r", ""]
)
def test_odd_code_does_not_stop_the_next_cell(source):
    keys(source)
    assert keys(ORIGINAL)


def test_the_papers_numbers_are_nobodys_own():
    first, second = "q = np.array([[3, 1], [4, 9]])", "q = np.array([[2, 7], [1, 8]])"
    given = {(3, 1, 4, 9), (2, 7, 1, 8)}
    assert keys(first) != keys(second)
    assert keys(first, numbers=given) == keys(second, numbers=given)


def test_other_sizes_make_no_other_part():
    def parts(source):
        traces = next(code_passages(source, Vocabulary())).traces
        return set(traces["key"][traces["is_part"]].tolist())

    source = "x = np.exp(np.arange(12).reshape(3, 4))"
    assert parts(source) == parts(source.replace("3, 4", "2, 6")) != parts("x = np.log(np.e)")


def test_comments_and_strings_are_wording_however_they_are_wrapped():
    comment = keys("# keep the rows\n# from blowing up\nx = 1", "wording")
    assert comment == keys('x = 1\n"""Keep the rows from blowing up."""', "wording") != set()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1. Check the **transposed** keys, then print.", "check the transposing keys then PRINT"),
        ("先检查 K 是否转置，再打印形状。", "- 先检查k是否转置\n- 再打印形状"),
    ],
)
def test_layout_case_and_endings_are_no_part_of_wording(first, second):
    assert prose(first).traces["key"].tolist() == prose(second).traces["key"].tolist() != []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("teh dimention is wrnog becuase", ["teh", "dimention", "wrnog", "becuase"]),
        ("normalise the colour of recognisable logits, as in `dimention` or np.hstck", []),
        ("这个矩振有问题", ["矩振"]),
        ("举例来说，巨大的阵列", []),
    ],
)
def test_typos_are_slips_and_not_rare_words(text, expected):
    passage = prose(text)
    typos = Typos(["the logit " + "矩阵，" * 4], [[passage], [passage]], rare=3).of(passage)
    assert [text[start:end] for start, end in typos.stretches(typos.traces["key"])] == expected


def test_an_index_of_many_authors_counts_each_trace_once_for_each_who_has_it(tmp_path):
    chance, given = random.Random(0), np.array([3, 4])
    with (tmp_path / "traces").open("w+b") as file:

        def passage(keys):
            traces = packed((key, key / 8, 0, 0, key % 2) for key in keys)
            return stored(Passage("code", titled(""), "", traces), file)

        sizes = [[chance.randrange(6) for _ in range(chance.randrange(4))] for _ in range(450)]
        written = [[chance.choices(range(1500), k=size) for size in own] for own in sizes]
        index = Index([[*map(passage, own)] for own in written], given, RULES["code"])
    by_author = [{key for keys in own for key in keys} - {3, 4} for own in written]
    users = Counter(key for own in by_author for key in own)
    assert [*zip(index.keys, index.users, strict=True)] == sorted(users.items())
    assert [*index.is_part] == [key % 2 for key in sorted(users)]
    assert [*index.totals(index.weights)] == [sum(own) / 8 for own in by_author]
