"""Who handed in what, and the notebook once it has been read."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct

from attention_grader.text import Language, Text


class Person(Struct, frozen=True, omit_defaults=True):
    """`id` is the same in every download, since results and marks are kept under it."""

    id: str
    name: str = ""
    student_id: str = ""
    email: str = ""
    # An LMS's own keys, such as {"canvas": "4101"} or {"gradescope": "310000001"}.
    lms_ids: dict[str, str] = {}


Source = Literal["gradescope", "canvas", "moodle", "blackboard", "brightspace", "files"]


class HandedIn(Struct, frozen=True, omit_defaults=True):
    """What a download says about when an upload arrived."""

    source: Source = "files"
    # Without a zone where the download gives none.
    time: datetime | None = None
    # Greater for a later upload from the same source; empty where the source does not tell.
    order: tuple[int, ...] = ()
    # The LMS's own flag.
    late: bool = False
    # Canvas's number for each file, by name. Feedback goes back under one of them.
    files: tuple[tuple[str, int], ...] = ()


class Cell(Struct, frozen=True):
    kind: Literal["code", "markdown", "raw"]
    source: str
    id: str = ""


class Paper(NamedTuple):
    """Which questions and numbers a notebook has. See `Handout`."""

    variant: int
    draw: str


class QuestionCells(Struct, frozen=True):
    """A manual question's cells in the blank notebook, by index."""

    start: int
    end: int
    # Those that are there to be filled in.
    answers: tuple[int, ...]

    @property
    def places(self) -> range:
        return range(self.start, self.end)


class Figure(Struct, frozen=True):
    media_type: str
    data: bytes
    format: int = 1


class Handout(Struct, frozen=True):
    """What the build gave to students: enough to recognise a notebook and find its answers."""

    name: str
    variant: int
    # Six hex digits that tell two draws with one variant number apart.
    draw: str
    # The names that students are asked to define.
    answer_names: tuple[str, ...]
    # The blank student notebook.
    cells: dict[Language, tuple[Cell, ...]]
    # For each written question, the index of its answer cell in `cells`.
    written_cells: dict[str, int]
    # The manual questions whose answer is all their cells, code and figures too.
    question_cells: dict[str, QuestionCells] = {}
    # If stock Otter can hand the assignment out too, with no stamp: the cells that ask a question.
    prompts: tuple[int, ...] = ()
    # The files that students write themselves, and hand in beside the notebook.
    handed_in: tuple[str, ...] = ()
    # The course's data files, or the largest of very many. An uploaded copy is never used.
    data_files: tuple[str, ...] = ()

    @property
    def paper(self) -> Paper:
        return Paper(self.variant, self.draw)

    def cells_in_common(self, cells: Iterable[Cell]) -> int:
        blank = {cell.source.strip() for own in self.cells.values() for cell in own}
        return len(blank.intersection(cell.source.strip() for cell in cells))

    @property
    def code(self) -> list[str]:
        return [
            cell.source for cells in self.cells.values() for cell in cells if cell.kind == "code"
        ]


@dataclass(frozen=True)
class Papers:
    """Those that a submission may be. A handout is made only when it is asked for."""

    held: Collection[Paper]
    handout: Callable[[Paper], Handout]
    # The variant that a roster gave the submitter.
    assigned: int | None = None

    @property
    def any_handout(self) -> Handout:
        return self.handout(next(iter(self.held)))

    @classmethod
    def only(cls, handout: Handout) -> "Papers":
        return cls([handout.paper], lambda _: handout)


class Notebook(Struct, frozen=True):
    filename: str
    language: Language
    cells: tuple[Cell, ...]
    # The student's own files to put in the scratch folder, by safe relative path.
    helpers: dict[str, bytes] = {}
    # Markdown answers by manual question. An untouched placeholder is left out.
    written: dict[str, str] = {}
    notes: tuple[Text, ...] = ()
    needs_a_look: bool = False
    # No answer has a line of the student's own, and nothing is written.
    untouched: bool = False
    # Its `Paper`. Notebooks that were stored when a sitting had only one do not say.
    variant: int | None = None
    draw: str = ""
    # Those that `written` refers to, by name. The record stores each by itself, and not here.
    figures: dict[str, Figure] = {}

    @property
    def code(self) -> dict[int, str]:
        """Code cells by their number, counted from 1 over all cells."""
        numbered = enumerate(self.cells, start=1)
        return {number: cell.source for number, cell in numbered if cell.kind == "code"}


class RefusalError(Exception):
    """The submission cannot be graded. That is a result, not an error of the command."""

    def __init__(
        self,
        status: Literal["unreadable", "wrong-variant"],
        message: Text,
        language: Language | None = None,
    ) -> None:
        super().__init__(message.en)
        self.status = status
        self.message = message
        self.language = language
