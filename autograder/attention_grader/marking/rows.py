"""What any sheet says about one student, and the list of what is wrong with the sheets."""

from collections.abc import Collection
from dataclasses import dataclass, field

from msgspec import Struct

from attention_grader import limits
from attention_grader.classroom.keys import SUBMISSION_PREFIX
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.marking.snapshot import Snapshot
from attention_grader.tables.cells import Table, quoted


class Row(Struct, frozen=True):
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
    from_gradescope: Collection[str] = ()
    marker: str = ""
    # Where the row has a name, student id and email in columns of their own.
    person: Person | None = None

    @property
    def personal_names(self) -> tuple[str, ...]:
        """A group shares its submission id, so that serves only where the row has nothing else."""
        own = tuple(name for name in self.names if not name.startswith(SUBMISSION_PREFIX))
        return own or self.names

    @property
    def place(self) -> str:
        return f"{self.table}, row {self.number}"

    def has_carried(self, question: str) -> bool:
        """Whether the cell still holds a mark from an earlier sitting, as it was exported."""
        if not self.snapshot or question not in self.snapshot.carried:
            return False
        return self.snapshot.credits.get(question) == self.credits.get(question)

    def misplaced(self, owner: str) -> str:
        return (
            f"the row is for {quoted(self.names[0])}, but its fingerprint is that of "
            f"{quoted(owner)}. Was one column sorted without the others? Sort it back; or, if the "
            "row was copied, empty its fingerprint."
        )


@dataclass
class Reading:
    """Problems are gathered, so that one run names every bad row."""

    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # Whether any table had the headings of a marks sheet or a Gradescope export.
    has_marks_table: bool = False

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
            raise UserError("\n".join([*dict.fromkeys(self.problems), consequence]))
