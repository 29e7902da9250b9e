"""The master in one language, with each cell's place in it and its mistakes named by cell."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from otter.assign import Assignment
from otter.assign.blocks import (
    BlockType,
    extract_all_fenced_otter_cells,
    is_assignment_config_cell,
    is_block_boundary_cell,
)
from otter.assign.question_config import QuestionConfig
from otter.assign.utils import AssignNotebookFormatException, is_ignore_cell

from attention_grader.compiling.course import read_text
from attention_grader.compiling.master.cells import (
    FUNCTION_TESTS,
    check_assignment_settings,
    check_cell,
    function_in_test,
    read_settings,
    settings_of_test,
    with_safe_messages,
)
from attention_grader.compiling.master.markup import MarkupError, fill, in_language, keys_in_context
from attention_grader.errors import Problems, UserError
from attention_grader.intake.stamp import Stamp
from attention_grader.text import Language

_CELL_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_MARKER = re.compile(r"\A# (BEGIN|END) (QUESTION|TESTS)|\A# (BEGIN|END) SOLUTION\s*\Z")
_QUESTION_NAME = re.compile(r"[\w-]+")


@dataclass
class MasterQuestion:
    # The master's, in the course folder.
    path: str
    name: str
    # Its first cell, counted from 1 as Jupyter's status bar does.
    number: int
    manual: bool
    # As its first cell states them, if it does.
    points: float | None
    # What its tests state, added up.
    test_points: float = 0
    # The source of each test function, by name.
    tests: dict[str, str] = field(default_factory=dict)
    # The cells in each block. Those in no inner block are under `BlockType.QUESTION`.
    cells: dict[BlockType, list[NotebookNode]] = field(
        default_factory=lambda: {block: [] for block in BlockType}
    )

    def sources(self, block: BlockType, kind: str) -> list[str]:
        return [cell.source for cell in self.cells[block] if cell.cell_type == kind]

    def error(self, problem: str) -> UserError:
        return UserError(f"{self.path}, question {self.name} (from cell {self.number}): {problem}")


@dataclass
class Master:
    path: str
    cells: list[NotebookNode] = field(default_factory=list)
    questions: dict[str, MasterQuestion] = field(default_factory=dict)
    # Each cell's number in the saved master, by id.
    numbers: dict[str, int] = field(default_factory=dict)
    # Wherever a key was filled in: the answer's name, and the text there.
    printed_keys: list[tuple[str, str]] = field(default_factory=list)

    @property
    def owners(self) -> dict[str, MasterQuestion]:
        """The question that each cell is in, by the cell's id."""
        return {
            cell.id: question
            for question in self.questions.values()
            for cells in question.cells.values()
            for cell in cells
        }


@dataclass(frozen=True)
class SavedMaster:
    """As it is in its file, with every language and no field filled in."""

    path: str
    cells: list[dict[str, Any]]
    metadata: dict[str, Any]


def read_master(course: Path, path: str) -> SavedMaster:
    """Without nbformat, which would make up random ids for the cells that have none."""
    try:
        notebook = json.loads(read_text(course, path))
        cells = [
            {
                "id": cell.get("id", ""),
                "cell_type": cell["cell_type"],
                "source": "".join(cell["source"]).replace("\r\n", "\n"),
                "metadata": cell.get("metadata", {}),
                "outputs": cell.get("outputs") or [],
                **({"attachments": cell["attachments"]} if cell.get("attachments") else {}),
            }
            for cell in notebook["cells"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} is not a notebook ({error}). Save it from Jupyter again, or restore it."
        ) from None
    metadata = notebook.get("metadata")
    return SavedMaster(path, cells, metadata if isinstance(metadata, dict) else {})


def render(
    saved: SavedMaster,
    stamp: Stamp,
    fields: Mapping[str, str],
    languages: Collection[Language],
) -> Master:
    """The master in the stamp's language."""
    reader, problems = MasterReader(saved.path), Problems()

    def filled(original: dict[str, Any]) -> str:
        source = in_language(original["source"], stamp.language, languages)
        text = fill(source, fields)
        reader.master.printed_keys += keys_in_context(source, fields)
        return text

    reader.read(saved.cells, filled, problems)
    if not reader.configured:
        problems.add(
            f"{saved.path} has lost its first cell. Restore the raw cell `# ASSIGNMENT CONFIG`, "
            f"with `init_cell: false`, `export_cell: false` and `{FUNCTION_TESTS}` on lines below."
        )
    problems.stop_if_any()
    # Without a stamp, another assignment's notebook could be taken for a poor one of this.
    if not any(str(stamp) in cell.source for cell in reader.master.cells):
        reader.add(stamp_cell(stamp, "stamp"), len(saved.cells) + 1)
    return reader.master


def stamp_cell(stamp: Stamp, cell_id: str) -> NotebookNode:
    cell: NotebookNode = nbformat.v4.new_markdown_cell(f"<small>{stamp}</small>", id=cell_id)
    return cell


def _rendered(original: dict[str, Any], source: str) -> Iterator[NotebookNode]:
    """A fresh cell without outputs; several, if Otter's blocks are fenced inside Markdown."""
    cell = nbformat.from_dict({**original, "source": source, "outputs": None})
    del cell["outputs"]
    cell_id = str(original["id"])
    if not _CELL_ID.fullmatch(cell_id):
        cell_id = hashlib.sha256(original["source"].encode()).hexdigest()[:8]
    for part in extract_all_fenced_otter_cells([cell]):
        part.id = cell_id
        if part.cell_type == "code":
            part.update(outputs=[], execution_count=None)
        yield part


class MasterReader:
    """Follows Otter's blocks through the cells. The last four methods hold a course's own rules."""

    def __init__(self, path: str) -> None:
        self.master = Master(path)
        self.question: MasterQuestion | None = None
        self.configured = False
        self._open: list[BlockType] = []
        self._ids: set[str] = set()

    def read(
        self,
        cells: list[dict[str, Any]],
        source_of: Callable[[dict[str, Any]], str],
        problems: Problems,
    ) -> None:
        for number, original in enumerate(cells, 1):
            try:
                if not is_ignore_cell(NotebookNode(source=original["source"])):
                    for cell in _rendered(original, source_of(original)):
                        self.add(cell, number, original["outputs"])
            except (MarkupError, AssignNotebookFormatException) as error:
                within = f" (question {self.question.name})" if self.question else ""
                problems.add(f"{self.master.path}, cell {number}{within}: {error}")
                if original["cell_type"] == "raw" or _MARKER.search(original["source"]):
                    # With a block's marker astray, every later cell would seem misplaced.
                    problems.stop_if_any()
        if self.question:
            problems.add(self.question.error("it never ends. Add a raw cell `# END QUESTION`."))

    def add(self, cell: NotebookNode, number: int, outputs: Sequence[Any] = ()) -> None:
        block = self._open[-1] if self._open else None
        if not cell.source.strip() and block in (None, BlockType.TESTS):
            return
        cell.id = unique_id(cell.id, self._ids)
        self.master.cells.append(cell)
        self.master.numbers[cell.id] = number
        if cell.cell_type == "raw" and self._read_marker(cell, number):
            return
        self.check(cell, block)
        if self.question and block:
            self.question.cells[block].append(cell)
            if block is BlockType.TESTS:
                self.add_test(self.question, cell, outputs)

    def _read_marker(self, cell: NotebookNode, number: int) -> bool:
        if is_assignment_config_cell(cell):
            self.configure(cell)
            self.configured = True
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
            self.question = self.new_question(cell.source, number)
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

    def configure(self, cell: NotebookNode) -> None:
        check_assignment_settings(read_settings(cell.source, Assignment.__annotations__))

    def new_question(self, source: str, number: int) -> MasterQuestion:
        settings = read_settings(source, QuestionConfig.__annotations__)
        name, is_manual = settings.get("name"), bool(settings.get("manual"))
        if not (isinstance(name, str) and _QUESTION_NAME.fullmatch(name)):
            raise MarkupError("add a line such as `name: my_question`, of letters, digits and `_`.")
        return MasterQuestion(self.master.path, name, number, is_manual, settings.get("points"))

    def check(self, cell: NotebookNode, block: BlockType | None) -> None:
        check_cell(cell, block)

    def add_test(
        self, question: MasterQuestion, cell: NotebookNode, outputs: Sequence[Any]
    ) -> None:
        name, source = function_in_test(cell.source)
        if name in question.tests:
            raise MarkupError(f"two tests share the name {name}, so one would be lost. Rename one.")
        question.tests[name] = source
        question.test_points += settings_of_test(cell.source).get("points") or 0
        cell.source = with_safe_messages(cell.source)


def unique_id(wanted: str, taken: set[str]) -> str:
    """Claim `wanted`, or the first free id that is derived from it."""
    cell_id, count = wanted, 1
    while cell_id in taken:
        count += 1
        cell_id = f"{wanted[:56]}-{count}"
    taken.add(cell_id)
    return cell_id
