"""What a test shares with the student's code besides values: files that it names, and `input`."""

import builtins
import io
import re
import sys
from collections.abc import Callable
from functools import lru_cache

# Only kinds of file that hold data. Reading one of these runs nothing.
_DATA_FILE = re.compile(
    r"""['"](?:\./)?((?:\w[\w -]*/)*\w[\w .-]*\.(?:txt|csv|tsv|jsonl?|md|log|dat|out|xml|html"""
    r"""|png|jpe?g|svg|pdf|npy|npz|xlsx|db|sqlite3?))['"]"""
)
_MAY_RUN_A_FILE = re.compile(r"pickle|joblib|dill|torch|shelve|marshal|yaml|runpy|importlib")
_REAL_INPUT = builtins.input


@lru_cache(maxsize=4096)
def files_named_in(source: str) -> tuple[str, ...]:
    return () if _MAY_RUN_A_FILE.search(source) else (*dict.fromkeys(_DATA_FILE.findall(source)),)


def input_for(source: str) -> Callable[..., object] | None:
    """What the student's `input` calls, for a test that may replace it or `sys.stdin`."""
    return _typed if "input" in source or "stdin" in source else None


def _typed(prompt: object = "") -> object:
    if builtins.input is _REAL_INPUT and not isinstance(sys.stdin, io.StringIO):
        raise EOFError("nobody can type during grading")
    return builtins.input(prompt)
