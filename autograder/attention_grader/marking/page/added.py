"""Adding, renaming and removing a student who submitted nothing. All inside `record.writing`."""

from collections.abc import Iterable

from msgspec.structs import replace

from attention_grader.classroom.facts import Added, AnyFact, Identified, Removed
from attention_grader.classroom.keys import new_person
from attention_grader.classroom.matching import Directory
from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.marking.wording import PAGE_WORDS
from attention_grader.scoring.facts import Adjustment, Change, Extension

_Given = Change | Adjustment | Extension
# A sitting, what kind of thing was given, and the question.
_Place = tuple[int, str, str]


def known_as(record: ClassRecord, identifier: str, apart_from: str = "") -> str | None:
    """The student whose id or email this is. A name is too weak to go by."""
    entries = record.entries
    others = (student for student in entries.students() if student != apart_from)
    directory = Directory((one, alias) for one in others for alias in entries.aliases(one))
    found = directory.find_typed(identifier)
    if not found.who or found.evidence == "name":
        return None
    if len(found.who) > 1:
        raise _refusal("add_unclear", students=", ".join(found.who))
    return found.who[0]


def add(record: ClassRecord, identifier: str, name: str, sitting: int | None, by: str) -> str:
    person = _person(identifier, name)
    record.add(
        Identified(person.id, person, "typed", by=by),
        Added(person.id, sitting or record.last_sitting, bool(sitting), by=by),
    )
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


def _facts_to_move(record: ClassRecord, student: str, target: str) -> list[Added | _Given]:
    facts = record.entries.facts_of(student)
    ours, theirs = _in_force(facts), _in_force(record.entries.facts_of(target))
    if clashes := [place for place, value in ours.items() if theirs.get(place, value) != value]:
        questions = ", ".join(question or kind for _, kind, question in clashes)
        raise _refusal("rename_clash", student=target, questions=questions)
    return [
        fact
        for fact in facts
        if isinstance(fact, Added) or (isinstance(fact, _Given) and _placed(fact)[0] in ours)
    ]


def _in_force(facts: Iterable[AnyFact]) -> dict[_Place, object]:
    last = dict(_placed(fact) for fact in facts if isinstance(fact, _Given))
    return {place: value for place, value in last.items() if value not in (None, "")}


def _placed(fact: _Given) -> tuple[_Place, object]:
    if isinstance(fact, Extension):
        return (fact.sitting, "extension", ""), fact.due
    if isinstance(fact, Adjustment):
        return (fact.sitting, "adjustment", fact.question), fact.points
    if fact.comment is not None:
        return (fact.sitting, "comment", fact.question), fact.comment
    return (fact.sitting, "mark", fact.question), fact.credit


def _person(identifier: str, name: str) -> Person:
    try:
        return new_person([identifier], name)
    except UserError:
        raise _refusal("add_invalid") from None


def _refusal(key: str, **values: str) -> UserError:
    """In both languages, since the server does not know the marker's."""
    text = PAGE_WORDS(key, **values)
    return UserError(f"{text.en}\n{text.zh}")
