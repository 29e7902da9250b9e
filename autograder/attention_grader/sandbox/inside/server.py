"""One submission's process: answer the judge's requests until it hangs up."""

import builtins
import contextlib
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from attention_grader.limits import RunLimits
from attention_grader.sandbox import wire
from attention_grader.sandbox.confinement.probe import breaches
from attention_grader.sandbox.inside.interpreter import Interpreter, RestartError
from attention_grader.sandbox.inside.invocation import call_each, pack_failure
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.inside.stand_ins import Imports


class Server:
    _run: NotebookRun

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
        handlers: dict[str, Callable[..., Any]] = {
            "probe": lambda packer, *targets: packer.pack(breaches(*targets)),
            "run": self._run_notebook,
            "read": lambda *request: self._run.pack_binding(*request),
            "call": lambda packer, *request: call_each(self._run, packer, *request),
        }
        while True:
            kind, *arguments = self._receive()
            packer = wire.Packer()
            try:
                frame = packer.frame(["done", handlers[kind](packer, *arguments)])
            except RestartError as reason:
                frame = wire.encode(["restart", str(reason)])
            self._connection.sendall(frame)

    def _run_notebook(
        self,
        packer: wire.Packer,
        sources: list[tuple[int, Any]],
        helpers: list[tuple[str, Any]],
        watched: list[str],
        stopped: dict[tuple[int, int], str],
        hurry_after: tuple[int, int] | None,
        real_plots: bool,
    ) -> list[Any]:
        for name, content in helpers:
            # A file that cannot be written fails the statement that needs it, with a note.
            with contextlib.suppress(OSError, ValueError):
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(content.tobytes())
        imports = Imports(self._site_paths, real_plots=real_plots)
        interpreter = Interpreter(imports, self._progress, self._limits)
        run = self._run = NotebookRun(interpreter, watched, stopped)
        run.run([(cell, text.tobytes().decode()) for cell, text in sources], hurry_after)
        return [
            [run.pack_binding(packer, index, name) for index, name in enumerate(watched)],
            [[names, pack_failure(failure)] for names, failure in run.failures],
            run.noisy_cells,
        ]

    def _receive(self) -> Any:
        return wire.receive(self._reader.read, self._proxy)

    def _proxy(self, number: int) -> Callable[..., Any]:
        def function(*args: Any, **kwargs: Any) -> Any:
            try:
                request = wire.encode(["callback", [number, args, kwargs]])
            except wire.TooLargeError:
                raise ValueError("this input is too large for the grader") from None
            with self._turn:
                self._connection.sendall(request)
                exception, value = self._receive()
            if exception:
                raise getattr(builtins, exception)(value)
            return value

        return function
