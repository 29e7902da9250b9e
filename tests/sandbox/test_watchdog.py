"""What time a process is charged for."""

import os
import subprocess
import sys
import tempfile

import pytest

from attention_grader.limits import RunLimits
from attention_grader.sandbox.clock import Clock, Usage
from attention_grader.sandbox.watchdog import Allowance, StoppedError, Watchdog


class SteadyClock(Clock):
    """Each tick is a second, in which the process and the judge get these shares of a core."""

    tick_s = 1

    def __init__(self, share=0, judge_share=0, is_asleep=False):
        self.share, self.judge_share, self.is_asleep = share, judge_share, is_asleep
        self.ticks = 0

    def now_s(self):
        return self.ticks

    def judge_cpu_s(self):
        return self.ticks * self.judge_share

    def usage(self, pid):
        return Usage(self.ticks * self.share, self.is_asleep, threads=1)


@pytest.mark.parametrize(
    ("clock", "judge_is_waiting", "limit", "seconds"),
    [
        pytest.param(SteadyClock(1), True, "step", 10, id="computing"),
        pytest.param(SteadyClock(0.25), True, "step", 40, id="waiting for a core"),
        pytest.param(SteadyClock(is_asleep=True), True, "step", 10, id="sleeping"),
        pytest.param(SteadyClock(0.25, 0.25), False, "step", 20, id="calling back"),
        pytest.param(
            SteadyClock(is_asleep=True), False, "deadline", 99, id="waiting for the judge"
        ),
        pytest.param(SteadyClock(0), True, "deadline", 99, id="never given a core"),
    ],
)
def test_a_step_of_ten_seconds_is_stopped_after(clock, judge_is_waiting, limit, seconds, tmp_path):
    with tempfile.TemporaryFile() as progress:
        watchdog = Watchdog(os.getpid(), tmp_path, progress.fileno(), RunLimits(), clock)
        watchdog.begin_request(Allowance(step_s=10, answer_s=10, total_s=500, deadline_s=99))
        with pytest.raises(StoppedError) as stop:
            for clock.ticks in range(200):
                watchdog.tick(lambda: judge_is_waiting)
    assert (stop.value.limit, clock.ticks) == (limit, seconds)


@pytest.mark.parametrize(
    ("in_thread", "is_asleep"), [("while True: pass", False), ("input()", True)]
)
def test_a_process_that_joins_a_thread_sleeps_only_if_the_thread_does(in_thread, is_asleep):
    source = f"""
import threading
def run():
    {in_thread}
thread = threading.Thread(target=run)
thread.start()
print(flush=True)
thread.join()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", source], **pipes) as process:
        try:
            process.stdout.readline()
            # The threads settle first: a hundred equal readings in a row.
            same = 0
            for _ in range(20_000):
                same = same + 1 if Clock().usage(process.pid).is_asleep == is_asleep else 0
                if same == 100:
                    break
        finally:
            process.kill()
    assert same == 100
