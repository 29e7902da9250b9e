"""What any sheet says about one student, and the list of what is wrong with the sheets."""

import re
from dataclasses import dataclass, field

from attention_grader import limits
from attention_grader.errors import UserError
from attention_grader.marking.identity import SUBMISSION_PREFIX
from attention_grader.marking.snapshot import Snapshot
from attention_grader.tables.cells import Table, fold


@dataclass(frozen=True)
class Row:
    table: str
    # Counted from 1, as a spreadsheet shows it.
    number: int
    # What the row calls the student, the surest first.
    names: tuple[str, ...]
    # Blank cells are absent.
    credits: dict[str, float]
    comments: dict[str, str]
    snapshot: Snapshot | None = None
    # Questions whose mark was given on Gradescope.
    from_gradescope: frozenset[str] = frozenset()
    marker: str = ""
    full_name: str = ""

    @property
    def personal_names(self) -> tuple[str, ...]:
        """A group shares its submission id, so that serves only where the row has nothing else."""
        own = tuple(name for name in self.names if not name.startswith(SUBMISSION_PREFIX))
        return own or self.names

    @property
    def place(self) -> str:
        return f"{self.table}, row {self.number}"


@dataclass
class Reading:
    """Problems are gathered, so that one run names every bad row."""

    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def complain(self, table: Table, index: int, problem: str) -> None:
        self.problems.append(f"{table.name}, row {index + 1}: {problem}")

    def add(self, row: Row) -> None:
        self.rows.append(row)
        if any(len(comment) > limits.COMMENT_CHARS for comment in row.comments.values()):
            self.problems.append(
                f"{row.place}: the comment is over {limits.COMMENT_CHARS} characters. Shorten it."
            )

    def refuse_if_wrong(self, consequence: str) -> None:
        if self.problems:
            raise UserError("\n".join([*self.problems, consequence]))


def column_key(heading: str) -> str:
    """The same for `oral_1`, `Oral 1` and `ORAL1`."""
    return re.sub(r"[\W_]+", "", fold(heading))


def quoted(cell: str) -> str:
    """A cell for a message: short, and with no character that a terminal would obey."""
    return repr(cell if len(cell) <= 60 else cell[:59] + "…")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
