"""The blank template as a course to edit. It has nothing to do with attention."""

import nbformat

from attention_grader.compiling.dist import build
from attention_grader.grading.engine import Engine
from attention_grader.intake.collect import single
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from tests.compiling.courses import Course, code
from tests.submitting import grade_upload

CHAPTER = "solutions/chapter.py"
MESSAGES = "solutions/messages.yaml"


class Tiny(Course):
    def __init__(self, path):
        super().__init__(path, template="blank")

    def append(self, name, text):
        (self.path / name).parent.mkdir(exist_ok=True)
        with (self.path / name).open("a", encoding="utf-8") as file:
            file.write(text)

    def line_of(self, name, text):
        lines = (self.path / name).read_text(encoding="utf-8").splitlines()
        return f"{name}, line {next(at for at, line in enumerate(lines, 1) if text in line)}"

    def add_cells(self, cells):
        self.splice("hand-in", lambda last: [*cells, last])

    def build(self, variant=0):
        self.bundle = build(self.path, self.path / "dist", variant).bundle
        return self.bundle

    def submission(self, answer, name="ada"):
        """The last build's solution, with a last cell."""
        notebook = nbformat.read(min((self.path / "dist/solution").iterdir()), 4)
        notebook.cells.append(code(answer))
        nbformat.write(notebook, self.path / f"{name}.ipynb")
        return self.path / f"{name}.ipynb"

    def graded(self, answer):
        with Engine(self.bundle) as engine:
            findings = grade_upload(engine, single(self.submission(answer)))
        return score(self.bundle.rubric, findings, Marks())
