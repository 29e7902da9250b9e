"""An instructor's own Otter questions, compiled into plain data."""

import pytest
from otter.test_files import ExceptionTestFile

from tests.compiling.courses import case, markdown, question, raw


def added(course, cells, scored_by="autograder"):
    course.insert(cells)
    course.give_a_point("total", scored_by)
    return course.compile()


def total(compiled):
    return next(each for each in compiled.bundle.questions if each.name == "total")


def test_only_the_chapters_hidden_tests_carry_points_and_they_share_alike(compiled):
    questions = {each.name: each for each in compiled.bundle.questions}
    assert [c.weight for c in questions["shapes"].cases] == [0.125] * 8
    for each in questions.values():
        assert "otter" not in each.source
        assert all(c.hidden for c in each.cases)


@pytest.mark.parametrize(
    ("settings", "tests", "weights"),
    [
        ("", [case("a"), case("b")], [0.5, 0.5]),
        ("", [case("a", "points: 0"), case("b")], [1]),
        ("", [case("a", "points: 0.25"), case("b", "points: 0.75"), case("c")], [0.25, 0.75]),
        ("points: 1", [case("a", "points: 0.5"), case("b"), case("c")], [0.5, 0.25, 0.25]),
    ],
)
def test_weights_follow_otters_rules(course, settings, tests, weights):
    compiled = added(course, question(*tests, settings=settings))
    assert [each.weight for each in total(compiled).cases] == weights


def test_a_test_keeps_its_source_title_and_visibility(course):
    hidden = 'def test_b(total):\n    """Is it even?"""\n    assert total % 2 == 0, f"{total!r}"'
    compiled = added(course, question(case("a"), f"# HIDDEN\n{hidden}\n\ntest_b(total)"))
    assert total(compiled).source.endswith(hidden)
    cases = [(each.function, each.hidden, each.title) for each in total(compiled).cases]
    assert cases == [("test_a", False, ""), ("test_b", True, "Is it even?")]
    assert "Is it even?" not in str(compiled.editions["en"].student)


def test_quotes_backslashes_and_line_breaks_in_a_message_reach_the_student(course):
    compiled = added(course, question(case("a", 'failure_message: |\n  Not "41".\n  See \\times')))
    handed_out = compiled.editions["zh"].student.metadata.otter.tests["total"]
    [public] = ExceptionTestFile.from_string(handed_out).test_cases
    assert public.failure_message == 'Not "41".\nSee \\times'


def test_a_question_in_one_language_goes_into_both_notebooks_as_written(course):
    prompt = r"What is $\frac{{6 \cdot 14}}{2}$? Not {{ total }} or {0}."
    compiled = added(course, question(prompt=prompt))
    for cells in compiled.bundle.handout.cells.values():
        sources = [cell.source for cell in cells]
        at = sources.index(prompt)
        assert sources[at + 1 : at + 3] == ["total = ...", 'grader.check("total")']
    assert "total" in compiled.bundle.handout.answer_names


def test_a_markdown_solution_stays_in_the_solution_notebook_only(course):
    cells = question()
    cells.insert(4, markdown("Six sevens."))
    edition = added(course, cells).editions["en"]
    assert "Six sevens." in [cell.source for cell in edition.solution.cells]
    assert "Six sevens." not in str(edition.student)


def test_markers_fenced_in_markdown_work_as_in_otter(course):
    cells = question()
    cells[:3] = [markdown("\n".join(["```otter", cells[0].source, "```", "Why?"])), cells[2]]
    assert len(total(added(course, cells)).cases) == 1


def test_a_written_question_needs_only_the_master_and_its_points(course):
    cells = question(settings="manual: true", prompt="Why a mask?")[:3]
    cells += [markdown("To hide the future."), raw("# END SOLUTION"), raw("# END QUESTION")]
    bundle = added(course, cells, scored_by="rubric").bundle
    item = bundle.rubric.manual["total"]
    assert (item.prompt.zh, item.model_answer.en) == ("Why a mask?", "To hide the future.")
    assert item.written
    assert (
        "Type your answer"
        in bundle.handout.cells["en"][bundle.handout.written_cells["total"]].source
    )
