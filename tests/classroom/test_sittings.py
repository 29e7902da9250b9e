"""Rebuilds, retakes, older downloads, appeals and lateness, through the commands."""

import re
import zipfile

import pytest

from attention_grader.compiling.dist import build
from tests.classroom.term import blackboard_name, notebook, save
from tests.compiling.courses import Course, markdown, question
from tests.records import Folder
from tests.submitting import snapshot, summary


@pytest.fixture
def exam(instructor):
    """Ada passes, Bo fails the lab and his oral, and Cy misses a quiz question."""
    kinds = {"ada": "right", "bo": "overflows", "cy": "no quiz_1"}
    instructor.grade({blackboard_name(student, 15): kind for student, kind in kinds.items()})
    instructor.mark("ada", "cy")
    instructor.mark("bo", oral=4)
    assert instructor.grades() == GRADES
    return instructor


GRADES = {"ada": "10 pass", "bo": "8.8 fail", "cy": "9.4 pass"}


def test_a_newer_build_regrades_the_sitting_and_an_older_one_undoes_nothing(exam):
    printed = exam.grade({"dee.ipynb": "right"}, build="mended")
    assert exam.grades() == GRADES | {"cy": "9.2 pass", "dee": "6 pending"}
    assert [line for line in printed.splitlines() if "Changed" in line] == [
        "Changed: cy: from 9.4 pass to 9.2 pass."
    ]
    printed = exam.grade({"eve.ipynb": "no quiz_1"}, build="exam")
    assert "Nothing is undone" in printed
    assert exam.grades() == GRADES | {"cy": "9.2 pass", "dee": "6 pending", "eve": "5.2 pending"}


def test_a_regrade_says_what_it_did_also_if_that_is_nothing(exam):
    assert "run `dist` first" in exam.run(*exam.grading())
    printed = exam.run(*exam.grading(build="mended"))
    assert "Regraded 3 stored notebooks." in printed and "`dist`" not in printed


def test_a_build_that_was_never_graded_is_still_older_than_the_next(instructor):
    instructor.grade({"cy.ipynb": "no quiz_1"}, build="mended")
    instructor.run(*instructor.grading(build="exam"))
    assert instructor.grades() == {"cy": "5.2 pending"}


def test_a_question_that_was_added_after_a_notebook_was_handed_out_is_no_zero(exam, tmp_path):
    course = Course(tmp_path / "course")
    course.insert(question())
    course.give_a_point("total")
    build(course.path, tmp_path / "more")
    exam.builds = tmp_path
    printed = exam.grade({"dee.ipynb": "right"}, build="more")
    assert exam.grades() == GRADES | {"dee": "7 pending"}
    assert "ada: keeps the result and the rubric of an earlier build" in printed


def test_a_reworded_prompt_is_not_taken_for_the_answer_of_an_earlier_handout(exam, tmp_path):
    course = Course(tmp_path / "course")
    prompts = [
        cell.id
        for cell in course.master().cells
        if "diagnosis" in cell.id and "<!-- en -->" in cell.source
    ]
    course.splice(prompts[1], lambda cell: [markdown(cell.source.replace(" the ", " that "))])
    build(course.path, tmp_path / "reworded")
    download = exam.download(
        {blackboard_name("ada", 16): "blank", blackboard_name("cy", 16): "right"}
    )
    exam.builds = tmp_path
    assert "untouched handout" in exam.run(*exam.grading(download, build="reworded"))
    assert exam.grades() == GRADES | {"cy": "10 pass"}


@pytest.mark.parametrize(
    ("old", "new"), [(b'"name":"chapter3"', b'"name":"chapter4"'), (b'"oral_', b'"viva_')]
)
def test_another_assignments_zip_is_refused_before_anything_is_written(exam, old, new):
    with zipfile.ZipFile(exam.builds / "exam/autograder.zip") as archive:
        content = archive.read("assignment.json").replace(old, new)
    (exam.root / "other").mkdir()
    with zipfile.ZipFile(exam.root / "other/autograder.zip", "w") as archive:
        archive.writestr("assignment.json", content.replace(b'"quiz_', b'"test_'))
    before, download = snapshot(exam.results), exam.download({"ada.ipynb": "right"})
    exam.builds = exam.root
    assert "another assignment" in exam.refused(*exam.grading(download, build="other"))
    assert snapshot(exam.results) == before


def test_a_retake_is_an_attempt_of_its_own_and_carries_only_what_was_met(exam):
    download = exam.download({"bo.ipynb": "right", "cy.ipynb": "overflows"}, "retake")
    save(notebook(exam.builds / "exam"), download / "ada.ipynb")
    printed = exam.run(*exam.grading(download, build="retake"))
    assert "Sitting 2, variant 1, joins" in printed and "ada.ipynb replaces nothing" in printed
    book = exam.gradebook()
    assert [(row["attempts"], row["variant"]) for row in book.values()] == [
        ("1", "0"),
        ("2", "1"),
        ("2", "0"),
    ]
    assert (book["bo"]["diagnosis"], book["bo"]["oral"], book["bo"]["verdict"]) == (
        "2",
        "",
        "pending",
    )
    exam.mark("bo", diagnosis=None)
    assert exam.grades() == GRADES | {"bo": "9 pass"}
    assert summary(exam.results_of("cy"))["verdict"] == "fail"
    assert "Attempt 1: 9.4 points. Passed. This is the attempt that counts." in exam.page_of("cy")


def test_sittings_may_be_graded_in_any_order(instructor):
    instructor.grade({"bo.ipynb": "right"}, build="retake")
    instructor.grade({"bo.ipynb": "overflows"})
    instructor.run(*instructor.marking("bo"), "--sitting", 1)
    assert instructor.grades() == {"bo": "9 pass"}


def test_one_student_of_another_variant_is_graded_without_touching_the_rest(exam):
    download = exam.root / "download 1"
    save(notebook(exam.builds / "retake"), download / blackboard_name("dee", 15))
    exam.run(*exam.grading(download))
    exam.mark("dee", diagnosis=None)
    exam.run(*exam.grading(download, build="retake"))
    assert exam.grades() == GRADES | {"dee": "8 pending"}
    assert {row["attempts"] for row in exam.gradebook().values()} == {"1"}


def test_who_needs_a_retake_is_listed_with_their_routes(exam):
    exam.grade({"dee.ipynb": "overflows", "eve.ipynb": "right"})
    rows = exam.gradebook("--retakes")
    assert {key: row["remediation"] for key, row in rows.items()} == dict.fromkeys(
        ["bo", "dee"], "pipeline; cheat-sheet"
    )
    exam.adjust("bo", "--due", "2026-10-20T12:00+08:00")
    said = exam.run("gradebook", exam.results, "--out", exam.results / "r.csv", "--retakes")
    assert "  bo (unless they hand in by 2026-10-20 12:00+08:00, as extended): pipeline" in said
    assert "  dee: pipeline" in said


def test_the_summary_gives_a_name_beside_an_id_that_says_nothing(exam):
    said = exam.grade({"Eve Example_4711_assignsubmission_file_hw.ipynb": "right"})
    assert "moodle-4711 Eve Example " in said
    said = exam.grade({f"{'Long ' * 12}Name_4712_assignsubmission_file_hw.ipynb": "right"})
    assert re.search(r"moodle-4712 +3 ", said)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (blackboard_name("ada", 14), blackboard_name("ada", 15)),
        ("lovelaceada_4101_900001_hw.ipynb", "lovelaceada_4101_900777_hw-1.ipynb"),
        (
            "41-500 - Ada L - 15 okt 2026 905/hw.ipynb",
            "41-500 - Ada L - 15 okt 2026 1405/hw.ipynb",
        ),
    ],
    ids=["blackboard", "canvas", "brightspace"],
)
def test_an_older_download_changes_nothing_whenever_it_is_first_seen(instructor, older, newer):
    instructor.grade({newer: "right"})
    printed = instructor.grade({older: "overflows"})
    assert "is earlier than the submission that stands" in printed
    assert list(instructor.grades().values()) == ["6 pending"]


def test_plain_files_count_from_when_they_were_first_seen_in_any_letter_case(instructor):
    instructor.grade({"ana.ipynb": "overflows"})
    assert "from 5.8 pending to 6 pending" in instructor.grade({"Ana.ipynb": "right"})
    instructor.grade({"ana.ipynb": "overflows"})
    assert instructor.grades() == {"ana": "6 pending"}


@pytest.mark.parametrize("kind", ["blank", "unreadable"])
def test_an_upload_that_cannot_be_graded_never_replaces_graded_work(exam, kind):
    assert "replaces nothing" in exam.grade({blackboard_name("ada", 16): kind})
    assert exam.grades() == GRADES
    assert "Your latest upload could not be graded" in exam.page_of("ada")


def test_a_file_from_an_email_stands_until_the_lms_has_a_later_one(exam):
    emailed = exam.download({"chapter3-en (1).ipynb": "right"}) / "chapter3-en (1).ipynb"
    exam.run(*exam.grading(emailed), "--as", "BO")
    before = snapshot(exam.results)
    exam.run(*exam.grading(emailed), "--as", "bo")
    assert snapshot(exam.results) == before
    assert "given with --as, which stands" in exam.grade({blackboard_name("bo", 16): "overflows"})
    assert exam.grades() == GRADES | {"bo": "9 pass"}
    exam.adjust("bo", "--due", "2099-12-31")
    exam.grade({blackboard_name("bo", 16).replace("2026", "2099"): "no quiz_1"})
    assert exam.grades() == GRADES | {"bo": "8.4 pass"}


def test_an_appeal_survives_a_regrade_but_not_other_code_and_can_be_undone(exam):
    assert "from 8.8 fail to 9 pass" in exam.adjust("bo", "--set", "stability=0,2")
    exam.run(*exam.grading(build="mended"))
    row = exam.gradebook()["bo"]
    assert (row["total"], row["lab_passed"], row["adjusted"]) == ("9", "true", "overflow=0.2")
    assert "Agreed by email" in exam.page_of("bo")
    assert "from 9 pass to 8.8 fail" in exam.adjust("bo", "--set", "overflow=")
    exam.adjust("bo", "--set", "oral_8=0.25", "--marker", "Head")
    printed = exam.grade({blackboard_name("bo", 16): "no quiz_1"}, build="mended")
    assert "bo: the adjustment of oral_8 is stale" in printed
    assert exam.grades()["bo"] == "8.2 pass"
    log = exam.run("adjust", exam.results, "bo").splitlines()
    assert len(log) == 4 and "Head: bo oral_8 set to 0.25 in sitting 1. Agreed" in log[-1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nobody", "--set", "quiz_1=0"], "no student 'nobody'"),
        (["ada", "--set", "baselin=0"], "Did you mean baseline?"),
        (["ada", "--set", "quiz_1=0", "--set", "baseline=1"], "from 0 to 0.2"),
        (["ada", "--set", "baseline=nan"], "from 0 to 0.2"),
        (["ada", "--set", "baseline"], "baseline=0.2"),
        (["ada", "--due", "10/11/2026"], "year first"),
        (["ada", "--due", "2026-02-30"], "not a time"),
        (["ada", "--same-as", "bo", "--set", "x=1"], "no question"),
        (["ada", "--set", "quiz_1=0", "--sitting", "7"], "no sitting 7"),
        (["ada", "--set", "quiz_1=0", "--reason", " "], "--reason"),
        (["ada"], "--set, --due or --same-as"),
    ],
)
def test_a_wrong_adjustment_names_its_cause_and_changes_nothing(course, instructor, words, cause):
    words = ["ann" if word == "ada" else word for word in words]
    before = snapshot(course.results)
    assert cause in instructor.refused("adjust", course.results, "--reason", "Why", *words)
    assert snapshot(course.results) == before


def test_adjusting_a_student_with_several_attempts_needs_the_sitting(exam):
    exam.grade({"bo.ipynb": "right"}, build="retake")
    words = ("adjust", exam.results, "bo", "--set", "stability=0.2", "--reason", "Upheld")
    assert "--sitting" in exam.refused(*words)
    assert "to 9 pass (sitting 1" in exam.run(*words, "--sitting", 1)


@pytest.mark.parametrize(
    "due", ["2026-10-18", "2026/10/18 12:00", "2026年10月18日", "2026-10-18T04:00Z"]
)
def test_lateness_costs_each_started_day_until_an_extension_is_given(instructor, due):
    times = {"ada": (17, "00-14"), "bo": (17, "00-15"), "cy": (18, "12-00")}
    instructor.grade({blackboard_name(who, *time): "right" for who, time in times.items()})
    instructor.mark(*times, oral=7)
    assert instructor.grades() == {"ada": "9.75 pass", "bo": "8.75 pass", "cy": "7.75 fail"}
    row = instructor.gradebook()["cy"]
    assert (row["submitted_at"], row["late"]) == ("2026-10-18 12:00+08:00", "2 days (2 off)")
    assert "from 7.75 fail to 9.75 pass" in instructor.adjust("cy", "--due", due)
    assert "from 9.75 pass to 7.75 fail" in instructor.adjust("cy", "--due", "")


def test_a_late_resubmission_counts_only_if_it_beats_the_punctual_one(exam):
    printed = exam.grade({blackboard_name(who, 17): "right" for who in ("bo", "cy")})
    assert exam.grades() == GRADES | {"bo": "8 pass"}
    assert "cy: the late resubmission does not beat the punctual one" in printed


def test_a_late_flag_without_a_time_is_listed_and_not_charged(instructor):
    assert "flagged as late" in instructor.grade({"lovelaceada_LATE_4101_900001_hw.ipynb": "right"})
    row = instructor.gradebook()["canvas-4101"]
    assert (row["total"], row["late"]) == ("6", "late")


def test_an_older_build_given_late_repairs_a_question_that_was_never_asked(instructor, tmp_path):
    course = Course(tmp_path / "course")
    build(course.path, tmp_path / "fewer")
    course.insert(question())
    course.give_a_point("total")
    build(course.path, tmp_path / "more")
    instructor.builds = tmp_path
    instructor.grade({"dee.ipynb": "right"}, build="more")
    earlier = instructor.download({"ana.ipynb": "right"}, "fewer")
    instructor.run(*instructor.grading(earlier, build="more"))
    instructor.grade({"bo.ipynb": "right"}, build="fewer")
    standings = Folder(instructor.results).standings()
    asked = [who for who, own in standings.items() if "total" in own.latest.rubric.question_points]
    assert asked == ["dee"] and len(standings) == 3
    assert "Changed" not in instructor.run(*instructor.grading(build="more"))


def test_as_gives_a_file_to_the_named_student_whoever_had_it_before(exam):
    emailed = exam.download({"bo_fixed.ipynb": "right"}) / "bo_fixed.ipynb"
    exam.run(*exam.grading(emailed))
    exam.run(*exam.grading(emailed), "--as", "bo")
    assert exam.grades()["bo"] == "9 pass"


def test_as_does_not_replace_work_on_a_likeness_of_names(exam):
    emailed = exam.download({"hw.ipynb": "overflows"}) / "hw.ipynb"
    assert "Give --as the id" in exam.refused(*exam.grading(emailed), "--as", "ada@other.edu")
    assert exam.grades() == GRADES


def test_an_extension_may_be_given_before_anything_is_handed_in(exam):
    assert "Added 20260009" in exam.adjust("20260009", "--due", "2026-10-20")
    exam.grade({blackboard_name("20260009", 19): "right"})
    assert exam.grades()["20260009"] == "6 pending"


def test_an_oral_heard_before_the_first_sitting_was_graded_joins_that_attempt(exam):
    exam.grade({"bo.ipynb": "right"}, build="retake")
    exam.mark("20260009", diagnosis=None)
    exam.grade({"20260009.ipynb": "right"})
    row = exam.gradebook()["20260009"]
    assert (row["total"], row["attempts"]) == ("8", "1")


def test_marks_after_an_unreadable_retake_need_their_sitting(exam):
    exam.grade({"bo.ipynb": "unreadable"}, build="retake")
    assert "--sitting" in exam.refused(*exam.marking("bo", diagnosis=None))
    assert exam.grades() == GRADES
    exam.run(*exam.marking("bo", diagnosis=None), "--sitting", 2)
    exam.grade({"bo.ipynb": "right"}, build="retake")
    assert exam.grades()["bo"] == "9 pass"
