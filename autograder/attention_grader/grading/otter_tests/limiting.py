"""A student's value can make a test loop or swell, outside the sandbox's watch."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

_LOOK_EVERY_S = 0.1


@contextlib.contextmanager
def time_limit(is_out_of_time: Callable[[], bool], stop: Callable[[], object]) -> Iterator[None]:
    """Only a signal reaches an endless loop, also inside `2 ** n` or a regular expression."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, lambda *_: is_out_of_time() and stop())
    signal.setitimer(signal.ITIMER_VIRTUAL, _LOOK_EVERY_S, _LOOK_EVERY_S)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@contextlib.contextmanager
def memory_limit(more_bytes: int) -> Iterator[None]:
    """A column where a row is expected broadcasts to gigabytes. That must only fail the test."""
    if sys.platform != "linux":
        yield
        return
    import resource  # Windows has none.

    used = int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
    before = resource.getrlimit(resource.RLIMIT_DATA)
    most = min([used + more_bytes, *(each for each in before if each != resource.RLIM_INFINITY)])
    resource.setrlimit(resource.RLIMIT_DATA, (most, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
