"""An ordinary master, read by Otter's rules. Only what would harm students is an obstacle."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from otter.assign.blocks import BlockType

from attention_grader.compiling.from_otter.settings import (
    Settings,
    for_assign,
    group,
    with_config_file,
)
from attention_grader.compiling.from_otter.unsafe_calls import unsafe_calls
from attention_grader.compiling.master.cells import (
    check_markers,
    check_nothing_hidden,
    read_settings,
    with_safe_messages,
)
from attention_grader.compiling.master.markup import MarkupError
from attention_grader.compiling.master.reading import (
    Master,
    MasterQuestion,
    MasterReader,
    SavedMaster,
    read_master,
)
from attention_grader.compiling.materials.gathering import Materials, gather_materials
from attention_grader.compiling.materials.imports import imports_in
from attention_grader.errors import Problems, UserError

_QUESTION_NAME = re.compile(r"[^\\/\"'\x00-\x1f]{1,100}")


@dataclass(frozen=True)
class OtterMaster:
    master: Master
    settings: Settings
    materials: Materials


def read_otter_master(folder: Path, path: str, problems: Problems) -> OtterMaster:
    """`path` is from `folder`. Obstacles go to `problems`, unless they end the reading."""
    saved = read_master(folder, path)
    _check_is_python(saved)
    beside = (folder / path).parent.resolve()
    reader = _OtterReader(path, beside)
    with problems.noting():
        reader.read(saved.cells, lambda cell: cell["source"], problems)
        if not reader.master.questions:
            raise UserError(
                f"{path} has no questions. Otter's are between raw cells `# BEGIN QUESTION` and "
                "`# END QUESTION`. Name the master, and not a notebook that was made from it."
            )
    imports = imports_in(cell["source"] for cell in saved.cells if cell["cell_type"] == "code")
    materials = gather_materials(reader.settings, beside, imports, problems)
    config = f"# ASSIGNMENT CONFIG\n{json.dumps(for_assign(reader.settings), default=str)}"
    first = NotebookNode(cell_type="raw", id="otter-settings", metadata={}, source=config)
    reader.master.cells[:] = [
        first,
        *(c for c in reader.master.cells if c.id not in reader.configs),
    ]
    return OtterMaster(reader.master, reader.settings, materials)


def _check_is_python(saved: SavedMaster) -> None:
    language = group(saved.metadata, "kernelspec").get("language")
    if str(language or "python").lower() != "python":
        raise UserError(f"{saved.path} is in {language}. Only Python notebooks can be graded.")


class _OtterReader(MasterReader):
    def __init__(self, path: str, folder: Path) -> None:
        super().__init__(path)
        self._folder = folder
        self.settings: Settings = {}
        # The ids of the cells that hold them.
        self.configs: set[str] = set()

    def configure(self, cell: NotebookNode) -> None:
        self.configs.add(cell.id)
        try:
            self.settings = {**self.settings, **read_settings(cell.source)}
            self.settings = with_config_file(self.settings, self._folder)
        except UserError as error:
            raise MarkupError(str(error)) from None

    def new_question(self, source: str, number: int) -> MasterQuestion:
        settings = read_settings(source)
        if not (isinstance(name := settings.get("name"), str) and _QUESTION_NAME.fullmatch(name)):
            raise MarkupError("add a line such as `name: q1`, without quotes or slashes in it.")
        # A list or `each` is for its tests, which Otter works out.
        points = settings.get("points")
        points = points if type(points) in (int, float) else None
        return MasterQuestion(self.master.path, name, number, bool(settings.get("manual")), points)

    def check(self, cell: NotebookNode, block: BlockType | None) -> None:
        check_markers(cell, block)
        if not self.settings.get("strip_solutions_from_all_cells"):
            check_nothing_hidden(cell, block)

    def add_test(
        self, question: MasterQuestion, cell: NotebookNode, outputs: Sequence[Any]
    ) -> None:
        try:
            tree = ast.parse(cell.source)
        except (SyntaxError, ValueError) as error:
            raise MarkupError(f"this test is not Python ({error}). Mend it.") from None
        for problem in unsafe_calls(tree):
            raise MarkupError(problem)
        if group(self.settings, "tests").get("ok_format", True):
            # They are what the test expects.
            cell.outputs = nbformat.from_dict([*outputs])
        else:
            cell.source = with_safe_messages(cell.source)
