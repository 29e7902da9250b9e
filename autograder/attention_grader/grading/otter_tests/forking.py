"""Judging each submission in a fork, so that what its tests leave behind reaches no other.

An ordinary test may set `decimal`'s precision, or start a mock, and put it back only if it passes.
"""

import contextlib
import importlib
import os
import signal
import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeVar

import msgspec

from attention_grader.scoring.stored import encode_stored

_Result = TypeVar("_Result")


class ForkDiedError(Exception):
    pass


class Forks:
    def __init__(self) -> None:
        # What the last fork had to import. It is imported here before the next, once for all.
        self._wanted: list[str] = []

    def run(self, work: Callable[[], _Result], kind: Any) -> _Result:
        """What `work` returns, which is of the type `kind`."""
        import_for_all(self._wanted)
        self._wanted = []
        reading, writing = os.pipe()
        with open(reading, "rb") as pipe:  # noqa: PTH123
            try:
                pid = os.fork() or _answer(work, writing)
            finally:
                os.close(writing)
            try:
                reply = pipe.read()
            finally:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
        try:
            result: _Result
            result, self._wanted = msgspec.json.decode(reply, type=tuple[kind, list[str]])
        except msgspec.DecodeError:
            raise ForkDiedError("the process that ran the tests ended without a result") from None
        return result


def import_for_all(modules: Iterable[str]) -> None:
    """A failure recurs in the fork that needs the module."""
    for module in modules:
        with contextlib.suppress(Exception):
            importlib.import_module(module)


def _answer(work: Callable[[], object], writing: int) -> NoReturn:
    try:
        known = set(sys.modules)
        result = work()
        with open(writing, "wb") as pipe:
            pipe.write(encode_stored([result, [name for name in sys.modules if name not in known]]))
    finally:
        os._exit(0)
