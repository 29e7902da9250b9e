"""Handed-out notebooks, filled in and changed as a student would, and run in a real kernel."""

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from attention_grader.intake.models import Cell, Notebook
from attention_grader.intake.packed_checks import without_packed_checks


def filled_in(dist, language="en", name="chapter3", *, filled=True):
    notebook = nbformat.read(dist / f"student/{name}-{language}.ipynb", 4)
    solution = nbformat.read(dist / f"solution/{name}-{language}.ipynb", 4)
    answers = {cell.id: cell.source for cell in solution.cells}
    for cell in notebook.cells:
        if filled and "otter_answer_cell" in cell.metadata.get("tags", ()):
            cell.source = answers[cell.id]
    return notebook


def number_of(notebook, cell_id):
    return [cell.id for cell in notebook.cells].index(cell_id) + 1


def edit(notebook, old, new):
    """In the first answer that has `old`. Returns that cell's number."""
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "code" and cell.id != "setup" and old in cell.source:
            cell.source = cell.source.replace(old, new, 1)
            return number
    raise AssertionError(f"no cell has {old!r}")


def add_cell(notebook, source, before="submit"):
    number = number_of(notebook, before)
    notebook.cells.insert(number - 1, new_code_cell(source))
    return number


def as_submitted(notebook, language="en"):
    cells = (Cell(c.cell_type, without_packed_checks(c.source), c.id) for c in notebook.cells)
    written = {f"diagnosis_{number}": "Three things." for number in range(1, 6)}
    return Notebook("work.ipynb", language, tuple(cells), written=written)


def run(notebook, folder, *, allow_errors=False):
    """Every cell's outputs, by its id."""
    resources = {"metadata": {"path": folder}}
    NotebookClient(notebook, timeout=120, resources=resources, allow_errors=allow_errors).execute()
    return {cell.id: cell.get("outputs") for cell in notebook.cells}


def final_check(outputs):
    """What it returned, and what it printed, without its line breaks."""
    *printed, result = outputs["final-check"]
    text = " ".join("".join(each.text for each in printed).split())
    return {"True": True, "False": False}[result.data["text/plain"]], text
