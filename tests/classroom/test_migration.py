"""What commit e8fd5d3 stored opens whole. `write_format_1.py` says what the class holds."""

import csv
import itertools
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from attention_grader.compiling.archive import bundle_files, grader_files
from attention_grader.grading.bundle import read_bundle
from benchmarks.students import save
from tests.classroom.term import blackboard_name
from tests.records import Folder
from tests.submitting import PROGRAM, Gradescope, run, snapshot, summary

GRADES = {
    "20260104": "2 pending",
    "20260105": "8 pending",
    "ada": "10 pass",
    "bo": "9.6 fail",
    # One mark was only in the write-ahead log.
    "cy": "7.25 pending",
    "dee": "0 pending",
}


def unpack(folder):
    with zipfile.ZipFile(Path(__file__).with_name("format_1.zip")) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture
def old(instructor):
    return unpack(instructor.root)


@pytest.fixture
def old_zip(old):
    """The zip, with a stand-in for the grader that it held."""
    (old / "dist").mkdir()
    with zipfile.ZipFile(old / "dist/autograder.zip", "w") as archive:
        archive.write(old / "zip/assignment.json", "assignment.json")
        archive.writestr("attention_grader/grading/gradescope.py", "raise SystemExit('old')")
    return old / "dist/autograder.zip"


def test_the_gradebook_is_the_one_that_the_old_release_wrote(instructor, old):
    printed = instructor.run("report", instructor.results, "--out", old / "report.html")
    assert "Changed: cy: from 7 pending to 7.25 pending." in printed
    assert printed.count("Changed") == 1
    with (old / "gradebook.csv").open(encoding="utf-8-sig") as file:
        expected = {row["student"]: row for row in csv.DictReader(file)}
    expected["cy"] |= {"oral": "0.25", "total": "7.25"}
    book = instructor.gradebook()
    assert {key: {name: book[key][name] for name in expected[key]} for key in book} == expected
    assert book["ada"]["submitted_at"] == "2026-10-15 12:00"


def test_every_mark_keeps_its_history_and_every_comment_its_student(instructor, old, tmp_path):
    with closing(sqlite3.connect(unpack(tmp_path / "copy") / "results/marks.sqlite")) as database:
        query = "SELECT student, question, credit, comment, marker, source, time FROM changes"
        before = database.execute(query).fetchall()
    attempts = {key: each.latest for key, each in Folder(instructor.results).standings().items()}
    changes = [change for attempt in attempts.values() for change in attempt.history.changes]
    after = [(c.student, c.question, c.credit, c.comment, c.by, c.source, c.time) for c in changes]
    assert sorted(after, key=repr) == sorted(before, key=repr)
    assert attempts["cy"].marks.stale == ("diagnosis_1",)
    instructor.gradebook()
    assert "很好" in instructor.page_of("ada") and "Which axis?" in instructor.page_of("bo")
    assert not (instructor.results / "eve@example.edu").exists()


def test_the_old_files_are_kept_and_are_a_whole_folder_of_format_1(instructor, old):
    findings = (instructor.results / "bo/findings.json").read_bytes()
    instructor.gradebook()
    backup = shutil.move(instructor.results / "backup-format-1", old / "backup")
    assert (backup / "bo/findings.json").read_bytes() == findings
    instructor.results = backup
    assert instructor.grades() == GRADES


def test_a_kill_at_any_write_loses_nothing(instructor, tmp_path):
    for at in itertools.count(1):
        instructor.results = unpack(tmp_path / str(at)) / "results"
        done = instructor.killed(at, "adjust", instructor.results, "ada")
        printed = done.stdout + instructor.run("adjust", instructor.results, "ada")
        assert "cy: from 7 pending to 7.25 pending" in printed
        assert instructor.grades() == GRADES
        assert summary(instructor.results_of("cy"))["total"] == 7.25
        if done.returncode == 0:
            break
    assert at > 20


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_an_old_sheet_that_was_left_as_it_is_changes_nothing(instructor, old, name):
    assert "Nothing changed" in instructor.run("mark", instructor.results, "--import", old / name)


def test_an_old_sheet_corrects_the_attempt_that_it_was_made_from(instructor, old):
    instructor.grade({"bo.ipynb": "right"}, build="retake")
    with (old / "sheet.csv").open(encoding="utf-8-sig") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    with (old / "filled.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows["bo"]))
        writer.writeheader()
        writer.writerows([rows["bo"] | {"diagnosis_1": 0}, rows["cy"] | {"diagnosis_1": 1}])
    printed = instructor.run("mark", instructor.results, "--import", old / "filled.csv")
    assert "sitting 1: 9.2 fail" in printed
    assert instructor.grades()["cy"] == "7.65 pending"


def test_results_without_a_notebook_keep_their_rubric_under_a_new_build(instructor, old):
    printed = instructor.grade({"late.ipynb": "right"}, build="mended")
    assert instructor.grades() == GRADES | {"late": "6 pending"}
    assert "ada: keeps the result and the rubric of an earlier build" in printed


def test_the_old_zip_and_notebook_still_grade_and_keep_marks_and_appeals(instructor, old, old_zip):
    instructor.adjust("ada", "--set", "quiz_1=0")
    solution = json.loads((old / "solution.ipynb").read_bytes())
    save(solution, old / "again" / blackboard_name("ada", 15))
    save(solution, old / "again" / blackboard_name("bo", 14))
    words = ("grade", old / "again", "--out", instructor.results, "--autograder", old_zip)
    assert "Changed" not in instructor.run(*words)
    assert instructor.grades() == GRADES | {"ada": "9.4 pass"}
    assert {row["attempts"] for row in instructor.gradebook().values()} == {"1"}


def test_a_question_that_the_old_release_lost_is_pending_and_not_a_zero(instructor, old):
    rubric = instructor.results / "rubric.json"
    rubric.write_bytes(rubric.read_bytes().replace(b'"stability"', b'"overflow"'))
    assert instructor.grades()["ada"] == "9.8 pending"


def test_an_old_folder_whose_marks_were_deleted_is_refused_untouched(instructor, old):
    for file in instructor.results.glob("marks.sqlite*"):
        file.unlink()
    before = snapshot(instructor.results)
    said = instructor.refused("gradebook", instructor.results, "--out", old / "book.csv")
    assert "marks.sqlite is missing" in said and snapshot(instructor.results) == before


def test_an_old_folder_that_was_never_marked_opens(instructor, old):
    for pattern in ("marks.sqlite*", "*/results.json"):
        for file in instructor.results.glob(pattern):
            file.unlink()
    assert instructor.grades()["bo"] == "5.6 pending"


@pytest.mark.parametrize("marks", ["results", "sheet.csv", None])
def test_old_marks_reach_gradescope_in_the_old_zip(old, old_zip, marks):
    if marks:
        run(PROGRAM, "dist", "--marks", marks, cwd=old)
    else:
        with zipfile.ZipFile(old_zip, "w") as archive:
            for name, content in (grader_files() | bundle_files(read_bundle(old / "zip"))).items():
                archive.writestr(name, content)
            archive.write(old / "zip/marks.json", "marks.json")
    gradescope = Gradescope(old / "dist", old / "autograder")
    results = gradescope.grade(old / "solution.ipynb", users=[{"sid": "ada", "name": "Ada"}])
    assert (results["score"], summary(results)["verdict"]) == (10, "pass")
    assert "很好" in results["tests"][0]["output"]


def test_an_old_result_without_a_time_does_not_excuse_the_same_upload_from_lateness(
    instructor, old
):
    export = instructor.download({"submission_905/hw.ipynb": "right"})
    (export / "submission_metadata.yml").write_text(
        "submission_905:\n  :submitters:\n  - :sid: '20260105'\n    :email: eve@example.edu\n"
        "  :created_at: 2026-10-17 04:00:00.000000000 Z\n"
    )
    assert "from 8 pending to 7 pending" in instructor.run(*instructor.grading(export))


def test_an_appeal_against_an_old_result_survives_its_download_under_a_new_build(instructor, old):
    instructor.adjust("ada", "--set", "baseline=0")
    solution = json.loads((old / "solution.ipynb").read_bytes())
    save(solution, old / "again" / blackboard_name("ada", 15))
    assert "stale" not in instructor.run(*instructor.grading(old / "again", build="mended"))
    assert instructor.gradebook()["ada"]["adjusted"] == "baseline=0"
