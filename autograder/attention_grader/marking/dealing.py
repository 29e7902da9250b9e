"""What is still to be marked, shared out among several markers."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby, islice
from typing import NamedTuple

import msgspec
from msgspec import Struct

from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.marking.likeness import likeness
from attention_grader.marking.snapshot import snapshot_cell
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import Probe
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import ManualItem
from attention_grader.scoring.stored import encode_stored
from attention_grader.text import Language, Text

# Students with one answer share a row, and their fingerprints must fit into one cell.
_MOST_IN_A_ROW = 50
_SCHEMA = """
    CREATE TABLE answers (number INTEGER PRIMARY KEY, question, likeness, comment, answer,
        UNIQUE (question, likeness, comment));
    CREATE INDEX by_question ON answers (question);
    CREATE TABLE authors (answer INTEGER, id, name, fingerprint);
    CREATE INDEX by_answer ON authors (answer);
    CREATE TABLE hearings (questions, hearing);
"""


class AskedQuestion(Struct, frozen=True, cache_hash=True):
    name: str
    item: ManualItem
    marks_allowed: tuple[float, ...]


class Answer(Struct, frozen=True, array_like=True):
    text: str
    probe: Probe | None
    # Why there is no graded notebook, if there is none.
    problem: Text | None
    language: Language
    comment: str


class Author(NamedTuple):
    id: str
    name: str
    fingerprint: str


class Hearing(Struct, frozen=True, array_like=True):
    """One student's questions that have no written answer, such as an oral."""

    author: Author
    marks: Marks


class Share(NamedTuple):
    """Each can be gone through once, and only before the next share."""

    answers: Iterator[tuple[AskedQuestion, Answer, list[Author]]]
    hearings: Iterator[tuple[tuple[AskedQuestion, ...], Hearing]]


@contextmanager
def unmarked(record: ClassRecord, sitting: int | None) -> Iterator["Unmarked"]:
    try:
        # An empty name makes a temporary file, so that a large class takes little memory.
        with closing(sqlite3.connect("")) as database:
            found = Unmarked(database)
            for person, _, attempt in record.attempts(sitting):
                found.add(person, attempt)
            yield found
    except sqlite3.OperationalError as error:
        raise UserError(f"Cannot write a temporary file: {error}. Free some disk space.") from None


class Unmarked:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_SCHEMA)
        # Each with its number in the database.
        self._written: dict[AskedQuestion, int] = {}
        self._spoken: dict[tuple[AskedQuestion, ...], int] = {}

    @property
    def kinds(self) -> int:
        """How many written questions and sets of spoken ones there are."""
        return len(self._written) + len(self._spoken)

    def add(self, person: Person, attempt: Attempt) -> None:
        settled = {*attempt.marks.credits, *attempt.adjustments}
        allowed = attempt.rubric.marks_allowed
        asked = [AskedQuestion(name, item, allowed(name)) for name, item in attempt.manual.items()]
        for question in (each for each in asked if each.item.written):
            number = self._written.setdefault(question, len(self._written))
            if question.name not in settled:
                self._add_answer(number, question.name, person, attempt)
        spoken = tuple(each for each in asked if not each.item.written)
        if any(question.name not in settled for question in spoken):
            author = Author(person.id, person.name, snapshot_cell(person, attempt))
            number = self._spoken.setdefault(spoken, len(self._spoken))
            hearing = encode_stored(Hearing(author, attempt.marks))
            self._database.execute("INSERT INTO hearings VALUES (?, ?)", (number, hearing))

    def deal(self, markers: int) -> Iterator[Share]:
        """Question after question, so that few people mark each, and mark it alike."""
        counts = self._database.execute("SELECT count(*) FROM authors GROUP BY answer")
        rows = sum(-(-authors // _MOST_IN_A_ROW) for (authors,) in counts)
        [(heard,)] = self._database.execute("SELECT count(*) FROM hearings")
        answers, hearings = self._answers(), self._hearings()
        for marker in range(markers):
            own = [n * (marker + 1) // markers - n * marker // markers for n in (rows, heard)]
            if any(own):
                yield Share(islice(answers, own[0]), islice(hearings, own[1]))

    def _add_answer(self, question: int, name: str, person: Person, attempt: Attempt) -> None:
        found, run = attempt.findings, self._database.execute
        comment = attempt.marks.comments.get(name, "")
        # An answer that is like no other is its student's alone.
        key = question, likeness(attempt, name) or person.id, comment
        select = "SELECT number FROM answers WHERE (question, likeness, comment) = (?, ?, ?)"
        if known := run(select, key).fetchone():
            [number] = known
        else:
            answer = Answer("", None, None, "en", comment)
            if found:
                text, probe = found.written.get(name, ""), found.probes.get(name)
                answer = Answer(text, probe, found.problem, found.language, comment)
            insert = "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?)"
            number = run(insert, (*key, encode_stored(answer))).lastrowid
        author = Author(person.id, person.name, snapshot_cell(person, attempt, only=name))
        run("INSERT INTO authors VALUES (?, ?, ?, ?)", (number, *author))

    def _answers(self) -> Iterator[tuple[AskedQuestion, Answer, list[Author]]]:
        select = """SELECT answers.number, answers.answer, id, name, fingerprint
            FROM answers JOIN authors ON authors.answer = answers.number
            WHERE question = ? ORDER BY answers.number, authors.rowid"""
        for question, number in self._written.items():
            for (_, encoded), own in groupby(
                self._database.execute(select, [number]), lambda r: r[:2]
            ):
                answer = msgspec.json.decode(encoded, type=Answer)
                while authors := [Author(*row[2:]) for row in islice(own, _MOST_IN_A_ROW)]:
                    yield question, answer, authors

    def _hearings(self) -> Iterator[tuple[tuple[AskedQuestion, ...], Hearing]]:
        spoken = [*self._spoken]
        for number, encoded in self._database.execute("SELECT * FROM hearings ORDER BY rowid"):
            yield spoken[number], msgspec.json.decode(encoded, type=Hearing)
