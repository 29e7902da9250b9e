"""A clean process with NumPy loaded. Each submission is a fork of it, one at a time.

The judge sends its settings as a line of JSON, then in turn one byte with two descriptors to start
a fork, and one byte to end it. When the judge goes away, however it does, the zygote cleans up.
"""

import contextlib
import gc
import importlib
import json
import os
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn, Protocol

from attention_grader.limits import RunLimits
from attention_grader.sandbox.confinement import readable
from attention_grader.sandbox.extras import Extras
from attention_grader.sandbox.inside.magics import transformer
from attention_grader.sandbox.inside.server import Server
from attention_grader.sandbox.inside.statements import statements
from attention_grader.sandbox.inside.warm_up import warm_up
from attention_grader.sandbox.working_copy import WorkingCopy, remove_folder

# What notebooks commonly import, paid for once and not by each fork.
_PRELOADED = "numpy.ma numpy.random numpy.testing base64 copy itertools statistics zlib".split()  # noqa: SIM905


class Enclosure(Protocol):
    def make_scratch(self) -> Path: ...

    def enter(self, scratch: Path) -> None: ...


class NoWalls:
    """For trusted code: a scratch folder and nothing more."""

    def __init__(self, home: Path) -> None:
        self._home = home

    def make_scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._home))

    def enter(self, scratch: Path) -> None:
        os.chdir(scratch)


class Zygote:
    def __init__(self, control: socket.socket, settings: dict[str, Any], home: Path) -> None:
        self._control = control
        self._limits = RunLimits(**settings["limits"])
        extras = self._extras = Extras(**settings["extras"])
        self._enclosure: Enclosure = NoWalls(home)
        if settings["confined"]:
            # Imports Linux's bindings, which trusted runs on other systems do without.
            from attention_grader.sandbox.confinement.walls import Walls

            hidden = [Path(path) for path in settings["hidden"]]
            jail = settings["jail"] and Path(settings["jail"])
            self._enclosure = Walls(home, hidden, self._limits, jail, extras)
        self._site_paths = readable.site_paths()
        self._standard_paths = readable.standard_paths()
        for source in settings["precompiled_cells"]:
            statements(source)
        if extras.modules:
            from attention_grader.sandbox.inside import libraries

            libraries.load(extras, self._site_paths, self._standard_paths, home)
        # With data files, all submissions have one scratch folder, which is put back after each.
        self._data: WorkingCopy | None = None
        if extras.files:
            self._data = WorkingCopy([Path(extras.files)], self._enclosure.make_scratch())

    def serve(self) -> None:
        for name in [name for name in sys.modules if name.startswith("attention_grader")]:
            del sys.modules[name]
        os.environ.pop("PYTHONPATH", None)
        os.environ.pop("LD_LIBRARY_PATH", None)
        # Keeps the collector from touching, and so copying, inherited pages in every fork.
        gc.freeze()
        try:
            while descriptors := socket.recv_fds(self._control, 1, 2)[1]:
                _send(self._control, self._run_child(*descriptors))
        finally:
            if self._data:
                remove_folder(self._data.folder)

    def _run_child(self, connection: int, progress: int) -> bool:
        """Returns once the judge is done with it: whether something else had killed it."""
        scratch = self._data.restore() if self._data else self._enclosure.make_scratch()
        try:
            pid = os.fork() or self._become_submission(scratch, connection, progress)
            os.close(connection)
            os.close(progress)
            try:
                _send(self._control, [pid, str(scratch)])
                self._control.recv(1)
            finally:
                was_killed = _end(pid)
        finally:
            if not self._data:
                remove_folder(scratch)
        return was_killed

    def _become_submission(self, scratch: Path, connection: int, progress: int) -> NoReturn:
        try:
            self._control.close()
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.dup2(1, 2)
            self._enclosure.enter(scratch)
            here = tempfile.tempdir = os.getcwd()  # noqa: PTH109
            os.environ.update(HOME=here, TMPDIR=here, MPLCONFIGDIR=here)
            # The scratch folder comes last, so a student's `numpy.py` shadows nothing.
            sys.path[:] = [*self._standard_paths, here]
            sys.dont_write_bytecode = True
            Server(
                socket.socket(fileno=connection),
                progress,
                self._limits,
                self._site_paths,
                self._extras,
            ).serve()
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


def _send(control: socket.socket, message: Any) -> None:
    control.sendall(json.dumps(message).encode() + b"\n")


def main(control_descriptor: int, temporary_folder: str) -> NoReturn:
    os.umask(0o022)
    for name in _PRELOADED:
        importlib.import_module(name)
    transformer()
    warm_up()
    # While the judge is still starting. A failure shows later, if the walls are needed.
    with contextlib.suppress(Exception):
        importlib.import_module("attention_grader.sandbox.confinement.walls")
    gc.freeze()
    gc.enable()
    control = socket.socket(fileno=control_descriptor)
    with contextlib.suppress(ConnectionError), control.makefile("rb") as lines:
        if not (settings := lines.readline()):
            os._exit(0)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
        home = Path(tempfile.mkdtemp(prefix="attention-grader-", dir=temporary_folder))
        try:
            zygote = Zygote(control, json.loads(settings), home)
            _send(control, str(home))
            zygote.serve()
        finally:
            remove_folder(home)
    os._exit(0)
