"""What forks get from the zygote, and what one submission leaves for the next."""

import contextlib
import io
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from attention_grader.limits import MB
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Call
from attention_grader.sandbox.host import Sandbox
from attention_grader.sandbox.inside import warm_up
from attention_grader.sandbox.launch import ZygoteProcess
from tests.sandbox.confinements import CONFINEMENTS

SOCKETS = """import os, stat
def is_socket(descriptor):
    try:
        return stat.S_ISSOCK(os.fstat(descriptor).st_mode)
    except OSError:
        return False
seen = sum(map(is_socket, range(256)))"""


def seen(sandbox, source):
    with sandbox.run({1: source}) as student:
        assert not student.failures
        return student.binding("seen").value


@pytest.mark.parametrize("confinement", CONFINEMENTS)
def test_student_code_holds_its_own_connection_and_not_the_zygotes(sandboxes, confinement):
    assert seen(sandboxes[confinement], SOCKETS) == 1


def test_copies_of_one_zygote_work_side_by_side_and_leave_nothing():
    original = ZygoteProcess()
    where = "import os\nseen = os.getppid(), os.getcwd()"
    with (
        Sandbox(zygote=ZygoteProcess(original)) as first,
        Sandbox(zygote=ZygoteProcess(original)) as second,
    ):
        assert seen(second, SOCKETS) == 1
        with first.run({1: "open('own', 'w').close()"}):
            assert seen(second, "import os\nseen = os.listdir()") == []
        (one, folder), (other, _) = seen(first, where), seen(second, where)
        parent = psutil.Process(one).ppid()
        assert one != other and parent == psutil.Process(other).ppid() != os.getpid()
    original.abandon()
    assert not any(map(psutil.pid_exists, (one, other, parent)))
    assert not Path(folder).parent.exists()


def test_without_its_original_a_zygote_starts_by_itself():
    original = ZygoteProcess()
    original.abandon()
    with Sandbox(zygote=ZygoteProcess(original)) as sandbox:
        assert seen(sandbox, "seen = 1") == 1


def test_trusted_code_that_removes_its_folder_does_not_harm_the_next():
    with Sandbox(confined=False) as sandbox:
        assert seen(sandbox, "import os\nseen = os.rmdir(os.getcwd())") is None
        assert seen(sandbox, "seen = open('own', 'w').write('1')") == 1


def test_an_array_is_printed_in_full_wherever_that_can_be_read(sandbox):
    source = """import contextlib, io
print(np.arange(2), file=(first := io.StringIO()))
with contextlib.redirect_stdout(io.StringIO()) as second:
    print(np.arange(3), "and", sep="|")
seen = first.getvalue() + second.getvalue()
def show(): print(np.arange(4))"""
    with sandbox.run({1: source}) as student:
        assert student.binding("seen").value == "[0 1]\n[0 1 2]|and\n"
        assert student.call("show", [Call()])[0].printed == "[0 1 2 3]\n"


def test_arrays_that_nobody_reads_make_a_cell_as_noisy_as_their_text_would(sandbox):
    cells = {
        1: "for _ in range(200): print(np.random.rand(64, 64))",
        2: "for _ in range(1000): print(np.random.rand(10, 10))",
    }
    with sandbox.run(cells) as student:
        assert student.noisy_cells == [2]


def test_print_does_not_become_a_method(sandbox):
    source = "class Logger: log = print\ndef show(): Logger().log(print.__name__)"
    with sandbox.run({1: source}) as student:
        assert student.call("show", [Call()])[0].printed == "print\n"


def test_a_program_that_trusted_code_left_running_cannot_write_to_the_next():
    leaves = """import subprocess
seen = subprocess.Popen("while kill -0 $PPID; do :; done; sleep 0.2; touch late", shell=True).pid"""
    with Sandbox(confined=False) as sandbox:
        program = psutil.Process(seen(sandbox, leaves))
        with contextlib.suppress(psutil.NoSuchProcess):
            while program.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.02)
        assert seen(sandbox, "import os\nseen = os.listdir()") == []


STATE = """import builtins, os, random, sys, warnings
def is_open(descriptor):
    try:
        return bool(os.fstat(descriptor))
    except OSError:
        return False
seen = [
    sum(map(is_open, range(256))), sorted(globals()), sorted(vars(builtins)),
    random.random(), np.random.rand(), np.random.default_rng().random(),
    np.geterr(), repr(warnings.filters), sys.getrecursionlimit(), sorted(sys.modules),
]"""


def test_a_warmed_zygote_gives_a_notebook_what_a_new_one_does_and_shares_no_memory():
    with Sandbox() as sandbox:
        first, *later = [seen(sandbox, STATE) for _ in range(5)]
        assert later == [first] * 4
        with sandbox.run({1: "seen = str(print)"}, otter=wire.OtterPlan({})) as student:
            assert student.binding("seen").value == "<built-in function print>"
        zygote = seen(sandbox, "import os\nseen = os.getppid()")
        assert " rw-s " not in Path(f"/proc/{zygote}/maps").read_text(encoding="utf-8")


def test_the_zygotes_own_notebook_runs_to_its_end():
    program = f"from {warm_up.__name__} import *; serve_own_notebook(1)"
    replies = io.BytesIO(subprocess.check_output([sys.executable, "-c", program]))
    report, worked, _, checked = (wire.read_from_sandbox(replies.read)[0] for _ in range(4))
    assert not report.failures and not any(each.failure for each in worked.each)
    assert [each.failure.line for each in checked.each] == [
        "assert np.allclose(result, 0), result"
    ] * 2


def test_warming_up_takes_none_of_a_later_notebooks_memory():
    with Sandbox() as sandbox:
        zygotes = (seen(sandbox, "import os\nseen = os.getppid()") for _ in range(5))
        sizes = [psutil.Process(zygote).memory_info().vms for zygote in zygotes]
    assert max(sizes) - min(sizes) < 4 * MB
