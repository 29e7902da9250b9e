"""Forked workers that do one task at a time, so that a death is traced to its task."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

# So that no worker waits while the results of others are being written.
_TASKS_AHEAD = 8
_IDLE_S = 0.25
# What a worker gets before it is told again to end.
_CLEAN_UP_S = 5

_Result = TypeVar("_Result")
# Entered once in each worker. It gives the function that does the task of a given number.
WorkerSetup = Callable[[], AbstractContextManager[Callable[[int], _Result]]]


def run_tasks(
    setup: WorkerSetup[_Result], count: int, jobs: int, when_idle: Callable[[], None] = lambda: None
) -> Generator[tuple[int, _Result | None], None, None]:
    """Each task's number and result as it ends; None if its worker died. Errors are re-raised.

    `when_idle` is called again and again while no task ends. A system without `fork` does the tasks
    in this process, one after another.
    """
    if hasattr(os, "fork"):
        yield from _in_workers(setup, count, jobs, when_idle)
    else:
        yield from in_this_process(setup, count)


def in_this_process(
    setup: WorkerSetup[_Result], count: int
) -> Generator[tuple[int, _Result], None, None]:
    if count:
        with setup() as do:
            yield from enumerate(map(do, range(count)))


def _in_workers(
    setup: WorkerSetup[_Result], count: int, jobs: int, when_idle: Callable[[], None]
) -> Iterator[tuple[int, _Result | None]]:
    waiting = deque(range(count))
    processes: dict[Connection, BaseProcess] = {}
    dismissed: set[Connection] = set()
    # Each worker's tasks, of which it is doing the first.
    busy: dict[Any, deque[int]] = {}
    cores = _own_cores(jobs)
    core_of: dict[Any, int | None] = {}

    def hand_out(connection: Connection, tasks: deque[int]) -> None:
        # Near the end, no task waits behind a slow one while another worker is idle.
        while waiting and len(tasks) < (_TASKS_AHEAD if len(waiting) > jobs * _TASKS_AHEAD else 1):
            tasks.append(waiting.popleft())
            with contextlib.suppress(ConnectionError):
                connection.send(tasks[-1])
        if tasks:
            busy[connection] = tasks
        else:
            # Not by a signal, which Python misses if it comes just as a worker begins to wait.
            with contextlib.suppress(ConnectionError):
                connection.send(None)
            dismissed.add(connection)

    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                ours, theirs = multiprocessing.Pipe()
                taken = {core_of[each] for each in busy}
                core_of[ours] = next((core for core in cores if core not in taken), None)
                process = multiprocessing.get_context("fork").Process(
                    target=_work, args=(setup, theirs, core_of[ours])
                )
                process.start()
                processes[ours] = process
                theirs.close()
                hand_out(ours, deque())
            while not (ready := wait(list(busy), _IDLE_S)):
                when_idle()
            for connection in ready:
                assert isinstance(connection, Connection)
                tasks = busy.pop(connection)
                task = tasks.popleft()
                try:
                    result = connection.recv()
                except (EOFError, ConnectionError):
                    waiting.extendleft(reversed(tasks))
                    yield task, None
                    continue
                if isinstance(result, Exception):
                    raise result
                hand_out(connection, tasks)
                yield task, result
    finally:
        _end([processes[connection] for connection in processes.keys() - dismissed])
        for worker in processes.values():
            worker.join()


def _end(workers: list[BaseProcess]) -> None:
    """Python can miss a signal, as while it frees an object, so that is sent until it works."""
    while workers := [worker for worker in workers if worker.is_alive()]:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(_CLEAN_UP_S)


def _own_cores(jobs: int) -> list[int]:
    """One for each worker, if they fill the machine.

    A worker and its sandbox take turns hundreds of times a notebook, which is cheapest on one core.
    """
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return cores if len(cores) == jobs else []


def _work(setup: WorkerSetup[_Result], connection: Connection, core: int | None) -> None:
    if core is not None:
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, {core})
    # The parent alone hears Ctrl-C. SIGTERM unwinds, so that nothing is left half done.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        try:
            with setup() as do:
                for task in iter(connection.recv, None):
                    connection.send(do(task))
        except Exception as error:
            connection.send(error)


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
