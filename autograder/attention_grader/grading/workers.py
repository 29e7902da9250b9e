"""Forked workers that take one task at a time, so that a death is traced to its task."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

_Result = TypeVar("_Result")
# Entered once in each worker. It gives the function that does the task of a given number.
WorkerSetup = Callable[[], AbstractContextManager[Callable[[int], _Result]]]


def run_tasks(
    setup: WorkerSetup[_Result], count: int, jobs: int
) -> Iterator[tuple[int, _Result | None]]:
    """Each task's number and result as it ends; None if its worker died. Errors are re-raised.

    A system without `fork` does the tasks in this process, one after another.
    """
    if hasattr(os, "fork"):
        yield from _in_workers(setup, count, jobs)
    else:
        yield from in_this_process(setup, count)


def in_this_process(setup: WorkerSetup[_Result], count: int) -> Iterator[tuple[int, _Result]]:
    if count:
        with setup() as do:
            yield from enumerate(map(do, range(count)))


def _in_workers(
    setup: WorkerSetup[_Result], count: int, jobs: int
) -> Iterator[tuple[int, _Result | None]]:
    waiting = deque(range(count))
    processes: list[BaseProcess] = []
    busy: dict[Any, int] = {}

    def hand_out(connection: Connection) -> None:
        busy[connection] = waiting.popleft()
        with contextlib.suppress(ConnectionError):
            connection.send(busy[connection])

    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                ours, theirs = multiprocessing.Pipe()
                process = multiprocessing.get_context("fork").Process(
                    target=_work, args=(setup, theirs)
                )
                process.start()
                processes.append(process)
                theirs.close()
                hand_out(ours)
            for connection in wait(list(busy)):
                assert isinstance(connection, Connection)
                task = busy.pop(connection)
                try:
                    result = connection.recv()
                except (EOFError, ConnectionError):
                    yield task, None
                    continue
                if isinstance(result, Exception):
                    raise result
                if waiting:
                    hand_out(connection)
                yield task, result
    finally:
        for worker in processes:
            worker.terminate()
        for worker in processes:
            worker.join()


def _work(setup: WorkerSetup[_Result], connection: Connection) -> None:
    # The parent alone hears Ctrl-C. SIGTERM unwinds, so that nothing is left half done.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        try:
            with setup() as do:
                while True:
                    connection.send(do(connection.recv()))
        except Exception as error:
            connection.send(error)


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
