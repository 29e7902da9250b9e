"""Running a notebook statement by statement, so that one failure costs only itself."""

import inspect
import signal
from types import FrameType
from typing import Any

from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Failure, Opaque
from attention_grader.sandbox.inside.failures import describe, excerpt
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.statements import Statement, filename, statements
from attention_grader.sandbox.progress import PARSING, READING, Step
from attention_grader.sandbox.values import Packer

# These keep the report within one message.
_REPORTED_FAILURES = 100
_REPORTED_ITEMS = 20
_SOURCE_CHARS = 8000


class NotebookRun:
    def __init__(self, interpreter: Interpreter, request: wire.Run) -> None:
        self.interpreter = interpreter
        self.cell_by_file: dict[str, int] = {}
        self._request = request
        self._watched = set(request.watched)
        self._failures: list[tuple[tuple[str, ...], Failure]] = []
        # Where each name got a value other than `...`, in order.
        self._assignments: dict[str, list[tuple[int, Statement]]] = {}
        # What an untouched template left in a name.
        self._blanks: dict[str, Any] = {}
        self._failed_definitions: list[tuple[Step, Statement]] = []
        signal.signal(signal.SIGURG, self._report_running)

    def _report_running(self, _: int, frame: FrameType | None) -> None:
        """The watchdog asks which of the watched functions are running."""
        running = set()
        while frame:
            running.add(frame.f_code.co_name)
            frame = frame.f_back
        self.interpreter.progress.report_running(running & self._watched)

    def run(self, packer: Packer) -> wire.Report:
        most_chars = self.interpreter.limits.cell_output_chars
        printed = {cell: self._run_cell(cell, text) for cell, text in self._request.cells.items()}
        noisy_cells = [cell for cell, chars in printed.items() if chars > most_chars]
        self._retry_definitions()
        return wire.Report(self.read(packer, self._request.watched), self._failures, noisy_cells)

    def _run_cell(self, cell: int, source: str) -> int:
        """Returns how many characters it printed."""
        if self._is_left_out((cell, PARSING), (), source):
            return 0
        self.interpreter.progress.mark((cell, PARSING))
        self.cell_by_file[filename(source)] = cell
        printed_chars = 0
        for index, statement in enumerate(statements(source)):
            step = cell, index
            if self._is_left_out(step, statement.names, statement.source):
                continue
            is_answer = self._is_answer(statement)
            if self._request.essentials_only and not (statement.essential or is_answer):
                continue
            output = self.interpreter.begin(step, is_answer=is_answer)
            fills_gaps_only = statement.placeholder or statement.salvaged
            failure = self._run_statement(cell, statement, fills_gaps_only=fills_gaps_only)
            printed_chars += output.chars
            if failure and not statement.placeholder:
                self._fail(statement.names, failure)
                if statement.essential and len(self._failed_definitions) < _REPORTED_FAILURES:
                    self._failed_definitions.append((step, statement))
        return printed_chars

    def _retry_definitions(self) -> None:
        """In Jupyter, a cell can be run after one that stands below it and that it needs."""
        waiting = self._failed_definitions
        while waiting:
            still_failing = []
            for step, statement in waiting:
                self.interpreter.begin(step, is_answer=self._is_answer(statement))
                if self._run_statement(step[0], statement, fills_gaps_only=True):
                    still_failing.append((step, statement))
            waiting = still_failing if len(still_failing) < len(waiting) else []

    def _is_answer(self, statement: Statement) -> bool:
        return not self._watched.isdisjoint(statement.names)

    def _is_left_out(self, step: Step, names: tuple[str, ...], source: str) -> bool:
        if kind := self._request.stopped.get(step):
            self._fail(names, Failure(kind, cell=step[0], line=excerpt(source)))
        until = self._request.until
        return kind is not None or (until is not None and step >= until)

    def _run_statement(
        self, cell: int, statement: Statement, *, fills_gaps_only: bool
    ) -> Failure | None:
        namespace = self.interpreter.namespace
        earlier = {
            name: namespace[name]
            for name in statement.names
            if name in namespace and namespace[name] is not self._blanks.get(name, ...)
        }
        if fills_gaps_only and earlier.keys() >= set(statement.names):
            return None
        failure = None
        try:
            _execute(statement, namespace)
        except BaseException as error:
            failure = describe(error, self.cell_by_file, cell, statement.source)
        for name in () if failure else dict.fromkeys(statement.names):
            is_blank = statement.placeholder or namespace.get(name) is ...
            if name in earlier and (is_blank or fills_gaps_only):
                namespace[name] = earlier[name]
            elif is_blank:
                self._blanks[name] = namespace.get(name)
            else:
                self._assignments.setdefault(name, []).append((cell, statement))
        self.interpreter.restore_settings()
        self.interpreter.require_memory()
        if self._is_answer(statement):
            self.interpreter.require_no_plot_values()
        return failure

    def _fail(self, names: tuple[str, ...], failure: Failure) -> None:
        room = _REPORTED_FAILURES if self._watched.isdisjoint(names) else 2 * _REPORTED_FAILURES
        if len(self._failures) < room:
            self._failures.append((tuple(map(excerpt, names[:_REPORTED_ITEMS])), failure))

    def read(self, packer: Packer, names: list[str]) -> list[wire.Value]:
        defined = self.interpreter.namespace.keys()
        steps = {name: (READING, index) for index, name in enumerate(names)}
        return [self._value(packer, name, step) for name, step in steps.items() if name in defined]

    def _value(self, packer: Packer, name: str, step: Step) -> wire.Value:
        value = self.interpreter.namespace[name]
        # Reading can run the student's code, such as an `__array__` that never returns.
        self.interpreter.begin(step, is_answer=True)
        unreadable = Opaque(type(value).__name__)
        was_stopped = name in self._watched and step in self._request.stopped
        try:
            node = packer.pack(unreadable if was_stopped else value)
        except Exception:
            node = packer.pack(unreadable)
        self.interpreter.require_no_plot_values()
        assignments = self._assignments.get(name, [])
        cells = list(dict.fromkeys(cell for cell, _ in assignments))[-_REPORTED_ITEMS:]
        source = assignments[-1][1].source if assignments and callable(value) else ""
        return wire.Value(name, node, cells, source[:_SOURCE_CHARS])


def _execute(statement: Statement, namespace: dict[str, Any]) -> None:
    if isinstance(statement.code, SyntaxError):
        raise statement.code
    result = eval(statement.code, namespace)
    if statement.code.co_flags & inspect.CO_COROUTINE:
        import asyncio  # Slow to import, and few notebooks await.

        asyncio.run(result)
