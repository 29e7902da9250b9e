"""`DIR/marks.sqlite`: numbered facts, and the content that they refer to. Both only ever grow."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

# zlib's format, packed seven times as fast.
from isal import isal_zlib as zlib

from attention_grader.classroom.facts import AnyFact
from attention_grader.errors import UserError
from attention_grader.scoring.facts import Change
from attention_grader.scoring.findings import Findings, decode_findings
from attention_grader.scoring.stored import digest, encode_stored

STORE_FILE = "marks.sqlite"
STORE_FORMAT = 2
LOCK_WAIT_S = 60
# The system keeps the file in memory anyway, and SQLite's own copy would grow with the class.
FEW_PAGES = "PRAGMA cache_size = 64"
# Of one notebook or its findings, unpacked.
_USUAL_BYTES = 64 * 1024

_Content = TypeVar("_Content")
_FACTS: msgspec.json.Decoder[AnyFact] = msgspec.json.Decoder(AnyFact)
_MARKS = msgspec.json.Decoder(Change)
_SCHEMA = (
    "CREATE TABLE facts (number INTEGER PRIMARY KEY, fact TEXT NOT NULL)",
    "CREATE TABLE contents (digest TEXT PRIMARY KEY, packed BLOB NOT NULL)",
    *(
        f"""CREATE TRIGGER no_{verb}_of_{table} BEFORE {verb} ON {table}
        BEGIN SELECT RAISE(ABORT, 'the class record is append-only'); END"""
        for table in ("facts", "contents")
        for verb in ("update", "delete")
    ),
    f"PRAGMA user_version = {STORE_FORMAT}",
)


class StoreError(UserError):
    """The record cannot be used just now. The same request may succeed later."""


class Packed(NamedTuple):
    """Content that is ready to store, so that workers can do the packing."""

    digest: str
    data: bytes


def pack(content: object) -> Packed:
    encoded = encode_stored(content)
    return Packed(digest(encoded), zlib.compress(encoded, 2))


def unpack(data: bytes) -> bytes:
    return zlib.decompress(data, bufsize=_USUAL_BYTES)


class Store:
    """Safe across processes; threads must take turns. Only writing creates the file.

    It uses SQLite's rollback journal. A commit is then on the disk and in this one file, and the
    write-ahead log's way of losing commits (sqlite.org/wal.html, "the WAL-reset bug") cannot arise.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / STORE_FILE
        self._connection: sqlite3.Connection | None = None
        self._is_current = False
        self._explained = _Explained(self.path)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def format(self) -> int:
        """0 while nothing has been written."""
        if self._is_current:
            return STORE_FORMAT
        version: int = self.query("PRAGMA user_version")[0][0] if self.path.exists() else 0
        if version > STORE_FORMAT:
            raise UserError(
                f"{self.path} was written by a newer attention-grader. Upgrade to read it."
            )
        # Inside a transaction the tables may yet be rolled back.
        self._is_current = version == STORE_FORMAT and not self._connect().in_transaction
        return version

    def facts_after(self, number: int) -> Iterator[AnyFact]:
        if self.format() == STORE_FORMAT:
            with self._explained:
                select = "SELECT CAST(fact AS BLOB) FROM facts WHERE number > ? ORDER BY number"
                yield from map(
                    _FACTS.decode, chain.from_iterable(self._connect().execute(select, [number]))
                )

    def marks(self, numbers: Sequence[int]) -> list[Change]:
        """The facts with these numbers, oldest first."""
        select = """SELECT CAST(fact AS BLOB) FROM facts
            WHERE number IN (SELECT value FROM json_each(?)) ORDER BY number"""
        with self._explained:
            rows = self._connect().execute(select, [str(list(numbers))])
            return [_MARKS.decode(fact) for (fact,) in rows]

    def holds(self, name: str) -> bool:
        return bool(self.query("SELECT 1 FROM contents WHERE digest = ?", [name]))

    def content(self, name: str, kind: type[_Content]) -> _Content:
        with self._explained:
            return msgspec.json.decode(self._unpacked(name), type=kind)

    def findings(self, name: str) -> Findings:
        with self._explained:
            return decode_findings(self._unpacked(name))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One transaction, in which no other process can write. All of it is kept, or none."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.query("BEGIN IMMEDIATE")
        try:
            yield
            self.query("COMMIT")
        finally:
            self._connect().rollback()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """For many reads, which then take the file's lock once. Writers wait meanwhile."""
        self.query("BEGIN")
        try:
            yield
        finally:
            self._connect().rollback()

    def create_tables(self) -> None:
        """Inside `locked`, and only where they are missing."""
        for statement in _SCHEMA if self.format() < STORE_FORMAT else ():
            self.query(statement)

    def append(self, facts: Iterable[AnyFact]) -> None:
        rows = ((encode_stored(fact).decode(),) for fact in facts)
        with self._explained:
            self._connect().executemany("INSERT INTO facts (fact) VALUES (?)", rows)

    def put(self, content: Packed) -> str:
        self.query("INSERT OR IGNORE INTO contents VALUES (?, ?)", content)
        return content.digest

    def query(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with self._explained:
            return self._connect().execute(statement, values).fetchall()

    def _unpacked(self, name: str) -> bytes:
        select = "SELECT packed FROM contents WHERE digest = ?"
        [(packed,)] = self._connect().execute(select, [name])
        return unpack(packed)

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(
                self.path, timeout=LOCK_WAIT_S, isolation_level=None, check_same_thread=False
            )
            self._connection.execute(FEW_PAGES)
            # Changed pages that do not fit are written early, at the cost of a wait for the disk.
            self._connection.execute("PRAGMA cache_spill = 500")
        return self._connection


class _Explained(NamedTuple):
    """Turns the errors of a damaged or unwritable record into a `StoreError`."""

    path: Path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error and isinstance(error, sqlite3.Error | zlib.error | msgspec.DecodeError):
            raise StoreError(
                f"Cannot use the class record {self.path}: {error}. Check that the folder is "
                "writable and the disk not full; if the file is damaged, restore it from a backup."
            ) from None
