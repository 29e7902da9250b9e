"""The class as the page sees it, and the changes that the page makes to the class record.

A request touches one student, or one slice of the feed, so its cost does not grow with the class.
"""

import threading
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from attention_grader import limits
from attention_grader.classroom.adjusting import Request, adjust, decisions
from attention_grader.classroom.facts import Added, Identified
from attention_grader.classroom.keys import new_person
from attention_grader.errors import UserError
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.marking.page.markup import Markup
from attention_grader.marking.page.views import (
    Json,
    adjusting_view,
    answer_view,
    rubric_view,
    student_view,
)
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Change
from attention_grader.scoring.history import merged_comment
from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.scoring.standing import Standing

FEED_SLICE = 100


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Change` as the browser asks for it, with what its marker saw in that place before."""

    student: str
    question: str
    credit: Annotated[float, Meta(ge=0, le=1)] | None = None
    comment: Annotated[str, Meta(max_length=limits.COMMENT_CHARS)] | None = None
    answer: Annotated[str, Meta(pattern="^[0-9a-f]{0,64}$")] = ""
    previous: float | str | None = None
    marker: Annotated[str, Meta(max_length=100)] = ""
    # That of the attempt on screen, which a retake may have overtaken since.
    sitting: int | None = None


class MarkingState:
    """Shows each student's latest attempt, or with `sitting`, the attempts in that one."""

    def __init__(self, results: Path, marker: str, sitting: int | None = None) -> None:
        self.results = results
        self.marker = marker
        self._sitting = sitting
        # Two readers of one record, so that writing students' files never holds up a request.
        self._publisher = ResultsFolder(results)
        self._record = ResultsFolder(results).record
        self._markup = Markup()
        self._lock = threading.RLock()
        # Each student's view as JSON, the order in which these changed, and what they show.
        self._views: dict[str, msgspec.Raw] = {}
        self._feed: list[str] = []
        self._revisions: dict[str, int] = {}
        self._rubric_key = ""
        self._update_views()

    def close(self) -> None:
        with self._publisher:
            self.refresh()
        self._record.store.close()

    def refresh(self) -> None:
        """Take in other processes' facts, and write the files of whoever has changed."""
        self._update_views()
        self._publisher.publish()

    def feed(self, since: int) -> Json:
        """The students who changed after `since`. A view of null means that one is gone."""
        with self._lock:
            changed = self._feed[since : since + FEED_SLICE]
            return {
                "students": {student: self._views.get(student) for student in changed},
                "next": since + len(changed),
                "more": since + len(changed) < len(self._feed),
                "rubricVersion": self.rubric_view["version"],
            }

    def answer(self, student: str, question: str) -> Json:
        with self._lock:
            findings = self._attempt(self._student(student))[1].findings
        return answer_view(findings, question, self._markup)

    def save(self, edit: Edit) -> Json:
        """Commit the edit, unless it would replace a mark that its marker has not seen."""
        with self._lock:
            with self._record.writing():
                student = self._student(edit.student)
                attempt = self._attempt(student, edit.sitting)[1]
                if change := self._change(edit, student, attempt):
                    self._record.add(change)
            return {"saved": change is not None, **self._reply(student)}

    def add(self, identifier: str, name: str) -> Json:
        """Add a student who submitted nothing, or find the one whom the identifier names."""
        record, sitting = self._record, self._sitting
        with self._lock:
            with record.writing():
                found = record.directory().find_typed(identifier)
                if found.who and found.evidence != "name":
                    student = found.who[0]
                    if sitting and not self._is_listed(student):
                        record.add(Added(student, sitting, named=True, by=self.marker))
                else:
                    person = new_person([identifier], name)
                    student = person.id
                    record.add(
                        Identified(student, person, "typed", by=self.marker),
                        Added(
                            student, sitting or record.last_sitting, bool(sitting), by=self.marker
                        ),
                    )
            return self._reply(student)

    def adjusting(self, student: str) -> Json:
        with self._lock:
            self._record.refresh()
            student = self._student(student)
            return adjusting_view(self._attempt(student)[1], decisions(self._record, student))

    def adjust(self, request: Request) -> Json:
        with self._lock:
            with self._record.writing():
                signed = msgspec.structs.replace(request, by=request.by.strip() or self.marker)
                adjust(self._record, signed)
            self._update_views()
            return self._reply(self._student(request.student))

    def _change(self, edit: Edit, student: str, attempt: Attempt) -> Change | None:
        item, history = attempt.rubric.manual.get(edit.question), attempt.history
        change = Change(
            student, attempt.sitting, edit.question, by=edit.marker.strip() or self.marker
        )
        if edit.comment is not None and (item or edit.question == WHOLE_SUBMISSION):
            current = history.comments.get(edit.question, "")
            comment = merged_comment(current, edit.comment.strip(), str(edit.previous or ""))
            return msgspec.structs.replace(change, comment=comment)
        if item is None or item.written != bool(edit.answer):
            raise UserError(f"{edit.question} is not a question of this kind.")
        mark = history.mark(edit.question, edit.answer)
        if mark and mark.credit not in (None, edit.previous, edit.credit):
            return None
        return msgspec.structs.replace(change, credit=edit.credit, answer=edit.answer)

    def _update_views(self) -> None:
        with self._lock:
            self._record.refresh()
            self._read_rubric()
            entries = self._record.entries.by_id
            behind = [k for k, entry in entries.items() if self._revisions.get(k) != entry.revision]
        for entry in sorted(behind):
            with self._lock:
                self._show(entry)

    def _read_rubric(self) -> None:
        key = self._record.build(self._sitting or self._record.last_sitting).rubric
        if key == self._rubric_key:
            return
        view = rubric_view(self._record.rubrics[key], self._markup)
        if not view["sections"]:
            raise UserError(f"The rubric in {self.results} has no questions for a person to mark.")
        self.rubric_view = view | {"version": hash(msgspec.json.encode(view)) % 2**31}
        self._rubric_key, self._revisions = key, {}

    def _show(self, entry: str) -> None:
        entries, view = self._record.entries, None
        self._revisions[entry] = entries.by_id[entry].revision
        if entries.student_of(entry) == entry and self._is_listed(entry):
            former = [part.id for part in entries.parts_of(entry)[1:]]
            rubric = self._record.rubrics[self._rubric_key]
            shown = student_view(entries.person(entry), former, *self._attempt(entry), rubric)
            view = msgspec.Raw(msgspec.json.encode(shown))
        if self._views.get(entry) != view:
            self._feed.append(entry)
            if view:
                self._views[entry] = view
            else:
                del self._views[entry]

    def _is_listed(self, student: str) -> bool:
        if self._sitting is None:
            return True
        own = [facts for facts in self._record.sittings(student) if facts.sitting == self._sitting]
        if any(facts.added or facts.has_upload for facts in own):
            return True
        return self._record.standing(student).in_sitting(self._sitting) is not None

    def _attempt(self, student: str, sitting: int | None = None) -> tuple[Standing, Attempt]:
        sitting = sitting or self._sitting
        standing = self._record.standing(student, including=sitting)
        return standing, standing.in_sitting(sitting or 0) or standing.latest

    def _reply(self, student: str) -> Json:
        self._show(student)
        if student not in self._views:
            raise UserError(f"{student} has no attempt in sitting {self._sitting}.")
        return {"student": self._views[student], "next": len(self._feed)}

    def _student(self, entry: str) -> str:
        """The page may still use an id that has since been joined with another."""
        if entry not in self._record.entries.by_id:
            raise UserError(f"{entry} is not in this class.")
        return self._record.entries.student_of(entry)
