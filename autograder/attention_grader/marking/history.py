"""One student's changes, oldest first, and the marks that they add up to."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import Marks, fingerprint
from attention_grader.scoring.rubric import Rubric

# The question under which the comment on the whole submission is kept.
WHOLE_SUBMISSION = ""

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
        self.last_time = ""
        for change in changes:
            self.last_time = change.time
            if change.comment is None:
                self._marks[change.question][change.answer] = change
            else:
                self.comments[change.question] = change.comment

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


def answer_fingerprints(rubric: Rubric, findings: Findings | None) -> dict[str, str]:
    """What a mark given now would belong to, for each manual question."""
    return {
        question: fingerprint(findings, question) if item.written else ""
        for question, item in rubric.manual.items()
    }


def merged_comment(current: str, new: str) -> str:
    """Both comments, for when the writer of the new one had not seen the current one."""
    if f"\n{new}\n" in f"\n{current}\n" or not new:
        return current
    return new if f"\n{current}\n" in f"\n{new}\n" or not current else f"{current}\n{new}"
