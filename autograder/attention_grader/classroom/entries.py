"""The facts of a class record, sorted by whom they are about. Nothing here reads a file."""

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


@dataclass
class Entry:
    id: str
    # Its own facts by their number, announcements apart.
    facts: dict[int, AnyFact] = field(default_factory=dict)
    people: list[Identified] = field(default_factory=list)
    submissions: list[Submitted] = field(default_factory=list)
    # The last word on whether it is someone else's too.
    joined: Joined | None = None
    # The number and time of the last fact that may have changed its standing.
    revision: int = 0
    revised_at: str = ""
    announced: Announced | None = None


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
        if type(fact) is Change and (own := self.by_id.get(fact.student)) and not own.joined:
            # What `_file` does with a mark, in half the time. Most facts are marks.
            own.facts[self.revision] = fact
            own.revision, own.revised_at = self.revision, fact.time
            return
        for entry in self._file(fact):
            entry.revision, entry.revised_at = self.revision, fact.time

    def students(self) -> list[str]:
        return sorted(key for key in self.by_id if self.student_of(key) == key)

    def student_of(self, entry: str) -> str:
        while (joined := self.by_id[entry].joined) and joined.into:
            entry = joined.into
        return entry

    def parts_of(self, student: str) -> list[Entry]:
        """The student's own entry, then those that were joined into it."""
        joined = (entry for part in self._parts.get(student, ()) for entry in self.parts_of(part))
        return [self.by_id[student], *joined]

    def facts_of(self, student: str) -> list[AnyFact]:
        if not self._parts.get(student):
            return [*self.by_id[student].facts.values()]
        numbered = {n: fact for part in self.parts_of(student) for n, fact in part.facts.items()}
        return [numbered[number] for number in sorted(numbered)]

    def aliases(self, student: str) -> list[Person]:
        """All that is known of who this is, the most reliable first."""
        known: list[Identified] = []
        for part in self.parts_of(student):
            listed = [fact for fact in part.people if fact.source == "roster"]
            known += listed[-1:] + [f for f in reversed(part.people) if f.source != "roster"]
        known.sort(key=lambda fact: ("roster", "typed", "upload").index(fact.source))
        return [fact.person for fact in known]

    def person(self, student: str) -> Person:
        aliases = self.aliases(student)
        name, student_id, email = (
            next(filter(None, (getattr(alias, part) for alias in aliases)), "")
            for part in ("name", "student_id", "email")
        )
        lms_ids = {lms: key for alias in reversed(aliases) for lms, key in alias.lms_ids.items()}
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
        if isinstance(fact, Build):
            self.has_assigned_papers |= bool(fact.assigned)
            builds = self.builds.setdefault(fact.sitting, [])
            newer = (at for at, b in enumerate(builds) if len(b.revisions) > len(fact.revisions))
            builds.insert(next(newer, 0) if fact.superseded else len(builds), fact)
            return [
                self.by_id[self.student_of(entry.id)]
                for entry in self.by_id.values()
                if any(getattr(own, "sitting", 0) == fact.sitting for own in entry.facts.values())
            ]
        if isinstance(fact, Graded):
            self.graded[fact.content].append(fact)
            return [self.by_id[self.student_of(e.id)] for e in self._submitters[fact.content]]
        if isinstance(fact, Removed):
            del self.by_id[fact.student]
            return []
        entry = self.by_id.get(fact.student) or Entry(fact.student)
        self.by_id[entry.id] = entry
        if isinstance(fact, Announced):
            entry.announced = fact
            return []
        entry.facts[self.revision] = fact
        before = self.by_id[self.student_of(entry.id)]
        if isinstance(fact, Identified):
            entry.people.append(fact)
        elif isinstance(fact, Submitted):
            entry.submissions.append(fact)
            self._submitters[fact.content].append(entry)
        elif isinstance(fact, Joined):
            self._join(entry, fact)
            return [before, self.by_id[self.student_of(entry.id)], *self.parts_of(entry.id)]
        return [before]

    def _join(self, entry: Entry, fact: Joined) -> None:
        if entry.joined and entry.joined.into:
            self._parts[entry.joined.into].remove(entry.id)
        entry.joined = fact
        if fact.into:
            self._parts[fact.into].append(entry.id)
