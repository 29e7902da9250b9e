import shutil

import pytest

from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from tests.marking.classes import BO, QUESTIONS, Course
from tests.marking.gradescope_files import POINTS, TITLES, evaluations, grades
from tests.records import record


@pytest.mark.parametrize(
    "titles",
    [
        TITLES,
        [""] * 13,
        [f"{key}: about 3 things" for key in QUESTIONS],
        [f"中文{t}" for t in TITLES],
    ],
    ids=["titled", "untitled", "by key", "Chinese"],
)
def test_totals_equal_gradescopes(course, titles):
    course.take(course.text("grades.csv", grades(titles)))
    assert (course.summary("ann")["total"], course.summary("ann")["verdict"]) == (9.55, "pass")
    assert (course.summary("bo")["total"], course.summary("bo")["verdict"]) == (6.1, "pending")
    assert list(course.entries()) == ["ann", "bo", "cy"]


def test_partial_points_survive_an_export_and_an_import(course, tmp_path):
    course.take(course.text("grades.csv", grades()))
    rows = course.exported()
    fresh = Course(tmp_path / "fresh")
    fresh.take(fresh.sheet("s.csv", *rows.values()))
    assert fresh.credits() == course.credits()
    assert fresh.credits()["bo"]["diagnosis_1"] == 0.25
    with pytest.raises(UserError, match="A mark is 1, 0 or blank"):
        fresh.take(fresh.sheet("s.csv", rows["ann"] | {"diagnosis_5": 0.75}))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (grades().replace("6.0,0.1", "6.0,0.5"), "row 3: diagnosis_1 is '0.5', not from 0 to 0.4"),
        (grades(points=["1.0", *POINTS[1:]]), "is worth 0.4 in the rubric"),
        (grades(["Style", *TITLES[1:]]), "cannot tell which question '2: Style"),
    ],
    ids=["too many points", "another outline", "unknown question"],
)
def test_an_export_that_disagrees_with_the_rubric_is_refused(course, content, message):
    with pytest.raises(UserError, match=message):
        course.take(course.text("grades.csv", content))


@pytest.mark.parametrize("zipped", [False, True])
def test_evaluations_bring_points_comments_and_graders(course, zipped):
    folder = course.root / "Chapter_3"
    folder.mkdir()
    course.text("Chapter_3/1_Autograder.csv", evaluations("6.0"))
    course.text("Chapter_3/3_Diagnosis_2.csv", evaluations("0.2", "No assertion"))
    course.text("Chapter_3/7_Oral_1.csv", evaluations("0.25"))
    course.text("Chapter_3/._7_Oral_1.csv", "\0\5")
    course.take(course.root / shutil.make_archive(folder, "zip", folder) if zipped else folder)
    assert course.credits() == {"ann": {"diagnosis_2": 0.5, "oral_1": 1}}
    assert course.marks("ann").comments == {"diagnosis_2": "No assertion"}
    assert course.entries()["ann"].history.latest("oral_1").by.startswith("A Marker")


def test_evaluations_under_a_name_that_is_no_question_are_refused(course):
    with pytest.raises(UserError, match="does not say which question"):
        course.take(course.text("download.csv", evaluations("0.4")))


@pytest.mark.parametrize(
    "ann",
    [record("canvas-61", name="asterann"), record("ann"), record("Aster_Ann")],
    ids=["name", "login", "file name"],
)
def test_a_student_without_ids_is_found_by_name_or_login(tmp_path, ann):
    course = Course(tmp_path, [ann, BO])
    assert f"took 'Ann Aster' for {ann.person.id}" in course.take(course.text("g.csv", grades()))
    assert course.summary(ann.person.id)["total"] == 9.55


@pytest.mark.parametrize(
    ("others", "message"),
    [
        ([record(key, name="Ann Aster") for key in "xy"], "could be x or y"),
        ([record("x", name="Ann Aster", student_id="999")], "unknown student"),
    ],
)
def test_a_name_decides_nothing_among_namesakes_or_against_an_id(tmp_path, others, message):
    course = Course(tmp_path, [*others, BO])
    with pytest.raises(UserError, match=message):
        course.take(course.text("g.csv", grades()))


def test_an_added_student_keeps_the_name_id_and_email_that_gradescope_knows(tmp_path):
    course = Course(tmp_path, [BO])
    course.take(course.text("grades.csv", grades()), add_students=True)
    added = course.folder.person("20260101")
    assert added == Person("20260101", "Ann Aster", "20260101", "ann@example.edu")
