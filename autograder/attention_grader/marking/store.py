"""`DIR/marks.sqlite`: every change ever made to a mark, with who made it and when."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import msgspec

from attention_grader.errors import UserError
from attention_grader.feedback.folder import RECORD_FILE
from attention_grader.intake.models import Person
from attention_grader.marking.history import Change, History
from attention_grader.marking.identity import are_two_people, own_keys
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import Marks

STORE_FILE = "marks.sqlite"
STORE_FORMAT = 1
LOCK_WAIT_S = 30

_COLUMNS = ", ".join(Change.__struct_fields__)
_SCHEMA = (
    """CREATE TABLE changes (
        revision INTEGER PRIMARY KEY, student TEXT NOT NULL, question TEXT NOT NULL,
        credit REAL CHECK (credit BETWEEN 0 AND 1), comment TEXT, answer TEXT NOT NULL,
        marker TEXT NOT NULL, source TEXT NOT NULL, time TEXT NOT NULL)""",
    "CREATE INDEX changes_by_student ON changes (student)",
    # Who each student was when marked, once under every key that names them.
    """CREATE TABLE people (
        key TEXT NOT NULL, student TEXT NOT NULL, person BLOB NOT NULL, UNIQUE (key, student))""",
    *(
        f"""CREATE TRIGGER no_{verb}_of_{table} BEFORE {verb} ON {table}
        BEGIN SELECT RAISE(ABORT, 'marks are append-only'); END"""
        for table in ("changes", "people")
        for verb in ("update", "delete")
    ),
    f"PRAGMA user_version = {STORE_FORMAT}",
)


class MarkStore:
    """Safe across processes; threads must take turns. Reading never creates the database."""

    def __init__(self, results: Path) -> None:
        self.results = results
        self.path = results / STORE_FILE
        self._connection: sqlite3.Connection | None = None
        self._has_tables = False

    def __enter__(self) -> "MarkStore":
        return self

    def __exit__(self, *_: object) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def marks_for(self, person: Person, findings: Findings | None) -> Marks:
        return self.history(person).marks(findings)

    def history(self, person: Person) -> History:
        ids = [person.id, *self.former_ids(person)]
        query = f"SELECT {_COLUMNS} FROM changes WHERE student IN ({_slots(ids)}) ORDER BY revision"
        return History(Change(*row) for row in self._read(query, ids))

    def former_ids(self, person: Person) -> list[str]:
        """Ids under which this person was marked before they had a submission under this one."""
        keys = own_keys(person)
        query = f"SELECT student, person FROM people WHERE student != ? AND key IN ({_slots(keys)})"
        return [
            student
            for student, former in dict(self._read(query, [person.id, *keys])).items()
            if not are_two_people(person, msgspec.json.decode(former, type=Person))
            and not (self.results / student / RECORD_FILE).exists()
        ]

    def people(self) -> list[Person]:
        """Everyone who was marked or added."""
        rows = self._read("SELECT student, person FROM people ORDER BY rowid")
        return [msgspec.json.decode(person, type=Person) for person in dict(rows).values()]

    def revision(self) -> tuple[int, int]:
        """Grows with every change and every added person, whichever process made it."""
        query = "SELECT (SELECT max(revision) FROM changes), (SELECT max(rowid) FROM people)"
        changes, people = next(iter(self._read(query)), (0, 0))
        return changes or 0, people or 0

    def changed_since(self, revision: int) -> set[str]:
        rows = self._read("SELECT student FROM changes WHERE revision > ?", [revision])
        return {student for (student,) in rows}

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, in which no other process can write. All of it is kept, or none."""
        with self._explained():
            connection = self._connect()
            if not self._is_ready():
                self._create_tables()
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield

    def append(self, person: Person, changes: Iterable[Change] = ()) -> list[Change]:
        """Record the person and these changes, inside `writing`. Returns them with their time."""
        connection = self._connect()
        connection.executemany(
            "INSERT OR IGNORE INTO people VALUES (?, ?, ?)",
            [(key, person.id, msgspec.json.encode(person)) for key in own_keys(person)],
        )
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        timed = [msgspec.structs.replace(change, time=now) for change in changes]
        connection.executemany(
            f"INSERT INTO changes ({_COLUMNS}) VALUES ({_slots(Change.__struct_fields__)})",
            map(msgspec.structs.astuple, timed),
        )
        return timed

    def checkpoint(self) -> None:
        """Force committed changes to the disk and into the main file.

        A commit alone outlives a killed process, but not a power cut or a copy of that one file.
        """
        self._read("PRAGMA wal_checkpoint(PASSIVE)")

    def _read(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with self._explained():
            return self._connect().execute(query, values).fetchall() if self._is_ready() else []

    def _is_ready(self) -> bool:
        if not self._has_tables and self.path.exists():
            (version,) = self._connect().execute("PRAGMA user_version").fetchone()
            if version > STORE_FORMAT:
                raise UserError(
                    f"{self.path} was written by a newer attention-grader. Upgrade to read it."
                )
            self._has_tables = version > 0
        return self._has_tables

    def _create_tables(self) -> None:
        with self._connect() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if self._is_ready():
                return
            for statement in _SCHEMA:
                connection.execute(statement)
        # This switch does not wait for other processes. Without it, saves are only slower.
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode = WAL")

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(
                self.path, timeout=LOCK_WAIT_S, isolation_level=None, check_same_thread=False
            )
            self._connection.execute("PRAGMA synchronous = NORMAL")
        return self._connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise UserError(
                f"Cannot use the marks in {self.path}: {error}. Check that the folder is writable "
                "and the disk not full; if the file is damaged, restore it from a backup."
            ) from None


def _slots(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
