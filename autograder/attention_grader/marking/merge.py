"""What one student's rows, from any number of sheets, change in the marks already stored."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath

from attention_grader.intake.storage import shown
from attention_grader.marking.comments import merged_comment
from attention_grader.marking.rows import Row
from attention_grader.scoring.facts import Change
from attention_grader.scoring.history import History


@dataclass
class Merge:
    """A mark replaces another only if its writer had seen that one, or `overwrite` says so."""

    student: str
    sitting: int
    history: History
    # The fingerprints of the student's answers as they are now.
    answers: dict[str, str]
    marker: str
    overwrite: bool
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    def take(self, rows: list[Row]) -> None:
        claims: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in rows:
            for question, answer in self._news(row):
                claims[question, answer].append(row)
        for (question, answer), claimants in claims.items():
            self._settle(question, answer, claimants)
        for question in dict.fromkeys(question for row in rows for question in row.comments):
            self._merge_comments(question, [row for row in rows if question in row.comments])

    def _news(self, row: Row) -> Iterator[tuple[str, str]]:
        """The row's marks, but for those that were exported from here and left untouched."""
        exported = row.snapshot.credits if row.snapshot else {}
        seen = row.snapshot.answers if row.snapshot else {}
        for question, credit in row.credits.items():
            if question not in self.answers:
                self.conflicts.append(
                    f"{self._about(row, question)} was not asked in sitting {self.sitting}. "
                    "Blank the cell."
                )
                continue
            if row.has_carried(question):
                continue
            answer = self.answers[question]
            answer = answer if answer.startswith(seen.get(question, "")) else seen[question]
            current = self.history.mark(question, answer)
            if exported.get(question) != credit or not self.history.ever_gave(
                question, answer, credit
            ):
                yield question, answer
            elif current and current.credit != credit:
                self.notes.append(
                    f"{self._about(row, question)} is out of date in the sheet. "
                    f"Kept the newer mark: {_described(current)}."
                )

    def _settle(self, question: str, answer: str, rows: list[Row]) -> None:
        row, credit = rows[0], rows[0].credits[question]
        about = self._about(row, question)
        if rival := next((other for other in rows if other.credits[question] != credit), None):
            self.conflicts.append(
                f"{about} is {credit:g}, in conflict with {rival.credits[question]:g} in "
                f"{rival.place}. Blank the wrong one."
            )
            return
        current = self.history.mark(question, answer)
        if current and current.credit == credit:
            return
        if current and (
            current.credit is not None or self.history.ever_gave(question, answer, credit)
        ):
            if not self.overwrite and not any(_had_seen(other, current) for other in rows):
                self.conflicts.append(
                    f"{about} is {credit:g}, in conflict with the saved mark: "
                    f"{_described(current)}. Blank the cell to keep that, or add --overwrite."
                )
                return
            self.notes.append(f"{about} is now {credit:g}. It was {_described(current)}.")
        if answer != self.answers[question]:
            self.notes.append(f"{about} is stale: the answer has changed since the export.")
        elif not row.snapshot and not current and self.history.latest(question):
            self.notes.append(
                f"{about} has no fingerprint, so it now counts for the changed answer."
            )
        self.changes.append(
            Change(
                self.student,
                self.sitting,
                question,
                credit,
                answer=answer,
                by=self._signature(row),
                source="gradescope" if question in row.from_gradescope else "sheet",
            )
        )

    def _merge_comments(self, question: str, rows: list[Row]) -> None:
        """An edit replaces the comment that was exported. Different writers' words are joined."""
        stored = comment = self.history.comments.get(question, "")
        for row in rows:
            new, snapshot = row.comments[question], row.snapshot
            seen = stored if snapshot and snapshot.held_comment(question, stored) else ""
            untouched = snapshot and snapshot.held_comment(question, new)
            # A sheet that is imported again must not bring back what was replaced since.
            is_old = not seen and bool(snapshot) and self.history.ever_said(question, new)
            if not (is_old or (untouched and seen)):
                comment = merged_comment(comment, new, seen or self._own_lines(question, row))
        if comment != stored:
            marker = self._signature(rows[-1])
            self.changes.append(
                Change(
                    self.student, self.sitting, question, comment=comment, by=marker, source="sheet"
                )
            )

    def _own_lines(self, question: str, row: Row) -> str:
        """What the row's named marker added last, which their corrected workbook replaces."""
        before, own = "", ""
        for change in self.history.changes:
            if change.question == question and change.comment is not None:
                if row.snapshot and row.marker and change.by.startswith(f"{row.marker} ("):
                    others = set(before.splitlines()) - set(own.splitlines())
                    own = "\n".join(n for n in change.comment.splitlines() if n not in others)
                before = change.comment
        return own

    def _about(self, row: Row, question: str) -> str:
        return f"{row.place}: {question} of {self.student}"

    def _signature(self, row: Row) -> str:
        return _signature(row.marker or self.marker, row.table)


@cache
def _signature(marker: str, table: str) -> str:
    return f"{marker} ({shown(PurePath(table).name)})"


def _had_seen(row: Row, mark: Change) -> bool:
    snapshot = row.snapshot
    return bool(
        snapshot
        and snapshot.credits.get(mark.question) == mark.credit
        and snapshot.knew_of(mark.time)
    )


def _described(mark: Change) -> str:
    credit = "blank" if mark.credit is None else f"{mark.credit:g}"
    return f"{credit}, by {mark.by} at {mark.when}"
