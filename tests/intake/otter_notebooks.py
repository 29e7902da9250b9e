"""An ordinary Otter master, the notebook that stock Otter makes of it, and our handout."""

from decimal import Decimal

import nbformat
import otter.assign
from msgspec.structs import replace
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_raw_cell as raw

from attention_grader.compiling.assign import KERNEL, assign, plain_cells
from attention_grader.compiling.manual import prompts, question_cells
from attention_grader.compiling.master import read_master, render
from attention_grader.compiling.rubric_files import RubricFiles
from attention_grader.intake.models import Handout
from attention_grader.intake.stamp import Stamp
from tests.records import RUBRIC

POLICY = "Work alone, and hand this notebook in before the lab on Friday. Late work loses points."
RAIN = {
    "q1": "**Question 1.** Set `answer` to the rain that fell in the wettest month of the year.",
    "plot": "**Question 2.** Draw the monthly rain as a bar chart, with labels on both axes.",
    "why": "Explain your answer.",
    "q4": "**Question 4.** Convert the table from inches to millimetres, and keep it in place.",
    "why_not": "Explain your answer.",
}
MANUAL = ("plot", "why", "why_not")


def master(asked=RAIN):
    solutions = {
        "q1": code("answer = 7 # SOLUTION"),
        "plot": code("print(rain) # SOLUTION"),
        "q4": code("rain[0] = 25.4 # SOLUTION"),
    }
    config = "# ASSIGNMENT CONFIG\nrun_tests: false\ntests:\n  ok_format: false"
    cells = [raw(f"{config}\ninit_cell: false\nexport_cell: false"), markdown(POLICY)]
    cells.append(code("rain = [1, 7]"))
    for name, prompt in asked.items():
        solution = solutions.get(name) or markdown("It is the monsoon.")
        cells += [
            raw(f"# BEGIN QUESTION\nname: {name}\nmanual: {name in MANUAL}"),
            markdown(prompt),
        ]
        cells += [raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")]
        if name not in MANUAL:
            test = code(f"def test_{name}(rain):\n    assert rain")
            cells += [raw("# BEGIN TESTS"), test, raw("# END TESTS")]
        cells.append(raw("# END QUESTION"))
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def stock_notebook(folder, asked=RAIN):
    """With Otter's first and last cells, and with ids of its own."""
    notebook = master(asked)
    notebook.cells[0].source = notebook.cells[0].source.partition("\ninit_cell")[0]
    nbformat.write(notebook, folder / "hw.ipynb")
    otter.assign.main(
        str(folder / "hw.ipynb"), str(folder / "out"), no_pdfs=True, no_run_tests=True
    )
    return nbformat.read(folder / "out/student/hw.ipynb", 4)


def our_handout(folder):
    """With the notebook that we hand out."""
    nbformat.write(master(), folder / "hw.ipynb")
    stamp = Stamp("hw", 0, "abc123", "en")
    edition = assign(
        render("hw.ipynb", read_master(folder, "hw.ipynb"), stamp, {}, ["en"]), "hw", "en"
    )
    section = replace(RUBRIC.sections["oral"], questions=dict.fromkeys(MANUAL, Decimal(1)))
    files = RubricFiles(replace(RUBRIC, sections={"manual": section}, from_otter=True), {}, {}, {})
    handout = Handout(
        "hw",
        0,
        "abc123",
        edition.answer_names,
        {"en": plain_cells(edition.student)},
        edition.written_cells,
        question_cells(edition, files),
        prompts(edition, files),
    )
    return handout, edition.student
