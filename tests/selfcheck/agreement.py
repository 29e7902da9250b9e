"""The final check beside the grader, on otherwise complete notebooks of chapter 3."""

import contextlib
import copy
import sys
from dataclasses import dataclass, field

import numpy as np

from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from tests.chapter3.corpus.entries import BATCHES, Entry, entries, read_yaml
from tests.chapter3.corpus.mutants import mutants
from tests.selfcheck.notebooks import add_cell, as_submitted, filled_in, number_of


@dataclass
class CheckSet:
    name: str
    code: str
    loses: list = field(default_factory=list)
    later: str = ""
    why: str = ""


CHECK_SETS = [CheckSet(**fields) for fields in read_yaml("checks")]


def implementations():
    """By name, the source of a lab's three functions."""
    named = {entry.name: entry.source for batch in BATCHES for entry in entries(batch)}
    return named | {f"mutant {n}": Entry(code=code).source for n, code in enumerate(mutants())}


class Comparison:
    def __init__(self, dist, engine):
        self._engine, self.notebook = engine, filled_in(dist)
        names = {}
        exec(self.notebook.cells[number_of(self.notebook, "setup") - 1].source, names)
        self._grader = names["grader"]

    def with_functions(self, source):
        return self._replaced("single-head-attention-answer", source)

    def with_checks(self, checks):
        earlier = ("future-zero", "rows-sum-to-one", "mask-ablation")
        notebook = self._replaced("stability-answer", checks.code, [f"{e}-answer" for e in earlier])
        add_cell(notebook, checks.later)
        return notebook

    def _replaced(self, cell_id, source, emptied=()):
        notebook = copy.deepcopy(self.notebook)
        for cell in notebook.cells:
            cell.source = (
                source if cell.id == cell_id else "" if cell.id in emptied else cell.source
            )
        return notebook

    def lab(self, notebook):
        findings = self._engine.grade(as_submitted(notebook))
        return score(self._engine.bundle.rubric, findings, Marks()).sections["lab"]

    def final_check(self, notebook):
        """Its faults and remarks, from a fresh Python, as in a kernel whose file is saved."""
        grader = self._grader
        rerun = sys.modules[type(grader).__module__].rerun
        return rerun.in_a_fresh_python(
            grader._sources, grader._paper, as_submitted(notebook).code, {}
        )

    def kernel(self, notebook):
        """The names that the notebook ends with. Plots and checks are left out, to save time."""
        names = {}
        for cell in notebook.cells:
            if cell.cell_type == "code" and cell.id != "heatmap" and not cell.id.endswith("-check"):
                # A cell's NumPy settings must not outlast it here.
                with contextlib.suppress(Exception), np.errstate(all="ignore"):
                    exec(cell.source, names)
        return names
