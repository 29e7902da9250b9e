"""A clean process with NumPy loaded. Each submission is a fork of it, one at a time.

Each request starts with one byte. With a descriptor, it asks for a copy of the zygote. Without, the
settings follow as a line of JSON. Then in turn one with two descriptors starts a fork, and one ends
it. When the judge goes away, however it does, the zygote cleans up.
"""

import contextlib
import ctypes
import gc
import importlib
import json
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from io import BufferedReader, FileIO
from pathlib import Path
from typing import Any, NoReturn, Protocol

from attention_grader.limits import RunLimits
from attention_grader.sandbox.confinement import readable
from attention_grader.sandbox.extras import Extras
from attention_grader.sandbox.inside.connection import Connection
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.magics import transformer
from attention_grader.sandbox.inside.server import Server
from attention_grader.sandbox.inside.stand_ins import Imports
from attention_grader.sandbox.inside.statements import statements
from attention_grader.sandbox.inside.warm_up import warm_up
from attention_grader.sandbox.progress import Progress
from attention_grader.sandbox.working_copy import WorkingCopy, remove_folder

# What notebooks commonly import, paid for once and not by each fork.
_PRELOADED = "numpy.ma numpy.random numpy.testing base64 copy itertools statistics zlib".split()  # noqa: SIM905
# Warming up pays only for many notebooks. A single one takes the probe's fork, its own, and
# perhaps one to run again.
_FORKS_OF_A_CLASS = 4
# Python's own fork then mends other threads and their locks, which writes to hundreds of pages.
_fork_of_one_thread = ctypes.PyDLL(None, use_errno=True).fork


class Enclosure(Protocol):
    scratch: Path

    @property
    def scratch_inside(self) -> str:
        """Its path as a submission sees it."""

    def steps(self) -> list[Callable[[], object]]:
        """What the next fork does to get inside."""


class NoWalls:
    """For trusted code: a scratch folder and nothing more."""

    def __init__(self, home: Path) -> None:
        self.scratch = Path(tempfile.mkdtemp(dir=home))
        self.scratch_inside = os.path.realpath(self.scratch)

    def steps(self) -> list[Callable[[], object]]:
        return [partial(os.chdir, self.scratch)]


class Zygote:
    """It does once whatever it can for its forks, since each page that they write to is copied."""

    def __init__(self, control: socket.socket, settings: dict[str, Any], home: Path) -> None:
        self._control = control
        limits, extras = RunLimits(**settings["limits"]), Extras(**settings["extras"])
        self._enclosure: Enclosure
        if settings["confined"]:
            # Imports Linux's bindings, which trusted runs on other systems do without.
            from attention_grader.sandbox.confinement.walls import Walls

            hidden = [Path(path) for path in settings["hidden"]]
            jail = settings["jail"] and Path(settings["jail"])
            self._enclosure = Walls(home, hidden, limits, jail, extras)
        else:
            self._enclosure = NoWalls(home)
        self.scratch = self._enclosure.scratch
        site_paths, standard_paths = readable.site_paths(), readable.standard_paths()
        for source in settings["precompiled_cells"]:
            statements(source)
        if extras.modules:
            from attention_grader.sandbox.inside import libraries

            libraries.load(extras, site_paths, standard_paths, home)
        # All submissions have this one folder, which is put back as it was after each.
        self._files = WorkingCopy([Path(extras.files)] if extras.files else [], self.scratch)
        # Unconfined code can leave a program running in it. Data files cost too much to copy.
        self._needs_new_folder = not (settings["confined"] or extras.files)
        imports, progress = Imports(site_paths, real_plots=False, real=extras.modules), Progress()
        interpreter = Interpreter.fresh(imports, progress, limits)
        self._server = Server(interpreter, progress, extras.metadata)
        signal.signal(signal.SIGURG, self._server.report_running)
        here = tempfile.tempdir = self._enclosure.scratch_inside
        os.environ.update(HOME=here, TMPDIR=here, MPLCONFIGDIR=here)
        # The scratch folder comes last, so a student's `numpy.py` shadows nothing.
        self._students_path = [*standard_paths, here]
        # A course's library may have started a thread, or asked to be told of forks.
        self._fork = os.fork if extras.modules else _fork_of_one_thread

    def serve(self) -> None:
        for name in [name for name in sys.modules if name.startswith("attention_grader")]:
            del sys.modules[name]
        os.environ.pop("PYTHONPATH", None)
        os.environ.pop("LD_LIBRARY_PATH", None)
        # Keeps the collector from touching, and so copying, inherited pages in every fork.
        gc.freeze()
        try:
            self._files.restore()
            forks = 0
            while descriptors := socket.recv_fds(self._control, 1, 2)[1]:
                if (forks := forks + 1) == _FORKS_OF_A_CLASS:
                    warm_up()
                    gc.freeze()
                was_killed = self._run_child(*descriptors)
                if self._needs_new_folder:
                    remove_folder(self.scratch)
                self._files.restore()
                self._control.sendall(b"%d\n" % was_killed)
        finally:
            remove_folder(self.scratch)

    def _run_child(self, connection: int, progress: int) -> bool:
        """Returns once the judge is done with it: whether something else had killed it."""
        steps = self._enclosure.steps()
        pid = self._fork() or self._become_submission(steps, connection, progress)
        if pid < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        os.close(connection)
        os.close(progress)
        try:
            self._control.sendall(b"%d\n" % pid)
            self._control.recv(1)
        finally:
            was_killed = _end(pid)
        return was_killed

    def _become_submission(
        self, steps: list[Callable[[], object]], connection: int, progress: int
    ) -> NoReturn:
        try:
            os.close(self._control.detach())
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.dup2(1, 2)
            self._server.interpreter.headroom.watch()
            for step in steps:
                step()
            # Never in the zygote, which would import a student's file unconfined.
            sys.path[:] = self._students_path
            sys.dont_write_bytecode = True
            incoming = BufferedReader(FileIO(connection, closefd=False))
            self._server.connect(Connection(incoming.read, connection), progress)
            while True:
                self._server.answer_next()
        finally:
            os._exit(1)


def _end(pid: int) -> bool:
    """End a fork. True if it had been sent SIGKILL already, which confined code cannot do."""
    # A living process reports the stop, and a dying one the cause of its death.
    os.kill(pid, signal.SIGSTOP)
    status = os.waitpid(pid, os.WUNTRACED)[1]
    if os.WIFSTOPPED(status):
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    return os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGKILL


def _wait_for_settings(control: socket.socket) -> socket.socket:
    """Make copies until this process, or a copy, is sent settings. Returns its own socket."""
    # From here on it leaves when the judge hangs up, and not before its copies.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    while True:
        request, descriptors = socket.recv_fds(control, 1, 1)[:2]
        if request and not descriptors:
            return control
        if not request:
            with contextlib.suppress(ChildProcessError):
                while True:
                    os.wait()
            os._exit(0)
        if os.fork():
            os.close(descriptors[0])
        else:
            control.close()
            control = socket.socket(fileno=descriptors[0])


def main(control_descriptor: int, temporary_folder: str) -> NoReturn:
    os.umask(0o022)
    for name in _PRELOADED:
        importlib.import_module(name)
    transformer()
    # While the judge is still starting. A failure shows later, if the walls are needed.
    with contextlib.suppress(Exception):
        importlib.import_module("attention_grader.sandbox.confinement.walls")
    gc.freeze()
    gc.enable()
    with contextlib.suppress(ConnectionError):
        control = _wait_for_settings(socket.socket(fileno=control_descriptor))
        with control.makefile("rb") as lines:
            settings = json.loads(lines.readline())
        if settings["cores"] and sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.sched_setaffinity(0, settings["cores"])
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
        home = Path(tempfile.mkdtemp(prefix="attention-grader-", dir=temporary_folder))
        try:
            zygote = Zygote(control, settings, home)
            control.sendall(json.dumps([str(home), str(zygote.scratch)]).encode() + b"\n")
            zygote.serve()
        finally:
            remove_folder(home)
    os._exit(0)
