"""An Otter course over a term: students side by side, points on an answer, and a retake."""

import signal

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from tests.from_otter.masters import Course, answering, question, write_master
from tests.submitting import PROGRAM, run

UNTIDY = """
import decimal
decimal.getcontext().prec = 3
assert size == 1
decimal.getcontext().prec = 28
"""
# As if the system had killed it.
FATAL = f"import os\nif size == 9:\n    os.kill(os.getpid(), {int(signal.SIGKILL)})"


@pytest.fixture
def course(tmp_path):
    third = "from decimal import Decimal\nthird = Decimal(1) / 3"
    return Course(
        write_master(
            tmp_path / "own/hw.ipynb",
            question("q1", third, "assert third == Decimal(1) / 3"),
            question("q2", "size = 1", UNTIDY, FATAL),
            question("why", new_markdown_cell("Because."), manual=True, points=4),
        )
    )


def program(course, *words):
    return run(PROGRAM, *words, cwd=course.folder).stdout


def hand_in(course, words):
    path = answering(course.student, course.folder / "ada.ipynb", q2="size = 1")
    notebook = nbformat.read(path, 4)
    [cell] = (cell for cell in notebook.cells if "Type your answer" in cell.source)
    cell.source = words
    nbformat.write(notebook, path)
    return program(course, "grade", path, "--out", "results")


def total_and_final(course):
    program(course, "gradebook", "results", "--out", "book.csv")
    lines = (course.folder / "book.csv").read_text(encoding="utf-8-sig").splitlines()
    row = dict(zip(*(line.split(",") for line in lines), strict=True))
    return row["total"], row["final"].lower()


def test_what_one_students_failed_test_leaves_behind_reaches_no_other(course):
    with course:
        assert course.failing(q2="size = 2") == {"q2"}
        assert course.failing() == set()


def test_if_the_tests_process_is_killed_that_is_the_graders_fault_and_the_next_is_graded(course):
    with course:
        with pytest.raises(AssertionError, match="grader-fault"):
            course.findings(q2="size = 9")
        assert course.failing() == set()


def test_points_set_on_a_written_answer_go_stale_with_it(course):
    hand_in(course, "A good reason.")
    program(course, "adjust", "results", "ada", "--set", "why=3", "--reason", "Nearly")
    (course.folder / "marks.csv").write_text("student,why\nada,0\n", encoding="utf-8")
    assert "count, and not this mark" in program(course, "mark", "results", "--import", "marks.csv")
    assert total_and_final(course) == ("4", "true")
    assert "stale" in hand_in(course, "Nonsense.")
    assert total_and_final(course) == ("1", "false")


@pytest.mark.parametrize(("points", "expected"), [(2, ("1", "false")), (4, ("5", "true"))])
def test_a_total_is_not_final_while_an_unmarked_retake_could_beat_it(course, points, expected):
    hand_in(course, "A first try.")
    program(course, "adjust", "results", "ada", "--set", f"why={points}", "--reason", "Marked")
    program(course, "dist", "--variant", "1")
    hand_in(course, "A second try.")
    assert total_and_final(course) == expected
