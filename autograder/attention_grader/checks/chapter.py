"""What the master's hidden tests call: every check of this chapter, behind one object."""

from typing import Any

import msgspec

from attention_grader.checks.given import Given
from attention_grader.checks.lab.cases import HiddenCases
from attention_grader.checks.lab.evidence import Lab
from attention_grader.checks.lab.probes import try_probe
from attention_grader.checks.lab.solutions import Solutions
from attention_grader.checks.paper.answers import Paper
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Outcome, Probe


class Material:
    """All that does not depend on the student. Made once for each process."""

    def __init__(self, given: dict[str, Any], seed: str, solutions: dict[str, str]) -> None:
        self.given = msgspec.convert(given, Given)
        self.solutions = Solutions(solutions)
        self.cases = HiddenCases(self.solutions, self.given.tokens, seed)

    def chapter(self, student: Student, shuffle_seed: bytes) -> "Chapter":
        """`shuffle_seed` orders the right and buggy versions, and must be secret."""
        return Chapter(self, student, shuffle_seed)


class Chapter:
    """The checks of one submission. Each takes the name of an answer, or of a piece of evidence."""

    def __init__(self, material: Material, student: Student, shuffle_seed: bytes) -> None:
        self._solutions = material.solutions
        self._student = student
        self._shuffle_seed = shuffle_seed
        self._paper = Paper(material.given, student)
        self._lab = Lab(student, material.cases, material.solutions, shuffle_seed)

    def quiz(self, name: str) -> Outcome:
        return self._paper.quiz(name)

    def shape(self, name: str) -> Outcome:
        return self._paper.shape(name)

    def hand(self, name: str) -> Outcome:
        return self._paper.hand(name)

    def evidence(self, name: str) -> Outcome:
        return self._lab.evidence(name)

    def probe(self, name: str) -> Probe:
        return try_probe(self._student, name, self._solutions.probes[name], self._shuffle_seed)
