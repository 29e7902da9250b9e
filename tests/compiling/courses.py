"""A course folder to edit, as an instructor would."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_raw_cell as raw

from attention_grader.compiling.compiler import compile_course
from attention_grader.compiling.course import POINTS, SECRET, find_master, init
from attention_grader.errors import UserError

ROOT = Path(__file__).parents[2]
MASTER = "assignment/chapter3.ipynb"


class Course:
    def __init__(
        self, path, secret="a fixed secret, so that every run draws alike", template="chapter3"
    ):
        self.path = path
        init(path, template)
        self.master_file = path / find_master(path)
        (path / SECRET).write_text(secret, encoding="utf-8")

    def edit(self, name, old, new):
        text = (self.path / name).read_text(encoding="utf-8")
        assert old in text
        (self.path / name).write_text(text.replace(old, new, 1), encoding="utf-8")

    def master(self):
        return nbformat.read(self.master_file, 4)

    def number(self, cell_id):
        return [cell.id for cell in self.master().cells].index(cell_id) + 1

    def splice(self, cell_id, change):
        """Replace one cell with the cells that `change` makes of it."""
        master, index = self.master(), self.number(cell_id) - 1
        master.cells[index : index + 1] = change(master.cells[index])
        nbformat.write(master, self.master_file)

    def edit_cell(self, cell_id, old, new):
        def change(cell):
            assert old in cell.source
            cell.source = cell.source.replace(old, new, 1)
            return [cell]

        self.splice(cell_id, change)

    def insert(self, cells):
        """Add cells above the lab."""
        self.splice("lab", lambda lab: [*cells, lab])

    def give_a_point(self, name, scored_by="autograder"):
        self.edit(POINTS, "\npoints: 10\n", "\npoints: 11\n")
        section = (
            "sections:\n  extra:\n    title: {en: Extra, zh: 附加题}\n    points: 1\n"
            f"    questions: {{{name}: 1}}\n    minimum: all\n    scored_by: {scored_by}\n"
            "    route: lab\n"
        )
        self.edit(POINTS, "sections:\n", section)

    def compile(self, variant=0):
        return compile_course(self.path, variant)

    def refusal(self, action=None):
        with pytest.raises(UserError) as raised:
            (action or self.compile)()
        return str(raised.value)


def question(*tests, solution="total = 6 * 7  # SOLUTION", settings="", prompt="What is it?"):
    """The cells of an ordinary Otter question named `total`."""
    return [
        raw(f"# BEGIN QUESTION\nname: total\n{settings}"),
        markdown(prompt),
        raw("# BEGIN SOLUTION"),
        code(solution),
        raw("# END SOLUTION"),
        raw("# BEGIN TESTS"),
        *map(code, tests or [case("right")]),
        raw("# END TESTS"),
        raw("# END QUESTION"),
    ]


def case(name, settings="", body="assert total == 42"):
    config = f'""" # BEGIN TEST CONFIG\n{settings}\n""" # END TEST CONFIG\n' if settings else ""
    return f"{config}def test_{name}(total):\n    {body}"
