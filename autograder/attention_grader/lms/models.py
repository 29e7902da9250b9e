"""An LMS's gradebook: who is in which row, and which columns take grades."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from attention_grader.classroom.keys import LOGIN
from attention_grader.intake.models import Person
from attention_grader.tables.cells import Part, Table, fold

UNGRADED = ("", "-", "needs grading", "in progress", "需要评分")
EXCUSED = ("ex", "excused", "exempt", "exempted", "excluded", "n/a")

# What a column is set up for. A verdict is pass or fail alone; letters are among the others.
Holds = Literal["points", "verdict", "text", "other"]


@dataclass(frozen=True)
class ListedStudent:
    """One row of the export. A key that the export does not have is empty."""

    row: int
    # Given name first, where the export tells them apart.
    name: str
    # What this LMS's submission download calls the student.
    lms_id: str = ""
    student_id: str = ""
    login: str = ""
    email: str = ""
    locked: bool = False

    def person(self, lms: str) -> Person:
        """For the matcher. A row has no id of ours."""
        lms_ids = {kind: key for kind, key in ((lms, self.lms_id), (LOGIN, self.login)) if key}
        return Person("", self.name, self.student_id, self.email, lms_ids)


@dataclass(frozen=True)
class GradeColumn:
    index: int
    header: str
    # The assignment's name. None in a file that is about one assignment only.
    title: str | None
    points: Decimal | None = None
    holds: Holds = "points"
    # The names of its grades, the lowest first, where the export lists them.
    scale: tuple[str, ...] = ()
    # The columns of its comment for the student, and of that comment's format.
    comment: int | None = None
    comment_format: int | None = None


@dataclass(frozen=True)
class LmsFile:
    table: Table
    # The key of this LMS in `Person.lms_ids`.
    lms: str
    students: list[ListedStudent]
    columns: list[GradeColumn]
    # What the importer needs besides the filled cells. None for a sheet that is to stay whole.
    frame: Part | None = None

    def grades(self, column: GradeColumn) -> list[str]:
        cells = (self.table.cell(student.row, column.index) for student in self.students)
        return [cell for cell in cells if fold(cell) not in (*UNGRADED, *EXCUSED)]
