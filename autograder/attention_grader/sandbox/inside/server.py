"""One submission's process: answer the judge's requests until it hangs up."""

import builtins
import contextlib
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from attention_grader.limits import RunLimits
from attention_grader.sandbox import wire
from attention_grader.sandbox.confinement.probe import breaches
from attention_grader.sandbox.inside.failures import RestartError
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.invocation import invoke
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.inside.stand_ins import Imports
from attention_grader.sandbox.progress import Progress
from attention_grader.sandbox.values import Packer, TooLargeError, Unpacker

_OVERFLOWING_LOGIT = 1000.0


class Server:
    _notebook: NotebookRun

    def __init__(
        self, connection: socket.socket, progress: int, limits: RunLimits, site_paths: list[str]
    ) -> None:
        self._connection = connection
        self._reader = connection.makefile("rb")
        self._progress = progress
        self._limits = limits
        self._site_paths = site_paths
        # A student's threads may share a proxy.
        self._turn = threading.Lock()

    def serve(self) -> None:
        while True:
            request, unpacker = wire.read_from_judge(self._reader.read, self._proxy)
            packer = Packer()
            try:
                reply = self._answer(request, unpacker, packer)
            except RestartError as error:
                reply = wire.Restart(error.reason)
            self._connection.sendall(wire.frame(reply, packer))

    def _answer(self, request: wire.Message, unpacker: Unpacker, packer: Packer) -> wire.Message:
        match request:
            case wire.Invoke():
                return invoke(self._notebook, request, unpacker, packer)
            case wire.Read(name):
                return wire.Report(self._notebook.read(packer, [name]))
            case wire.Run():
                _write_helpers(request.helpers)
                imports = Imports(self._site_paths, real_plots=request.real_plots)
                interpreter = Interpreter(imports, Progress(self._progress), self._limits)
                self._notebook = NotebookRun(interpreter, request)
                return self._notebook.run(packer)
            case wire.CheckConfinement(files, folders, judge_pid):
                return wire.Breaches(breaches(files, folders, judge_pid))
        raise ValueError(request)

    def _proxy(self, number: int) -> Callable[..., Any]:
        def function(*args: Any, **kwargs: Any) -> Any:
            packer = Packer()
            try:
                callback = wire.Callback(number, wire.Arguments.pack(packer, args, kwargs))
            except TooLargeError:
                raise ValueError("this input is too large for the grader") from None
            with self._turn:
                self._connection.sendall(wire.frame(callback, packer))
                returned, unpacker = wire.read_from_judge(self._reader.read, self._proxy)
            if returned.exception:
                raise getattr(builtins, returned.exception)(returned.node)
            if returned.overflowed:
                # The function ran in the judge, so a student's `with np.errstate(over="raise")`
                # did not see its overflow. Overflow once more, here.
                np.exp(_OVERFLOWING_LOGIT)
            return unpacker.unpack(returned.node)

        return function


def _write_helpers(helpers: dict[str, bytes]) -> None:
    for name, content in helpers.items():
        # A file that cannot be written fails the statement that needs it, with a note.
        with contextlib.suppress(OSError, ValueError):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
