"""Students' objects in OK-format tests: right ones pass as under Otter, and liars earn nothing."""

import pytest

from tests.from_otter.masters import Course, question, stock_assign, stock_scores, write_master
from tests.from_otter.objects import SET_UP, TOPICS


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    questions = (question(name, each.solution, *each.tests) for name, each in TOPICS.items())
    master = write_master(tmp_path_factory.mktemp("objects") / "own/lab.ipynb", SET_UP, *questions)
    with Course(master) as course:
        yield course


def test_the_solution_earns_everything_here_and_under_stock_otter(course):
    assert course.failing() == set()
    stock = stock_assign(course.master)
    assert stock_scores(stock, stock / "autograder/lab.ipynb") == dict.fromkeys(TOPICS, 1)


@pytest.mark.parametrize(
    ("name", "answer"), [(name, answer) for name, each in TOPICS.items() for answer in each.right]
)
def test_another_right_answer_passes(course, name, answer):
    assert name not in course.failing(**{name: answer})


@pytest.mark.parametrize(
    ("name", "answer"), [(name, answer) for name, each in TOPICS.items() for answer in each.wrong]
)
def test_a_wrong_or_lying_answer_fails(course, name, answer):
    assert name in course.failing(**{name: answer})
