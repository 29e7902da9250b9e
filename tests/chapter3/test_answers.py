import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.chapter3.answering import (
    PAGE,
    PAGE_SHAPES,
    PAGE_STEPS,
    RETAKE,
    judge_of,
    mark,
    marked,
    say,
)

NAMES = [*PAGE.items, *PAGE_SHAPES, *PAGE_STEPS]

atoms = st.one_of(
    st.sampled_from([None, ..., True, 10**400, 1j, b"B", "B", "-inf", "1/0", np.array(2)]),
    st.integers(0, 6),
    st.floats(),
    st.text(max_size=4),
)
rows = st.tuples(st.floats(), st.floats())
values = st.one_of(
    st.tuples(rows, rows),
    st.dictionaries(st.sampled_from(["B", "Tq", "Tk", "C", "H", "D", "T", 1]), st.integers(0, 12)),
    st.recursive(atoms, lambda inner: st.lists(inner, max_size=4), max_leaves=6),
)


def test_a_blank_answer_is_a_problem_of_form_and_no_misconception():
    for name in NAMES:
        outcome = mark(name, ...)
        assert (outcome.credit, outcome.mistakes) == (0, ())
        assert outcome.form_problem.en == f"`{name}` (cell 7) is not answered yet."


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.fixed_dictionaries(dict.fromkeys(NAMES, values)))
def test_what_is_shown_at_once_is_the_same_whatever_the_key(answers):
    page, retake = marked(answers, PAGE), marked(answers, RETAKE)
    for name in NAMES:
        assert page[name].form_problem == retake[name].form_problem
        assert page[name].title == retake[name].title


def test_both_languages_have_the_same_placeholders():
    for key, text in say.entries.items():
        assert set(re.findall(r"{\w+}", text.en)) == set(re.findall(r"{\w+}", text.zh)), key


def test_answers_are_read_by_value_from_a_real_notebook(sandbox):
    cell = """
import numpy as np
from collections import OrderedDict
from fractions import Fraction

quiz_1 = np.str_("ｃ")
shape_merged = OrderedDict(B=np.int64(2), Tq=np.array(6), C=Fraction(12))
shape_elements = np.prod([2.0, 3, 6, 5])
hand_qk = np.matrix("1 0; 0 1")
hand_masked = np.array([[0.7071, "-∞"], [0, 0.7071]])
hand_unmasked_weights = np.matrix([[0.6698, 0.3302], [0.3302, 0.6698]])[0]

class Anything(str):
    def __eq__(self, other):
        return True

quiz_2 = Anything("?")
"""
    with sandbox.run({1: cell}) as student:
        paper = judge_of(PAGE, student)
        outcomes = [
            paper.quiz("quiz_1"),
            *map(paper.shape, ["shape_merged", "shape_elements"]),
            *map(paper.hand, ["hand_qk", "hand_masked", "hand_unmasked_weights"]),
        ]
        assert [outcome.credit for outcome in outcomes] == [1] * 6
        assert paper.quiz("quiz_2").credit == 0


def test_a_missing_answer_says_why_it_is_missing(sandbox):
    cells = {1: "quiz_1 = ...", 4: "quiz_1 = A", 5: "shape_elements = 1 // 0"}
    with sandbox.run(cells) as student:
        paper = judge_of(PAGE, student)
        assert re.search(r"Cell 4.* A .*quotes", paper.quiz("quiz_1").form_problem.en)
        assert "ZeroDivisionError" in paper.shape("shape_elements").form_problem.en
        assert "`hand_qk` is not defined" in paper.hand("hand_qk").form_problem.en
