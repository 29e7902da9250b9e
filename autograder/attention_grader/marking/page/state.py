"""The class as the page sees it, and the changes that the page makes to the class record.

A request touches one student, or one slice of the feed, so its cost does not grow with the class.
"""

import threading
from pathlib import Path

import msgspec

from attention_grader.classroom.adjusting import Request, adjust, decisions
from attention_grader.classroom.facts import Added
from attention_grader.classroom.record import ClassRecord
from attention_grader.classroom.store import Store, pack, unpack
from attention_grader.errors import UserError
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.feedback.student_files import StudentFiles
from attention_grader.intake.models import Figure
from attention_grader.marking.page import added
from attention_grader.marking.page.edits import Edit, change_for, mark_in_the_way, taking_back
from attention_grader.marking.page.markup import Markup
from attention_grader.marking.page.views import (
    Json,
    adjusting_view,
    answer_view,
    given_view,
    rubric_view,
    student_view,
)
from attention_grader.scoring.answer_text import figure_names
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Change
from attention_grader.scoring.standing import Standing, briefly
from attention_grader.terminal import tell

FEED_SLICE = 100


class MarkingState:
    """Shows each student's latest attempt, or with `sitting`, the attempts in that one."""

    def __init__(self, results: Path, marker: str, sitting: int | None = None) -> None:
        self.results = results
        self.marker = marker
        self._sitting = sitting
        # Two readers of one record, so that writing students' files never holds up a request.
        self._publisher = ResultsFolder(results)
        self._record = ClassRecord(Store(results))
        self._markup = Markup()
        self._lock = threading.RLock()
        self._publishing = threading.Lock()
        # Each student's view as packed JSON, the order in which these changed, and what they show.
        self._views: dict[str, bytes] = {}
        self._feed: list[str] = []
        self._revisions: dict[str, int] = {}
        self._rubric_key = ""
        self._update_views()

    def close(self) -> None:
        with self._publisher:
            self.refresh()
        self._record.close()

    def refresh(self) -> None:
        """Take in other processes' facts, and write the files of whoever has changed."""
        self._update_views()
        with self._publishing:
            self._publisher.publish()

    def feed(self, since: int) -> Json:
        """The students who changed after `since`. A view of null means that one is gone."""
        with self._lock:
            changed = self._feed[since : since + FEED_SLICE]
            return {
                "students": {student: self._view(student) for student in changed},
                "next": since + len(changed),
                "more": since + len(changed) < len(self._feed),
                "rubricVersion": self.rubric_view["version"],
            }

    def answer(self, student: str, question: str) -> Json:
        with self._lock:
            attempt = self._attempt(self._student(student))[1]
        return answer_view(attempt, question, self._markup)

    def figure(self, student: str, name: str) -> Figure | None:
        """None unless it is in one of the student's answers, and the record holds its notebook."""
        with self._lock:
            findings = self._attempt(self._student(student))[1].findings
            answers = findings.written.values() if findings else ()
            is_theirs = any(name in figure_names(answer) for answer in answers)
            store = self._record.store
            return store.content(name, Figure) if is_theirs and store.holds(name) else None

    def save(self, edit: Edit) -> Json:
        """Commit the edit, unless a mark is in the way. The reply then names it as `theirs`."""
        with self._lock:
            with self._record.writing():
                student = self._student(edit.student)
                theirs = None if self._is_saved(edit, student) else self._apply(edit, student)
            return {"theirs": theirs and given_view(theirs), **self._reply(student)}

    def add(self, identifier: str, name: str, marker: str = "") -> Json:
        """Add a student who submitted nothing, or find the one whom the identifier names."""
        record, sitting, by = self._record, self._sitting, marker.strip() or self.marker
        with self._lock:
            with record.writing():
                student = added.known_as(record, identifier)
                if student is None:
                    student = added.add(record, identifier, name, sitting, by)
                elif sitting and not self._is_listed(student):
                    record.add(Added(student, sitting, named=True, by=by))
            return self._reply(student)

    def rename(self, student: str, identifier: str, name: str, marker: str = "") -> Json:
        with self._publishing, self._lock:
            with self._record.writing():
                student, by = self._student(student), marker.strip() or self.marker
                grade = self._record.standing(student).in_words
                target = added.rename(self._record, student, identifier, name, by)
                if target != student:
                    self._unpublish(student, f"from {briefly(grade)} to renamed as {target}")
            self._update_views()
            return self._reply(target)

    def remove(self, student: str, marker: str = "") -> None:
        with self._publishing, self._lock:
            with self._record.writing():
                student = self._student(student)
                grade = self._record.standing(student).in_words
                added.remove(self._record, student, marker.strip() or self.marker)
                self._unpublish(student, f"from {briefly(grade)} to removed")
            self._update_views()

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

    def _is_saved(self, edit: Edit, student: str) -> bool:
        """A browser sends an edit again when the reply was lost."""
        return bool(edit.id) and any(m.edit == edit.id for m in self._record.marks_of(student))

    def _apply(self, edit: Edit, student: str) -> Change | None:
        """Returns the mark that is in the way, if there is one."""
        standing, attempt = self._attempt(student, edit.sitting)
        if edit.takes_back:
            if restored := taking_back(edit, standing.attempts):
                self._record.add(restored)
            return None
        change = change_for(edit, student, attempt, self.marker)
        theirs = mark_in_the_way(edit, change, attempt.history, self.marker)
        if theirs is None:
            self._record.add(change)
        return theirs

    def _unpublish(self, student: str, change: str) -> None:
        """Before the removal is committed: after it, no command knows of the student."""
        tell(f"Changed: {student}: {change}.")
        StudentFiles(self.results, student).remove()

    def _update_views(self) -> None:
        with self._lock:
            self._record.refresh()
            self._read_rubric()
            entries = self._record.entries.by_id
            behind = [k for k, entry in entries.items() if self._revisions.get(k) != entry.revision]
            behind += self._views.keys() - entries.keys()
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
        if known := entries.by_id.get(entry):
            self._revisions[entry] = known.revision
        if entries.is_student(entry) and self._is_listed(entry):
            former = [part.id for part in entries.parts_of(entry)[1:]]
            rubric = self._record.rubrics[self._rubric_key]
            shown = student_view(
                entries.person(entry), former, *self._attempt(entry), rubric, self._markup
            )
            shown["handedIn"] = entries.has_submitted(entry)
            view = pack(shown).data
        if self._views.get(entry) != view:
            self._feed.append(entry)
            if view:
                self._views[entry] = view
            else:
                del self._views[entry]

    def _view(self, student: str) -> msgspec.Raw | None:
        return msgspec.Raw(unpack(self._views[student])) if student in self._views else None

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
        return {"student": self._view(student), "next": len(self._feed)}

    def _student(self, entry: str) -> str:
        """The page may still use an id that has since been joined with another."""
        if entry not in self._record.entries.by_id:
            raise UserError(f"{entry} is not in this class.")
        return self._record.entries.student_of(entry)
