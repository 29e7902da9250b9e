"""The class: everyone with a graded submission or with marks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from attention_grader.feedback.folder import Record, ResultsFolder
from attention_grader.feedback.publish import publish
from attention_grader.intake.models import Person
from attention_grader.marking.history import History
from attention_grader.marking.store import MarkStore
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import Score


@dataclass(frozen=True)
class Entry:
    person: Person
    # None for a student who submitted nothing.
    record: Record | None
    history: History

    @property
    def findings(self) -> Findings | None:
        return self.record.findings if self.record else None

    @cached_property
    def marks(self) -> Marks:
        return self.history.marks(self.findings)


def read_entry(store: MarkStore, person: Person, record: Record | None) -> Entry:
    return Entry(person, record, store.history(person))


class Roster:
    """Iterating reads one student at a time: submissions by id, then those without one."""

    def __init__(self, results: Path) -> None:
        self.folder = ResultsFolder(results)
        self.rubric = self.folder.read_rubric()

    def record_of(self, student: str) -> Record | None:
        try:
            return self.folder.read_record(student)
        except FileNotFoundError:
            return None

    def publish(self, entry: Entry) -> Score:
        return publish(self.folder, self.rubric, entry.person, entry.findings, entry.marks)

    def __iter__(self) -> Iterator[Entry]:
        with MarkStore(self.folder.path) as store:
            seen: set[str] = set()
            for student in self.folder.ids():
                record = self.folder.read_record(student)
                seen.update([student, *store.former_ids(record.person)])
                yield read_entry(store, record.person, record)
            for person in store.people():
                if person.id not in seen:
                    seen.update(store.former_ids(person))
                    yield read_entry(store, person, None)
