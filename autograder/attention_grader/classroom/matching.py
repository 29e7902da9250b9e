"""Who is this? The one matcher for uploads, sheets, rosters, LMS exports and typed ids.

Evidence comes in three strengths, and the strongest that fits anybody decides:

- `key`: an LMS's own number for the person, or their id, student id, email or login.
- `number`: a student id without its leading zeros, or inside a file name.
- `name`: the name in either order, or the part of an email before the @ as a login.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple, TypeVar

from attention_grader.classroom.keys import LOGIN, numeric_key, own_keys, submission_keys, typed_key
from attention_grader.classroom.names import (
    is_file_name,
    mailbox,
    name_key,
    names_overlap,
    spellings,
)
from attention_grader.intake.models import Person

_Who = TypeVar("_Who", bound=Hashable)
Evidence = Literal["key", "number", "name"]

# A student id inside a file name, as in `20260105_李小样` or `chapter3-U2026105`.
_ID_IN_NAME = re.compile(r"[a-z]{0,3}\d{5,}[a-z]?")
# Gradescope numbers submissions, not people, and a login belongs to no one system.
_NOT_ACCOUNTS = ("gradescope", LOGIN)


@dataclass(frozen=True)
class Found(Generic[_Who]):
    evidence: Evidence
    # One, unless the person is unknown or could be several.
    who: list[_Who]


class Directory(Generic[_Who]):
    """Whoever is added under several `Person`s is found by any of them."""

    def __init__(self, known: Iterable[tuple[_Who, Person]] = ()) -> None:
        self.aliases: dict[_Who, list[Person]] = defaultdict(list)
        # By kind of key, then by key.
        self._index: dict[str, dict[str, list[_Who]]] = defaultdict(dict)
        for who, person in known:
            self.add(who, person)

    def add(self, who: _Who, person: Person) -> None:
        self.aliases[who].append(person)
        for kind, key in keys_of(person):
            self._index[kind].setdefault(key, []).append(who)

    def holders(self, kind: str, key: str) -> Sequence[_Who]:
        """One may come several times."""
        return self._index[kind].get(key, ())

    def find(self, *aliases: Person, apart_from: _Who | None = None) -> Found[_Who]:
        def among(kind: str, keys: Iterable[str]) -> list[_Who]:
            found = {who: None for key in keys for who in self.holders(kind, key)}
            return [who for who in found if who != apart_from]

        keys = [key for person in aliases for key in own_keys(person)]
        accounts = [f"{lms} {key}" for one in aliases for lms, key in _accounts(one).items()]
        if who := [one for one in among("account", accounts) if self._fits_moodle(aliases, one)]:
            return Found("key", who)
        exact = [among("key", [key]) for key in keys]
        # A spreadsheet drops leading zeros, on either side.
        each = [
            own or among("number", [numeric_key(k)]) for own, k in zip(exact, keys, strict=True)
        ]
        if who := _agreed([own for own in each if own]):
            return Found("key" if any(exact) else "number", who)
        in_name = [number for person in aliases for number in _ids_in_name(person)]
        if who := among("number", in_name) or among("in name", map(numeric_key, keys)):
            return Found("number", who)
        names = [key for one in aliases for key in (name_key(one), *spellings(one.name))]
        by_login = among("mailbox", keys) + among("login", map(mailbox, keys))
        return Found("name", among("name", names) or list(dict.fromkeys(by_login)))

    def find_typed(self, text: str) -> Found[_Who]:
        """What a person typed may also be an LMS's number for the student or the submission."""
        if exact := self.holders("id", text):
            return Found("key", list(dict.fromkeys(exact)))
        found = self.find(Person(text))
        by_lms = self.holders("submission", numeric_key(typed_key(text)))
        if by_lms and found.evidence != "key":
            also = found.who if found.evidence == "number" else []
            return Found("number", list(dict.fromkeys([*also, *by_lms])))
        return found

    def _fits_moodle(self, aliases: Sequence[Person], who: _Who) -> bool:
        """Moodle numbers teams and participants apart, so one number can be two people's."""
        pairs = ((one, other) for one in aliases for other in self.aliases[who])
        return not any(_have_other_names(one, other, "moodle") for one, other in pairs)


def keys_of(person: Person) -> Iterator[tuple[str, str]]:
    """All that a `Directory` finds the person by: each kind of key, and the key."""
    keys = own_keys(person)
    by_kind = {
        "id": [person.id],
        "account": [f"{lms} {key}" for lms, key in _accounts(person).items()],
        "key": keys,
        "number": map(numeric_key, keys),
        "in name": _ids_in_name(person),
        "submission": map(numeric_key, submission_keys(person)),
        "name": spellings(person.id if is_file_name(person) else person.name),
        "mailbox": map(mailbox, keys),
        # With an address on both sides, the addresses themselves have to agree.
        "login": () if person.email else keys,
    }
    return ((kind, key) for kind, own in by_kind.items() for key in own if key)


@dataclass
class Matches(Generic[_Who]):
    """By student. Someone in neither `sure` nor `unclear` is not in the list at all."""

    sure: dict[str, _Who] = field(default_factory=dict)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    unclear: dict[str, list[_Who]] = field(default_factory=dict)

    def claimed(self) -> set[_Who]:
        """The lines of the list that are, or may be, a student's."""
        return {*self.sure.values()}.union(*self.unclear.values())


def match(
    students: Mapping[str, Sequence[Person]],
    listed: Directory[_Who],
    sittings: Mapping[str, set[int]] | None = None,
) -> Matches[_Who]:
    """Which line of a class list is whose.

    Given the `sittings` that each student has an upload in, several of them may be one person.
    """
    found = {student: listed.find(*aliases) for student, aliases in students.items()}
    claimants: dict[_Who, list[str]] = defaultdict(list)
    for student, own in found.items():
        if len(own.who) == 1 and not (
            own.evidence == "name"
            and disagree(students[student], listed.aliases[own.who[0]], one_sitting=not sittings)
        ):
            claimants[own.who[0]].append(student)

    matches: Matches[_Who] = Matches()
    for line, names in claimants.items():
        if sittings:
            rivals = [_Rival(students[s], found[s].evidence, sittings[s]) for s in names]
            pairs = zip(names, rivals, strict=True)
            kept = [s for s, claim in pairs if _can_join(claim, rivals, listed.aliases[line])]
        else:
            strongest = [s for s in names if found[s].evidence != "name"] or names
            kept = strongest if len(strongest) == 1 else []
        matches.sure |= dict.fromkeys(kept, line)
    matches.evidence = {student: found[student].evidence for student in matches.sure}
    matches.unclear = {s: own.who for s, own in found.items() if own.who and s not in matches.sure}
    return matches


def are_two_people(first: Person, second: Person) -> bool:
    """Even under one id: a student id is typed in by hand, so two accounts may share one."""
    if first.email and second.email:
        return typed_key(first.email) != typed_key(second.email)
    return any(_have_other_names(first, second, lms) for lms in ("gradescope", "moodle"))


def disagree(ours: Sequence[Person], theirs: Sequence[Person], *, one_sitting: bool = True) -> bool:
    """Whether both sides have a kind of key, such as a student id, and no value of it in common."""
    first, second = _keys_by_kind(ours), _keys_by_kind(theirs)
    # Moodle numbers its participants anew for each assignment, and so for a retake.
    kinds = (first.keys() & second.keys()) - (set() if one_sitting else {"moodle"})
    return any(first[kind].isdisjoint(second[kind]) for kind in kinds)


def holds_name(file_name: Person, aliases: Sequence[Person]) -> bool:
    """Whether a file is named after the person too, as in `20260105_李小样_v2`."""
    stem = name_key(file_name)
    return any(name in stem for alias in aliases for name in spellings(alias.name))


class _Rival(NamedTuple):
    aliases: Sequence[Person]
    evidence: Evidence
    sittings: set[int]


def _can_join(own: _Rival, rivals: Sequence[_Rival], line: Sequence[Person]) -> bool:
    """Among several who fit one line of a roster, each needs evidence that chance cannot give."""
    others, first = [rival for rival in rivals if rival is not own], own.aliases[0]
    beside = [other for other in others if own.sittings & other.sittings]
    if any(disagree(own.aliases, other.aliases, one_sitting=other in beside) for other in others):
        return own.evidence == "key" and not disagree(own.aliases, line)
    if own.evidence == "number" and others and _ids_in_name(first):
        # `li_20260105` and `wang_20260105` may both end in the same date.
        return holds_name(first, line)
    # Two files or two accounts of one name in one sitting may be namesakes.
    alike = (other for other in beside if other.evidence == "name")
    return own.evidence != "name" or all(
        is_file_name(other.aliases[0]) != is_file_name(first) for other in alike
    )


def _agreed(answers: Sequence[list[_Who]]) -> list[_Who]:
    """Those whom every key names; if the keys disagree, all whom any names."""
    everyone = list(dict.fromkeys(who for answer in answers for who in answer))
    return [who for who in everyone if all(who in answer for answer in answers)] or everyone


def _accounts(person: Person) -> dict[str, str]:
    own = ((lms, key) for lms, key in person.lms_ids.items() if lms not in _NOT_ACCOUNTS)
    return {lms: numeric_key(typed_key(key)) for lms, key in own if key}


def _ids_in_name(person: Person) -> list[str]:
    found = _ID_IN_NAME.findall(typed_key(person.id)) if is_file_name(person) else []
    return list(map(numeric_key, found))


def _keys_by_kind(aliases: Sequence[Person]) -> dict[str, set[str]]:
    keys = defaultdict(set)
    for person in aliases:
        stated = {"student id": numeric_key(typed_key(person.student_id))}
        for kind, key in (_accounts(person) | stated | {"email": typed_key(person.email)}).items():
            if key:
                keys[kind].add(key)
    return keys


def _have_other_names(first: Person, second: Person, lms: str) -> bool:
    """Only within one LMS, since two may write one name in two scripts."""
    in_both = lms in first.lms_ids and lms in second.lms_ids
    return in_both and not names_overlap(first.name, second.name)
