import csv
import random

import pytest

from attention_grader.similar.command import write_similar
from benchmarks.copying.classes import Assignment
from benchmarks.copying.grammar import Writer
from benchmarks.students import save
from tests.submitting import grade_command, run


class Class:
    """Independent students, whose work a test changes before it is handed in."""

    def __init__(self, root, dist):
        self.root, self.dist, self.results = root, dist, root / "results"
        self.assignment, self.chance = Assignment(dist), random.Random(1)
        self.scripts = {}

    def enrol(self, names):
        for name in names:
            self.scripts[name] = self.assignment.independent(Writer(self.chance), self.chance)
        return self.scripts

    def grade(self, *paths, dist=None):
        run(*grade_command(dist or self.dist, paths, self.results))

    def hand_in(self, edit=lambda name, notebook: notebook):
        for name, script in self.scripts.items():
            save(edit(name, self.assignment.notebook(script)), self.root / f"in/{name}.ipynb")
        self.grade(self.root / "in")

    def pairs(self):
        """The evidence by pair, in the order of the sheet."""
        self.said = write_similar(self.results, self.root / "pairs.csv")
        with (self.root / "pairs.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        return {(row["student_a"], row["student_b"]): row["evidence"] for row in rows}


@pytest.fixture
def students(tmp_path, dist):
    return Class(tmp_path, dist)
