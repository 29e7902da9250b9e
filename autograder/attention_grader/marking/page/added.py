"""Adding, renaming and removing a student who submitted nothing. All inside `record.writing`."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from attention_grader.classroom.facts import Added, Identified, Removed
from attention_grader.classroom.keys import new_person
from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.marking.wording import PAGE_WORDS
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Adjustment, Change, Extension

_Given = Change | Adjustment | Extension
# What kind of thing was given, and for which question.
_Place = tuple[str, str]


def known_as(record: ClassRecord, identifier: str, apart_from: str = "") -> str | None:
    """The student whose id or email this is. A name is too weak to go by."""
    found = record.directory(apart_from).find_typed(identifier)
    if not found.who or found.evidence == "name":
        return None
    if len(found.who) > 1:
        raise _refusal("add_unclear", students=", ".join(found.who))
    return found.who[0]


def add(record: ClassRecord, identifier: str, name: str, sitting: int | None, by: str) -> str:
    person = _person(identifier, name)
    record.add_student(person, sitting, by)
    return person.id


def rename(record: ClassRecord, student: str, identifier: str, name: str, by: str) -> str:
    """Returns the new id, which may be that of a student who is in the class already.

    This is no join: the mistyped id may be a classmate's, whose upload must not land here.
    """
    _check_only_added(record, student)
    target = known_as(record, identifier, apart_from=student)
    if target is None:
        person = _person(identifier, name)
        target = person.id
        record.add(Identified(target, person, "typed", by=by))
    if target != student:
        moved = _facts_to_move(record, student, target)
        record.add(*(replace(fact, student=target) for fact in moved))
        record.add(Removed(student, renamed_to=target, by=by))
    return target


def remove(record: ClassRecord, student: str, by: str) -> None:
    _check_only_added(record, student)
    record.add(Removed(student, by=by))


def _check_only_added(record: ClassRecord, student: str) -> None:
    if record.entries.has_submitted(student):
        raise _refusal("has_handed_in", student=student)
    if len(record.entries.parts_of(student)) > 1:
        raise _refusal("is_joined", student=student)


def _facts_to_move(record: ClassRecord, student: str, target: str) -> Iterator[Added | _Given]:
    """Where the sitting was just the last one, they go to the attempt that the target has."""
    facts, attempts = record.facts_of(student), record.standing(target).attempts
    for own in record.sittings(student):
        earlier = [each.sitting for each in attempts if each.sitting <= own.sitting]
        sitting = own.sitting if own.added or not earlier else earlier[-1]
        given: list[_Given] = [*own.changes, *own.adjustments, *own.extensions]
        ours = _in_force(given)
        if attempt := record.standing(target).in_sitting(sitting):
            _check_no_clash(ours, attempt, target)
        if sitting == own.sitting:
            yield from (f for f in facts if isinstance(f, Added) and f.sitting == sitting)
        yield from (replace(f, sitting=sitting) for f in given if _placed(f)[0] in ours)


def _check_no_clash(ours: dict[_Place, object], attempt: Attempt, target: str) -> None:
    extensions = [attempt.extension] if attempt.extension else []
    theirs = _in_force([*attempt.history.changes, *attempt.adjustments.values(), *extensions])
    if clashes := [place for place, value in ours.items() if theirs.get(place, value) != value]:
        questions = ", ".join(question or kind for kind, question in clashes)
        raise _refusal("rename_clash", student=target, questions=questions)


def _in_force(facts: Iterable[_Given]) -> dict[_Place, object]:
    last = dict(map(_placed, facts))
    return {place: value for place, value in last.items() if value not in (None, "")}


def _placed(fact: _Given) -> tuple[_Place, object]:
    if isinstance(fact, Extension):
        return ("extension", ""), fact.due
    if isinstance(fact, Adjustment):
        return ("adjustment", fact.question), fact.points
    if fact.comment is not None:
        return ("comment", fact.question), fact.comment
    return ("mark", fact.question), fact.credit


def _person(identifier: str, name: str) -> Person:
    try:
        return new_person([identifier], name)
    except UserError:
        raise _refusal("add_invalid") from None


def _refusal(key: str, **values: str) -> UserError:
    """In both languages, since the server does not know the marker's."""
    text = PAGE_WORDS(key, **values)
    return UserError(f"{text.en}\n{text.zh}")
