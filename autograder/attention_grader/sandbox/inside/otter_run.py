"""Running the notebook of an Otter course as Otter does, so that it gets the same scores."""

from collections.abc import Mapping, Sequence
from types import CodeType
from typing import Any

from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Failure
from attention_grader.sandbox.inside.checkpoints import Checkpoints
from attention_grader.sandbox.inside.interpreter import SEEDERS, Interpreter
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.inside.statements import Statement

# These may come from the sandbox, and not from the student's code.
_NOT_THEIR_FAULT = frozenset({"ImportError", "PermissionError"})


class OtterRun(NotebookRun):
    """An error ends its cell, `...` is a value like any other, and no cell is run again."""

    keeps_earlier_answers = False

    def __init__(
        self, interpreter: Interpreter, watched: Sequence[str], plan: wire.OtterPlan, **options: Any
    ) -> None:
        super().__init__(interpreter, watched, **options)
        self._plan = plan
        self.checkpoints = Checkpoints(self, plan.tested)
        # What ended the cell that is running.
        self._ended_by: Failure | None = None

    def run(self, cells: Mapping[int, str]) -> None:
        waiting = sorted(self._plan.checked_before.items(), key=lambda pair: pair[1])
        for cell, source in cells.items():
            while waiting and waiting[0][1] <= cell:
                self._seed()
                self.checkpoints.check(waiting.pop(0)[0])
            if not source.startswith("%%"):
                self._seed()
            self._ended_by = None
            if self._run_cell(cell, source) > self.interpreter.limits.cell_output_chars:
                self.noisy_cells.append(cell)
        self._report_missing()

    def _seed(self) -> None:
        seed, variable = self._plan.seed, self._plan.seed_variable
        if seed is not None and variable:
            self.namespace[variable] = seed
        elif seed is not None:
            for seeder in SEEDERS:
                seeder(seed)

    def _is_essential(self, statement: Statement) -> bool:
        return super()._is_essential(statement) or bool(self._checked_by(statement))

    def _run_statement(
        self, cell: int, statement: Statement, *, fills_gaps_only: bool
    ) -> Failure | None:
        if self._ended_by:
            if self._is_answer(statement):
                self._fail(statement.names, self._ended_by)
            return None
        failure = super()._run_statement(cell, statement, fills_gaps_only=False)
        if failure and _NOT_THEIR_FAULT.isdisjoint(failure.bases):
            self._ended_by = failure
        for question in self._checked_by(statement):
            self.checkpoints.check(question)
        return failure

    def _checked_by(self, statement: Statement) -> list[str]:
        """The questions of `grader.check("q1")` or `grader.check_all()`, whatever it is called."""
        if not isinstance(code := statement.code, CodeType):
            return []
        if "check_all" in code.co_names:
            return [*self._plan.tested]
        return [q for q in self._plan.tested if "check" in code.co_names and q in code.co_consts]
