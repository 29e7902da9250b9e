from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from attention_grader.sandbox.calls import Opaque
from tests.chapter3.answering import PAGE, PAGE_SHAPES, lost, mark, marked, mistakes, shape_keys


def test_the_keys_are_the_pages_own():
    assert repr(shape_keys(PAGE.sizes)) == repr(PAGE_SHAPES)
    assert lost(marked(PAGE_SHAPES)) == []


@pytest.mark.parametrize("width", ["C", "c", "H*D", "h * d", "HD", "H×D", "D*H", "(H·D)", "Ｈ＊Ｄ"])
@pytest.mark.parametrize("queries", ["Tq", "tq", "TQ", "T_q", " T_{q} "])
def test_axis_names_count_however_they_are_typed(width, queries):
    outcome = mark("shape_merged", {"b": 2, queries: 6, width: 12})
    assert (outcome.credit, outcome.form_problem) == (1, None)


@pytest.mark.parametrize(
    "shape",
    [{"B": 2.0, "Tq": np.array(6), "C": Fraction(12)}, [("B", 2), ("Tq", 6), ("C", 12)]],
)
def test_sizes_are_read_by_value(shape):
    assert mark("shape_merged", shape).credit == 1


@pytest.mark.parametrize(
    "shape", [(2, 6, 12), [2, 6.0, 12], np.array([2, 6, 12]), {"B": 2, "T": 6, "C": 12}]
)
def test_right_sizes_without_their_names_earn_half(shape):
    outcome = mark("shape_merged", shape)
    assert (outcome.credit, outcome.mistakes) == (0.5, ())
    assert "half" in outcome.form_problem.en


def test_the_note_on_a_plain_tuple_does_not_tell_whether_it_is_right():
    right, wrong = mark("shape_merged", (2, 6, 12)), mark("shape_merged", (2, 5))
    assert wrong.credit == 0
    assert right.form_problem == wrong.form_problem


def test_only_the_right_order_earns_points():
    right = list(PAGE_SHAPES["shape_scores"].items())
    for order in map(list, permutations(right)):
        named, bare = dict(order), [size for _, size in order]
        assert mark("shape_scores", named).credit == (order == right)
        assert mark("shape_scores", bare).credit == (order == right) / 2
        assert mark("shape_scores", named).form_problem is None


@pytest.mark.parametrize(
    ("name", "shape", "words"),
    [
        ("shape_q_transposed", {"B": 2, "Tq": 6, "H": 3, "D": 4}, "H and Tq are swapped"),
        ("shape_q_transposed", {"B": 2, "H": 6, "Tq": 3, "D": 4}, "H and Tq are swapped"),
        ("shape_q_transposed", {"B": 2, "Tq": 3, "H": 6, "D": 4}, "H and Tq are swapped"),
        ("shape_q_reshaped", (2, 3, 6, 4), "H and Tq are swapped"),
        ("shape_q_reshaped", {"B": 2, "Tq": 6, "D": 4, "H": 3}, "H and D are swapped"),
        ("shape_q_reshaped", {"B": 2, "Tq": 6, "H": 3, "C": 12}, "C stands where D belongs"),
        ("shape_q_reshaped", {"B": 2, "Tq": 6, "C": 12}, "still packed"),
        ("shape_k_transposed", {"B": 2, "H": 3, "Tk": 5, "D": 4}, "K is not transposed"),
        ("shape_k_transposed", {"B": 2, "H": 3, "D": 4, "Tk": 6}, "Tq and Tk are mixed up"),
        ("shape_scores", {"B": 2, "H": 3, "Tk": 6, "Tq": 5}, "Tq and Tk are mixed up"),
        ("shape_scores", (2, 3, 6, 6), "Tq and Tk are mixed up"),
        ("shape_scores", {"B": 2, "H": 3, "Tq": 6, "D": 4}, "D stands where Tk belongs"),
        ("shape_scores", {"B": 2, "Tq": 6, "Tk": 5}, "H axis is missing"),
        ("shape_scores", {"B": 2, "H": 3, "Tq": 6, "Tk": 5, "D": 4}, "no D axis"),
        ("shape_scores", {"Tk": 5, "B": 2, "H": 3, "Tq": 6}, "wrong order"),
        ("shape_weighted_v", {"B": 2, "H": 3, "Tq": 6, "Tk": 5}, "Tk stands where D belongs"),
        ("shape_merged", {"B": 2, "Tq": 6, "D": 4}, "D stands where C belongs"),
        ("shape_merged", {"B": 2, "Tq": 6, "H": 3, "D": 4}, "separate axes"),
        ("shape_merged", {"B": 2, "H": 3, "C": 12}, "H stands where Tq belongs"),
        ("shape_merged", {"B": 2, "Tq": 6, "C": 7}, "size of C"),
        ("shape_merged", (2, 6, 7), "size of C"),
        ("shape_merged", (9, 9), "not those of this step"),
        ("shape_elements", 60, "lacks the factor H"),
        ("shape_elements", 16, "added up"),
        ("shape_elements", 181, "not the product"),
    ],
)
def test_a_wrong_shape_earns_nothing_and_its_mistake_is_named(name, shape, words):
    outcome = mark(name, shape)
    (mistake,) = outcome.mistakes
    assert (outcome.credit, mistake.family) == (0, "shape-axis")
    assert words in mistake.message.en


def test_one_cause_in_several_shapes_is_one_mistake_and_nothing_is_carried():
    swapped = {
        "shape_q_transposed": {"B": 2, "Tq": 6, "H": 3, "D": 4},
        "shape_k_transposed": {"B": 2, "Tk": 5, "D": 4, "H": 3},
        "shape_scores": {"B": 2, "Tq": 6, "H": 3, "Tk": 5},
        "shape_weighted_v": {"B": 2, "Tq": 6, "H": 3, "D": 4},
    }
    outcomes = marked(PAGE_SHAPES | swapped)
    (mistake,) = mistakes(outcomes)
    assert lost(outcomes) == list(swapped)
    assert all(name in mistake.message.zh for name in swapped)


def test_counting_a_wrong_shape_is_not_a_second_mistake():
    answers = {"shape_scores": {"B": 2, "H": 3, "Tq": 6, "Tk": 6}, "shape_elements": 216}
    outcomes = marked(PAGE_SHAPES | answers)
    assert (lost(outcomes), len(mistakes(outcomes))) == (list(answers), 1)


def test_two_causes_are_two_mistakes():
    answers = {
        "shape_scores": {"B": 2, "H": 3, "Tk": 5, "Tq": 6},
        "shape_merged": {"B": 2, "Tq": 6, "D": 4},
    }
    assert len(mistakes(marked(PAGE_SHAPES | answers))) == 2


@pytest.mark.parametrize("count", [180, 180.0, Fraction(180), np.array(180), "180"])
def test_the_element_count_is_read_by_value(count):
    assert mark("shape_elements", count).credit == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("shape_elements", v) for v in (True, 180.5, np.nan, np.inf, [180, 60], Opaque("Any"))),
        ("shape_merged", {"B": True, "Tq": 6, "C": 12}),
        ("shape_merged", {"B": 2, "Tq": 6, "C": Opaque("Any")}),
        ("shape_merged", {"B": 2, "Tq": ..., "C": 12}),
        ("shape_merged", ("B", "Tq", "C")),
        ("shape_merged", {2, 6, 12}),
        ("shape_merged", {}),
        ("shape_merged", np.zeros((2, 6, 12))),
    ],
)
def test_what_is_no_size_is_a_problem_of_form(name, value):
    outcome = mark(name, value)
    assert (outcome.credit, outcome.mistakes) == (0, ())
    assert name in outcome.form_problem.zh
