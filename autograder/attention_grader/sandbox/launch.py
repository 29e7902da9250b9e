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
from typing import Any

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


class SandboxError(Exception):
    """The sandbox itself failed. That is the grader's fault, never the student's."""


class ZygoteProcess:
    """A new program and not a fork: it shares no memory or variable with the judge.

    Creating and closing one never fails. If it could not start, the first request says why.
    """

    def __init__(self) -> None:
        self._parent = os.getpid()
        self._home: str | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._last_words = "this system cannot fork a process"
        if hasattr(os, "fork"):
            try:
                self._start()
            except OSError as error:
                self._last_words = str(error)

    def _start(self) -> None:
        search_path = [entry for entry in sys.path if Path(entry).is_absolute()]
        environment = {**_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(search_path)}
        # Some builds of Python cannot start without it.
        if "LD_LIBRARY_PATH" in os.environ:
            environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-c", _PROGRAM, str(theirs.fileno()), tempfile.gettempdir()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=environment,
                # Out of reach of Ctrl-C, so that it is there to clean up afterwards.
                start_new_session=True,
            )
            self._control = socket.socket(fileno=ours.detach())
        self._replies = self._control.makefile("rb")

    @property
    def is_alive(self) -> bool:
        """A fork of the judge cannot wait for the zygote, and finds out with its first request."""
        is_fork = os.getpid() != self._parent
        return self._process is not None and (is_fork or self._process.poll() is None)

    def configure(self, settings: dict[str, Any]) -> None:
        """Returns at once. `wait_until_ready` must follow."""
        self._send(json.dumps(settings).encode() + b"\n")

    def wait_until_ready(self) -> None:
        self._home = self._reply()

    def start_child(self, connection: int, progress: int) -> tuple[int, Path]:
        """The new process's id and scratch folder."""
        self._send(b"s", [connection, progress])
        pid, scratch = self._reply()
        return pid, Path(scratch)

    def end_child(self) -> bool:
        """Whether something else had killed it first."""
        self._send(b"e")
        return bool(self._reply())

    def abandon(self) -> None:
        """End a zygote that was never configured, without waiting for its imports."""
        if self._process:
            self._process.terminate()
        self.close()

    def close(self) -> None:
        """Wait for the zygote to clean up and leave."""
        process, self._process = self._process, None
        if not process:
            return
        self._replies.close()
        self._control.close()
        errors = process.communicate()[1].decode(errors="replace")
        self._last_words = errors.strip().rpartition("\n")[2] or "it was killed"
        if process.returncode and self._home:
            # It was killed, and could not clean up.
            shutil.rmtree(self._home, ignore_errors=True)

    def _send(self, request: bytes, descriptors: list[int] | None = None) -> None:
        """A failure shows when the reply is read."""
        try:
            if self._process and descriptors:
                socket.send_fds(self._control, [request], descriptors)
            elif self._process:
                self._control.sendall(request)
        except OSError:
            self.close()

    def _reply(self) -> Any:
        if self._process:
            with contextlib.suppress(OSError):
                if reply := self._replies.readline():
                    return json.loads(reply)
        self.close()
        raise SandboxError(f"the sandbox is not running: {self._last_words}")
