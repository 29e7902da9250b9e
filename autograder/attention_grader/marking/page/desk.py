"""The class as the page sees it, kept in step with the results folder and the marks store.

A request touches one student, or one slice of the feed, so its cost does not grow with the class.
"""

import os
import threading
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from attention_grader import limits
from attention_grader.errors import UserError
from attention_grader.feedback.folder import RECORD_FILE, RUBRIC_FILE, Record
from attention_grader.feedback.publish import RESULTS_FILE
from attention_grader.intake.models import Person
from attention_grader.marking.history import Change, History, merged_comment
from attention_grader.marking.identity import Directory, new_person
from attention_grader.marking.page.markup import Markup
from attention_grader.marking.page.views import Json, answer_view, rubric_view, student_view
from attention_grader.marking.roster import Entry, Roster, read_entry
from attention_grader.marking.store import MarkStore
from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.scoring.score import score

FEED_SLICE = 100
CACHED_RECORDS = 256

# Changes whenever a file is replaced. None stands for a file that is not there.
Version = tuple[int, int] | None


class InvalidEditError(Exception):
    """The request can never succeed, so the browser should not send it again."""


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Change` as the browser asks for it, with what its marker saw in that place before."""

    student: str
    question: str
    credit: Annotated[float, Meta(ge=0, le=1)] | None = None
    comment: Annotated[str, Meta(max_length=limits.COMMENT_CHARS)] | None = None
    answer: Annotated[str, Meta(pattern="^[0-9a-f]{0,64}$")] = ""
    previous: float | str | None = None
    marker: Annotated[str, Meta(max_length=100)] = ""


class Desk:
    def __init__(self, results: Path, marker: str) -> None:
        self.results = results
        self.marker = marker
        self._markup = Markup()
        self._lock = threading.RLock()
        self._store = MarkStore(results)
        self._read_record = lru_cache(CACHED_RECORDS)(self._read_record_uncached)
        # Each student's view as JSON, and the order in which these changed.
        self._views: dict[str, msgspec.Raw] = {}
        self._feed: list[str] = []
        self._people: dict[str, Person] = {}
        self._versions: dict[str, Version] = {}
        # Who now has the marks that were given under an id without a submission.
        self._heirs: dict[str, str] = {}
        self._unpublished: set[str] = set()
        self._revision = self._store.revision()
        self._read_rubric()
        self._sync_records()
        self._sync_people()

    def close(self) -> None:
        with self._lock, self._store:
            self.refresh()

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
            record = self._record(student)
        return answer_view(record.findings if record else None, question, self._markup)

    def save(self, edit: Edit) -> Json:
        """Commit the edit, unless it would replace a mark that its marker has not seen."""
        with self._lock:
            record = self._record(edit.student)
            person = self._person(edit.student, record)
            with self._store.writing():
                history = self._store.history(person)
                if change := self._change(edit, history):
                    history = History(history.changes + self._store.append(person, [change]))
            self._show(Entry(person, record, history))
            return {"saved": change is not None, **self._reply(person.id)}

    def add(self, identifier: str, name: str) -> Json:
        """Add a student who submitted nothing, or find the one whom the identifier names."""
        with self._lock:
            known = Directory(self._people.values()).find(identifier)
            try:
                person = known[0] if known else new_person([identifier], name)
            except UserError as error:
                raise InvalidEditError(str(error)) from None
            if not known:
                with self._store.writing():
                    self._store.append(person)
                self._show(read_entry(self._store, person, None))
            return self._reply(person.id)

    def refresh(self) -> None:
        """Take in regrades and other processes' marks, and publish what changed. It is slow."""
        if _version(self.results / RUBRIC_FILE) != self._rubric_version:
            self._read_rubric()
            self._versions = dict.fromkeys(self._versions)
        regraded = self._sync_records()
        with self._lock:
            before, self._revision = self._revision, self._store.revision()
            changed = self._store.changed_since(before[0])
        if regraded or before[1] != self._revision[1]:
            self._sync_people()
        self._unpublished |= {self._heirs.get(student, student) for student in changed}
        if self._unpublished:
            with MarkStore(self.results) as store:
                store.checkpoint()
        for student in sorted(self._unpublished):
            if entry := self._reload(student):
                self._roster.publish(entry)
            self._unpublished.discard(student)

    def _change(self, edit: Edit, history: History) -> Change | None:
        item = self._roster.rubric.manual.get(edit.question)
        marker = edit.marker.strip() or self.marker
        if edit.comment is not None and (item or edit.question == WHOLE_SUBMISSION):
            current = history.comments.get(edit.question, "")
            comment = merged_comment(current, edit.comment.strip(), str(edit.previous or ""))
            return Change(edit.student, edit.question, comment=comment, marker=marker)
        if item is None or item.written != bool(edit.answer):
            raise InvalidEditError(f"{edit.question} is not a question of this kind.")
        mark = history.mark(edit.question, edit.answer)
        if mark and mark.credit not in (None, edit.previous, edit.credit):
            return None
        return Change(edit.student, edit.question, edit.credit, answer=edit.answer, marker=marker)

    def _read_rubric(self) -> None:
        version = _version(self.results / RUBRIC_FILE)
        roster = Roster(self.results)
        view = rubric_view(roster.rubric, self._markup)
        if not view["sections"]:
            raise UserError(f"The rubric in {self.results} has no questions for a person to mark.")
        with self._lock:
            self._roster, self._rubric_version = roster, version
            self.rubric_view = view | {"version": hash(msgspec.json.encode(view)) % 2**31}

    def _sync_records(self) -> bool:
        versions = {
            folder.name: version
            for folder in os.scandir(self.results)
            if (version := _version(f"{folder.path}/{RECORD_FILE}"))
        }
        changed = [
            student
            for student in sorted(versions.keys() | self._versions.keys())
            if versions.get(student) != self._versions.get(student, ())
        ]
        for student in changed:
            entry = self._reload(student)
            # A killed server may have left results.json behind the marks.
            if entry and self._is_behind(entry):
                self._unpublished.add(student)
        self._versions = dict(versions)
        return bool(changed)

    def _sync_people(self) -> None:
        """List those who have marks but no submission, until one turns up under any id."""
        with self._lock:
            absent = [one for one in self._store.people() if one.id not in self._versions]
        for person in absent:
            with self._lock:
                if self._heirs.get(person.id) in self._versions:
                    self._hide(person.id)
                    continue
                self._people[person.id] = person
            entry = self._reload(person.id)
            if entry and self._is_behind(entry):
                self._unpublished.add(person.id)

    def _reload(self, student: str) -> Entry | None:
        with self._lock:
            record = self._record(student)
            if record:
                self._heirs |= dict.fromkeys(self._store.former_ids(record.person), student)
                self._heirs.pop(student, None)
            elif student in self._versions or student not in self._people:
                self._hide(student)
                return None
            entry = read_entry(self._store, self._person(student, record), record)
            self._show(entry)
            return entry

    def _is_behind(self, entry: Entry) -> bool:
        if not entry.history.changes:
            return False
        published = _version(self.results / entry.person.id / RESULTS_FILE)
        marked_s = datetime.fromisoformat(entry.history.last_time).timestamp()
        return published is None or published[0] / 1e9 < marked_s

    def _show(self, entry: Entry) -> None:
        student = entry.person.id
        rubric = self._roster.rubric
        result = score(rubric, entry.findings, entry.marks)
        view = msgspec.Raw(msgspec.json.encode(student_view(entry, result, rubric)))
        self._people[student] = entry.person
        if self._views.get(student) != view:
            self._views[student] = view
            self._feed.append(student)

    def _hide(self, student: str) -> None:
        if self._people.pop(student, None):
            del self._views[student]
            self._feed.append(student)

    def _reply(self, student: str) -> Json:
        return {"student": self._views[student], "next": len(self._feed)}

    def _person(self, student: str, record: Record | None) -> Person:
        if record is None and student not in self._people:
            raise InvalidEditError(f"{student} is no longer in this class.")
        return record.person if record else self._people[student]

    def _record(self, student: str) -> Record | None:
        # The id may come from a request, so it must not be a path.
        if Path(student).name != student or student in ("", "..") or "\0" in student:
            return None
        version = _version(f"{self.results}/{student}/{RECORD_FILE}")
        return self._read_record(student, version) if version else None

    def _read_record_uncached(self, student: str, _: Version) -> Record | None:
        return self._roster.record_of(student)


def _version(path: Path | str) -> Version:
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path for each student would triple a scan's time
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ino
