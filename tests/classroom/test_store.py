import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from attention_grader.classroom.store import STORE_FILE
from attention_grader.errors import UserError
from attention_grader.scoring.facts import Change
from tests.marking.classes import ALL_RIGHT, ANN, answering

WRITER = """
import sys
from pathlib import Path
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.scoring.facts import Change
sys.stdin.read()
with ResultsFolder(Path(sys.argv[1])) as folder:
    for number in range(50):
        with folder.record.writing():
            folder.record.add(Change("ann", 1, f"{sys.argv[2]}_{number}", 1.0))
"""


def execute(course, statement):
    with closing(sqlite3.connect(course.results / STORE_FILE)) as database:
        database.execute(statement)


def test_the_record_is_one_file_with_no_write_ahead_log(course):
    course.give("ann", oral_1=1)
    with closing(sqlite3.connect(course.results / STORE_FILE)) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    assert [file.name for file in course.results.glob("marks*")] == [STORE_FILE]


def test_a_transaction_that_fails_leaves_nothing_on_disk_or_in_memory(course):
    with course.folder.open() as folder:
        with pytest.raises(KeyError), folder.record.writing():
            folder.record.add(Change("ann", 1, "oral_1", 1.0))
            raise KeyError
        assert folder.record.standing("ann").latest.marks.credits == {}
    assert course.credits() == {}


def test_every_change_is_kept_with_who_and_when(course):
    course.give("ann", oral_1=1)
    course.give("ann", oral_1=0)
    first, second = course.entries()["ann"].history.changes
    assert (first.credit, second.credit, second.by) == (1, 0, "tester (given.csv)")
    assert "2000" < first.time <= second.time


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM facts",
        "UPDATE facts SET fact = 0",
        "DELETE FROM contents",
        "UPDATE contents SET packed = 0",
    ],
)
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
    assert len(course.entries()["ann"].history.changes) == 150


def test_a_newer_or_damaged_store_gets_a_message(course):
    course.give("ann", oral_1=1)
    execute(course, "PRAGMA user_version = 99")
    with pytest.raises(UserError, match="newer attention-grader"):
        course.credits()
    (course.results / STORE_FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="Cannot use the class record"):
        course.credits()


def test_only_the_mark_of_a_changed_answer_goes_stale(course):
    course.give("ann", **ALL_RIGHT)
    spaced = ANN.findings.written["diagnosis_3"].replace(" ", " \n")
    course.folder.hand_in(answering(ANN, diagnosis_2="Something else", diagnosis_3=spaced))
    assert course.marks("ann").stale == ("diagnosis_2",)
    assert ALL_RIGHT.keys() - course.marks("ann").credits.keys() == {"diagnosis_2"}
    course.folder.hand_in(ANN, order=(3,))
    assert course.marks("ann").credits == ALL_RIGHT
