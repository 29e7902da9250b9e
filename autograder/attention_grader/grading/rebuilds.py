"""A sitting's builds, and which of them a notebook was handed out by."""

from collections.abc import Sequence
from functools import lru_cache

from attention_grader.classroom.assigned import assigned_variant
from attention_grader.grading.bundle import Bundle
from attention_grader.intake.models import Handout, Notebook, Paper, Papers, Person


class Rebuilds:
    def __init__(self, oldest_first: Sequence[Bundle]) -> None:
        self.present = oldest_first[-1]
        self.ids = [bundle.build.id for bundle in oldest_first]
        self._bundles = oldest_first
        self._holders: dict[Paper, list[int]] = {}
        for at, bundle in reversed([*enumerate(oldest_first)]):
            for paper in bundle.papers:
                self._holders.setdefault(paper, []).append(at)
        # Reading one notebook asks for its own paper several times.
        self._handout = lru_cache(len(oldest_first))(self._unpacked)

    def papers(self, submitters: Sequence[Person]) -> Papers:
        """Those of all the builds, each as the newest build that holds it has it."""
        assigned = assigned_variant(self.present.assigned, submitters)
        return Papers(
            self._holders, lambda paper: self._handout(self._holders[paper][0], paper), assigned
        )

    def paper_of(self, notebook: Notebook) -> Paper:
        """One that does not say was stored when its sitting had only the one."""
        if notebook.variant is None:
            return self._bundles[0].handout.paper
        return Paper(notebook.variant, notebook.draw)

    def handed_out(self, notebook: Notebook) -> Handout:
        """The build's whose blank has the most cells in common with it; else the newest's."""
        paper = self.paper_of(notebook)
        newest_first = (self._handout(at, paper) for at in self._holders[paper])
        return max(newest_first, key=lambda handout: handout.cells_in_common(notebook.cells))

    def to_grade(self, notebook: Notebook) -> Bundle:
        """The newest with its paper that asks for no answer which was added after the handout."""
        paper, asked = self.paper_of(notebook), set(self.handed_out(notebook).answer_names)
        return next(
            self._bundles[at]
            for at in self._holders[paper]
            if asked.issuperset(self._handout(at, paper).answer_names)
        )

    def _unpacked(self, build: int, paper: Paper) -> Handout:
        return self._bundles[build].paper(paper.variant).handout
