import base64
import json
import subprocess
import sys
import zlib

import pytest

from attention_grader.errors import UserError
from attention_grader.feedback.content import Feedback
from attention_grader.feedback.results import gradescope_results
from attention_grader.marking.adjust import adjust_student
from attention_grader.marking.bundled import read_bundled, submitters_standing
from attention_grader.marking.bundling import bundle_record, bundle_sheet
from attention_grader.marking.outline import has_other_questions
from attention_grader.scoring.facts import SittingFacts
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.stored import encode_stored
from tests.marking.classes import ALL_RIGHT, ANN, BO, CY, answering
from tests.marking.gradescope_files import grades
from tests.records import ORAL, RUBRIC, Folder, record, work
from tests.submitting import summary


def bundle_marks(source, sitting=1):
    """The content of marks.json and the advice, from a sheet or a `Folder`."""
    if isinstance(source, Folder):
        with source.open() as folder:
            bundled, lines = bundle_record(folder.record, sitting)
    else:
        bundled, lines = bundle_sheet(source, RUBRIC, [sitting - 1])
    return encode_stored(bundled), lines


def on_gradescope(source, *students, metadata=None, sitting=1):
    """The feedback, and the questions whose points the autograder leaves out."""
    bundled = read_bundled(bundle_marks(source, sitting)[0])
    here = SittingFacts(sitting, sitting - 1, "rubric", (work(students[0].findings),))
    people = [student.person for student in students]
    twice = metadata and has_other_questions(metadata, bundled.outlined, RUBRIC)
    feedback = Feedback(*submitters_standing(bundled, people, here, RUBRIC))
    return feedback, RUBRIC.manual if twice else bundled.outlined


def look_up(sheet, *students, **options):
    feedback, outlined = on_gradescope(sheet, *students, **options)
    return feedback.marks, outlined is not RUBRIC.manual


@pytest.mark.parametrize("name", ["BO@example.edu", "00012345", "12345", "502", "submission_502"])
def test_a_student_gets_their_own_marks_only(course, name):
    rows = {"student": name, "oral_1": 1, "comment": "Good"}, {"student": "ann", "oral_2": 0}
    sheet = course.sheet("s.csv", *rows)
    assert look_up(sheet, BO) == (Marks({"oral_1": 1}, (), {"": "Good"}), True)
    assert look_up(sheet, CY) == (Marks(), True)


def test_the_zip_names_nobody(course):
    content, _ = bundle_marks(course.text("grades.csv", grades()))
    assert not [word for word in ("Aster", "example.edu", "20260101") if word.encode() in content]


def test_marks_of_format_2_whose_works_hold_their_tests_give_the_same_standing(course):
    course.give("ann", **ALL_RIGHT)
    course.folder.start(2)
    course.folder.hand_in(BO, sitting=2)
    content = bundle_marks(course.folder, sitting=2)[0]
    old = json.loads(content) | {"format": 2}
    tests = old.pop("tests")
    for row in old["rows"]:
        sittings = json.loads(zlib.decompress(base64.b64decode(row["sittings"])))
        works = [work for facts in sittings for work in facts.get("works", ())]
        for own, places in zip(works, row.pop("tests"), strict=True):
            own["findings"]["tests"] = [tests[at] for at in places]
        row["sittings"] = base64.b64encode(zlib.compress(json.dumps(sittings).encode())).decode()
    here = SittingFacts(2, 1, "rubric", (work(ANN.findings),))
    for marks in (content, json.dumps(old).encode()):
        standing, _ = submitters_standing(read_bundled(marks), [ANN.person], here, RUBRIC)
        assert standing.in_words == "10 pass (sitting 1; sitting 2: 10 pass)"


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
    results = gradescope_results(*on_gradescope(sheet, student, metadata=metadata))
    entries = sum(test.get("score", 0) for test in results["tests"])
    assert results["score"] == pytest.approx(entries)
    return results["score"], summary(results)["total"]


def advice(sheet):
    return "\n".join(bundle_marks(sheet)[1])


def test_points_given_on_gradescope_are_never_counted_again(course):
    export = course.text("grades.csv", grades())
    course.take(export)
    passed_through = course.sheet("s.csv", *course.exported().values())
    for sheet in (export, passed_through, course.folder):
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
        bundle_marks(course.text("s.csv", f"student,oral_1\n{rows}"))


def test_looking_up_needs_nothing_that_gradescope_lacks():
    script = "import sys, attention_grader.grading.gradescope_layout; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert not {"openpyxl", "bs4", "flask", "jinja2", "markupsafe"} & set(loaded)


def test_a_comment_on_one_answer_reaches_gradescope_by_sheet_and_by_folder(course):
    course.give("ann", diagnosis_2=0, diagnosis_2_comment="Which axis?", comment="See me")
    for source in (course.sheet("s.csv", *course.exported().values()), course.folder):
        assert look_up(source, ANN)[0].comments == {"diagnosis_2": "Which axis?", "": "See me"}


def test_a_column_that_was_sorted_alone_is_not_bundled(course):
    rows = course.exported()
    swapped = (rows["ann"] | {"student": "bo", "oral_1": 1}, rows["bo"] | {"student": "ann"})
    with pytest.raises(UserError, match="its fingerprint is that of 'ann'"):
        bundle_marks(course.sheet("s.csv", *swapped))


def test_an_appeal_reaches_gradescope_by_folder_and_is_never_dropped_by_a_sheet(course):
    course.give("cy", **ALL_RIGHT)
    adjust_student(course.results, "cy", "Upheld", points=["baseline=0.2", "future_zero=0.2"])
    assert published(course.folder, CY) == (10, 10)
    with pytest.raises(UserError, match="give --marks the results folder"):
        bundle_marks(course.sheet("s.csv", *course.exported().values()))


def test_an_appeal_on_a_mark_that_gradescope_holds_adds_only_the_difference(course):
    course.take(course.text("grades.csv", grades()))
    adjust_student(course.results, "ann", "Upheld", points=["oral_8=0.25"])
    assert published(course.folder, ANN) == (6.25, 9.8)


def test_a_retake_on_gradescope_has_the_carried_marks_and_says_which_attempt_counts(course):
    course.give("ann", **ALL_RIGHT)
    course.folder.start(2)
    course.folder.hand_in(CY, sitting=2)
    worse = record("ann", CY.findings, email="ann@example.edu")
    feedback, _ = on_gradescope(course.folder, worse, sitting=2)
    assert (float(feedback.score.total), feedback.score.verdict) == (9.6, "fail")
    assert feedback.attempts() == [
        "Attempt 1: 10 points. Passed. This is the attempt that counts.",
        "Attempt 2 (this one): 9.6 points. Not passed.",
    ]


def test_a_sheet_gives_a_zip_only_the_marks_of_its_own_sitting(course):
    course.give("bo", oral_1=1)
    course.folder.start(2)
    course.folder.hand_in(ANN, sitting=2)
    course.give("ann", oral_2=1)
    sheet = course.sheet("s.csv", *course.exported().values())
    assert look_up(sheet, ANN, sitting=2)[0].credits == {"oral_2": 1}
    assert look_up(sheet, BO, sitting=2)[0].credits == {}


def test_a_record_in_the_zip_names_nobody(course):
    course.give("ann", oral_1=1)
    bundled = read_bundled(bundle_marks(course.folder)[0])
    whole = encode_stored(bundled) + b"".join(zlib.decompress(r.sittings) for r in bundled.rows)
    names = ("Aster", "example.edu", "20260101", '"ann"', "tester", "My answer")
    assert not [word for word in names if word.encode() in whole]
