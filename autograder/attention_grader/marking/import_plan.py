"""Whose rows the sheets hold, and what importing them would change. Nothing is written here."""

from collections import defaultdict

from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.marking.history import Change, answer_fingerprints
from attention_grader.marking.identity import Directory, new_person
from attention_grader.marking.merge import Merge
from attention_grader.marking.roster import Roster
from attention_grader.marking.rows import Reading, Row, quoted
from attention_grader.marking.store import MarkStore


class ImportPlan:
    """Unknown students, duplicates and conflicts are added to the reading's problems."""

    def __init__(self, roster: Roster, reading: Reading, *, add_students: bool = False) -> None:
        self.reading = reading
        self.add_students = add_students
        self.directory = Directory()
        self.no_answers = answer_fingerprints(roster.rubric, None)
        self.answers: dict[str, dict[str, str]] = {}
        for entry in roster:
            self.directory.add(entry.person)
            self.answers[entry.person.id] = answer_fingerprints(roster.rubric, entry.findings)
        self.people: dict[str, Person] = {}
        # By student, then by table.
        self.rows: dict[str, dict[str, Row]] = defaultdict(dict)
        for row in reading.rows:
            try:
                for person in self._people_in(row) or [self._newcomer(row)]:
                    self._assign(row, person)
            except UserError as error:
                reading.problems.append(f"{row.place}: {error}")

    def changes(
        self, store: MarkStore, marker: str, *, overwrite: bool = False
    ) -> list[tuple[Person, list[Change]]]:
        """For everyone who has new marks or is new to the class."""
        found = []
        for student, person in self.people.items():
            answers = self.answers.get(student, self.no_answers)
            merge = Merge(student, store.history(person), answers, marker, overwrite)
            merge.take(list(self.rows[student].values()))
            self.reading.notes += merge.notes
            self.reading.problems += merge.conflicts
            if merge.changes or student not in self.answers:
                found.append((person, merge.changes))
        return found

    def _people_in(self, row: Row) -> list[Person]:
        """One student, or the members of the group whose Gradescope submission the row names."""
        matches = [found for name in row.names if (found := self.directory.find(name))]
        people = min(matches, key=len, default=[]) or self._resembling(row)
        submissions = {person.lms_ids.get("gradescope") for person in people}
        if len(people) > 1 and (len(submissions) > 1 or None in submissions):
            ids = " or ".join(person.id for person in people)
            raise UserError(f"{quoted(row.names[0])} could be {ids}. Write one of these.")
        return people

    def _resembling(self, row: Row) -> list[Person]:
        """Gradescope's exports name students by keys that another system's download lacks."""
        people = self.directory.resembling(row.full_name, row.names) if row.full_name else []
        if len(people) == 1:
            self.reading.notes.append(
                f"{row.place}: took {quoted(row.full_name)} for {people[0].id}, by name or login."
            )
        return people

    def _newcomer(self, row: Row) -> Person:
        if not self.add_students:
            raise UserError(
                f"unknown student {quoted(row.names[0])}. Write their id as `mark DIR --export` "
                "lists it; for a student who submitted nothing, use --add-students."
            )
        person = new_person(row.personal_names, row.full_name)
        self.directory.add(person)
        self.reading.notes.append(f"{row.place}: added {person.id}, who has no submission.")
        return person

    def _assign(self, row: Row, person: Person) -> None:
        self.people[person.id] = person
        first = self.rows[person.id].setdefault(row.table, row)
        if first is not row:
            raise UserError(f"duplicate of row {first.number}; both are {person.id}. Keep one.")
