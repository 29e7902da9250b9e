"""macOS and Windows, as far as Linux can imitate them: by taking away what they lack."""

import os
import sys

import pytest

from attention_grader.compiling.course import init
from tests.sandbox.confinements import WITHOUT_CONFINEMENT
from tests.submitting import run

# Libraries choose their own code by the platform, so they are imported before it changes.
LIBRARIES = "import multiprocessing.connection, os, select, signal, socket, sys, numpy, psutil\n"
MACOS = f"""{LIBRARIES}
import otter.assign, otter.generate
sys.platform = "darwin"
del os.sched_getaffinity, os.waitid, os.setresuid, select.epoll
"""
WINDOWS = f"""{LIBRARIES}
import subprocess, tempfile, zoneinfo
sys.platform = "win32"
sys.modules.update(fcntl=None, resource=None, termios=None)
del os.fork, os.pread, os.pwrite, os.geteuid, os.sched_getaffinity, select.poll, socket.send_fds
del signal.SIGURG, signal.SIGKILL, signal.SIGSTOP, signal.SIGVTALRM, signal.setitimer
"""


@pytest.fixture
def python(tmp_path):
    """Without Linux's bindings, in the sandbox's processes too."""
    for name in ("landlock", "pyseccomp"):
        (tmp_path / f"{name}.py").write_text("raise ImportError('not on this system')")
    command = [*WITHOUT_CONFINEMENT, "env", f"PYTHONPATH={tmp_path}", sys.executable, "-c"]
    return lambda source, *words, **options: run(*command, source, *words, **options).stdout


def test_dist_on_macos_builds_the_same_zip(python, dist, tmp_path):
    init(course := tmp_path / "course")
    os.link(dist.parent / ".course-secret", course / ".course-secret")
    python(MACOS + "from attention_grader.cli import main\nsys.exit(main(['dist']))", cwd=course)
    assert (course / "dist/autograder.zip").read_bytes() == (dist / "autograder.zip").read_bytes()


@pytest.mark.parametrize("system", [MACOS, WINDOWS], ids=["macOS", "Windows"])
def test_only_the_need_for_a_sandbox_fails_and_it_says_why_once(python, dist, system):
    source = """
import contextlib, pathlib
from attention_grader.errors import ConfinementError
from attention_grader.grading.bundle import read_bundle
from attention_grader.grading.engine import Engine
from attention_grader.workers import run_tasks
from attention_grader.sandbox.launch import ZygoteProcess

ZygoteProcess().abandon()
print(sorted(run_tasks(lambda: contextlib.nullcontext(str), 2, 2)))
bundle = read_bundle(pathlib.Path(sys.argv[1]))
print(list(run_tasks(lambda: Engine(bundle), 0, 2)))
try:
    list(run_tasks(lambda: Engine(bundle), 2, 2))
except ConfinementError as error:
    print(error)
"""
    assert python(system + source, dist / "autograder.zip").splitlines() == [
        "[(0, '0'), (1, '1')]",
        "[]",
        "Student code cannot be confined on this machine: this is not Linux.",
    ]
