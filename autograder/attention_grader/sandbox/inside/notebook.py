"""Running a notebook statement by statement, so that one failure costs only itself."""

import inspect
from collections.abc import Mapping
from typing import Any

from attention_grader.sandbox.calls import Opaque
from attention_grader.sandbox.inside.failures import describe, excerpt
from attention_grader.sandbox.inside.interpreter import Interpreter, RestartError
from attention_grader.sandbox.inside.statements import Statement, filename, statements
from attention_grader.sandbox.progress import PARSING, READING, Step
from attention_grader.sandbox.wire import Packer, TooLargeError

_REPORTED_FAILURES = 100
_SOURCE_CHARS = 8000


class NotebookRun:
    """`stopped` holds the steps that ended earlier attempts, and why. They are left out."""

    def __init__(
        self, interpreter: Interpreter, watched: list[str], stopped: Mapping[Step, str]
    ) -> None:
        self.interpreter = interpreter
        self.cell_by_file: dict[str, int] = {}
        self.failures: list[tuple[tuple[str, ...], dict[str, Any]]] = []
        self.noisy_cells: list[int] = []
        self._watched = set(watched)
        self._stopped = stopped
        # Where each name got a value other than `...`, in order.
        self._assignments: dict[str, list[tuple[int, Statement]]] = {}

    def run(self, cells: list[tuple[int, str]], hurry_after: Step | None) -> None:
        """After the step `hurry_after`, run only definitions, imports and assignments."""
        for cell, source in cells:
            if (cell, PARSING) in self._stopped:
                self._fail((), {"kind": self._stopped[cell, PARSING]}, cell, source)
                continue
            self.interpreter.begin((cell, PARSING))
            self.cell_by_file[filename(source)] = cell
            printed_chars = 0
            for index, statement in enumerate(statements(source)):
                step = (cell, index)
                if step in self._stopped:
                    self._fail(
                        statement.names, {"kind": self._stopped[step]}, cell, statement.source
                    )
                elif statement.essential or hurry_after is None or step < hurry_after:
                    output = self.interpreter.begin(step)
                    self._run_statement(cell, statement)
                    printed_chars += output.chars
            if printed_chars > self.interpreter.limits.cell_output_chars:
                self.noisy_cells.append(cell)

    def _run_statement(self, cell: int, statement: Statement) -> None:
        namespace = self.interpreter.namespace
        answered = self._assignments.keys() & statement.names
        earlier = {name: namespace[name] for name in answered if name in namespace}
        fills_gaps_only = statement.placeholder or statement.salvaged
        if fills_gaps_only and earlier.keys() >= set(statement.names):
            return
        try:
            _execute(statement, namespace)
        except MemoryError:
            raise RestartError("memory") from None
        except BaseException as error:
            if not statement.placeholder:
                failure = describe(error, self.cell_by_file)
                self._fail(statement.names, failure, cell, statement.source)
        else:
            for name in dict.fromkeys(statement.names):
                is_blank = statement.placeholder or namespace.get(name) is ...
                if name in earlier and (is_blank or fills_gaps_only):
                    namespace[name] = earlier[name]
                elif not is_blank:
                    self._assignments.setdefault(name, []).append((cell, statement))
        self.interpreter.require_memory()
        if not self._watched.isdisjoint(statement.names):
            self.interpreter.require_no_plot_values()

    def _fail(
        self, names: tuple[str, ...], failure: dict[str, Any], cell: int, source: str
    ) -> None:
        room = _REPORTED_FAILURES if self._watched.isdisjoint(names) else 2 * _REPORTED_FAILURES
        if len(self.failures) < room:
            self.failures.append((names[:20], {"cell": cell, "line": excerpt(source), **failure}))

    def pack_binding(self, packer: Packer, index: int, name: str) -> list[Any] | None:
        """A name's value, the cells that assigned it, and the statement that last did."""
        if name not in self.interpreter.namespace:
            return None
        value = self.interpreter.namespace[name]
        unreadable = Opaque(type(value).__name__)
        self.interpreter.begin((READING, index))
        try:
            packed = packer.pack(unreadable if (READING, index) in self._stopped else value)
        except Exception:
            packed = packer.pack(unreadable)
        self.interpreter.require_no_plot_values()
        assignments = self._assignments.get(name, [])
        cells = list(dict.fromkeys(cell for cell, _ in assignments))[-20:]
        source = (
            assignments[-1][1].source[:_SOURCE_CHARS] if assignments and callable(value) else ""
        )
        try:
            return [packed, cells, packer.pack(source)]
        except TooLargeError:
            return [packed, cells, ""]


def _execute(statement: Statement, namespace: dict[str, Any]) -> None:
    if isinstance(statement.code, SyntaxError):
        raise statement.code
    result = eval(statement.code, namespace)
    if statement.code.co_flags & inspect.CO_COROUTINE:
        import asyncio  # Slow to import, and few notebooks await.

        asyncio.run(result)
