"""Joining entries that are one person, where keys or a roster prove it.

A join is a fact like any other, so `adjust --same-as ""` undoes it, and it is then not made again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from attention_grader.classroom.facts import Identified, Joined
from attention_grader.classroom.matching import (
    Directory,
    Found,
    are_two_people,
    disagree,
    holds_name,
    match,
)
from attention_grader.classroom.names import is_file_name
from attention_grader.classroom.record import ClassRecord, login_name
from attention_grader.intake.models import Person


def join_by_keys(record: ClassRecord, arrived: Iterable[str]) -> Iterator[str]:
    """Join each of these entries to the student whom it shares a key with, and name near misses."""
    entries, directory = record.entries, record.directory()
    found = {
        entry: directory.find(*entries.aliases(entry), apart_from=entry)
        for entry in sorted(arrived)
        if not entries.by_id[entry].joined
    }
    claims = Counter(who for own in found.values() for who in own.who)
    for entry, own in found.items():
        others = [
            other
            for other in dict.fromkeys(map(entries.student_of, own.who))
            if other != entries.student_of(entry) and not _are_apart(record, entry, other, own)
        ]
        alone = len(own.who) == 1 and (own.evidence == "key" or claims[own.who[0]] == 1)
        if others and alone and _is_proven(record, entry, others[0], own):
            yield from _join(record, [entries.student_of(entry), *others], "they share an id")
        elif likely := [other for other in others if _is_worth_asking(record, entry, other)]:
            yield (
                f"{entry} may be {' or '.join(likely)}. If so, add --roster, or join them: "
                f"adjust DIR {entry} --same-as {likely[0]} --reason TEXT"
            )


def join_by_roster(record: ClassRecord, roster: Sequence[Person]) -> Iterator[str]:
    """Note each student's line of the roster, and join those who have the same line."""
    entries = record.entries
    students = {student: _own_aliases(record, student) for student in entries.students()}
    matches = match(
        students, Directory(enumerate(roster)), {s: record.entries.sittings_of(s) for s in students}
    )
    by_line, sharing = defaultdict(list), Counter(matches.sure.values())
    for student, line in matches.sure.items():
        # An entry that was set apart by hand stays so.
        if sharing[line] == 1 or not entries.by_id[student].joined:
            by_line[line].append(student)
    for line, own in by_line.items():
        for student in own:
            listed = [f.person for f in entries.by_id[student].people if f.source == "roster"]
            if listed[-1:] != [roster[line]]:
                record.add(Identified(student, roster[line], "roster", by=login_name()))
                if matches.evidence[student] == "name":
                    yield f"Took {student} for {_label(roster[line])}, by name or login."
        yield from _join(record, own, "the roster lists them as one")
    for student in students:
        if lines := matches.unclear.get(student):
            candidates = " or ".join(_label(roster[line]) for line in lines)
            yield f"The roster does not settle who {student} is: perhaps {candidates}."
        elif student not in matches.sure:
            yield f"{student} is not on the roster."
    claimed = matches.claimed()
    if absent := [_label(person) for line, person in enumerate(roster) if line not in claimed]:
        yield f"On the roster, with no submission: {', '.join(absent)}."


def _join(record: ClassRecord, students: Sequence[str], reason: str) -> Iterator[str]:
    """The student keeps the id under which they first handed something in."""
    entries = record.entries

    def first_upload(student: str) -> tuple[bool, int]:
        entry = entries.by_id[student]
        return not entries.has_submitted(student), min(entry.facts)

    kept, *others = sorted(students, key=first_upload)
    for other in others:
        record.add(Joined(other, kept, reason, by=login_name()))
        yield f"Joined {other} with {kept}, because {reason}."


def _own_aliases(record: ClassRecord, student: str) -> list[Person]:
    """Without what an earlier roster said, which the new one may correct."""
    people = (fact for part in record.entries.parts_of(student) for fact in part.people)
    return [fact.person for fact in people if fact.source != "roster"]


def _are_apart(record: ClassRecord, entry: str, other: str, found: Found[str]) -> bool:
    """Whether a person has said so, or their keys do."""
    ours, theirs = record.entries.aliases(entry), record.entries.aliases(other)
    if record.entries.by_id[other].joined:
        return True
    if found.evidence == "key":
        return any(are_two_people(first, second) for first in ours for second in theirs)
    one_sitting = bool(record.entries.sittings_of(entry) & record.entries.sittings_of(other))
    return disagree(ours, theirs, one_sitting=one_sitting)


def _is_proven(record: ClassRecord, entry: str, other: str, found: Found[str]) -> bool:
    """A number in a file name may be a date, so by itself it never replaces anyone's work."""
    own, theirs = _own_aliases(record, entry)[0], record.entries.aliases(other)
    if found.evidence != "number":
        return found.evidence == "key"
    return not record.entries.has_submitted(other) or holds_name(own, theirs)


def _is_worth_asking(record: ClassRecord, entry: str, other: str) -> bool:
    """Two plain files that share a number or a name are no news."""
    aliases = (*record.entries.aliases(entry), *record.entries.aliases(other))
    return not all(map(is_file_name, aliases))


def _label(person: Person) -> str:
    key = person.student_id or person.email or next(iter(person.lms_ids.values()), "")
    return f"{person.name} ({key})" if person.name and key else person.name or key
