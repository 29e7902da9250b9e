import json
import subprocess
import sys

import pytest

from attention_grader.errors import UserError
from attention_grader.feedback.results import gradescope_results
from attention_grader.marking.bundled import bundle_marks, bundled_marks
from attention_grader.scoring.marks import Marks
from tests.marking.classes import ALL_RIGHT, ANN, BO, CY, answering
from tests.marking.gradescope_files import grades
from tests.records import ORAL, RUBRIC, record
from tests.submitting import summary


def look_up(sheet, *students, metadata=None):
    content, _ = bundle_marks(sheet, RUBRIC)
    people = [student.person for student in students]
    return bundled_marks(content, people, students[0].findings, RUBRIC, metadata)


@pytest.mark.parametrize("name", ["BO@example.edu", "00012345", "12345", "502", "submission_502"])
def test_a_student_gets_their_own_marks_only(course, name):
    rows = {"student": name, "oral_1": 1, "comment": "Good"}, {"student": "ann", "oral_2": 0}
    sheet = course.sheet("s.csv", *rows)
    assert look_up(sheet, BO) == (Marks({"oral_1": 1}, (), {"": "Good"}), True)
    assert look_up(sheet, CY) == (Marks(), True)


def test_the_zip_names_nobody(course):
    content, _ = bundle_marks(course.text("grades.csv", grades()), RUBRIC)
    assert not [word for word in ("Aster", "example.edu", "20260101") if word.encode() in content]


def test_a_changed_answer_is_stale(course):
    sheet = course.sheet("s.csv", course.exported()["ann"] | ALL_RIGHT)
    assert look_up(sheet, ANN)[0].credits == ALL_RIGHT
    marks, _ = look_up(sheet, answering(ANN, diagnosis_4="changed"))
    assert (marks.stale, len(marks.credits)) == (("diagnosis_4",), 12)


def test_a_group_sees_only_what_its_members_share(course):
    sheet = course.text("s.csv", "student,oral_1,comment\nann,1,For Ann\nbo,1,For Bo\ncy,0,For Cy")
    assert look_up(sheet, ANN, BO)[0] == Marks({"oral_1": 1})
    marks, _ = look_up(sheet, ANN, CY)
    assert (marks.credits, marks.comments) == ({}, {})
    assert "marks differ" in marks.held_back.en


def test_a_group_member_without_marks_holds_the_group_back(course):
    assert look_up(course.text("s.csv", "student,oral_1\nann,1"), ANN, BO)[0].held_back


def test_two_rows_for_one_student_never_decide_silently(course):
    marks, _ = look_up(course.text("s.csv", "student,oral_1\n20260101,1\nann@example.edu,0"), ANN)
    assert marks.credits == {}
    assert "more than once" in marks.held_back.en


def published(sheet, student, metadata=None):
    marks, counted = look_up(sheet, student, metadata=metadata)
    results = gradescope_results(RUBRIC, student.findings, marks, count_manual=counted)
    entries = sum(test.get("score", 0) for test in results["tests"])
    assert results["score"] == pytest.approx(entries)
    return results["score"], summary(results)["total"]


def advice(sheet):
    return "\n".join(bundle_marks(sheet, RUBRIC)[1])


def test_points_given_on_gradescope_are_never_counted_again(course):
    export = course.text("grades.csv", grades())
    course.take(export)
    passed_through = course.sheet("s.csv", *course.exported().values())
    for sheet in (export, passed_through):
        assert published(sheet, ANN) == (6, 9.55)
        assert "Keep Autograder Points at 6," in advice(sheet)


@pytest.mark.parametrize(("total_points", "score"), [("10.0", 8), ("12.0", 6)])
def test_diagnosis_may_be_marked_on_gradescope_and_the_oral_here(course, total_points, score):
    course.take(course.text("grades.csv", grades()))
    sheet = course.sheet("s.csv", course.exported()["bo"] | dict.fromkeys(ORAL, 1))
    metadata = course.text("m.json", json.dumps({"assignment": {"total_points": total_points}}))
    assert published(sheet, BO, metadata) == (score, 8.1)
    assert "Set Autograder Points to 8 " in advice(sheet)


def test_marks_that_gradescope_should_hold_but_lacks_are_listed(course):
    course.take(course.text("grades.csv", grades()))
    course.give("bo", oral_2=1)
    sheet = course.sheet("s.csv", *course.exported().values())
    assert published(sheet, BO) == (6, 6.35)
    [line] = [line for line in advice(sheet).splitlines() if "lacks" in line]
    assert ("row 3" in line, line.endswith(": oral_2.")) == (True, True)


def test_an_exported_row_is_found_when_gradescope_tells_only_the_email(course):
    rows = course.exported()
    known_by_email = record("ann@example.edu", email="ann@example.edu")
    own = course.sheet("s.csv", rows["ann"] | {"oral_1": 1})
    assert look_up(own, known_by_email)[0].credits == {"oral_1": 1}
    copied = course.sheet("s.csv", rows["ann"] | {"student": "bo", "oral_1": 1})
    assert look_up(copied, known_by_email)[0].credits == {}


@pytest.mark.parametrize(
    ("assignment", "counted"),
    [
        ({"total_points": "10.0"}, True),
        ({"total_points": "10.0", "outline": [{"title": "Autograder"}]}, True),
        ({"total_points": "10.0", "outline": [{"title": "Autograder"}, {"title": "Oral"}]}, False),
        ({"total_points": "14.0"}, False),
        (None, True),
    ],
)
def test_manual_questions_on_gradescope_stop_the_counting(course, assignment, counted):
    metadata = course.text("metadata.json", json.dumps({"assignment": assignment}))
    sheet = course.text("s.csv", "student,oral_1\nann,1")
    assert look_up(sheet, ANN, metadata=metadata) == (Marks({"oral_1": 1}), counted)


@pytest.mark.parametrize(
    ("rows", "message"),
    [("ann,2", "row 2: oral_1"), ("ann,1\nANN,1", "row 3: duplicate"), ("ann,", "holds no marks")],
)
def test_a_bad_sheet_is_not_bundled(course, rows, message):
    with pytest.raises(UserError, match=message):
        bundle_marks(course.text("s.csv", f"student,oral_1\n{rows}"), RUBRIC)


def test_looking_up_needs_nothing_that_gradescope_lacks():
    script = "import sys, attention_grader.marking.bundled; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert not {"openpyxl", "bs4", "flask", "jinja2", "markupsafe"} & set(loaded)
