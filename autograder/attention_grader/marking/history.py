"""One student's changes, oldest first, and the marks that they add up to."""

import getpass
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import Marks, fingerprint
from attention_grader.scoring.rubric import Rubric

Source = Literal["page", "sheet", "gradescope"]


class Change(Struct, frozen=True):
    """A new comment if `comment` is set. Otherwise a new mark, which None clears."""

    student: str
    question: str
    credit: float | None = None
    comment: str | None = None
    # The fingerprint of the answer that the marker saw; empty for an oral question.
    answer: str = ""
    marker: str = ""
    source: Source = "page"
    # ISO 8601 in UTC. The store sets it.
    time: str = ""


class History:
    def __init__(self, changes: Iterable[Change]) -> None:
        # The last mark given to each version of each answer.
        self._marks: dict[str, dict[str, Change]] = defaultdict(dict)
        self.comments: dict[str, str] = {}
        self.changes = list(changes)
        for change in self.changes:
            if change.comment is None:
                self._marks[change.question][change.answer] = change
            else:
                self.comments[change.question] = change.comment

    @property
    def last_time(self) -> str:
        return self.changes[-1].time if self.changes else ""

    def ever_gave(self, question: str, answer: str, credit: float) -> bool:
        wanted = (question, answer, credit)
        return any((old.question, old.answer, old.credit) == wanted for old in self.changes)

    def ever_said(self, question: str, comment: str) -> bool:
        return any(
            old.question == question and _has_lines(old.comment or "", comment)
            for old in self.changes
        )

    def mark(self, question: str, answer: str) -> Change | None:
        """The last word on this version of the answer, even if that cleared its mark."""
        return self._marks.get(question, {}).get(answer)

    def latest(self, question: str) -> Change | None:
        """The newest mark that stands on any version of the answer."""
        given = [mark for mark in self._marks.get(question, {}).values() if mark.credit is not None]
        return max(given, key=lambda mark: mark.time, default=None)

    def marks(self, findings: Findings | None) -> Marks:
        credit_by_question, stale = {}, []
        for question, by_answer in self._marks.items():
            mark = by_answer.get("") or by_answer.get(fingerprint(findings, question))
            if mark and mark.credit is not None:
                credit_by_question[question] = mark.credit
            elif self.latest(question):
                stale.append(question)
        comments = {question: text for question, text in self.comments.items() if text}
        return Marks(credit_by_question, tuple(stale), comments)


def default_marker() -> str:
    """The login name. A container's user may have none."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def answer_fingerprints(rubric: Rubric, findings: Findings | None) -> dict[str, str]:
    """What a mark given now would belong to, for each manual question."""
    return {
        question: fingerprint(findings, question) if item.written else ""
        for question, item in rubric.manual.items()
    }


def merged_comment(current: str, new: str, previous: str = "") -> str:
    """Replace `previous`, which the writer saw, and keep whatever others have added since."""
    if previous and _has_lines(current, previous):
        return f"\n{current}\n".replace(f"\n{previous}\n", f"\n{new}\n", 1).strip()
    if not new or _has_lines(current, new):
        return current
    return new if not current or _has_lines(new, current) else f"{current}\n{new}"


def _has_lines(text: str, lines: str) -> bool:
    return f"\n{lines}\n" in f"\n{text}\n"
