"""What grading knows of a course that was made from an ordinary Otter master."""

import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from attention_grader.intake.models import Cell, Handout, Notebook
from attention_grader.limits import MB, OTTER_MEMORY_MB, OTTER_STATEMENT_S, RunLimits

if TYPE_CHECKING:
    from attention_grader.sandbox.wire import OtterPlan


class OtterCourse(Struct, frozen=True, omit_defaults=True):
    # The statement that defines each name which tests get from the judge: an import or a helper.
    given: dict[str, str] = {}
    # The modules of the master's `from module import *`.
    starred: tuple[str, ...] = ()
    # Modules that tests import in the sandbox: the students' own, and those that hold figures.
    in_sandbox: tuple[str, ...] = ()
    # By question: the student's names that its tests read.
    tested: dict[str, tuple[str, ...]] = {}
    # By question: the master's statements above it that change how values are printed.
    display: dict[str, tuple[str, ...]] = {}
    # For a question without a check cell: the handout's cell after which Otter tests it.
    checked_after: dict[str, int] = {}
    # The source of the handout's cells that Otter does not run.
    ignored: tuple[str, ...] = ()
    # Set before each cell: NumPy's and Python's generators, or else `seed_variable`.
    seed: int | None = None
    seed_variable: str | None = None
    statement_s: float = OTTER_STATEMENT_S
    memory_mb: int = OTTER_MEMORY_MB

    def limits(self, usual: RunLimits) -> RunLimits:
        """Otter has none, so its courses may compute more than the usual limits allow."""
        return dataclasses.replace(
            usual,
            statement_s=self.statement_s,
            call_s=self.statement_s / 3,
            cells_s=min(self.statement_s * 4, usual.cells_deadline_s / 2),
            total_s=max(usual.total_s, min(self.statement_s * 10, usual.cells_deadline_s)),
            memory_bytes=self.memory_mb * MB,
        )

    @property
    def names(self) -> list[str]:
        return [*dict.fromkeys(name for names in self.tested.values() for name in names)]

    def code_of(self, notebook: Notebook, handout: Handout) -> dict[int, str]:
        """No cell of an untouched handout runs, so that it earns nothing even by a lax test."""
        code = {n: source for n, source in notebook.code.items() if source not in self.ignored}
        blank = {"", *map(str.strip, handout.code)}
        is_edited = any(source.strip() not in blank for source in code.values())
        return code if is_edited or notebook.helpers.keys() & handout.handed_in else {}

    def plan_for(self, notebook: Notebook, handout: Handout) -> "OtterPlan":
        # The wire needs NumPy, which commands that only read a build do without.
        from attention_grader.sandbox.wire import OtterPlan

        [blank] = handout.cells.values()
        before = {
            question: next(
                _numbers_in(notebook, blank[index + 1 :], blank), len(notebook.cells) + 1
            )
            for question, index in self.checked_after.items()
        }
        return OtterPlan(self.tested, before, self.seed, self.seed_variable)


def _numbers_in(
    notebook: Notebook, wanted: tuple[Cell, ...], blank: tuple[Cell, ...]
) -> Iterator[int]:
    """Where the notebook has these cells of the handout. Stock Otter's handouts have other ids."""
    for cell in wanted:
        is_unique = sum(other.source == cell.source for other in blank) == 1
        for number, own in enumerate(notebook.cells, 1):
            if (own.id and own.id == cell.id) or (is_unique and own.source == cell.source):
                yield number
