"""A sitting's builds, and which of them a notebook was handed out by."""

from collections.abc import Sequence

from attention_grader.grading.bundle import Bundle
from attention_grader.intake.models import Notebook


class Rebuilds:
    def __init__(self, oldest_first: Sequence[Bundle]) -> None:
        self.present = oldest_first[-1]
        self._bundles = oldest_first
        self._sources = [
            {cell.source for cells in bundle.handout.cells.values() for cell in cells}
            for bundle in oldest_first
        ]

    def handed_out(self, notebook: Notebook) -> Bundle:
        """The build whose blank notebook has the most cells in common with it; else the newest."""
        own = {cell.source for cell in notebook.cells}
        newest_first = reversed(range(len(self._bundles)))
        return self._bundles[max(newest_first, key=lambda at: len(own & self._sources[at]))]

    def to_grade(self, notebook: Notebook) -> Bundle:
        """The newest that asks for no answer which was added after the notebook was handed out."""
        asked = set(self.handed_out(notebook).handout.answer_names)
        newest_first = reversed(self._bundles)
        return next(each for each in newest_first if asked.issuperset(each.handout.answer_names))
