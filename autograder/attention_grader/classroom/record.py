"""The class record of a results folder: add facts to it, and ask for a student's standing."""

import getpass
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from attention_grader.classroom.assigned import Assigned, assigned_to_group, assigned_variant
from attention_grader.classroom.cache import Cache
from attention_grader.classroom.entries import Entries
from attention_grader.classroom.facts import Added, AnyFact, Build, Graded, Identified, Submitted
from attention_grader.classroom.line import AttemptLine, Line
from attention_grader.classroom.matching import Directory
from attention_grader.classroom.order import oldest_first
from attention_grader.classroom.store import Store, StoreError
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import (
    Adjustment,
    Change,
    Extension,
    SittingFacts,
    Work,
    WorkKey,
)
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.history import History
from attention_grader.scoring.marks import answer_fingerprints
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.standing import Standing, standing

# So many students' findings and standings stay in memory, whatever the size of the class.
_REMEMBERED = 64
_ADDED_AT_ONCE = 1000
_Fact = TypeVar("_Fact")


class ClassRecord:
    """The facts as they were last read. `refresh` and `writing` take in other processes'."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.entries = Entries()
        # By digest.
        self.rubrics: dict[str, Rubric] = {}
        self.cache = Cache(store.path.parent)
        self._found = lru_cache(_REMEMBERED)(self._findings_and_answers)
        self._standing = lru_cache(_REMEMBERED)(self._standing_as_of)
        self._assigned = lru_cache(None)(lambda name: store.content(name, Assigned))
        self.refresh()

    def close(self) -> None:
        """Its files are opened again if it is used after all."""
        self.store.close()
        self.cache.close()

    def refresh(self) -> None:
        for fact in self.store.facts_after(self.entries.revision):
            self._take(fact)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, on facts that nobody else can change meanwhile."""
        revision = None
        try:
            with self.store.locked():
                self.store.create_tables()
                self.refresh()
                revision = self.entries.revision
                yield
        except BaseException:
            if revision not in (None, self.entries.revision):
                # The copy in memory holds facts that were rolled back.
                self.entries = Entries()
                self._standing.cache_clear()
                self.refresh()
            raise

    def add(self, *facts: AnyFact) -> None:
        """Inside `writing`."""
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        # A part at a time, so that a class's marks are never all in memory twice.
        for at in range(0, len(facts), _ADDED_AT_ONCE):
            part = facts[at : at + _ADDED_AT_ONCE]
            timed = [fact if fact.time else replace(fact, time=now) for fact in part]
            self.store.append(timed)
            for fact in timed:
                self._take(fact)

    def add_student(self, person: Person, sitting: int | None, by: str) -> int:
        """Inside `writing`, add one who has submitted nothing. Returns their sitting."""
        number = self.build(sitting or self.last_sitting).sitting
        self.add(
            Identified(person.id, person, "typed", by=by),
            Added(person.id, number, named=bool(sitting), by=by),
        )
        return number

    def build(self, sitting: int) -> Build:
        """The sitting's present one."""
        if sitting not in self.entries.builds:
            known = ", ".join(map(str, sorted(self.entries.builds)))
            raise UserError(
                f"{self.store.path.parent} holds no sitting {sitting}. It holds: {known}."
            )
        return self.entries.builds[sitting][-1]

    @property
    def last_sitting(self) -> int:
        return max(self.entries.builds)

    def rubric(self, sitting: int | None = None) -> Rubric:
        return self.rubrics[self.build(sitting or self.last_sitting).rubric]

    def directory(self, apart_from: str = "") -> Directory[str]:
        entries = self.entries
        students = (student for student in entries.students() if student != apart_from)
        return Directory((one, alias) for one in students for alias in entries.aliases(one))

    def standing(self, student: str, *, including: int | None = None) -> Standing:
        return self._standing(student, including, self.version_of(student))

    def line(self, student: str) -> Line:
        """The gist of their standing. It is cached, so a whole class's takes no scoring."""
        return self.cache.remembered(
            f"line/{student}",
            self.version_of(student),
            Line,
            lambda: Line.of(self.entries.person(student), self.standing(student)),
        )

    def attempt(self, student: str, sitting: int) -> Attempt:
        """Theirs in the sitting, even if nothing was handed in or marked there."""
        attempt = self.standing(student, including=sitting).in_sitting(sitting)
        assert attempt
        return attempt

    def history(self, student: str, attempt: AttemptLine) -> History:
        """As in the `Attempt` that this is the gist of."""
        marks = self.marks_of(student)
        return History(mark for own in attempt.marked_in for mark in marks if mark.sitting == own)

    def facts_of(self, student: str) -> list[AnyFact]:
        """Oldest first, without announcements."""
        numbers, marks = self._mark_numbers(student), self.marks_of(student)
        numbered = self.entries.numbered_facts(student) | dict(zip(numbers, marks, strict=True))
        return [numbered[number] for number in sorted(numbered)]

    def marks_of(self, student: str) -> list[Change]:
        """With their comments, oldest first."""
        numbers = self._mark_numbers(student)
        marks = self.store.marks(numbers) if numbers else []
        own = {part.id for part in self.entries.parts_of(student)}
        if len(marks) < len(numbers) or not own.issuperset([mark.student for mark in marks]):
            raise StoreError(f"{self.store.path} was replaced while in use. Run this again.")
        return marks

    def version_of(self, student: str) -> Hashable:
        """It changes whenever their standing may have, and differs between two class records."""
        entries, involved = self.entries, [student]
        if entries.has_assigned_papers:
            # A group may hand in any member's paper.
            uploads = (each for part in entries.parts_of(student) for each in part.submissions)
            involved += (member for upload in uploads for member in entries.group_of(upload))
        own = map(entries.by_id.__getitem__, involved)
        return self.last_sitting, *[(entry.revision, entry.revised_at) for entry in own]

    def attempts(self, sitting: int | None) -> Iterator[tuple[Person, Standing, Attempt]]:
        """Each student's latest attempt, or the attempts of one sitting."""
        for student in self.entries.students():
            own = self.standing(student)
            if attempt := own.in_sitting(sitting) if sitting else own.latest:
                yield self.entries.person(student), own, attempt

    def sittings(self, student: str, including: int | None = None) -> list[SittingFacts]:
        by_sitting: dict[int, list[AnyFact]] = defaultdict(
            list, {including: []} if including else {}
        )
        for fact in (*self.entries.numbered_facts(student).values(), *self.marks_of(student)):
            if sitting := getattr(fact, "sitting", None):
                by_sitting[sitting].append(fact)
        if not by_sitting:
            by_sitting[self.last_sitting] = []
        return [
            SittingFacts(
                sitting,
                self.build(sitting).variant,
                self.build(sitting).rubric,
                tuple(map(self.work, self.submissions(student, sitting))),
                _only(Change, facts),
                _only(Adjustment, facts),
                _only(Extension, facts),
                any(each.named for each in _only(Added, facts)),
                len(self.build(sitting).papers) > 1,
                self.assigned(student, sitting),
            )
            for sitting, facts in sorted(by_sitting.items())
        ]

    def assigned(self, student: str, sitting: int) -> int | None:
        """The variant that the sitting's roster gave the student, or their group."""
        if not (name := self.build(sitting).assigned):
            return None
        roster, entries = self._assigned(name), self.entries
        own = assigned_variant(roster, entries.aliases(student))
        for upload in reversed(self.submissions(student, sitting)):
            if (variant := self.work(upload).variant) is not None:
                group = () if variant == own else entries.group_of(upload)
                others = (assigned_variant(roster, entries.aliases(one)) for one in group)
                return assigned_to_group([own, *others], variant)
        return own

    def submissions(self, student: str, sitting: int) -> list[Submitted]:
        """Oldest first."""
        own = _only(Submitted, self.entries.numbered_facts(student).values())
        return oldest_first(each for each in own if each.sitting == sitting)

    def submission_of(self, student: str, sitting: int, work: WorkKey) -> Submitted:
        return next(s for s in reversed(self.submissions(student, sitting)) if s.work_key == work)

    def graded(self, submission: Submitted) -> tuple[Build, Graded]:
        graded = self.entries.result(submission.content, submission.sitting)
        assert graded, "findings are recorded in one transaction with their submission"
        builds = self.entries.builds[submission.sitting]
        return next(build for build in builds if build.id == graded.build), graded

    def work(self, submission: Submitted) -> Work:
        build, graded = self.graded(submission)
        findings, answers = self._found(graded.findings, build.rubric)
        return Work(
            findings,
            build.rubric,
            answers,
            submission.digest,
            submission.code or submission.content,
            submission.untouched,
            submission.handed_in.time,
            submission.handed_in.late,
            submission.origin,
            submission.replaces,
        )

    def _mark_numbers(self, student: str) -> list[int]:
        return sorted(number for part in self.entries.parts_of(student) for number in part.marks)

    def _findings_and_answers(self, name: str, rubric: str) -> tuple[Findings, dict[str, str]]:
        findings = self.store.findings(name)
        return findings, answer_fingerprints(self.rubrics[rubric], findings)

    def _standing_as_of(self, student: str, including: int | None, version: Hashable) -> Standing:
        """`version` only tells one remembered standing from another."""
        return standing(self.sittings(student, including), self.rubrics, including=including)

    def _take(self, fact: AnyFact) -> None:
        if isinstance(fact, Build) and fact.rubric not in self.rubrics:
            self.rubrics[fact.rubric] = self.store.content(fact.rubric, Rubric)
        self.entries.take(fact)


def login_name() -> str:
    """Who signs a fact by default. A container's user may have no name."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def _only(kind: type[_Fact], facts: Iterable[AnyFact]) -> tuple[_Fact, ...]:
    return (*[fact for fact in facts if isinstance(fact, kind)],)
