"""Otter's rules for points, checks, errors and seeds, beside stock `otter run`."""

import pytest

from tests.from_otter.masters import (
    Course,
    answering,
    case,
    code,
    question,
    scores,
    stock_assign,
    stock_scores,
    write_master,
)
from tests.submitting import Gradescope, grade_command, read_results, run, summary, visible_text

POINTS = {"thirds": 1, "stated": 5, "listed": 3, "each": 4, "whole": 2}
LATER = ("reused", "again", "unchecked", "drawn", "state", "display", "file", "spy", "after")
QUESTIONS = [
    "import random\nimport numpy as np\nimport pandas as pd\nnp.set_printoptions(precision=2)",
    question("thirds", "a = 3", "assert a > 0", "assert a > 1", "# HIDDEN\nassert a == 3"),
    question(
        "stated",
        "b = 73519",
        case("b > 0", "True", points=0, success_message='Good: it is "positive".'),
        case("assert b > 1", points=1, failure_message="Count from 2."),
        case("b", "73519", hidden=True),
        points=5,
    ),
    question("listed", "c = 2", "assert c > 0", "assert c > 1", points=[1, 2]),
    question("each", "d = 2", "assert d > 0", "assert d > 1", points={"each": 2}),
    question(
        "whole", "e = 2", "assert e > 0", "# HIDDEN\nassert e > 1", points=2, all_or_nothing=True
    ),
    question(
        "reused",
        "x = [1]\ntable = pd.DataFrame({'v': [1]})\ndef size(): return len(x)",
        "assert x == [1] and size() == 1",
        "# HIDDEN\nassert table.shape == (1, 1)",
    ),
    "x.append(2)\ntable['w'] = 2",
    question("again", "x = 'text'", "assert len(x) > 1"),
    question("unchecked", "y = 1", "assert y == 1", check_cell=False),
    "y = 2",
    question(
        "drawn",
        "u = np.random.randint(1000), random.randrange(1000)\ndef draw(): return random.random()",
        case("u", "(175, 331)"),
        "# HIDDEN\nassert round(draw(), 3) == 0.324",
    ),
    question(
        "state",
        """
        END = object()
        class Tally:
            total = 0
            def __init__(self): self.rest, self.items = END, []
            def add(self): Tally.total += 1; self.items.append(Tally.total); return self.rest is END
        tally = Tally()
        """,
        "assert tally.add() and tally.items == [1]",
        "# HIDDEN\nassert tally.add() and tally.items == [1, 2]",
    ),
    "tally.add()\ntally.rest = None",
    question("display", "third = np.ones(1) / 3", case("third", "array([0.33])")),
    question(
        "file",
        "total = pd.read_csv('data/rows.csv')['v'].sum()",
        "# HIDDEN\nassert total == int(open('key.txt').read())",
    ),
    question("spy", "def same(n): return n", "# HIDDEN\nassert same(86420) == 86420"),
    question("after", "def one(): return 1", case("one()", "1")),
    question("plot", code("table.plot()  # SOLUTION"), manual=True, points=2),
]
STUDENTS = {
    "right": {},
    "partly": {
        "thirds": "a = 2",
        "stated": "b = 2",
        "listed": "c = 1",
        "each": "d = 1",
        "whole": "e = 1",
    },
    "broken": {
        "thirds": "1 / 0\na = 3",
        "stated": "b = (\nc = 2",
        "again": "x = ...",
        "drawn": "np.random.rand()\nu = np.random.randint(1000), random.randrange(1000)",
        "unchecked": "y = 0",
    },
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    own = tmp_path_factory.mktemp("rules") / "own"
    master = write_master(
        own / "week1.ipynb",
        *QUESTIONS,
        name="Week 1",
        generate={"seed": 7, "pdf": True},
        solutions_pdf=True,
        files=["data"],
        autograder_files=["key.txt"],
    )
    (own / "data").mkdir()
    (own / "data/rows.csv").write_text("v\n40\n2\n", encoding="utf-8")
    (own / "key.txt").write_text("42", encoding="utf-8")
    with Course(master) as course:
        yield course


@pytest.fixture(scope="module")
def stock(course):
    return stock_assign(course.master)


def test_the_rubric_is_the_masters_points_without_a_pass_rule(course):
    rubric = course.built.bundle.rubric
    assert rubric.question_points == POINTS | dict.fromkeys(LATER, 1) | {"plot": 2}
    assert (rubric.pass_mark, rubric.title.en, [*rubric.manual]) == (None, "Week 1", ["plot"])


@pytest.mark.parametrize("student", STUDENTS)
def test_stock_otters_handout_gets_stock_otters_scores(course, stock, student, tmp_path):
    answers = dict(STUDENTS[student])
    notebook = answering(stock / "autograder/week1.ipynb", tmp_path / "week1.ipynb", **answers)
    run(*grade_command(course.dist, [notebook], tmp_path / "out"))
    ours = scores(read_results(tmp_path / "out/week1"))
    assert ours == stock_scores(stock, notebook)
    assert (sum(ours.values()) == 24) == (student == "right")


def test_gradescope_gives_the_same_and_shows_nothing_of_hidden_tests(course, tmp_path):
    gradescope = Gradescope(course.dist, tmp_path / "autograder")
    right = gradescope.grade(course.solution)
    answers = {"thirds": "a = 2", "stated": "b = 2", "whole": "e = 1"}
    wrong = gradescope.grade(answering(course.solution, tmp_path / "week1.ipynb", **answers))
    assert (right["score"], round(wrong["score"], 3)) == (24, 17.667)
    assert visible_text(right) == visible_text(wrong)
    assert 'Good: it is "positive".' in visible_text(right)
    assert "73519" not in str(wrong) and summary(wrong)["status"] == "graded"


def test_a_public_test_shows_its_message_and_both_outputs(course):
    tests = {t.name: t.outcome for t in course.findings(stated="b = 1", display="third = 1").tests}
    assert "Count from 2." in tests["stated - 2"].mistakes[0].message.en
    shown = [each.value for each in tests["display - 1"].mistakes[0].exhibits]
    assert shown == ["third", "array([0.33])", "1"]


def test_what_a_hidden_test_gave_a_function_is_never_shown_at_once(course):
    spy = "seen = []\ndef same(n):\n    seen.append(n)\n    return n"
    findings = course.findings("raise ValueError(seen)", spy=spy, after="def one(): return seen")
    shown = repr([findings.notes, *(test for test in findings.tests if not test.withheld)])
    assert "[]" in shown and "86420" not in shown


def test_the_last_check_counts(course):
    assert course.failing("a = 3", thirds="a = 0") == {"thirds"}
    assert course.failing("a = 3\nprint(grader.check('thirds'))", thirds="a = 0") == set()
    assert "reused" in course.failing("grader.check_all()")


def test_an_answer_below_its_check_is_told_so(course):
    problem = course.findings("a = 3", thirds="").tests[0].outcome.form_problem
    assert "only below the check of thirds" in problem.en


def test_autograder_files_reach_neither_students_nor_their_code(course):
    assert course.failing(file="total = int(open('key.txt').read())") == {"file"}
    handed_out = {path.name for path in (course.dist / "student").rglob("*.*")}
    assert handed_out == {"week1.ipynb", "rows.csv"}
    assert "73519" not in course.student.read_text(encoding="utf-8")


def test_a_crash_in_one_test_costs_only_that_test(course):
    assert course.failing(spy="import os\ndef same(n): os._exit(0)") == {"spy"}
