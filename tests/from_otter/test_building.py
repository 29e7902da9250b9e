"""`init --from` and `dist` on ordinary masters."""

import json

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from attention_grader.compiling.dist import build
from attention_grader.compiling.from_otter.names import Names
from attention_grader.compiling.from_otter.start import init_from
from attention_grader.errors import UserError
from attention_grader.grading.bundle import ScoredQuestion
from tests.from_otter.masters import Course, answering, case, code, question, write_master
from tests.submitting import PROGRAM, grade_command, read_results, run, snapshot

ONE = question("q1", "total = 3", "assert total == 3")


@pytest.fixture
def master(tmp_path):
    return lambda *parts, **settings: write_master(tmp_path / "own/hw.ipynb", *parts, **settings)


def test_from_a_master_to_a_gradebook_with_the_program_alone(tmp_path):
    settings = {"template_pdf": True, "generate": {"token": "x", "points_possible": 10}}
    own = write_master(tmp_path / "作业 1.ipynb", ONE, **settings)
    run(PROGRAM, "init", "course", "--from", own, cwd=tmp_path)
    course = tmp_path / "course"
    assert (course / "assignment/作业-1.ipynb").read_bytes() == own.read_bytes()
    said = run(PROGRAM, "dist", cwd=course).stdout
    assert [said.count(key) for key in ("template_pdf", "token", "points_possible")] == [1, 1, 1]

    first = {path: content for path, (content, _) in snapshot(course / "dist").items()}
    run(PROGRAM, "dist", cwd=course)
    assert {path: content for path, (content, _) in snapshot(course / "dist").items()} == first

    answering(course / "dist/student/作业-1.ipynb", course / "in/ada.ipynb", q1="total = 3")
    answering(course / "dist/student/作业-1.ipynb", course / "in/bo.ipynb")
    run(PROGRAM, "grade", "in", "--out", "results", cwd=course)
    assert [read_results(course / "results" / who)["score"] for who in ("ada", "bo")] == [1, 0]
    run(PROGRAM, "gradebook", "results", "--out", "book.csv", cwd=course)
    assert "pass" not in (course / "book.csv").read_text(encoding="utf-8-sig")


def test_the_rubric_follows_the_master(master):
    course = Course(master(ONE))
    more = question("q2", "size = 1", "assert size", points=2.5)
    write_master(course.folder / "assignment/hw.ipynb", ONE, more)
    assert build(course.folder, course.dist).bundle.rubric.question_points == {"q1": 1, "q2": 2.5}


def test_sections_of_ones_own_must_hold_the_masters_questions(master):
    course = Course(master(ONE))
    section = {"title": "A", "points": 1, "questions": {"q9": 1}, "scored_by": "autograder"}
    with (course.folder / "rubrics/points.yaml").open("a", encoding="utf-8") as points:
        points.write(f"sections: {json.dumps({'a': section})}\n")
    with pytest.raises(UserError, match=r"(?s)lists q9.*must list q1"):
        build(course.folder, course.dist)


@pytest.mark.parametrize(
    ("set_up", "test"),
    [
        ("import pandas as pd", "assert pd.eval(expr=rule)"),
        ("import pandas as pd\ndef holds(text):\n    return pd.eval(text)", "assert holds(rule)"),
    ],
    ids=["by keyword", "in a helper of the handout"],
)
def test_a_students_text_is_never_run_in_the_judge(master, set_up, test):
    with pytest.raises(UserError, match="student's text"):
        Course(master(set_up, question("q1", "rule = '2 > 1'", test)))


@pytest.mark.parametrize("line", ["import sympy as sp", "from sympy import *", "import sympy.abc"])
def test_sympy_which_runs_any_text_that_it_is_given_stays_in_the_sandbox(line):
    names = Names([line], [line], ())
    test = ScoredQuestion("q1", "def test(sp, sympy, rule): sp.simplify(rule)", ())
    assert names.tested_by(test) == ("rule", "sp", "sympy")
    assert (names.given, names.starred) == ({}, []) and "sympy" in names.in_sandbox


def test_a_students_own_function_may_be_called_query(master):
    own = question("q1", "def query(rows):\n    return rows[0]", "assert query([4, 5]) == 4")
    with Course(master(own)) as course:
        assert (course.failing(), course.failing(q1="query = max")) == (set(), {"q1"})


def test_every_obstacle_is_listed_in_one_run_and_nothing_is_made(master, tmp_path):
    own = master(
        "answer = 5  # SOLUTION",
        question("q1", "total = 3", "assert total =="),
        question("q2", "rule = 'v > 1'", "assert len(table.query(rule)) == 1"),
        files=["absent.csv", "../outside.csv"],
    )
    with pytest.raises(UserError) as error:
        init_from(tmp_path / "course", own)
    causes = ("students would see", "not Python", "student's text", "absent.csv", "outside.csv")
    lines = str(error.value).splitlines()
    assert [cause in line for cause, line in zip(causes, lines, strict=True)] == [True] * 5
    assert not (tmp_path / "course").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not a notebook"),
        ('{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "Only Python"),
        ('{"cells": []}', "has no questions"),
    ],
)
def test_what_is_no_master_is_refused(content, cause, tmp_path):
    (tmp_path / "hw.ipynb").write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=cause):
        init_from(tmp_path / "course", tmp_path / "hw.ipynb")


def test_a_solution_that_fails_is_refused_with_every_failing_test(master):
    second = question("q2", "size = 1", case("size", "2"))
    with pytest.raises(UserError, match=r"(?s)fails q1 - 1.*fails q2 - 1.*expected `2`.*got `1`"):
        Course(master(question("q1", "total = 4", "assert total == 3"), second))


def test_a_solution_that_needs_what_the_sandbox_forbids_is_refused(master):
    needs = question("q1", "import socket\nkind = socket.socket().type", "assert kind == 1")
    with pytest.raises(UserError, match="PermissionError"):
        Course(master(needs))


@pytest.mark.parametrize(
    ("solution", "output", "settings", "warning"),
    [
        ("import numpy\nv = numpy.True_", "True", {}, "NumPy 1's"),
        ("v = 1", "2", {"run_tests": False}, "run_tests: false"),
    ],
)
def test_a_test_that_nobody_passes_under_otter_is_named(
    master, solution, output, settings, warning
):
    built = Course(master(question("q1", solution, case("v", output)), **settings)).built
    assert not built.is_solved and any(warning in r and "q1 - 1" in r for r in built.remarks)


def test_an_untouched_handout_earns_nothing_even_by_a_lax_test(master):
    lax = question("q1", code("limit = 5\ntotal = 3  # SOLUTION"), "assert limit == 5")
    with Course(master(lax)) as course:
        assert any("pass with no answer" in remark for remark in course.built.remarks)
        course.solution = course.student
        assert course.failing() == {"q1"} and course.failing("mine = 1") == set()


def test_function_tests_in_files_of_their_own(master):
    tests = (
        case("def test_shown(np, Box):\n    assert np.isclose(Box().grown(1), 3)", points=1),
        case(
            "def test_kept(env):\n    assert env['size'] == 86420\n"
            "    env['size'] = 1\n    assert env['size'] == 1",
            hidden=True,
            points=2,
        ),
    )
    box = "size = 86420\nclass Box:\n    def grown(self, by): return 2 + by"
    parts = "import numpy as np", question("q1", box, *tests), "size = 0"
    with Course(master(*parts, tests={"ok_format": False, "files": True})) as course:
        handed_out = (course.dist / "student/tests/q1.py").read_text(encoding="utf-8")
        assert "test_shown" in handed_out and "86420" not in handed_out
        tests = course.findings(q1=box.replace("86420", "1")).tests
    assert [(t.weight, t.outcome.credit, t.withheld) for t in tests] == [
        (1, 1, False),
        (2, 0, True),
    ]


def test_a_seed_variable_has_the_graders_value(master):
    seed = {"variable": "seed", "autograder_value": 42, "student_value": 1}
    parts = "seed = 42", question("q1", "twice = 2 * seed", "# HIDDEN\nassert twice == 84")
    with Course(master(*parts, seed=seed)) as course:
        assert "seed = 1" in [cell.source for cell in nbformat.read(course.student, 4).cells]
        course.solution = course.student
        assert course.failing(q1="twice = 2 * seed") == set()


def test_manual_questions_get_points_and_the_instructor_is_told(master):
    written = new_markdown_cell("Because.")
    built = Course(
        master(
            question("why", written, manual=True),
            question("both", "total = 3", "assert total == 3", manual=True, points=2),
            question("idle", "size = 1"),
        )
    ).built
    assert built.bundle.rubric.question_points == {"both": 2, "why": 1, "both_manual": 1}
    assert all(name in " ".join(built.remarks) for name in ("why", "both_manual", "idle"))


def test_settings_come_from_a_config_file_too(master, tmp_path):
    drawn = question("q1", "import random\nn = random.randrange(1000)", case("n", "331"))
    own = master(drawn, config_file="shared.yml")
    (own.parent / "shared.yml").write_text("generate: {seed: 7}\n", encoding="utf-8")
    assert Course(own).built.is_solved


def test_a_module_that_students_hand_in_is_imported_in_the_sandbox(master, tmp_path):
    tests = (
        "from shapes import area\nassert area(2) == 4",
        "import shapes\nassert shapes.SIDES == 4",
    )
    own = master(question("q1", "done = True", *tests), student_files=["shapes.py"])
    (own.parent / "shapes.py").write_text("SIDES = 4\narea = lambda n: n * n", encoding="utf-8")
    course = Course(own)
    assert not (course.dist / "student/shapes.py").exists()
    answering(course.student, tmp_path / "ada/hw.ipynb")
    (tmp_path / "ada/shapes.py").write_text("SIDES = 3\narea = lambda n: 4", encoding="utf-8")
    run(*grade_command(course.dist, [tmp_path / "ada/hw.ipynb"], tmp_path / "out"))
    assert read_results(tmp_path / "out/hw")["score"] == 0.5


def test_a_name_that_only_a_hidden_test_knows_is_not_told_at_once(master):
    tests = "assert done", "# HIDDEN\nassert secret_helper"
    with Course(master(question("q1", "done = secret_helper = 1", *tests))) as course:
        public, hidden = (test.outcome for test in course.findings(q1="pass").tests)
    assert "`done` has no value yet" in public.form_problem.en and hidden.form_problem is None
