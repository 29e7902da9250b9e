"""Shapes and derivations of any course."""

import math

import pytest

from attention_grader.authoring import Chapter, Text
from attention_grader.judging.judge import Exam, Judge

RIGHT = {"mean": 4, "variance": 6.5, "scores": [-1.18, -0.78, 0.78, 1.18]}


def exam():
    chapter = Chapter()
    steps = chapter.derivation(tolerance=0.01)
    steps.add("mean", lambda g: g.x.mean(), wrong={"spread.sum": lambda g: g.x.sum()})
    steps.add("variance", lambda g, mean: ((g.x - mean) ** 2).mean())
    steps.add("scores", lambda g, mean, variance: (g.x - mean) / math.sqrt(variance))
    shapes = chapter.shapes(lambda g: {"N": 4, "M": 4, "C": 3, "F": 12}, products={"F": "NC"})
    shapes.add("table", "N M C")
    shapes.add("flat", "M F")
    shapes.count("cells", of="table")
    return Exam(chapter, {"spread.sum": Text("a sum", "总和")}, {"x": [1, 2, 6, 7]}, {}, "")


@pytest.fixture
def judge(sandbox):
    def marked(kind, answers):
        with sandbox.run({1: "\n".join(f"{k} = {v!r}" for k, v in answers.items())}) as student:
            mark = getattr(Judge(exam(), student, b""), kind)
            return {name: mark(name) for name in answers}

    return marked


@pytest.mark.parametrize(
    ("changed", "earned"),
    [
        ({}, [1, 1, 1]),
        ({"mean": "8/2", "variance": [6.5]}, [1, 1, 1]),
        ({"mean": 3, "variance": 7.5, "scores": [-0.73, -0.37, 1.1, 1.46]}, [0, 1, 1]),
        ({"variance": 4, "scores": [-1.5, -1, 1, 1.5]}, [1, 0, 1]),
        ({"mean": 0, "variance": 22.5}, [0, 0, 1]),
        ({"variance": -1, "scores": [1, 2, 3, 4]}, [1, 0, 0]),
    ],
)
def test_an_error_is_carried_from_a_real_attempt_through_every_source(judge, changed, earned):
    assert [outcome.credit for outcome in judge("hand", RIGHT | changed).values()] == earned


def test_a_usual_slip_is_named_beside_the_key(judge):
    [mistake] = judge("hand", {"mean": 16})["mean"].mistakes
    assert (mistake.family, mistake.message.zh) == ("spread", "mean：总和")
    assert [exhibit.value for exhibit in mistake.exhibits] == ["16", "4"]


def test_an_answer_of_the_wrong_form_is_told_which_form(judge):
    outcomes = judge("hand", {"mean": [1, 2], "scores": [1, 2]})
    assert "one number" in outcomes["mean"].form_problem.en
    assert "4 numbers" in outcomes["scores"].form_problem.en


@pytest.mark.parametrize(
    ("name", "answer", "credit", "said"),
    [
        ("table", {"n": 4, "M": 4, "C": 3}, 1, ""),
        ("flat", {"M": 4, "C×N": 12}, 1, ""),
        ("table", (4, 4, 3), 0.5, ""),
        ("table", {"M": 4, "N": 4, "C": 3}, 0, "N and M are swapped"),
        ("table", {"N": 4, "M": 4}, 0, "C axis is missing"),
        ("cells", 16, 0, "lacks the factor C"),
    ],
)
def test_a_shape_is_marked_even_where_two_axes_are_equally_long(judge, name, answer, credit, said):
    outcome = judge("shape", {name: answer})[name]
    assert outcome.credit == credit
    assert said in "".join(mistake.message.en for mistake in outcome.mistakes)


def test_a_student_is_marked_alike_whoever_came_before(sandbox):
    right = "\n".join(f"{name} = {value!r}" for name, value in RIGHT.items())
    right += "\ntable = dict(N=4, M=4, C=3)\nflat = dict(M=4, F=12)\ncells = 48"
    changes = ["", "mean = 16", "mean = True", "mean = 1", "del mean", "table = 4, 4, 3"]
    changes += ["table = dict(M=4, N=4, C=3)", "variance = [1, 2]", "cells = 48.5"]
    papers = {"x": [1, 2, 6, 7]}, {"x": [13, 14, 18, 19]}

    def marks(exam, student):
        judge = Judge(exam, student, b"")
        return [*map(judge.hand, RIGHT), *map(judge.shape, ["table", "flat", "cells"])]

    shared = exam()
    for given in papers:
        shared = shared.with_paper(given, {})
        for cell, change in enumerate(changes * 2, 2):
            with sandbox.run({1: right, cell: change}) as student:
                assert marks(shared, student) == marks(exam().with_paper(given, {}), student)
