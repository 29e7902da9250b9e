"""The master in one language, with each cell's place in it and its mistakes named by cell."""

import ast
import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import yaml
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from otter.assign.blocks import (
    BlockType,
    extract_all_fenced_otter_cells,
    get_cell_config,
    is_assignment_config_cell,
    is_block_boundary_cell,
)
from otter.assign.question_config import QuestionConfig
from otter.assign.solutions import replace_solutions
from otter.assign.utils import AssignNotebookFormatException, is_ignore_cell

from attention_grader.build.course import MASTER, read_text
from attention_grader.build.markup import MarkupError, fill, in_language
from attention_grader.errors import UserError
from attention_grader.text import Language

_CELL_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_QUESTION_NAME = re.compile(r"[\w-]+")
_SECRET_MARKER = re.compile(r"# ?(BEGIN )?SOLUTION\b|^# HIDDEN\s*$|# BEGIN TEST CONFIG", re.M)
_DATA_FILE_KEYS = ("files", "autograder_files", "student_files", "config_file")


@dataclass
class MasterQuestion:
    name: str
    # Its first cell, counted from 1 as Jupyter's status bar does.
    number: int
    manual: bool
    # As the master states them, in any of Otter's forms.
    points: object
    # The cells in each block. Those in no inner block are under `BlockType.QUESTION`.
    cells: dict[BlockType, list[NotebookNode]] = field(
        default_factory=lambda: {block: [] for block in BlockType}
    )

    def sources(self, block: BlockType, kind: str) -> list[str]:
        return [cell.source for cell in self.cells[block] if cell.cell_type == kind]

    def error(self, problem: str) -> UserError:
        return UserError(f"{MASTER}, question {self.name} (from cell {self.number}): {problem}")


@dataclass
class Master:
    cells: list[NotebookNode] = field(default_factory=list)
    questions: dict[str, MasterQuestion] = field(default_factory=dict)


def read_master(course: Path) -> list[dict[str, Any]]:
    """The master's cells as saved. nbformat would make up random ids for those that have none."""
    try:
        cells = json.loads(read_text(course, MASTER))["cells"]
        return [{**cell, "source": "".join(cell["source"])} for cell in cells]
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{MASTER} is not a notebook ({error}). Save it from Jupyter again, or restore it."
        ) from None


def render(saved: list[dict[str, Any]], language: Language, fields: Mapping[str, str]) -> Master:
    reader = _Reader()
    for number, original in enumerate(saved, 1):
        try:
            for cell in _rendered(original, language, fields):
                reader.add(cell, number)
        except (MarkupError, AssignNotebookFormatException) as error:
            within = f" (question {reader.question.name})" if reader.question else ""
            raise UserError(f"{MASTER}, cell {number}{within}: {error}") from None
    if reader.question:
        raise reader.question.error("it never ends. Add a raw cell `# END QUESTION`.")
    return reader.master


def _rendered(
    original: dict[str, Any], language: Language, fields: Mapping[str, str]
) -> Iterator[NotebookNode]:
    """A fresh cell without outputs; several, if Otter's blocks are fenced inside Markdown."""
    cell = nbformat.from_dict({**original, "metadata": original.get("metadata", {})})
    if is_ignore_cell(cell):
        return
    cell.source = fill(in_language(cell.source, language), fields)
    cell_id = str(original.get("id", ""))
    if not _CELL_ID.fullmatch(cell_id):
        cell_id = hashlib.sha256(original["source"].encode()).hexdigest()[:8]
    for part in extract_all_fenced_otter_cells([cell]):
        part.id = cell_id
        if part.cell_type == "code":
            part.update(outputs=[], execution_count=None)
        yield part


class _Reader:
    """Follows Otter's blocks through the cells."""

    def __init__(self) -> None:
        self.master = Master()
        self.question: MasterQuestion | None = None
        self._open: list[BlockType] = []
        self._ids: set[str] = set()

    def add(self, cell: NotebookNode, number: int) -> None:
        block = self._open[-1] if self._open else None
        if not cell.source.strip() and block in (None, BlockType.TESTS):
            return
        cell.id = unique_id(cell.id, self._ids)
        self.master.cells.append(cell)
        if cell.cell_type == "raw" and self._read_marker(cell, number):
            return
        _check_cell(cell, block)
        if self.question:
            self.question.cells[block].append(cell)

    def _read_marker(self, cell: NotebookNode, number: int) -> bool:
        if is_assignment_config_cell(cell):
            _check_config(_config(cell))
            return True
        for block in BlockType:
            if is_block_boundary_cell(cell, block):
                self._begin(block, cell, number)
                return True
            if is_block_boundary_cell(cell, block, end=True):
                self._end(block)
                return True
        return False

    def _begin(self, block: BlockType, cell: NotebookNode, number: int) -> None:
        depth = 0 if block is BlockType.QUESTION else 1
        if len(self._open) > depth:
            raise MarkupError(f"add a raw cell `# END {self._open[-1].name}` above this one.")
        if len(self._open) < depth:
            raise MarkupError("add a raw cell `# BEGIN QUESTION`, with a name, above this one.")
        self._open.append(block)
        if block is BlockType.QUESTION:
            self.question = _question(_config(cell), number)
            first = self.master.questions.setdefault(self.question.name, self.question)
            if first is not self.question:
                raise MarkupError(f"cell {first.number} has a question of this name. Rename one.")

    def _end(self, block: BlockType) -> None:
        if block not in self._open:
            raise MarkupError(f"nothing began. Add a raw cell `# BEGIN {block.name}` above.")
        if (inner := self._open.pop()) is not block:
            raise MarkupError(f"add a raw cell `# END {inner.name}` above this one.")
        if block is BlockType.QUESTION:
            self.question = None


def unique_id(wanted: str, taken: set[str]) -> str:
    """Claim `wanted`, or the first free id that is derived from it."""
    cell_id, count = wanted, 1
    while cell_id in taken:
        count += 1
        cell_id = f"{wanted[:56]}-{count}"
    taken.add(cell_id)
    return cell_id


def _config(cell: NotebookNode) -> dict[str, Any]:
    try:
        config = get_cell_config(cell)
    except yaml.YAMLError:
        config = None
    if not isinstance(config, dict):
        raise MarkupError("write each setting below the first line as `key: value`.")
    return config


def _question(config: dict[str, Any], number: int) -> MasterQuestion:
    name = config.get("name")
    if not (isinstance(name, str) and _QUESTION_NAME.fullmatch(name)):
        raise MarkupError("add a line such as `name: my_question`, of letters, digits and `_`.")
    known = QuestionConfig.__annotations__
    if unknown := [key for key in config if key not in known]:
        raise MarkupError(f"Otter has no setting `{unknown[0]}`. Use: {', '.join(known)}.")
    return MasterQuestion(name, number, bool(config.get("manual")), config.get("points"))


def _check_config(config: dict[str, Any]) -> None:
    if config.get("tests") != {"ok_format": False}:
        raise MarkupError("tests must be functions. Restore `tests: {ok_format: false}`.")
    for key in _DATA_FILE_KEYS:
        if config.get(key):
            raise MarkupError(f"`{key}` is not supported. Put the data in a code cell instead.")


def _check_cell(cell: NotebookNode, block: BlockType | None) -> None:
    if cell.cell_type != "code":
        if re.match(r"# (BEGIN|END) (QUESTION|PROMPT|SOLUTION|TESTS)\s*$", cell.source, re.M):
            raise MarkupError("Otter reads its markers from raw cells. Make this a raw cell.")
        if block is BlockType.TESTS:
            raise MarkupError("only code cells can be tests. Move this cell, or make it code.")
        return
    if re.match(r"# (BEGIN|END) (QUESTION|TESTS)\s*$", cell.source, re.M):
        raise MarkupError("Otter reads its markers from raw cells. Make this a raw cell.")
    tree = _parse(cell.source)
    if block is BlockType.TESTS:
        _check_test(tree)
    elif block is BlockType.SOLUTION:
        _check_solution(cell.source)
    elif marker := _SECRET_MARKER.search(cell.source):
        raise MarkupError(
            f"`{marker[0].strip()}` has no effect here, so students would see this cell. Put it "
            "between raw cells `# BEGIN SOLUTION` and `# END SOLUTION`, or those of the tests."
        )


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        python = TransformerManager().transform_cell(source)
    try:
        return ast.parse(python)
    except SyntaxError as error:
        line = (error.text or "").strip()
        raise MarkupError(f"{error.msg} in `{line}`. Mend that line.") from None


def _check_test(tree: ast.Module) -> None:
    statements = [node for node in tree.body if not _is_text(node)]
    if not (1 <= len(statements) <= 2 and isinstance(statements[0], ast.FunctionDef)):
        raise MarkupError(
            "a test cell holds one function, such as `def test_total(total):`, and at most one "
            "call of it. Move imports and assertions into the function."
        )


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _check_solution(source: str) -> None:
    try:
        replace_solutions(source.splitlines(), "python")
    except AssertionError:
        raise MarkupError(
            "give each `# BEGIN SOLUTION` line in this cell its own `# END SOLUTION` line."
        ) from None
