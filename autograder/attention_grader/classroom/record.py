"""The class record of a results folder: add facts to it, and ask for a student's standing."""

import getpass
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from attention_grader.classroom.assigned import Assigned, assigned_to_group, assigned_variant
from attention_grader.classroom.entries import Entries
from attention_grader.classroom.facts import Added, AnyFact, Build, Graded, Submitted
from attention_grader.classroom.matching import Directory
from attention_grader.classroom.order import oldest_first
from attention_grader.classroom.store import Store
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Adjustment, Change, Extension, SittingFacts, Work
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import answer_fingerprints
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.standing import Standing, standing

_CACHED_FINDINGS = 256
_Fact = TypeVar("_Fact")


class ClassRecord:
    """A copy of the facts in memory. `refresh` and `writing` take in other processes' facts."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.entries = Entries()
        # By digest.
        self.rubrics: dict[str, Rubric] = {}
        self._findings = lru_cache(_CACHED_FINDINGS)(lambda name: store.content(name, Findings))
        self._assigned = lru_cache(None)(lambda name: store.content(name, Assigned))
        self.refresh()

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
                self.refresh()
            raise

    def add(self, *facts: AnyFact) -> None:
        """Inside `writing`."""
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        timed = [replace(fact, time=fact.time or now) for fact in facts]
        self.store.append(timed)
        for fact in timed:
            self._take(fact)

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

    def directory(self) -> Directory[str]:
        entries = self.entries
        return Directory(
            (one, alias) for one in entries.students() for alias in entries.aliases(one)
        )

    def standing(self, student: str, *, including: int | None = None) -> Standing:
        return standing(self.sittings(student, including), self.rubrics, including=including)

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
        for fact in self.entries.facts_of(student):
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
        own = _only(Submitted, self.entries.facts_of(student))
        return oldest_first(each for each in own if each.sitting == sitting)

    def graded(self, submission: Submitted) -> tuple[Build, Graded]:
        graded = self.entries.result(submission.content, submission.sitting)
        assert graded, "findings are recorded in one transaction with their submission"
        builds = self.entries.builds[submission.sitting]
        return next(build for build in builds if build.id == graded.build), graded

    def work(self, submission: Submitted) -> Work:
        build, graded = self.graded(submission)
        findings: Findings = self._findings(graded.findings)
        return Work(
            findings,
            build.rubric,
            answer_fingerprints(self.rubrics[build.rubric], findings),
            submission.digest,
            submission.code or submission.content,
            submission.untouched,
            submission.handed_in.time,
            submission.handed_in.late,
            submission.origin,
            submission.replaces,
        )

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


def _only(kind: type[_Fact], facts: list[AnyFact]) -> tuple[_Fact, ...]:
    return tuple(fact for fact in facts if isinstance(fact, kind))
