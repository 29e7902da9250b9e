"""A results folder's derived files, and what it says when its record is not what it was."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from attention_grader.errors import UserError
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.lms.gradebook import write_gradebook
from attention_grader.scoring.facts import Change
from tests.marking.classes import ALL_RIGHT
from tests.records import findings, record, results_folder
from tests.submitting import PROGRAM, run, snapshot

PUBLISH_WITH_WORKERS = """
import sys
from pathlib import Path
from attention_grader.feedback import folder, writer
writer._MANY, writer._SHARE, writer.core_count = int(sys.argv[2]), 1, lambda: 2
folder.ResultsFolder(Path(sys.argv[1])).publish()
"""


def publish(course):
    with course.folder.open() as folder:
        folder.publish()


def test_a_lone_surrogate_does_not_lose_the_findings(tmp_path):
    folder = results_folder(tmp_path, [record("a", findings(written={"diagnosis_1": "x\ud800y"}))])
    assert folder.standings()["a"].latest.findings.written == {"diagnosis_1": "x?y"}


def test_only_the_files_of_whoever_changed_are_written(course):
    publish(course)
    before = snapshot(course.results)
    publish(course)
    assert snapshot(course.results) == before
    course.give("bo", oral_1=1)
    written = {name for name, _ in snapshot(course.results).items() - before.items()}
    own = {"bo/results.json", "bo/feedback.html"}
    assert written == {"marks.sqlite", ".cache.sqlite", ".stamps.json", *own}


@pytest.mark.parametrize("name", ["ann/results.json", "ann/feedback.html", ".stamps.json"])
@pytest.mark.parametrize("content", [None, b"", b'{"format": 2}'])
def test_a_deleted_or_edited_file_is_written_again(course, name, content):
    publish(course)
    file = course.results / name
    right = file.read_bytes()
    file.unlink() if content is None else file.write_bytes(content)
    publish(course)
    assert file.read_bytes() == right


def test_a_change_that_a_killed_command_never_printed_is_printed_by_the_next(course, capsys):
    publish(course)
    course.folder.add(*(Change("ann", 1, question, 1.0) for question in ALL_RIGHT))
    publish(course)
    assert capsys.readouterr().out == "Changed: ann (Ann Aster): from 6 pending to 10 pass.\n"
    assert course.summary("ann")["verdict"] == "pass"
    publish(course)
    assert capsys.readouterr().out == ""


def test_a_command_prints_its_change_though_an_open_page_has_printed_it_first(course, capsys):
    publish(course)
    with course.folder.open() as command:
        course.give("ann", oral_1=1)
        capsys.readouterr()
        command.publish()
    assert "from 6 pending to 6.25 pending" in capsys.readouterr().out


@pytest.mark.parametrize("may_be_new", [True, False])
@pytest.mark.parametrize("lose", ["delete", "empty", "delete with the rubric"])
def test_a_lost_record_is_an_error_and_nobody_turns_pending(course, lose, may_be_new):
    course.give("ann", **ALL_RIGHT)
    (course.results / "marks.sqlite").unlink()
    if lose == "empty":
        (course.results / "marks.sqlite").touch()
    elif lose != "delete":
        (course.results / "rubric.json").unlink()
    with pytest.raises(UserError, match=r"marks\.sqlite.*missing or empty"):
        ResultsFolder(course.results, may_be_new=may_be_new)
    assert course.summary("ann")["verdict"] == "pass"


def test_an_older_copy_of_the_record_says_whose_grades_it_takes_back(course, capsys):
    publish(course)
    old = shutil.copy(course.results / "marks.sqlite", course.root)
    course.folder.hand_in(record("dee"))
    course.give("ann", **ALL_RIGHT)
    shutil.copy(old, course.results)
    capsys.readouterr()
    publish(course)
    printed = capsys.readouterr().out
    assert "from 10 pass to 6 pending" in printed and "the class record lacks dee" in printed


def test_stamps_are_taken_from_the_findings_files_that_used_to_hold_them(course, capsys):
    publish(course)
    old = shutil.copy(course.results / "marks.sqlite", course.root)
    course.give("ann", **ALL_RIGHT)
    stamps = course.results / ".stamps.json"
    for student, stamp in json.loads(stamps.read_bytes())["stamps"].items():
        content = {"format": 2, **stamp, "person": {"id": student}, "findings": None, "origin": ""}
        (course.results / student / "findings.json").write_text(json.dumps(content))
    stamps.unlink()
    shutil.copy(old, course.results)
    capsys.readouterr()
    publish(course)
    assert "from 10 pass to 6 pending" in capsys.readouterr().out
    assert not (course.results / "ann/findings.json").exists()
    publish(course)
    assert capsys.readouterr().out == ""


def test_a_record_that_is_replaced_under_a_command_gives_nobody_anothers_marks(course):
    old = shutil.copy(course.results / "marks.sqlite", course.root)
    course.folder.add(Change("ann", 1, "oral_1", 1.0))
    with course.folder.open() as folder:
        shutil.copy(old, course.results)
        course.folder.add(Change("bo", 1, "oral_1", 0.0))
        folder.record.close()
        with pytest.raises(UserError, match="replaced while in use"):
            folder.record.standing("ann")


def test_a_change_that_nobody_could_read_is_saved_and_printed_by_the_next_command(course, capsys):
    publish(course)
    reading, writing = os.pipe()
    os.close(reading)
    command = [PROGRAM, "adjust", course.results, "ann", "--set", "quiz_1=0", "--reason", "Why"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
    assert course.summary("ann")["total"] == 5.4
    publish(course)
    assert "from 6 pending to 5.4 pending" in capsys.readouterr().out


@pytest.mark.parametrize("has_cache", [True, False])
def test_workers_write_and_print_what_one_process_does(course, tmp_path, has_cache):
    publish(course)
    course.folder.add(*(Change(who, 1, q, 1.0) for who in ("ann", "bo") for q in ALL_RIGHT))
    alone, in_workers = (shutil.copytree(course.results, tmp_path / n) for n in ("one", "many"))
    if not has_cache:
        (in_workers / ".cache.sqlite").unlink()
        (in_workers / ".cache.sqlite").mkdir()
    printed = [
        run(sys.executable, "-c", PUBLISH_WITH_WORKERS, results, many).stdout
        for results, many in ((alone, 99), (in_workers, 1))
    ]
    assert printed[0] == printed[1] and "from 6 pending to 10 pass" in printed[0]
    for file in alone.glob("*/*"):
        assert file.read_bytes() == (in_workers / file.relative_to(alone)).read_bytes()


def test_a_folder_of_a_later_release_is_refused(tmp_path):
    (tmp_path / "rubric.json").write_text('{"format": 3}')
    with pytest.raises(UserError, match="newer attention-grader"):
        ResultsFolder(tmp_path)


@pytest.mark.parametrize("name", ["marks.csv", "marks.xlsx"])
def test_a_gradebook_never_replaces_a_marks_sheet_without_a_copy(course, name):
    sheet = course.text(name, "student,oral_1\nann,1\n")
    for _ in range(2):
        write_gradebook(course.results, sheet, None, None)
    [copy] = course.root.glob("marks-before-*")
    assert copy.read_text() == "student,oral_1\nann,1\n"


def test_a_chinese_id_gets_its_folder_under_a_locale_that_cannot_spell_it(instructor, monkeypatch):
    download = instructor.download({"张伟.ipynb": "right"})
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    run(PROGRAM, *instructor.grading(download))
    run(PROGRAM, "report", instructor.results, "--out", instructor.root / "report.html")
    assert instructor.results_of("张伟")["score"] == 6
