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
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from attention_grader.files import content_of
from attention_grader.scoring.stored import digest, encode_stored
from attention_grader.templates import PACKAGE

CACHE_FILE = ".cache.sqlite"
# Saving can be left undone, so it never waits long for another command.
_LOCK_WAIT_S = 1

_Value = TypeVar("_Value")


class Cache:
    """It holds one value for each name. Nothing reaches the disk before `save`."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / CACHE_FILE
        self._unsaved: set[str] = set()
        # Now, since a marking page may stay open while a new release is installed.
        self._code = _code_digest()

    def get(self, name: str, inputs: object, kind: type[_Value]) -> _Value | None:
        seal, encoded = self._rows.get(name, ("", b""))
        if seal != self._seal(name, inputs, encoded):
            return None
        return msgspec.json.decode(encoded, type=kind, dec_hook=_fraction)

    def put(self, name: str, inputs: object, value: object) -> None:
        try:
            encoded = msgspec.json.encode(value, enc_hook=str)
        except UnicodeEncodeError:
            return
        row = self._seal(name, inputs, encoded), encoded
        if self._rows.get(name) != row:
            self._rows[name] = row
            self._unsaved.add(name)

    def remembered(
        self, name: str, inputs: object, kind: type[_Value], work_out: Callable[[], _Value]
    ) -> _Value:
        value = self.get(name, inputs, kind)
        if value is None:
            self.put(name, inputs, value := work_out())
        return value

    def save(self) -> None:
        """A locked, full or read-only folder only makes the next command slower."""
        rows = [(name, *self._rows[name]) for name in self._unsaved]
        self._unsaved.clear()
        # The first failure may be damage, which removes the file.
        if rows and self._run(lambda database: _write(database, rows)) is None:
            self._run(lambda database: _write(database, rows))

    def reload(self) -> None:
        """Take in what other processes have saved."""
        self.save()
        vars(self).pop("_rows", None)

    @cached_property
    def _rows(self) -> dict[str, tuple[str, bytes]]:
        select = "SELECT name, seal, CAST(value AS BLOB) FROM cached WHERE value NOT NULL"
        rows = self._run(lambda own: own.execute(select).fetchall()) if self._path.exists() else []
        return {name: (seal, value) for name, seal, value in rows or ()}

    def _run(self, action: Callable[[sqlite3.Connection], _Value]) -> _Value | None:
        try:
            database = sqlite3.connect(self._path, timeout=_LOCK_WAIT_S)
            with contextlib.closing(database), database:
                return action(database)
        except sqlite3.OperationalError:
            return None
        except sqlite3.Error:
            with contextlib.suppress(OSError):
                self._path.unlink()
            return None

    def _seal(self, name: str, inputs: object, encoded: bytes) -> str:
        return digest(encode_stored([self._code, name, inputs]) + encoded)


def _write(database: sqlite3.Connection, rows: list[tuple[str, str, bytes]]) -> sqlite3.Cursor:
    database.execute("PRAGMA synchronous = OFF")
    database.execute("CREATE TABLE IF NOT EXISTS cached (name TEXT PRIMARY KEY, seal, value)")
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
