"""What a test shares with the student's code besides values: files, `input` and `print`."""

import builtins
import contextlib
import io
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

# Only kinds of file that hold data. Reading one of these runs nothing.
_DATA_FILE = re.compile(
    r"""['"](?:\./)?((?:\w[\w -]*/)*\w[\w .-]*\.(?:txt|csv|tsv|jsonl?|md|log|dat|out|xml|html"""
    r"""|png|jpe?g|svg|pdf|npy|npz|xlsx|db|sqlite3?))['"]"""
)
_MAY_RUN_A_FILE = re.compile(r"pickle|joblib|dill|torch|shelve|marshal|yaml|runpy|importlib")
_MAKES_TEMPORARY_FILES = re.compile(r"tempfile|Temporary(File|Directory)|mk[ds]temp")
_REAL_INPUT = builtins.input


@lru_cache(maxsize=4096)
def files_named_in(source: str) -> tuple[str, ...]:
    return () if _MAY_RUN_A_FILE.search(source) else (*dict.fromkeys(_DATA_FILE.findall(source)),)


@contextlib.contextmanager
def temporary_folder(source: str) -> Iterator[Path | None]:
    """A folder for the test's temporary files, which the student's code may then be given."""
    if _MAY_RUN_A_FILE.search(source) or not _MAKES_TEMPORARY_FILES.search(source):
        yield None
        return
    before = tempfile.tempdir
    with tempfile.TemporaryDirectory(prefix="temporary-", dir=Path.cwd()) as folder:
        tempfile.tempdir = folder
        try:
            yield Path(folder)
        finally:
            tempfile.tempdir = before


def replaced_builtins(source: str) -> dict[str, Callable[..., Any]]:
    """What the student's code calls in place of those that the test may replace."""
    replaced: dict[str, Callable[..., Any]] = {}
    if "input" in source or "stdin" in source:
        replaced["input"] = lambda prompt="": _typed(prompt)
    if re.search(r"""builtins(\.|, ['"])print""", source):
        replaced["print"] = lambda *values, **options: builtins.print(*values, **options)
    return replaced


def _typed(prompt: object) -> object:
    if builtins.input is _REAL_INPUT and not isinstance(sys.stdin, io.StringIO):
        raise EOFError("nobody can type during grading")
    return builtins.input(prompt)
