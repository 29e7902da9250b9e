"""Running a notebook statement by statement, so that one failure costs only itself."""

import builtins
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from attention_grader.sandbox.calls import Failure, FailureKind, Origin, Rebinding, last_failure
from attention_grader.sandbox.inside.failures import describe, excerpt
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.names import lookalike, reached
from attention_grader.sandbox.inside.stand_ins import require_real
from attention_grader.sandbox.inside.statements import Statement, filename, statements
from attention_grader.sandbox.progress import PARSING, Step

# These keep the report within one message.
_REPORTED_FAILURES = 100
_REPORTED_ITEMS = 20
_SOURCE_CHARS = 8000
_BUILTINS = vars(builtins)


class NotebookRun:
    """`watched` are the answers' names. The other options are those of `wire.Run`."""

    # A leftover `...` never replaces an answer.
    keeps_earlier_answers = True

    def __init__(
        self,
        interpreter: Interpreter,
        watched: Sequence[str],
        *,
        stopped: Mapping[Step, FailureKind] | None = None,
        essentials_only: bool = False,
        until: Step | None = None,
        split: Callable[[str], Sequence[Statement]] = statements,
    ) -> None:
        self.interpreter = interpreter
        self.namespace = interpreter.namespace
        self.watched = dict.fromkeys(watched).keys()
        # Each with the names that its statement would have bound.
        self.failures: list[tuple[tuple[str, ...], Failure]] = []
        self.noisy_cells: list[int] = []
        self._stopped, self._essentials_only, self._until = stopped or {}, essentials_only, until
        self._split = split
        self._cell_by_file: dict[str, int] = {}
        # Where each name got a value other than `...`, in order.
        self._assignments: dict[str, list[tuple[int, Statement]]] = {}
        # What an untouched template left in a name, and in which cell.
        self._blanks: dict[str, Any] = {}
        self._blank_cells: dict[str, int] = {}
        # By watched function: the names that it reads and that were then bound again, each with
        # the value that it had before.
        self._rebound: dict[str, dict[str, tuple[Rebinding, Any]]] = {}
        self._failed_definitions: list[tuple[Step, Statement]] = []

    def run(self, cells: Mapping[int, str]) -> None:
        most_chars = self.interpreter.limits.cell_output_chars
        self.noisy_cells = [n for n, text in cells.items() if self._run_cell(n, text) > most_chars]
        self._retry_definitions()
        self._report_missing()

    def _report_missing(self) -> None:
        told = {name for names, _ in self.failures for name in names}
        for name in [name for name in self.watched if name not in self.namespace]:
            if name not in told:
                compared = (f for _, f in self.failures if re.match(rf"{name} *==", f.line))
                where = next(compared, Failure("missing"))
                missing = Failure("missing", cell=where.cell, line=where.line, missing_name=name)
                self.failures.append(((name,), self._with_lookalike(missing)))

    def origin(self, name: str) -> Origin:
        value, assignments = self.namespace[name], self._assignments.get(name, [])
        is_blank = value is self._blanks.get(name, ...)
        cells = tuple(dict.fromkeys(cell for cell, _ in assignments))[-_REPORTED_ITEMS:]
        if is_blank and name in self._blank_cells:
            cells = (self._blank_cells[name],)
        source = assignments[-1][1].source if assignments else ""
        rebound = [rebinding for rebinding, _ in self._rebound.get(name, {}).values()]
        shown = source[:_SOURCE_CHARS] if callable(value) else excerpt(source)
        return Origin(cells, shown, is_blank, tuple(rebound[:_REPORTED_ITEMS]))

    def earlier_values(self, function: str) -> dict[str, Any]:
        return {name: value for name, (_, value) in self._rebound.get(function, {}).items()}

    def describe(
        self,
        error: BaseException,
        code: object,
        cell: int | None = None,
        source: str = "",
        *,
        with_values: bool = False,
    ) -> Failure:
        """`code` is the statement or the function that was running."""
        names = self.namespace
        failure = describe(error, names, self._cell_by_file, cell, source, with_values=with_values)
        if isinstance(error, KeyboardInterrupt) and self.interpreter.is_timed_by_interrupt:
            failure = Failure("timeout", cell=failure.cell, line=failure.line)
        # A name is missing through whatever its own statement relied on.
        before = last_failure(self.failures, failure.missing_name) if failure.missing_name else None
        uses = dict.fromkeys((*self._uses(code), *(before.uses if before else ())))
        called_from = cell if cell != failure.cell else None
        libraries = self.interpreter.imports.has_libraries
        return self._with_lookalike(
            replace(failure, uses=tuple(uses), called_from=called_from, has_libraries=libraries)
        )

    def _uses(self, code: object) -> tuple[str, ...]:
        return tuple(name for name in reached(code, self.namespace) if name in self.watched)

    def _with_lookalike(self, failure: Failure) -> Failure:
        name = failure.missing_name
        if not name or failure.similar:
            return failure
        # An answer's name is not a misspelling of another's.
        defined = (n for n in self._assignments if not (name in self.watched and n in self.watched))
        similar = lookalike(name, [*defined, *(_BUILTINS if failure.kind == "raised" else ())])
        cells = self._assignments.get(similar)
        return replace(failure, similar=similar, similar_cell=cells[-1][0] if cells else None)

    def _run_cell(self, cell: int, source: str) -> int:
        """Returns how many characters it printed."""
        if self._is_left_out((cell, PARSING), None, source):
            return 0
        self.interpreter.progress.mark((cell, PARSING))
        self._cell_by_file[filename(source)] = cell
        printed_chars = 0
        for index, statement in enumerate(self._split(source)):
            step = cell, index
            if self._is_left_out(step, statement, statement.source):
                continue
            is_answer = self._is_answer(statement)
            if self._essentials_only and not self._is_essential(statement):
                continue
            output = self.interpreter.begin(step, is_answer=is_answer)
            fills_gaps_only = statement.placeholder or statement.salvaged
            failure = self._run_statement(cell, statement, fills_gaps_only=fills_gaps_only)
            printed_chars += output.chars
            if failure and not statement.placeholder:
                self._fail(statement.names, failure)
                may_retry = statement.essential and failure.kind == "raised"
                if may_retry and len(self._failed_definitions) < _REPORTED_FAILURES:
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

    def _is_essential(self, statement: Statement) -> bool:
        return statement.essential or self._is_answer(statement)

    def _is_answer(self, statement: Statement) -> bool:
        return not self.watched.isdisjoint(statement.names)

    def _is_left_out(self, step: Step, statement: Statement | None, source: str) -> bool:
        if kind := self._stopped.get(step):
            names, uses = (statement.names, self._uses(statement.code)) if statement else ((), ())
            self._fail(names, Failure(kind, cell=step[0], line=excerpt(source), uses=uses))
        return kind is not None or (self._until is not None and step >= self._until)

    def _run_statement(
        self, cell: int, statement: Statement, *, fills_gaps_only: bool
    ) -> Failure | None:
        namespace = self.namespace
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
            for name in self.watched & statement.names:
                require_real(namespace, name)
        except BaseException as error:
            failure = self.describe(error, statement.code, cell, statement.source)
        for name in () if failure else dict.fromkeys(statement.names):
            is_blank = statement.placeholder or namespace.get(name) is ...
            if name in earlier and (is_blank or fills_gaps_only) and self.keeps_earlier_answers:
                namespace[name] = earlier[name]
            elif is_blank:
                self._blanks[name], self._blank_cells[name] = namespace.get(name), cell
            else:
                self._assignments.setdefault(name, []).append((cell, statement))
                self._note_rebinding(name, earlier, cell, statement)
        self.interpreter.restore_settings()
        self.interpreter.headroom.require()
        if self._is_answer(statement):
            self.interpreter.require_no_plot_values()
        return failure

    def _note_rebinding(
        self, name: str, earlier: Mapping[str, Any], cell: int, statement: Statement
    ) -> None:
        value = self.namespace.get(name)
        if name in self.watched and callable(value):
            # A new version of an answer, and no accident.
            self._rebound[name] = {}
        elif (before := earlier.get(name, _BUILTINS.get(name, value))) is not value:
            rebinding = Rebinding(name, cell, excerpt(statement.source))
            for function, rebound in self._rebound.items():
                if name not in rebound and self._reads(function, name):
                    rebound[name] = rebinding, before

    def _reads(self, function: str, name: str) -> bool:
        code, names = self.namespace.get(function), self.namespace
        return name in reached(code, names) and name in reached(code, names, exact=True)

    def _fail(self, names: tuple[str, ...], failure: Failure) -> None:
        room = _REPORTED_FAILURES if self.watched.isdisjoint(names) else 2 * _REPORTED_FAILURES
        if len(self.failures) < room:
            self.failures.append((tuple(map(excerpt, names[:_REPORTED_ITEMS])), failure))


def _execute(statement: Statement, namespace: dict[str, Any]) -> None:
    if isinstance(statement.code, SyntaxError):
        raise statement.code
    result = eval(statement.code, namespace)
    if statement.code.co_flags & inspect.CO_COROUTINE:
        import asyncio  # Slow to import, and few notebooks await.

        asyncio.run(result)
