"""The facts of a class record, sorted by whom they are about. Nothing here reads a file.

Most facts are marks. Of those only the numbers are kept, so that a large class takes little memory.
"""

from array import array
from collections import defaultdict
from dataclasses import dataclass, field

from attention_grader.classroom.facts import (
    Announced,
    AnyFact,
    Build,
    Graded,
    Identified,
    Joined,
    Removed,
    Submitted,
)
from attention_grader.intake.models import Person
from attention_grader.scoring.facts import Change
from attention_grader.tables.cells import fold


@dataclass(slots=True)
class Entry:
    id: str
    # Its own facts by their number, but for marks and announcements.
    facts: dict[int, AnyFact] = field(default_factory=dict)
    # The numbers of its marks and comments, and the sittings that they are in.
    marks: "array[int]" = field(default_factory=lambda: array("I"))
    marked_in: tuple[int, ...] = ()
    # The last word on whether it is someone else's too.
    joined: Joined | None = None
    # The number and time of the last fact that may have changed its standing.
    revision: int = 0
    revised_at: str = ""
    announced: Announced | None = None

    @property
    def people(self) -> list[Identified]:
        return [fact for fact in self.facts.values() if isinstance(fact, Identified)]

    @property
    def submissions(self) -> list[Submitted]:
        return [fact for fact in self.facts.values() if isinstance(fact, Submitted)]

    def is_in(self, sitting: int) -> bool:
        own = (getattr(fact, "sitting", None) for fact in self.facts.values())
        return sitting in self.marked_in or sitting in own


class Entries:
    def __init__(self) -> None:
        self.by_id: dict[str, Entry] = {}
        # By sitting, the present one last.
        self.builds: dict[int, list[Build]] = {}
        # By content, oldest first.
        self.graded: dict[str, list[Graded]] = defaultdict(list)
        # How many facts there are.
        self.revision = 0
        # Whether a roster has shared out the variants of any build.
        self.has_assigned_papers = False
        self._parts: dict[str, list[str]] = defaultdict(list)
        self._submitters: dict[str, list[Entry]] = defaultdict(list)

    def take(self, fact: AnyFact) -> None:
        self.revision += 1
        for entry in self._file(fact):
            entry.revision, entry.revised_at = self.revision, fact.time

    def students(self) -> list[str]:
        return sorted(filter(self.is_student, self.by_id))

    def is_student(self, entry: str) -> bool:
        """Not if it is unknown, or is a part of another."""
        return entry in self.by_id and self.student_of(entry) == entry

    def student_of(self, entry: str) -> str:
        while (joined := self.by_id[entry].joined) and joined.into:
            entry = joined.into
        return entry

    def parts_of(self, student: str) -> list[Entry]:
        """The student's own entry, then those that were joined into it."""
        parts = [self.by_id[student]]
        for joined in self._parts.get(student, ()):
            parts += self.parts_of(joined)
        return parts

    def numbered_facts(self, student: str) -> dict[int, AnyFact]:
        """As in `Entry.facts`, of all their entries, oldest first."""
        if not self._parts.get(student):
            return self.by_id[student].facts
        return dict(sorted(pair for part in self.parts_of(student) for pair in part.facts.items()))

    def aliases(self, student: str) -> list[Person]:
        """All that is known of who this is, the most reliable first."""
        by_source: dict[str, list[Person]] = {"roster": [], "typed": [], "upload": []}
        for part in self.parts_of(student):
            is_listed = False
            for fact in reversed(part.people):
                # A later roster replaces an earlier one.
                if not (is_listed and fact.source == "roster"):
                    by_source[fact.source].append(fact.person)
                is_listed |= fact.source == "roster"
        return [person for own in by_source.values() for person in own]

    def person(self, student: str) -> Person:
        """Each part is from the most reliable source that has it."""
        name = student_id = email = ""
        lms_ids: dict[str, str] = {}
        for alias in reversed(self.aliases(student)):
            name, email = alias.name or name, alias.email or email
            student_id = alias.student_id or student_id
            lms_ids |= alias.lms_ids
        return Person(student, name, student_id, email, lms_ids)

    def results(self, content: str, sitting: int) -> list[Graded]:
        """What the sitting's builds found in the content, oldest first."""
        builds = {build.id for build in self.builds.get(sitting, ())}
        return [graded for graded in self.graded.get(content, ()) if graded.build in builds]

    def result(self, content: str, sitting: int) -> Graded | None:
        """The one that stands: the latest, except that a fault of the grader takes none away."""
        return min(reversed(self.results(content, sitting)), key=lambda g: g.is_fault, default=None)

    def is_graded(self, content: str, sitting: int, build: str) -> bool:
        """A fault of the grader is tried again each time."""
        result = self.result(content, sitting)
        return result is not None and result.build == build and not result.is_fault

    def named(self, student: str, text: str) -> str:
        """The student's entry that `text` spells. Its facts leave with it if it is set apart."""
        return next((p.id for p in self.parts_of(student) if fold(p.id) == fold(text)), student)

    def group_of(self, submission: Submitted) -> list[str]:
        """The students who handed in this very upload together."""
        return [
            self.student_of(entry.id)
            for entry in self._submitters[submission.content]
            if any(each.origin == submission.origin for each in entry.submissions)
        ]

    def sittings_of(self, student: str) -> set[int]:
        """Those that they handed something in for."""
        return {each.sitting for part in self.parts_of(student) for each in part.submissions}

    def has_submitted(self, student: str) -> bool:
        return any(part.submissions for part in self.parts_of(student))

    def _file(self, fact: AnyFact) -> list[Entry]:
        """Returns the entries whose standing the fact may change."""
        if isinstance(fact, Change):
            entry = self._entry(fact.student)
            entry.marks.append(self.revision)
            if fact.sitting not in entry.marked_in:
                entry.marked_in += (fact.sitting,)
            return [self._whole(entry)]
        if isinstance(fact, Announced):
            self._entry(fact.student).announced = fact
            return []
        if isinstance(fact, Graded):
            self.graded[fact.content].append(fact)
            return [*map(self._whole, self._submitters.get(fact.content, ()))]
        if isinstance(fact, Build):
            self._place(fact)
            return [self._whole(each) for each in self.by_id.values() if each.is_in(fact.sitting)]
        if isinstance(fact, Removed):
            del self.by_id[fact.student]
            return []
        entry = self._entry(fact.student)
        entry.facts[self.revision] = fact
        before = self._whole(entry)
        if isinstance(fact, Submitted):
            self._submitters[fact.content].append(entry)
        elif isinstance(fact, Joined):
            self._join(entry, fact)
            return [before, self._whole(entry), *self.parts_of(entry.id)]
        return [before]

    def _entry(self, key: str) -> Entry:
        return self.by_id.get(key) or self.by_id.setdefault(key, Entry(key))

    def _whole(self, entry: Entry) -> Entry:
        """The entry of the student whom this one is, or is a part of."""
        return self.by_id[self.student_of(entry.id)] if entry.joined else entry

    def _place(self, build: Build) -> None:
        self.has_assigned_papers |= bool(build.assigned)
        builds = self.builds.setdefault(build.sitting, [])
        newer = (at for at, b in enumerate(builds) if len(b.revisions) > len(build.revisions))
        builds.insert(next(newer, 0) if build.superseded else len(builds), build)

    def _join(self, entry: Entry, fact: Joined) -> None:
        if entry.joined and entry.joined.into:
            self._parts[entry.joined.into].remove(entry.id)
        entry.joined = fact
        if fact.into:
            self._parts[fact.into].append(entry.id)
