"""What passes a limit is stopped, the rest still counts, and nothing is left behind."""

import os
import textwrap
from pathlib import Path

import psutil
import pytest

from attention_grader.limits import MB, RunLimits
from attention_grader.sandbox.calls import Call
from attention_grader.sandbox.host import Sandbox
from tests.sandbox.fake_clock import PRELUDE, FakeClock

SMALL = RunLimits(threads=8, file_bytes=MB, scratch_bytes=2 * MB, scratch_files=50)
WAIT = "\n    threading.Event().wait()"
ENDLESS = "forever() or work(1e9)"


@pytest.fixture(scope="module")
def tight():
    with Sandbox(limits=SMALL, clock=FakeClock()) as sandbox:
        yield sandbox


RUNAWAYS = {
    "a loop": ("while True: pass", "timeout"),
    "a loop that catches everything": (
        "while True:\n try:\n  while True: pass\n except BaseException: pass",
        "timeout",
    ),
    "a loop inside C": ("sum(range(10**15))", "timeout"),
    "a sleep": ("time.sleep(1000)", "timeout"),
    "endless printing": ("while True: print('x' * 1000)", "timeout"),
    "a deadlock": ("if (lock := threading.Lock()).acquire(): lock.acquire()", "timeout"),
    "one huge array": ("np.ones(10**10)", "memory"),
    "a growing list": ("while True: hoard.append(np.empty(10**6))", "memory"),
    "memory kept after catching the error": (
        "try:\n while True: hoard.append(np.empty(10**6))\nexcept MemoryError: pass",
        "memory",
    ),
    "os._exit": ("os._exit(0)", "crashed"),
    "a segmentation fault": ("__import__('ctypes').string_at(0)", "crashed"),
    "closing every descriptor": ("if not os.closerange(0, 64): os._exit(1)", "crashed"),
    "noise on the wire": (
        "for fd in range(3, 12):\n try:\n  if __import__('stat').S_ISSOCK(os.fstat(fd).st_mode):\n"
        "   os.write(fd, b'\\xff' * 99); time.sleep(9)\n except OSError: pass",
        "crashed",
    ),
    "many threads": (
        "if True:\n    [threading.Thread(target=time.sleep, args=(9,)).start() for _ in range(12)]"
        + WAIT,
        "too-large",
    ),
    "many files": ("if True:\n    [open(str(n), 'w') for n in range(55)]" + WAIT, "too-large"),
    "a full scratch folder": (
        "if True:\n    [open(str(n), 'wb').write(bytes(10**6)) for n in range(3)]" + WAIT,
        "too-large",
    ),
}


@pytest.mark.parametrize(("code", "kind"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_statement_is_stopped_and_the_others_count(tight, code, kind):
    if kind == "timeout":
        code = f"if not forever():\n{textwrap.indent(code, ' ')}"
    cells = {
        0: PRELUDE,
        1: "import os, threading, time\nhoard = []\nbefore = 1",
        2: f"{code}\nsame = 2",
        3: "after = 3",
    }
    with tight.run(cells) as student:
        assert [(failure.cell, failure.kind) for failure in student.failures] == [(2, kind)]
        assert [student.binding(name).value for name in ("before", "same", "after")] == [1, 2, 3]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (ENDLESS, "timeout"),
        ("__import__('os')._exit(0)", "crashed"),
        ("bytes(10**10)", "memory"),
    ],
)
def test_a_runaway_call_fails_alone(tight, body, kind):
    cells = {
        0: PRELUDE,
        1: f"def f(bad):\n    if bad:\n        {body}\n    return 1\ndef g(): return 2",
    }
    with tight.run(cells) as student:
        first, second, third = student.call("f", [Call((False,)), Call((True,)), Call((False,))])
        assert (first.value, second.failure.kind, third.failure.kind) == (1, kind, "skipped")
        assert student.call("g", [Call()])[0].value == 2


def test_endless_callbacks_are_stopped(tight):
    with tight.run({0: PRELUDE, 1: "def check(f):\n    forever()\n    while True: f()"}) as student:
        assert student.call("check", [Call((lambda: 1,))])[0].failure.kind == "timeout"


def test_a_value_that_hangs_when_read_costs_only_itself(tight):
    source = f"class Stuck:\n    def __array__(self): {ENDLESS}\na = Stuck()\nb = 2"
    with tight.run({0: PRELUDE, 1: source}, watched=["a", "b"]) as student:
        assert student.binding("a").value.type_name == "Stuck"
        assert student.binding("b").value == 2


@pytest.mark.parametrize("slow", [ENDLESS, f"trial = {ENDLESS}", "work(1.5)"])
def test_answers_survive_a_notebook_that_uses_up_its_time(tight, slow):
    many = dict.fromkeys(range(2, 30 if "trial" in slow else 100), slow)
    last = "def last(): return 2\nfor filled in [3]: pass"
    with tight.run({0: PRELUDE, 1: "first = 1", **many, 100: last}, watched=["filled"]) as student:
        assert student.ran_essentials_only and not student.gave_up
        assert [student.binding(name).value for name in ("first", "filled")] == [1, 3]
        assert student.call("last", [Call()])[0].value == 2


def test_a_notebook_that_finished_ends_the_same_however_often_it_runs_again(tight):
    source = f"if True: k = work(9) or 1\ndef good(): return k\ndef bad(): {ENDLESS}"
    with tight.run({0: PRELUDE, 1: source}) as student:
        for _ in range(9):
            assert student.call("bad", [Call()])[0].failure.kind == "timeout"
        assert student.call("good", [Call()])[0].value == 1


def test_a_function_that_timed_out_still_has_its_whole_time_on_other_inputs(tight):
    with tight.run({0: PRELUDE, 1: "def f(s): return work(s) or 1"}, watched=["f"]) as student:
        slow, endless = student.call("f", [Call((3,)), Call((1e9,))])
    assert (slow.value, endless.failure.kind) == (1, "timeout")


def test_earlier_answers_survive_the_limit_on_stops(tight):
    crashes = dict.fromkeys(range(2, 70), "x = __import__('os')._exit(0)")
    with tight.run({1: "first = 1", **crashes}, watched=["first"]) as student:
        assert student.gave_up and student.binding("first").value == 1
        assert not student.machine_fault


def test_values_already_read_survive_the_total_limit(tight):
    with tight.run({0: PRELUDE, 1: f"a = 1\ndef f(): {ENDLESS}"}, watched=["a", "f"]) as student:
        assert {student.call("f", [Call()])[0].failure.kind for _ in range(40)} == {"timeout"}
        assert student.gave_up and student.binding("a").value == 1


def test_the_most_threads_fit_the_limit_on_memory(sandbox):
    source = f"""
import threading
meeting = threading.Barrier({RunLimits().threads})
threads = [threading.Thread(target=meeting.wait) for _ in range(meeting.parties - 1)]
met = [thread.start() for thread in threads] and meeting.wait() >= 0
"""
    with sandbox.run({1: source}) as student:
        assert student.binding("met").value is True


def test_bools_count_as_the_floats_that_the_judge_would_make_of_them(sandbox):
    with sandbox.run({1: "def f(n): return np.zeros(n, bool)"}) as student:
        huge, fitting = student.call("f", [Call((10**7,)), Call((10**6,))])
    assert huge.failure.kind == "too-large" and fitting.value.size == 10**6


def test_no_process_or_scratch_file_outlives_its_submission(sandbox):
    source = """
import os, threading, time
pid, scratch = os.getpid(), os.getcwd()
threading.Thread(target=time.sleep, args=(999,)).start()
os.mkdir("locked", 0o300)
open("locked/file", "w").write("1")
"""
    with sandbox.run({1: source}, watched=["pid", "scratch"]) as student:
        pid, scratch = student.binding("pid").value, Path(student.binding("scratch").value)
        assert psutil.pid_exists(pid) and scratch.is_dir()
    assert not psutil.pid_exists(pid) and not any(scratch.iterdir())


def test_one_submission_leaves_nothing_for_the_next(sandbox):
    with sandbox.run({1: "open('note', 'w').write('1'); np.exp = None; left = 1"}) as student:
        assert not student.failures
    with sandbox.run({1: "import os\nseen = (os.listdir(), callable(np.exp))"}) as student:
        assert student.binding("seen").value == ([], True)
        assert student.binding("left") is None


def test_a_killed_zygote_is_replaced():
    with Sandbox() as sandbox:
        with sandbox.run({1: "import os\nparent, here = os.getppid(), os.getcwd()"}) as student:
            zygote = psutil.Process(student.binding("parent").value)
            home = Path(student.binding("here").value).parent
        zygote.kill()
        os.waitid(os.P_PID, zygote.pid, os.WEXITED | os.WNOWAIT)
        with sandbox.run({1: "a = 1"}) as student:
            assert student.binding("a").value == 1
        assert not home.exists()
