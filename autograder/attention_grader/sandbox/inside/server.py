"""One submission's process: its answers to the judge's requests."""

import builtins
import contextlib
from collections.abc import Sequence
from pathlib import Path
from types import FrameType
from typing import Any

from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Opaque
from attention_grader.sandbox.confinement.probe import breaches
from attention_grader.sandbox.inside.checkpoints import Checkpoints
from attention_grader.sandbox.inside.connection import Connection
from attention_grader.sandbox.inside.failures import RestartError
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.invocation import invoke
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.inside.objects import Objects
from attention_grader.sandbox.inside.otter_run import OtterRun
from attention_grader.sandbox.inside.output import Print
from attention_grader.sandbox.progress import READING, Progress
from attention_grader.sandbox.values import Packer, Unpacker


class Server:
    """It is made in the zygote, so that a fork need only connect it."""

    _connection: Connection
    _notebook: NotebookRun
    _run: wire.Run
    _objects: Objects | None = None

    def __init__(
        self, interpreter: Interpreter, progress: Progress, libraries: Sequence[str] = ()
    ) -> None:
        self.interpreter = interpreter
        self._progress = progress
        self._libraries = list(libraries)
        self._print = Print()

    def connect(self, connection: Connection, progress_file: int | None) -> None:
        self._connection, self._progress_file = connection, progress_file

    def answer_next(self) -> None:
        request, unpacker = self._connection.receive()
        self._connection.begin_request()
        packer = Packer()
        try:
            if isinstance(request, wire.Operation):
                self._operate(unpacker.unpack(request.node))
                return
            reply = self._answer(request, unpacker, packer)
        except RestartError as error:
            reply = wire.Restart(error.reason)
        self._connection.send(reply, packer)

    def _answer(self, request: wire.Message, unpacker: Unpacker, packer: Packer) -> wire.Message:
        match request:
            case wire.Invoke():
                return self._invoke(request, unpacker, packer)
            case wire.Read(name):
                return wire.Report(self._read([name], packer))
            case wire.Run():
                return self._run_notebook(request, packer)
            case wire.CheckConfinement(files, folders, judge_pid):
                return wire.Breaches(breaches(files, folders, judge_pid, self._libraries))
        raise ValueError(request)

    def _run_notebook(self, run: wire.Run, packer: Packer) -> wire.Report:
        _write_helpers(run.helpers)
        if self._progress_file is not None:
            # Not sooner: the judge sizes the file when it begins a request.
            self._progress.open(self._progress_file)
        interpreter = self.interpreter
        interpreter.imports.real_plots = run.real_plots
        interpreter.start()
        if not run.otter:
            # A first course in Python may well ask what `print` is.
            vars(builtins)["print"] = self._print
        self._run = run
        options: dict[str, Any] = {
            "stopped": run.stopped,
            "essentials_only": run.essentials_only,
            "until": run.until,
        }
        notebook = self._notebook = (
            OtterRun(interpreter, run.watched, run.otter, **options)
            if run.otter
            else NotebookRun(interpreter, run.watched, **options)
        )
        notebook.run(run.cells)
        values = [] if run.otter else self._read(run.watched, packer)
        return wire.Report(values, notebook.failures, notebook.noisy_cells)

    def _operate(self, request: tuple[Any, ...]) -> None:
        if request[0] == "begin":
            notebook = self._notebook
            notebook.interpreter.restore_settings()
            checkpoints = notebook.checkpoints if isinstance(notebook, OtterRun) else None
            self._objects = Objects(
                notebook, checkpoints or Checkpoints(notebook, {}), self._send, self._receive
            )
        if self._objects:
            self._objects.answer(request)
        else:
            self._send(("failed", "", [], [], ["restarted", ""]))

    def _send(self, reply: tuple[Any, ...]) -> None:
        packer = Packer()
        self._connection.send(wire.Operation(packer.pack(reply)), packer)

    def _receive(self) -> Any:
        request, unpacker = self._connection.receive()
        return unpacker.unpack(request.node)

    def report_running(self, _: int, frame: FrameType | None) -> None:
        """The watchdog asks which of the watched functions are running."""
        if not hasattr(self, "_notebook"):
            return
        running = set()
        while frame:
            running.add(frame.f_code.co_name)
            frame = frame.f_back
        self._progress.report_running(self._notebook.watched & running)

    def _read(self, names: Sequence[str], packer: Packer) -> list[wire.Value]:
        notebook, values = self._notebook, []
        for index, name in enumerate(names):
            if name not in notebook.namespace:
                continue
            value, step = notebook.namespace[name], (READING, index)
            # Reading can run the student's code, such as an `__array__` that never returns.
            notebook.interpreter.begin(step, is_answer=True)
            unreadable = Opaque(type(value).__name__)
            was_stopped = name in notebook.watched and step in self._run.stopped
            try:
                node = packer.pack(unreadable if was_stopped else value)
            except Exception:
                node = packer.pack(unreadable)
            notebook.interpreter.require_no_plot_values()
            values.append(wire.Value(name, node, notebook.origin(name)))
        return values

    def _invoke(self, request: wire.Invoke, unpacker: Unpacker, packer: Packer) -> wire.Results:
        proxies = {name: unpacker.unpack(node) for name, node in request.replacing.items()}
        calls = (arguments.unpack(unpacker) for arguments in request.calls)
        name, arrays, options = request.name, request.arrays, request.options
        results = invoke(
            self._notebook, name, calls, packer.pack, arrays, proxies, options, wire.Result
        )
        return wire.Results(results, self._connection.take_used())


def _write_helpers(helpers: dict[str, bytes]) -> None:
    for name, content in helpers.items():
        # A file that cannot be written fails the statement that needs it, with a note.
        with contextlib.suppress(OSError, ValueError):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            # The course's file of this name is there already, and stands.
            with Path(name).open("xb") as file:
                file.write(content)
