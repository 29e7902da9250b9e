"""What is known of one student in one sitting. Their standing follows from this alone."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from attention_grader.scoring.findings import Findings

MarkSource = Literal["page", "sheet", "gradescope"]
# What tells one student's submissions in a sitting apart.
WorkKey = tuple[str, str, str, datetime | None]


class Fact(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind", gc=False):
    """One line of the class record. Tags and field names are part of its stored format."""

    by: str = ""
    # ISO 8601 in UTC. The record sets it.
    time: str = ""

    @property
    def when(self) -> str:
        return f"{self.time[:16].replace('T', ' ')} UTC"


class Change(Fact, frozen=True, tag="mark"):
    """A new comment if `comment` is set. Otherwise a new mark, which None clears."""

    student: str
    sitting: int
    question: str
    credit: float | None = None
    comment: str | None = None
    # The fingerprint of the answer that the marker saw; empty for an oral question.
    answer: str = ""
    source: MarkSource = "page"
    # From the page: a random id of the marker's browser, and one of this change.
    browser: str = ""
    edit: str = ""
    # For an undo, which restates the mark that then stands: the `edit` that it takes back.
    takes_back: str = ""


class Adjustment(Fact, frozen=True, tag="adjustment"):
    """Points that replace a question's. None takes the adjustment back."""

    student: str
    sitting: int
    question: str
    points: Decimal | None
    reason: str
    # The rubric in which the question had this name, and the `Work.code` that was judged.
    rubric: str = ""
    code: str = ""
    # For a written question: the fingerprint of the answer that was judged.
    answer: str = ""


class Extension(Fact, frozen=True, tag="extension"):
    """The student's own due time. None takes it back."""

    student: str
    sitting: int
    due: datetime | None
    reason: str


class Work(Struct, frozen=True, omit_defaults=True):
    """One submission, with what grading found in it."""

    findings: Findings
    # The key of the rubric that it was graded under.
    rubric: str
    # Fingerprints by manual question.
    answers: dict[str, str]
    # The digest of the notebook, if there is one.
    digest: str = ""
    # What an adjustment is tied to: the digest of the code, or else of the findings.
    code: str = ""
    untouched: bool = False
    # What the download says. The time may have no zone.
    time: datetime | None = None
    flagged_late: bool = False
    # The file or LMS entry, for the instructor.
    origin: str = ""
    # The `code` that it had while only its findings were known.
    former_code: str = ""

    @property
    def key(self) -> WorkKey:
        return self.digest, self.code, self.origin, self.time

    @property
    def variant(self) -> int | None:
        """None unless a notebook was read."""
        found = self.findings
        return found.variant if found.status == "graded" or found.notebook else None

    @property
    def is_gradable(self) -> bool:
        """Not an unreadable file, an untouched handout or another variant's notebook."""
        if self.findings.status in ("unreadable", "wrong-variant"):
            return False
        return not self.untouched or any(test.outcome.own_credit for test in self.findings.tests)


class SittingFacts(Struct, frozen=True, omit_defaults=True):
    """Every sequence is oldest first."""

    sitting: int
    # The sitting's only one, or one of several.
    variant: int
    # The key of the sitting's present rubric.
    rubric: str
    works: tuple[Work, ...] = ()
    changes: tuple[Change, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    extensions: tuple[Extension, ...] = ()
    # Whether a person named this sitting for the student, as for an oral without a notebook.
    added: bool = False
    has_several_variants: bool = False
    # The variant that a roster gave the student.
    assigned: int | None = None

    @property
    def has_upload(self) -> bool:
        """Whether anything was handed in for this sitting, even if it could not be graded."""
        return any(work.findings.status != "wrong-variant" for work in self.works)
