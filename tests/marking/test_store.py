import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from attention_grader.errors import UserError
from attention_grader.marking.store import STORE_FILE, MarkStore
from tests import records
from tests.marking.classes import ALL_RIGHT, ANN, answering

WRITER = """
import sys
from pathlib import Path
from attention_grader.marking.history import Change
from attention_grader.marking.store import MarkStore
from attention_grader.intake.models import Person
sys.stdin.read()
with MarkStore(Path(sys.argv[1])) as store:
    for number in range(50):
        with store.writing():
            store.append(Person("ann"), [Change("ann", f"{sys.argv[2]}_{number}", 1.0)])
"""


def execute(course, statement):
    with closing(sqlite3.connect(course.results / STORE_FILE)) as database:
        database.execute(statement)


def test_reading_creates_no_database(course):
    assert course.credits() == {}
    assert not (course.results / STORE_FILE).exists()


def test_every_change_is_kept_with_who_and_when(course):
    course.give("ann", oral_1=1)
    course.give("ann", oral_1=0)
    first, second = course.entries()["ann"].history.changes
    assert (first.credit, second.credit, second.marker) == (1, 0, "tester (given.csv)")
    assert "2000" < first.time <= second.time


@pytest.mark.parametrize("statement", ["DELETE FROM changes", "UPDATE changes SET credit = 0"])
def test_the_database_itself_refuses_to_rewrite_history(course, statement):
    course.give("ann", oral_1=1)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        execute(course, statement)


def test_processes_that_write_at_once_lose_nothing(course):
    command = [sys.executable, "-c", WRITER, str(course.results)]
    writers = [subprocess.Popen([*command, name], stdin=subprocess.PIPE) for name in "abc"]
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(course.marks("ann").credits) == 150


def test_a_newer_or_damaged_store_gets_a_message(course):
    course.give("ann", oral_1=1)
    execute(course, "PRAGMA user_version = 99")
    with pytest.raises(UserError, match="newer attention-grader"):
        course.credits()
    (course.results / STORE_FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="Cannot use the marks"):
        course.credits()


def test_only_the_mark_of_a_changed_answer_goes_stale(course):
    course.give("ann", **ALL_RIGHT)
    spaced = ANN.findings.written["diagnosis_3"].replace(" ", " \n")
    course.folder.write_record(answering(ANN, diagnosis_2="Something else", diagnosis_3=spaced))
    assert course.marks("ann").stale == ("diagnosis_2",)
    assert ALL_RIGHT.keys() - course.marks("ann").credits.keys() == {"diagnosis_2"}
    course.folder.write_record(ANN)
    assert course.marks("ann").credits == ALL_RIGHT


def test_marks_find_a_student_who_submits_later_under_another_id(course):
    row = {"student": "Dee@Example.edu", "diagnosis_1": 0, "oral_1": 1}
    course.take(course.sheet("late.csv", row), add_students=True)
    assert course.credits() == {"dee@example.edu": {"diagnosis_1": 0, "oral_1": 1}}
    course.folder.write_record(records.record("20260104", email="dee@example.edu"))
    assert course.credits() == {"20260104": {"oral_1": 1}}
    assert course.marks("20260104").stale == ("diagnosis_1",)


def test_another_account_with_the_same_student_id_inherits_nothing(course):
    course.give("ann", oral_1=1)
    (course.results / "ann" / "findings.json").unlink()
    other = records.replace(ANN.person, id="other", email="other@example.edu")
    with MarkStore(course.results) as store:
        assert store.marks_for(other, None).credits == {}
        assert store.marks_for(records.replace(ANN.person, id="new"), None).credits == {"oral_1": 1}
