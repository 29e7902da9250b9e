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

_ENVIRONMENT = {
    "PATH": os.defpath,
    "LC_ALL": "C.UTF-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # Each further arena would reserve 64 MB of the student's address space.
    "MALLOC_ARENA_MAX": "1",
}


class SandboxError(Exception):
    """The sandbox itself failed. That is the grader's fault, never the student's."""


class ZygoteProcess:
    """A new program and not a fork: it shares no memory or variable with the judge."""

    def __init__(self) -> None:
        self._control, theirs = socket.socketpair()
        self._replies = self._control.makefile("rb")
        self._home: str | None = None
        search_path = [entry for entry in sys.path if Path(entry).is_absolute()]
        environment = {**_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(search_path)}
        # Some builds of Python cannot start without it.
        if "LD_LIBRARY_PATH" in os.environ:
            environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
        module = "attention_grader.sandbox.inside.zygote"
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-m", module, str(theirs.fileno()), tempfile.gettempdir()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=environment,
                # Out of reach of Ctrl-C, so that it is there to clean up afterwards.
                start_new_session=True,
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def configure(self, settings: dict[str, Any]) -> None:
        self._home = self._ask(json.dumps(settings).encode() + b"\n")

    def start_child(self, connection: int, progress: int) -> tuple[int, Path]:
        """The new process's id and scratch folder."""
        pid, scratch = self._ask(b"s", [connection, progress])
        return pid, Path(scratch)

    def end_child(self) -> None:
        self._ask(b"e")

    def abandon(self) -> None:
        """End a zygote that was never configured, without waiting for its imports."""
        self._process.terminate()
        self.close()

    def close(self) -> str:
        """Wait for the zygote to clean up and leave. Returns its last words, if any."""
        if self._control.fileno() < 0:
            return ""
        self._replies.close()
        self._control.close()
        errors = self._process.communicate()[1].decode(errors="replace")
        if self._process.returncode and self._home:
            # It was killed, and could not clean up.
            shutil.rmtree(self._home, ignore_errors=True)
        return errors.strip().rpartition("\n")[2]

    def _ask(self, request: bytes, descriptors: list[int] | None = None) -> Any:
        with contextlib.suppress(OSError):
            if descriptors:
                socket.send_fds(self._control, [request], descriptors)
            else:
                self._control.sendall(request)
            if reply := self._replies.readline():
                return json.loads(reply)
        raise SandboxError(f"the sandbox stopped: {self.close() or 'it was killed'}")
