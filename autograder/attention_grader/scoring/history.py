"""One student's changes in one sitting, oldest first, and the marks that they add up to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from attention_grader.scoring.facts import Change
from attention_grader.scoring.marks import Marks


class History:
    def __init__(self, changes: Iterable[Change] = ()) -> None:
        # By question, the last mark given to each version of its answer, the newest last.
        self._marks: dict[str, dict[str, Change]] = defaultdict(dict)
        self.comments: dict[str, str] = {}
        self.changes = list(changes)
        for change in self.changes:
            if change.comment is None:
                self._marks[change.question].pop(change.answer, None)
                self._marks[change.question][change.answer] = change
            else:
                self.comments[change.question] = change.comment

    @property
    def last_time(self) -> str:
        return max((change.time for change in self.changes), default="")

    def ever_gave(self, question: str, answer: str, credit: float) -> bool:
        return any(
            (old.question, old.credit) == (question, credit) and old.answer.startswith(answer)
            for old in self.changes
        )

    def ever_said(self, question: str, comment: str) -> bool:
        return any(
            old.question == question and has_lines(old.comment or "", comment)
            for old in self.changes
        )

    def mark(self, question: str, answer: str) -> Change | None:
        """The last word on this version of the answer, even if that cleared its mark."""
        for mark in self._newest_first(question):
            if answer.startswith(mark.answer):
                return mark
        return None

    def latest(self, question: str) -> Change | None:
        """The newest mark that stands on any version of the answer."""
        for mark in self._newest_first(question):
            if mark.credit is not None:
                return mark
        return None

    def marks(self, answers: Mapping[str, str]) -> Marks:
        """`answers` has the fingerprint of each manual question's answer as it is now."""
        credit_by_question, stale = {}, []
        for question, answer in answers.items():
            mark = self.mark(question, answer)
            if mark and mark.credit is not None:
                credit_by_question[question] = mark.credit
            elif self.latest(question):
                stale.append(question)
        comments = {question: text for question, text in self.comments.items() if text}
        return Marks(credit_by_question, tuple(stale), comments)

    @property
    def has_marks(self) -> bool:
        return any(map(self.latest, self._marks))

    def _newest_first(self, question: str) -> Iterable[Change]:
        return reversed(self._marks[question].values()) if question in self._marks else ()


def has_lines(text: str, lines: str) -> bool:
    return f"\n{lines}\n" in f"\n{text}\n"
