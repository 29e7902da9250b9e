"""Time, and how much of it a process has used. Every time limit is measured through this."""

import sys
import time
from typing import NamedTuple


class Usage(NamedTuple):
    # Of all its threads, since it started.
    cpu_s: float
    # No thread is computing or waiting for a core.
    is_asleep: bool
    threads: int


class Clock:
    # How often a sandboxed process is measured.
    tick_s = 0.05

    def now_s(self) -> float:
        return time.monotonic()

    def judge_cpu_s(self) -> float:
        return time.thread_time()

    def usage(self, pid: int) -> Usage | None:
        """None if the process has ended."""
        import psutil  # Most submissions finish before the first tick.

        try:
            process = psutil.Process(pid)
            times, threads = process.cpu_times(), process.num_threads()
        except psutil.NoSuchProcess:
            return None
        try:
            # Only Linux tells a thread's state. Elsewhere, all time that passes counts.
            ids = [thread.id for thread in process.threads()] if sys.platform == "linux" else []
            resting = psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE
            is_asleep = all(psutil.Process(thread).status() in resting for thread in ids)
        except psutil.NoSuchProcess:
            # A thread has just ended, so it was running.
            is_asleep = False
        return Usage(times.user + times.system, is_asleep, threads)
