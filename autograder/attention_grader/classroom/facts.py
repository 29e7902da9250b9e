"""The kinds of fact in a class record, besides the marks and adjustments of `scoring.facts`.

`student` is always an entry: the id under which an upload came, or a person was added. A student
is one entry, or several that were joined.
"""

from datetime import datetime
from typing import Literal

from attention_grader.intake.models import HandedIn, Person
from attention_grader.scoring.facts import Adjustment, Change, Extension, Fact, WorkKey


class Build(Fact, frozen=True, tag="build"):
    """An autograder zip of a sitting. Unless it is superseded, it becomes the present one."""

    sitting: int
    id: str
    assignment: str
    variant: int
    # Digests of stored content. Results taken in from format 1 have a rubric, but no bundle.
    rubric: str
    bundle: str = ""
    # Unknown for format 1.
    draw: str = ""
    # As in `grading.bundle.Lineage`.
    revisions: tuple[str, ...] = ()
    earlier_variants: tuple[int, ...] = ()
    # It was first seen after a newer one, and grades only what the newer ones cannot.
    superseded: bool = False
    # `variant` and `draw` are those of the zip's first paper. Where the sitting has several: the
    # draw of each, by variant, whether or not this zip holds it.
    draws: dict[int, str] = {}
    # The digest of the stored `classroom.assigned.Assigned`, if a roster shared the variants out.
    assigned: str = ""

    @property
    def papers(self) -> dict[int, str]:
        return self.draws or {self.variant: self.draw}


class Identified(Fact, frozen=True, tag="person"):
    """What one source says about whose an entry is. A later roster replaces an earlier one."""

    student: str
    person: Person
    source: Literal["upload", "typed", "roster"]


class Added(Fact, frozen=True, tag="added"):
    """A person put the student into a sitting in which they had handed in nothing."""

    student: str
    sitting: int
    # Whether they named the sitting. If not, it was just the last one.
    named: bool = False


class Removed(Fact, frozen=True, tag="removal"):
    """The entry was added by mistake. Its facts so far no longer count, and its id is free."""

    student: str
    # The entry that those facts were copied to, if any.
    renamed_to: str = ""


class Joined(Fact, frozen=True, tag="join"):
    """The entry is the same person as `into`. Empty sets it apart again."""

    student: str
    into: str
    reason: str


class Submitted(Fact, frozen=True, tag="submission"):
    student: str
    sitting: int
    # What `Graded` facts refer to: the digest of the stored notebook, else of the findings.
    content: str
    has_notebook: bool
    origin: str
    handed_in: HandedIn
    # As in `scoring.facts.Work`.
    digest: str = ""
    code: str = ""
    untouched: bool = False
    # When the instructor handed it in for the student, with `grade --as`.
    given_at: datetime | None = None
    # The `content` of the result without a notebook that this very upload was known by until now.
    replaces: str = ""

    @property
    def work_key(self) -> WorkKey:
        return self.digest, self.code or self.content, self.origin, self.handed_in.time


class Graded(Fact, frozen=True, tag="findings"):
    content: str
    build: str
    # The digest of the stored findings.
    findings: str
    is_fault: bool = False


class Announced(Fact, frozen=True, tag="announcement"):
    """The grade as the instructor last heard it, so that a change is printed even after a kill."""

    student: str
    grade: str
    # The entry's revision when the grade was worked out.
    as_of: int


Decision = Adjustment | Extension | Joined
AnyFact = Build | Identified | Added | Removed | Submitted | Graded | Announced | Change | Decision
