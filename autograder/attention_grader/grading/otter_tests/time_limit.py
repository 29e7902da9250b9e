"""A student's value can send a test into an endless loop, outside the sandbox's watch."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

_LOOK_EVERY_S = 0.1


@contextlib.contextmanager
def time_limit(is_out_of_time: Callable[[], bool], stop: Callable[[], object]) -> Iterator[None]:
    """Only a signal reaches such a loop, also inside `2 ** n` or a regular expression."""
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
