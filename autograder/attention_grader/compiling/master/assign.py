"""Otter Assign on one language of the master, and the last touches to what it writes."""

import contextlib
import locale
import re
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import nbformat
import otter.assign
from nbformat import NotebookNode
from otter.assign.blocks import BlockType
from otter.assign.solutions import ANSWER_CELL_TAG

from attention_grader.compiling.master.fields import PUBLIC_TESTS, packed
from attention_grader.compiling.master.reading import Master, unique_id
from attention_grader.compiling.wording import MESSAGES
from attention_grader.errors import UserError
from attention_grader.intake.models import Cell
from attention_grader.text import Language

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_ASKED = re.compile(r"^(?:(?:def|class) (\w+)|(\w[\w, ]*)(?::[^=\n]+)?= *\.\.\.)", re.MULTILINE)


@dataclass(frozen=True)
class Edition:
    """The assignment in one language."""

    master: Master
    student: NotebookNode
    solution: NotebookNode
    # The members of Otter's own autograder zip.
    otter_files: dict[str, bytes]
    # The index of the student's answer cell, by written question.
    written_cells: dict[str, int]
    # What else Otter puts beside the notebooks, such as test files, by its path in `dist/`.
    beside: dict[str, bytes]

    @property
    def tests(self) -> dict[str, str]:
        """Otter's test file for each question, hidden tests included."""
        return otter_tests_in(self.solution)

    @property
    def answer_names(self) -> tuple[str, ...]:
        sources = (c.source for c in self.student.cells if c.cell_type == "code" and is_answer(c))
        found = (
            function or targets
            for source in sources
            for function, targets in _ASKED.findall(source)
        )
        return tuple(dict.fromkeys(re.findall(r"\w+", " ".join(found))))

    def numbered(self, notebook: NotebookNode) -> tuple[Cell, ...]:
        """Its cells, padded so that "cell 42" in a grader's message is cell 42 of the master."""
        cells: list[Cell] = []
        for cell in plain_cells(notebook):
            cells += [Cell("raw", "")] * (self.master.numbers.get(cell.id, 0) - len(cells) - 1)
            cells.append(cell)
        return tuple(cells)


def assign(master: Master, assignment: str, language: Language) -> Edition:
    edition = _run_otter(master, f"{assignment}-{language}.ipynb")
    student, solution = edition.student, edition.solution
    ours = set(master.numbers)
    written = written_cells(master, student)
    # Otter leaves Markdown solutions out of the student's notebook. The rest is cell for cell.
    left_out = ours - {cell.id for cell in student.cells}
    twins = [cell for cell in solution.cells if cell.id not in left_out]
    for name, index in written.items():
        if student.cells[index].id not in ours:
            student.cells[index].source = MESSAGES("placeholder")[language]
        # Otter puts the model answer beside the placeholder. It belongs in its place.
        model = [c for c in master.questions[name].cells[BlockType.SOLUTION] if c.id in left_out]
        twins[index].source = "\n\n".join(cell.source for cell in model or [student.cells[index]])
        moved = {cell.id for cell in model}
        solution.cells = [cell for cell in solution.cells if cell.id not in moved]

    public_tests = repr(packed(otter_tests_in(student)))
    for notebook in (student, solution):
        _name_new_cells(notebook, ours)
        for cell in notebook.cells:
            cell.source = cell.source.replace(PUBLIC_TESTS, public_tests)
    return replace(edition, written_cells=written)


def as_otter_assigns(master: Master, name: str) -> Edition:
    """Stock Otter's notebooks, but with ids that are the same in every build."""
    edition = _run_otter(master, name)
    for notebook in (edition.student, edition.solution):
        _name_new_cells(notebook, set(master.numbers))
    return edition


def plain_cells(notebook: NotebookNode) -> tuple[Cell, ...]:
    return tuple(Cell(cell.cell_type, cell.source, cell.id) for cell in notebook.cells)


def otter_tests_in(notebook: NotebookNode) -> dict[str, str]:
    """The test file of each question, which Otter keeps in the metadata."""
    return dict(notebook.metadata.get("otter", {}).get("tests", {}))


def _run_otter(master: Master, name: str) -> Edition:
    with tempfile.TemporaryDirectory() as scratch, _utf8_locale():
        folder = Path(scratch).resolve()
        try:
            notebook = nbformat.v4.new_notebook(cells=master.cells)
            notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
            nbformat.write(notebook, folder / name)
            otter.assign.main(str(folder / name), scratch, no_pdfs=True, no_run_tests=True)
            [archive] = folder.glob("autograder/*.zip")
        except Exception as error:
            # Otter reports a master's faults with whatever exception is at hand.
            reason = " ".join(str(error).split())[:300]
            raise UserError(
                f"{master.path}: Otter Assign refused it: {reason}. Check the settings in the "
                "first cell and in the question that you last changed."
            ) from None
        with zipfile.ZipFile(archive) as members:
            files = {member: members.read(member) for member in members.namelist()}
        student, solution = (
            nbformat.read(folder / part / name, nbformat.NO_CONVERT)
            for part in ("student", "autograder")
        )
        beside = {
            f"{ours}/{file.relative_to(folder / otters).as_posix()}": file.read_bytes()
            for otters, ours in (("student", "student"), ("autograder", "solution"))
            for pattern in ("tests/*.py", "*.otter")
            for file in (folder / otters).glob(pattern)
        }
        return Edition(master, student, solution, files, {}, beside)


@contextlib.contextmanager
def _utf8_locale() -> Iterator[None]:
    """Otter writes its test files in the locale's encoding, which may not hold Chinese."""
    before = locale.setlocale(locale.LC_CTYPE)
    # An older macOS has no locale of this name, and uses UTF-8 as it is.
    with contextlib.suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
    try:
        yield
    finally:
        locale.setlocale(locale.LC_CTYPE, before)


def is_answer(cell: NotebookNode) -> bool:
    return ANSWER_CELL_TAG in cell.metadata.get("tags", ())


def written_cells(master: Master, student: NotebookNode) -> dict[str, int]:
    written: dict[str, int] = {}
    owners, question = master.owners, None
    for index, cell in enumerate(student.cells):
        question = owners.get(cell.id, question)
        if question and question.manual and cell.cell_type == "markdown" and is_answer(cell):
            written.setdefault(question.name, index)
    return written


def _name_new_cells(notebook: NotebookNode, ours: set[str]) -> None:
    """Replace Otter's random ids with ones that follow from the master's cell above."""
    taken, above = set(ours), "start"
    for cell in notebook.cells:
        if cell.id in ours:
            above = cell.id
        else:
            cell.id = unique_id(f"{above[:56]}-next", taken)
