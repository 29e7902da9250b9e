"""Which row of an LMS's gradebook is which person's. Where that is not sure, none is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from attention_grader.gradebook.lms_files import LmsFile, Student
from attention_grader.intake.models import Person
from attention_grader.marking.identity import numeric_key, own_keys, typed_key
from attention_grader.marking.names import is_file_name, mailbox, name_key, name_parts, spellings

# A student id inside a file name, as in `20260105_李小样` or `chapter3-U2026105`.
_ID_IN_NAME = re.compile(r"[a-z]{0,3}\d{5,}[a-z]?")


@dataclass
class Matches:
    """Both are by person's id. Someone in neither has no row at all."""

    students: dict[str, Student] = field(default_factory=dict)
    unclear: dict[str, list[Student]] = field(default_factory=dict)


class _Index:
    """Rows by the keys that `keys_of` gives each."""

    def __init__(self, file: LmsFile, keys_of: Callable[[Student], Iterable[str]]) -> None:
        self._rows: dict[str, set[Student]] = defaultdict(set)
        for student in file.students:
            for key in filter(None, keys_of(student)):
                self._rows[key].add(student)

    def find(self, keys: Iterable[str]) -> set[Student]:
        return {student for key in keys for student in self._rows.get(key, ())}


class _Finder:
    def __init__(self, file: LmsFile) -> None:
        self.lms = file.lms
        self.by_lms_id = _Index(file, lambda row: [numeric_key(row.lms_id)])
        self.by_key = _Index(file, _row_keys)
        self.by_number = _Index(file, lambda row: map(numeric_key, _row_keys(row)))
        self.by_name = _Index(file, lambda row: spellings(row.name))
        self.by_mailbox = _Index(file, lambda row: map(mailbox, _row_keys(row)))

    def by_keys(self, person: Person) -> set[Student]:
        """The rows of the surest kind of key that has any."""
        own = self.by_lms_id.find([self._lms_id(person)])
        # Moodle numbers teams and participants apart, so a number alone could be either.
        if own and (self.lms != "moodle" or all(_names_overlap(person, row) for row in own)):
            return own
        keys = own_keys(person)
        in_name = _ID_IN_NAME.findall(keys[0]) if is_file_name(person) else []
        found = set()
        for key in keys:
            # A spreadsheet drops leading zeros, on either side.
            found |= self.by_key.find([key]) or self.by_number.find([numeric_key(key)])
        return found or self.by_number.find(map(numeric_key, in_name))

    def by_likeness(self, person: Person) -> set[Student]:
        """By name, or else by an address on one side whose mailbox is a key on the other."""
        keys = own_keys(person)
        return self.by_name.find([name_key(person)]) or (
            self.by_mailbox.find(keys)
            | {row for row in self.by_key.find(map(mailbox, keys)) if not row.email}
        )

    def contradicts(self, person: Person, row: Student) -> bool:
        pairs = (
            (self._lms_id(person), numeric_key(row.lms_id)),
            (numeric_key(typed_key(person.student_id)), numeric_key(row.student_id)),
            (typed_key(person.email), row.email),
        )
        return any(ours and theirs and ours != theirs for ours, theirs in pairs)

    def _lms_id(self, person: Person) -> str:
        return numeric_key(typed_key(person.lms_ids.get(self.lms, "")))


def match(people: Sequence[Person], file: LmsFile) -> Matches:
    finder = _Finder(file)
    alike = {person.id: finder.by_likeness(person) for person in people}
    namesakes = Counter(row for rows in alike.values() for row in rows)
    claims = {person.id: finder.by_keys(person) for person in people}
    sure = {who: next(iter(rows)) for who, rows in claims.items() if len(rows) == 1}
    taken = set(sure.values())
    for person in people:
        if claims[person.id]:
            continue
        rows = claims[person.id] = alike[person.id]
        if len(rows) == 1:
            [row] = rows
            if namesakes[row] == 1 and row not in taken and not finder.contradicts(person, row):
                sure[person.id] = row

    claimants = Counter(sure.values())
    matches = Matches()
    for who, rows in claims.items():
        if who in sure and claimants[sure[who]] == 1:
            matches.students[who] = sure[who]
        elif rows:
            matches.unclear[who] = sorted(rows, key=lambda row: row.row)
    return matches


def _row_keys(student: Student) -> list[str]:
    return [student.student_id, student.login, student.email]


def _names_overlap(person: Person, student: Student) -> bool:
    ours, theirs = "".join(name_parts(person.name)), name_parts(student.name)
    return not (ours and theirs) or any(part in ours for part in theirs)
