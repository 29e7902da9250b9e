"""An ordinary Otter master, the notebook that stock Otter makes of it, and our handout."""

import nbformat
import otter.assign
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_raw_cell as raw

from attention_grader.compiling.master.assign import KERNEL
from tests.from_otter.masters import Course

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
    cells = [markdown(POLICY), code("rain = [1, 7]")]
    for name, prompt in asked.items():
        solution = solutions.get(name) or markdown("It is the monsoon.")
        cells += [
            raw(f"# BEGIN QUESTION\nname: {name}\nmanual: {name in MANUAL}"),
            markdown(prompt),
        ]
        cells += [raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")]
        if name not in MANUAL:
            test = code("assert answer == 7" if name == "q1" else "assert rain[0] > 25")
            cells += [raw("# BEGIN TESTS"), test, raw("# END TESTS")]
        cells.append(raw("# END QUESTION"))
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def stock_notebook(folder, asked=RAIN, name="hw.ipynb"):
    nbformat.write(master(asked), folder / name)
    otter.assign.main(str(folder / name), str(folder / "out"), no_pdfs=True, no_run_tests=True)
    return nbformat.read(folder / "out/student" / name, 4)


def our_handout(folder):
    """With the notebook that we hand out."""
    (folder / "source").mkdir()
    nbformat.write(master(), folder / "source/hw.ipynb")
    course = Course(folder / "source/hw.ipynb")
    return course.built.bundle.handout, nbformat.read(course.student, 4)
