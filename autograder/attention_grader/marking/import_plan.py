"""Whose rows the sheets hold, and what importing them would change. Nothing is written here."""

from collections import defaultdict
from functools import cached_property

from attention_grader.classroom.adjusting import decisions
from attention_grader.classroom.facts import Added, AnyFact, Identified
from attention_grader.classroom.keys import SUBMISSION_PREFIX, hashed_key, new_person, own_keys
from attention_grader.classroom.matching import disagree
from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.marking.merge import Merge
from attention_grader.marking.rows import Reading, Row
from attention_grader.marking.snapshot import FIRST_SITTING
from attention_grader.scoring.facts import Change
from attention_grader.scoring.history import History
from attention_grader.scoring.marks import answer_fingerprints
from attention_grader.tables.cells import quoted


class ImportPlan:
    """Unknown students, duplicates and conflicts are added to the reading's problems."""

    def __init__(
        self,
        record: ClassRecord,
        reading: Reading,
        *,
        sitting: int | None = None,
        add_students: bool = False,
    ) -> None:
        self.record = record
        self.reading = reading
        self.sitting = sitting
        self.add_students = add_students
        self.directory = record.directory()
        self.newcomers: dict[str, Person] = {}
        # By student and sitting, then by table.
        self.rows: dict[tuple[str, int], dict[str, Row]] = defaultdict(dict)
        for row in reading.rows:
            try:
                for student in self._students_in(row) or [self._newcomer(row)]:
                    self._assign(row, student)
            except UserError as error:
                reading.problems.append(f"{row.place}: {error}")

    @cached_property
    def _owners(self) -> dict[str, list[str]]:
        """Whom a fingerprint names, by the hash of an id that they have had."""
        owners, entries = defaultdict(list), self.record.entries
        for student in entries.students():
            for key in {key for alias in entries.aliases(student) for key in own_keys(alias)}:
                owners[hashed_key(key)].append(student)
        return owners

    def facts(self, marker: str, *, overwrite: bool = False) -> list[AnyFact]:
        facts: list[AnyFact] = [
            Identified(student, person, "typed", by=marker)
            for student, person in self.newcomers.items()
        ]
        for (student, sitting), rows in self.rows.items():
            history, answers, is_new = self._so_far(student, sitting)
            named = next(iter(rows.values())).names[0]
            entry = (
                student if student in self.newcomers else self.record.entries.named(student, named)
            )
            merge = Merge(entry, sitting, history, answers, marker, overwrite)
            merge.take(list(rows.values()))
            self.reading.notes += merge.notes
            self.reading.problems += merge.conflicts
            if is_new and (merge.changes or student in self.newcomers):
                facts.append(Added(student, sitting, bool(self.sitting), by=marker))
            facts += merge.changes
            self.reading.notes += self._overridden(student, sitting, merge.changes)
        return facts

    def _overridden(self, student: str, sitting: int, changes: list[Change]) -> list[str]:
        """A sheet shows a blank where points were set, so its marker may not know of them."""
        if student in self.newcomers or not decisions(self.record, student):
            return []
        adjusted = self.record.attempt(student, sitting).adjustments
        return [
            f"{student}: the points that were set for {change.question} count, and not this mark. "
            f"`adjust --set {change.question}=` takes them back."
            for change in changes
            if change.comment is None and change.question in adjusted
        ]

    def _so_far(self, student: str, sitting: int) -> tuple[History, dict[str, str], bool]:
        """Their marks and answers in the sitting, and whether --sitting is what puts them in it."""
        record = self.record
        if student in self.newcomers:
            return History(), answer_fingerprints(record.rubric(sitting), None), True
        if known := record.line(student).attempts.get(sitting):
            return record.history(student, known), known.answers, False
        attempt = record.attempt(student, sitting)
        return attempt.history, attempt.answers, bool(self.sitting)

    def _students_in(self, row: Row) -> list[str]:
        """One student, or the members of the group whose Gradescope submission the row names."""
        found = self.directory.find(row.person) if row.person else None
        if not found or not found.who or found.evidence == "name":
            by_number = self.directory.find_typed(row.names[-1])
            found = by_number if by_number.who or not found else found
        students = found.who
        if found.evidence == "name" and row.person:
            aliases = self.directory.aliases
            students = [one for one in students if not disagree([row.person], aliases[one])]
        if len(students) > 1 and not self._are_a_group(students, row):
            raise UserError(
                f"{quoted(row.names[0])} could be {' or '.join(students)}. Write one of these."
            )
        if students and found.evidence == "name":
            name = quoted(row.person.name if row.person else row.names[0])
            self.reading.notes.append(
                f"{row.place}: took {name} for {students[0]}, by name or login."
            )
        return students

    def _are_a_group(self, students: list[str], row: Row) -> bool:
        named = {name.lower().removeprefix(SUBMISSION_PREFIX) for name in row.names}
        return all(
            any(alias.lms_ids.get("gradescope") in named for alias in self.directory.aliases[one])
            for one in students
        )

    def _newcomer(self, row: Row) -> str:
        if not self.add_students:
            raise UserError(
                f"unknown student {quoted(row.names[0])}. Write their id as `mark DIR --export` "
                "lists it; for a student who submitted nothing, use --add-students."
            )
        person = new_person(row.personal_names, row.person.name if row.person else "")
        if person.id in self.record.entries.by_id:
            raise UserError(f"{person.id} is another student's id here. Write their email instead.")
        self.directory.add(person.id, person)
        self.newcomers[person.id] = person
        sitting = self.sitting or self.record.last_sitting
        self.reading.notes.append(
            f"{row.place}: added {person.id}, who has no submission, to sitting {sitting}."
        )
        return person.id

    def _assign(self, row: Row, student: str) -> None:
        # The first key is the id that the row was exported under.
        owners = (
            self._owners.get(row.snapshot.keys[0]) if row.snapshot and row.snapshot.keys else None
        )
        if owners and student not in owners:
            raise UserError(row.misplaced(min(owners)))
        first = self.rows[student, self._sitting_of(row, student)].setdefault(row.table, row)
        if first is row:
            return
        if not (first.snapshot and row.snapshot and first.snapshot.keys != row.snapshot.keys):
            raise UserError(f"duplicate of row {first.number}; both are {student}. Keep one.")
        # The two rows were two entries when the sheet was exported, and have been joined since.
        self.rows[student, self._sitting_of(row, student)][row.place] = row

    def _sitting_of(self, row: Row, student: str) -> int:
        """The one that the row was exported from, else --sitting, else the student's latest."""
        exported = row.snapshot.sitting if row.snapshot else None
        if exported == FIRST_SITTING:
            facts = [] if student in self.newcomers else self.record.facts_of(student)
            exported = next((f.sitting for f in facts if hasattr(f, "sitting")), None)
        elif row.snapshot and exported:
            # By variant too, because another copy of the folder may number its sittings otherwise.
            builds = self.record.entries.builds
            own = [n for n in builds if row.snapshot.variant in builds[n][-1].papers]
            if not own:
                raise UserError(
                    f"the row was exported for variant {row.snapshot.variant}, which this folder "
                    "does not hold. Import it into the folder that it came from."
                )
            exported = exported if exported in own else own[-1]
        if exported and self.sitting not in (None, exported):
            raise UserError(
                f"the row was exported from sitting {exported}, not {self.sitting}. Leave out "
                f"--sitting, or export a sheet with --sitting {self.sitting}."
            )
        if sitting := exported or self.sitting:
            return sitting
        if student in self.newcomers or len(self.record.entries.builds) == 1:
            return self.record.last_sitting
        latest = max(self.record.line(student).attempts)
        tried = self.record.entries.sittings_of(student)
        sittings = self.record.sittings(student) if max(tried, default=0) > latest else []
        later = [each.sitting for each in sittings if each.sitting > latest and each.has_upload]
        if later and (row.credits or row.comments):
            raise UserError(
                f"{student}'s upload for sitting {later[-1]} could not be graded, so these marks "
                f"may be for it or for sitting {latest}. Say which, with --sitting."
            )
        return latest
