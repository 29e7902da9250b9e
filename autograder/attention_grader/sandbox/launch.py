"""Starting the zygote and asking it for forks. Light to import, so it can start first."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, Any

# The collector would find no garbage among the modules. `main` turns it on again.
_PROGRAM = """import gc, sys; gc.disable()
from attention_grader.sandbox.inside.zygote import main; main(int(sys.argv[1]), sys.argv[2])"""
_ENVIRONMENT = {
    "PATH": os.defpath,
    "LC_ALL": "C.UTF-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Time zones come from the `tzdata` package, whichever confinement hides the machine's.
    "PYTHONTZPATH": "",
    # Each further arena would reserve 64 MB of the student's address space.
    "MALLOC_ARENA_MAX": "1",
}
# The zygote tells its requests apart by their order and their descriptors.
_COPY, _SETTINGS, _START, _END = b"c", b"=", b"s", b"e"
_ERROR_BYTES = 1 << 20


class SandboxError(Exception):
    """The sandbox itself failed. That is the grader's fault, never the student's."""


class ZygoteProcess:
    """A new program and not a fork of the judge: it shares no memory or variable with it.

    Given an `original` that is never configured, it is a copy of that, and so spares the imports.
    Creating and closing one never fails. If it could not start, the first request says why.
    """

    _errors: IO[bytes]

    def __init__(self, original: "ZygoteProcess | None" = None) -> None:
        self._home: str | None = None
        # The working folder of each fork.
        self.scratch = ""
        self._process: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None
        self._last_words = "this system cannot fork a process"
        if hasattr(os, "fork"):
            try:
                self._start(original)
            except OSError as error:
                self._last_words = str(error)

    def _start(self, original: "ZygoteProcess | None") -> None:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            if original and original._control and original.is_alive:
                socket.send_fds(original._control, [_COPY], [theirs.fileno()])
                self._errors = os.fdopen(os.dup(original._errors.fileno()), "rb")
            else:
                self._errors = tempfile.TemporaryFile()  # noqa: SIM115
                self._process = _new_program(theirs.fileno(), self._errors)
            self._control = socket.socket(fileno=ours.detach())
        self._replies = self._control.makefile("rb")

    @property
    def is_alive(self) -> bool:
        """Between requests, a zygote that has anything to say has hung up."""
        try:
            if self._control:
                self._control.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def configure(self, settings: dict[str, Any]) -> None:
        """Returns at once. `wait_until_ready` must follow."""
        # A copy keeps to its own judge's cores, as a new program does.
        cores = [*os.sched_getaffinity(0)] if hasattr(os, "sched_getaffinity") else []
        self._send(_SETTINGS + json.dumps({**settings, "cores": cores}).encode() + b"\n")

    def wait_until_ready(self) -> None:
        self._home, self.scratch = json.loads(self._reply())

    def start_child(self, connection: int, progress: int) -> int:
        """The new process's id."""
        self._send(_START, [connection, progress])
        return int(self._reply())

    def end_child(self) -> bool:
        """Whether something else had killed it first."""
        self._send(_END)
        return bool(int(self._reply()))

    def abandon(self) -> None:
        """As `close`, but without waiting for a zygote that is still importing."""
        if self._process:
            self._process.terminate()
        self.close()

    def close(self) -> None:
        """Wait for the zygote to clean up and leave. An original waits for its copies."""
        control, self._control = self._control, None
        if not control:
            return
        with control, self._replies, contextlib.suppress(OSError):
            control.shutdown(socket.SHUT_WR)
            self._replies.read()
        if self._process:
            self._process.wait()
        with self._errors:
            errors = os.pread(self._errors.fileno(), _ERROR_BYTES, 0).decode(errors="replace")
        self._last_words = errors.strip().rpartition("\n")[2] or "it was killed"
        # If it was killed, it could not clean up.
        for folder in filter(None, (self.scratch, self._home)):
            shutil.rmtree(folder, ignore_errors=True)

    def _send(self, request: bytes, descriptors: list[int] | None = None) -> None:
        """A failure shows when the reply is read."""
        try:
            if self._control and descriptors:
                socket.send_fds(self._control, [request], descriptors)
            elif self._control:
                self._control.sendall(request)
        except OSError:
            self.close()

    def _reply(self) -> bytes:
        if self._control:
            with contextlib.suppress(OSError):
                if reply := self._replies.readline():
                    return reply
        self.close()
        raise SandboxError(f"the sandbox is not running: {self._last_words}")


def _new_program(control: int, errors: IO[bytes]) -> subprocess.Popen[bytes]:
    search_path = [entry for entry in sys.path if Path(entry).is_absolute()]
    environment = {**_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(search_path)}
    # Some builds of Python cannot start without it.
    if "LD_LIBRARY_PATH" in os.environ:
        environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
    return subprocess.Popen(
        [sys.executable, "-S", "-c", _PROGRAM, str(control), tempfile.gettempdir()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=errors,
        pass_fds=[control],
        cwd="/",
        env=environment,
        # Out of reach of Ctrl-C, so that it is there to clean up afterwards.
        start_new_session=True,
    )
