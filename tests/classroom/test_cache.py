"""The cache may make a command quicker, and may never change what it says."""

import shutil
import sqlite3
from contextlib import closing

import openpyxl
import pytest
from msgspec.structs import replace

from attention_grader.classroom import cache
from attention_grader.classroom.cache import CACHE_FILE, Cache
from attention_grader.classroom.line import Line
from attention_grader.classroom.store import Store
from attention_grader.lms.gradebook import write_gradebook
from attention_grader.scoring.facts import Change
from attention_grader.tables.io import read_tables
from tests.marking.classes import ALL_RIGHT
from tests.records import RUBRIC


def gradebook(course, name="grades.csv"):
    write_gradebook(course.results, course.root / name, None, None)
    return (course.root / name).read_bytes()


def assert_lines_are_true(course):
    with course.folder.open() as folder:
        record = folder.record
        for student in record.entries.students():
            worked_out = Line.of(record.entries.person(student), record.standing(student))
            assert record.line(student) == worked_out


def test_a_gradebook_reads_no_findings_once_the_files_are_up_to_date(course, monkeypatch):
    course.give("ann", **ALL_RIGHT)
    monkeypatch.setattr(Store, "findings", None)
    assert b"10,true,pass" in gradebook(course)


def test_a_fact_that_no_command_has_published_is_seen(course):
    assert b"10,true,pass" not in gradebook(course)
    course.folder.add(*(Change("ann", 1, question, 1.0) for question in ALL_RIGHT))
    assert b"10,true,pass" in gradebook(course)


def test_a_changed_rubric_is_seen(course):
    course.give("ann", **ALL_RIGHT)
    course.folder.start(1, replace(RUBRIC, retakes=replace(RUBRIC.retakes, count="latest")))
    course.folder.start(2)
    assert_lines_are_true(course)


def test_another_record_with_as_many_facts_is_not_taken_for_this_one(course):
    gradebook(course)
    earlier = shutil.copy(course.results / "marks.sqlite", course.root)
    course.give("ann", oral_1=1)
    shutil.copy(earlier, course.results)
    course.folder.add(Change("ann", 1, "oral_1", 0.0))
    assert_lines_are_true(course)


def test_what_another_release_cached_is_not_used(tmp_path, monkeypatch):
    ours = Cache(tmp_path)
    ours.put("answer", [1], 42)
    ours.save()
    assert Cache(tmp_path).get("answer", [1], int) == 42
    assert Cache(tmp_path).get("answer", [2], int) is None
    monkeypatch.setattr(cache, "_code_digest", lambda: "another")
    assert Cache(tmp_path).get("answer", [1], int) is None


@pytest.mark.parametrize("damage", ["edited", "garbage", "a folder", "locked"])
def test_a_cache_that_cannot_be_used_changes_nothing(course, damage, monkeypatch):
    monkeypatch.setattr(cache, "_LOCK_WAIT_S", 0)
    course.give("ann", **ALL_RIGHT)
    right, path = gradebook(course), course.results / CACHE_FILE
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        if damage == "edited":
            database.execute("UPDATE cached SET value = replace(value, 'pass', 'fail')")
        elif damage == "locked":
            database.execute("BEGIN EXCLUSIVE")
        else:
            path.unlink()
            path.mkdir() if damage == "a folder" else path.write_bytes(b"not a database" * 100)
        assert [gradebook(course), gradebook(course)] == [right, right]


@pytest.mark.parametrize("name", ["grades.csv", "grades.xlsx"])
def test_a_gradebook_is_written_again_only_if_a_grade_has_changed(course, name):
    first, written = gradebook(course, name), (course.root / name).stat().st_ino
    assert gradebook(course, name) == first and (course.root / name).stat().st_ino == written
    course.give("ann", **ALL_RIGHT)
    gradebook(course, name)
    [table] = read_tables(course.root / name)
    assert "pass" in table.rows[1]


def test_a_workbook_that_was_edited_is_written_again(course):
    gradebook(course, "grades.xlsx")
    book = openpyxl.load_workbook(path := course.root / "grades.xlsx")
    book.worksheets[0]["A2"] = "someone else"
    book.save(path)
    gradebook(course, "grades.xlsx")
    assert read_tables(path)[0].cell(1, 0) == "ann"
