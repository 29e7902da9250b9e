"""Each mistake in the master is reported with its cell or question, and the fix."""

import pytest

from attention_grader.compiling.course import POINTS
from tests.compiling.courses import MASTER, case, code, markdown, question, raw

EDITS = {
    "missing translation": ("mask-prompt", "<!-- zh -->", "", "<!-- zh -->"),
    "mistyped field": ("shapes-prompt", "FILL.sizes", "FILL.size", "FILL.sizes"),
    "syntax error": ("causal-mask-answer", "(tq, tk):", "(tq, tk)", "def causal_mask(tq, tk)"),
    "unclosed solution": ("causal-mask-answer", "# END SOLUTION", "", "# END SOLUTION"),
    "no name": ("shapes-begin-question", "name: shapes", "", "name: my_question"),
    "name is a path": ("shapes-begin-question", "shapes", "../shapes", "name: my_question"),
    "repeated name": ("shapes-begin-question", "shapes", "quiz_1", "Rename one"),
    "broken settings": ("shapes-begin-question", "name: ", "name ", "key: value"),
    "unknown setting": ("shapes-begin-question", "shapes", "shapes\npionts: 1", "`pionts`"),
    "doctests": ("config", "ok_format: false", "ok_format: true", "ok_format: false"),
    "data files": ("config", "run_tests: false", "files: [data.csv]", "`files`"),
    "bare assertion": (
        "test-stability",
        "def test_stability(chapter):\n    return",
        "assert",
        "def ",
    ),
}


@pytest.mark.parametrize(("cell", "old", "new", "fix"), EDITS.values(), ids=EDITS)
def test_a_mistake_in_a_cell_names_that_cell(course, cell, old, new, fix):
    course.edit_cell(cell, old, new)
    message = course.refusal()
    assert message.startswith(f"{MASTER}, cell {course.number(cell)}")
    assert fix in message


@pytest.mark.parametrize(
    ("deleted", "fix"),
    [
        ("shapes-end-solution", "`# END SOLUTION`"),
        ("shapes-end-tests", "`# END TESTS`"),
        ("shapes-end-question", "`# END QUESTION`"),
        ("oral-8-end-question", "`# END QUESTION`"),
        ("shapes-begin-question", "`# BEGIN QUESTION`"),
        ("shapes-begin-solution", "students would see this cell"),
        ("config", "ok_format: false"),
    ],
)
def test_a_deleted_marker_says_which_to_add(course, deleted, fix):
    course.splice(deleted, lambda cell: [])
    assert fix in course.refusal()


@pytest.mark.parametrize("kind", [markdown, code])
def test_a_marker_in_the_wrong_kind_of_cell_is_named(course, kind):
    number = course.number("shapes-begin-question")
    course.splice("shapes-begin-question", lambda cell: [kind(cell.source)])
    message = course.refusal()
    assert f"cell {number}:" in message
    assert "Make this a raw cell" in message


@pytest.mark.parametrize("content", ['{"cells": [', "[]", '{"cells": [{"source": "x"}]}', ""])
def test_a_master_that_is_no_notebook_is_named(course, content):
    (course.path / MASTER).write_text(content, encoding="utf-8")
    assert course.refusal().startswith(f"{MASTER} is not a notebook")


@pytest.mark.parametrize("settings", ["", "manual: true"])
def test_a_question_that_the_rubric_lacks_is_refused(course, settings):
    first = course.number("lab")
    course.insert(question(settings=settings))
    assert f"question total (from cell {first}): no section of {POINTS}" in course.refusal()


QUESTIONS = {
    "other points": (question(settings="points: 2"), "come to 2, but"),
    "other points on tests": (question(case("a", "points: 1"), case("b", "points: 2")), "to 3,"),
    "tests outweigh it": (question(case("a", "points: 4"), settings="points: 1"), "come to 4,"),
    "no weight": (question(case("a", "points: 0")), "all its tests have `points: 0`"),
    "no tests": ([*question()[:5], raw("# END QUESTION")], "it has no tests"),
    "manual": (question(settings="manual: true"), "Set `manual: false`"),
    "same test name": (question(case("a"), case("a")), "share the name test_a"),
    "points in words": (question(case("a", "points: one")), "Make it a number"),
    "module of the kernel": (question(case("a", body="assert np.sum(total)")), "uses `np`, but"),
    "name left out": (question("def test_a():\n    assert [total for _ in 'a']"), "uses `total`"),
    "name in a default": (question("def test_a(total=np.pi):\n    assert total"), "uses `np`"),
    "not on Gradescope": (question(case("a", body="import pytest")), "`import pytest`. Only NumPy"),
    "broken test settings": (question(case("a", "hidden true")), "key: value"),
}


@pytest.mark.parametrize(("cells", "fix"), QUESTIONS.values(), ids=QUESTIONS)
def test_a_question_at_odds_with_the_rubric_is_named(course, cells, fix):
    course.insert(cells)
    course.give_a_point("total")
    message = course.refusal()
    assert "question total" in message
    assert fix in message
