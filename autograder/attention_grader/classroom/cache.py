"""`DIR/.cache.sqlite`: what was worked out before. It may be deleted at any time.

Each value is sealed together with all that it was made from, this program's code included. One
whose seal does not fit is worked out again, whether its inputs have changed or it was damaged.
"""

import contextlib
import hashlib
import os
import sqlite3
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from attention_grader.classroom.store import FEW_PAGES
from attention_grader.files import content_of
from attention_grader.scoring.stored import digest, encode_stored
from attention_grader.templates import PACKAGE

CACHE_FILE = ".cache.sqlite"
# Saving can be left undone, so it never waits long for another command.
_LOCK_WAIT_S = 1
# `remembered` saves when so many values wait, so that memory does not grow with the class.
_MOST_UNSAVED = 256
_SELECT = "SELECT seal, CAST(value AS BLOB) FROM cached WHERE name = ? AND value NOT NULL"

_Value = TypeVar("_Value")


class Cache:
    """It holds one value for each name."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / CACHE_FILE
        self._database: sqlite3.Connection | None = None
        # Until the next `save`, once reading has failed.
        self._is_unreadable = False
        self._unsaved: dict[str, tuple[str, bytes]] = {}
        # Now, since a marking page may stay open while a new release is installed.
        self._code = _code_digest()

    def get(self, name: str, inputs: object, kind: type[_Value]) -> _Value | None:
        seal, encoded = self._unsaved.get(name) or self._saved(name)
        if not seal or seal != self._seal(name, inputs, encoded):
            return None
        return msgspec.json.decode(encoded, type=kind, dec_hook=_fraction)

    def put(self, name: str, inputs: object, value: object) -> None:
        """It reaches the disk only with `save`."""
        with contextlib.suppress(UnicodeEncodeError):
            encoded = msgspec.json.encode(value, enc_hook=str)
            self._unsaved[name] = self._seal(name, inputs, encoded), encoded

    def remembered(
        self, name: str, inputs: object, kind: type[_Value], work_out: Callable[[], _Value]
    ) -> _Value:
        value = self.get(name, inputs, kind)
        if value is None:
            self.put(name, inputs, value := work_out())
            if len(self._unsaved) >= _MOST_UNSAVED:
                self.save()
        return value

    def save(self) -> None:
        """A locked, full or read-only folder only makes the next command slower."""
        rows = [(name, *row) for name, row in self._unsaved.items()]
        self._unsaved.clear()
        # The first failure may be damage, which removes the file.
        if rows and self._run(lambda database: _write(database, rows)) is None:
            self._run(lambda database: _write(database, rows))
        self._is_unreadable = False

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _saved(self, name: str) -> tuple[str, bytes]:
        rows = None
        if not self._is_unreadable and (self._database or self._path.exists()):
            rows = self._run(lambda database: database.execute(_SELECT, [name]).fetchall())
        self._is_unreadable = rows is None
        return rows[0] if rows else ("", b"")

    def _run(self, action: Callable[[sqlite3.Connection], _Value]) -> _Value | None:
        try:
            if not self._database:
                self._database = sqlite3.connect(
                    self._path, timeout=_LOCK_WAIT_S, check_same_thread=False
                )
                self._database.execute(FEW_PAGES)
            return action(self._database)
        except sqlite3.Error as error:
            self.close()
            if not isinstance(error, sqlite3.OperationalError):
                with contextlib.suppress(OSError):
                    self._path.unlink()
            return None

    def _seal(self, name: str, inputs: object, encoded: bytes) -> str:
        return digest(encode_stored([self._code, name, inputs]) + encoded)


def _write(database: sqlite3.Connection, rows: list[tuple[str, str, bytes]]) -> sqlite3.Cursor:
    database.execute("PRAGMA synchronous = OFF")
    database.execute("CREATE TABLE IF NOT EXISTS cached (name TEXT PRIMARY KEY, seal, value)")
    with database:
        return database.executemany("INSERT OR REPLACE INTO cached VALUES (?, ?, ?)", rows)


@lru_cache(1024)
def _fraction(kind: type, text: Any) -> Fraction:
    return Fraction(text)


@cache
def _code_digest() -> str:
    """By content, because an edit or a checkout changes no version number."""
    code = hashlib.sha256()
    for folder, folders, names in os.walk(PACKAGE):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith((".py", ".yaml"))):
            code.update(content_of(f"{folder}/{name}") or b"")
    return code.hexdigest()
