"""From attempts to submissions: each person's latest, under an id that is theirs alone."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct, structs

from attention_grader.intake import filenames
from attention_grader.intake.models import Person, RefusalError
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Submission, capped

_ID_BYTES = 120
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*\u200b-\u200f\u2028-\u202e\u2066-\u2069]')
# What the results folder itself holds, and what Windows will not create.
_RESERVED = re.compile(r"rubric\.json|marks\.sqlite.*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


class Attempt(Struct, frozen=True):
    """One person's upload. Their `id` is as found, and may be neither safe nor unique."""

    person: Person
    origin: str
    files: Sequence[File]
    # Equal for the attempts of one person. Empty when nothing but a file's name says who it is.
    account: tuple[str, ...] = ()
    # Greater for a later attempt.
    time: float = 0
    own_folder: bool = True


def safe_id(wanted: str) -> str:
    """One folder name. A name that had to be changed gets a suffix, to stay unlike any other."""
    name = _UNSAFE.sub("_", wanted).strip(". ")
    name = name.encode()[:_ID_BYTES].decode(errors="ignore") or "student"
    if _RESERVED.fullmatch(name):
        name = f"_{name}"
    return name if name == wanted else f"{name}-{_digest(wanted)}"


def settle(attempts: Iterable[Attempt], warnings: list[str]) -> list[Submission]:
    """The result does not depend on the order of `attempts`."""
    by_account = defaultdict(list)
    # A path that was named twice is one attempt.
    once = {(attempt.origin, attempt.account): attempt for attempt in attempts}
    for (origin, account), attempt in sorted(once.items()):
        by_account[account or (origin,)].append(attempt)
    by_id = defaultdict(list)
    for own in by_account.values():
        for attempt in _latest(own, warnings):
            by_id[_folded(safe_id(attempt.person.id))].append(attempt)

    groups = defaultdict(list)
    for _, namesakes in sorted(by_id.items()):
        for attempt, unique_id in zip(namesakes, _unique_ids(namesakes, warnings), strict=True):
            groups[attempt.origin].append((attempt, structs.replace(attempt.person, id=unique_id)))
    return [_submission(members) for members in groups.values()]


def _submission(members: Sequence[tuple[Attempt, Person]]) -> Submission:
    shared = members[0][0]
    people = tuple(person for _, person in members)
    return Submission(people, shared.origin, capped(shared.files), shared.own_folder)


def _latest(attempts: list[Attempt], warnings: list[str]) -> list[Attempt]:
    """More than one if they differ and nothing tells which came last."""
    if len(attempts) == 1:
        return attempts
    # A PDF added afterwards does not withdraw the notebook.
    gradable = [a for a in attempts if any(filenames.may_hold_notebook(f.name) for f in a.files)]
    time = max(attempt.time for attempt in gradable or attempts)
    first, *others = [attempt for attempt in gradable or attempts if attempt.time == time]
    if any(attempt.time > time for attempt in attempts):
        warnings.append(
            f"The latest attempt of {first.person.name or first.person.id} holds no notebook, "
            f"so an earlier one is graded: {first.origin}"
        )
    return [first, *(other for other in others if not _same_files(first, other))]


def _same_files(first: Attempt, second: Attempt) -> bool:
    ours, theirs = ({file.name: file for file in capped(a.files)} for a in (first, second))
    try:
        return ours.keys() == theirs.keys() and all(
            ours[name].digest() == theirs[name].digest() for name in ours
        )
    except RefusalError:
        return False


def _unique_ids(namesakes: Sequence[Attempt], warnings: list[str]) -> list[str]:
    """No namesake keeps the bare id, or one could inherit marks that were given to another."""
    ids = [safe_id(attempt.person.id) for attempt in namesakes]
    if len(ids) == 1:
        return ids
    # What tells them apart should outlive a new download and a move to another folder.
    signs = [" ".join(attempt.account) for attempt in namesakes]
    if len(set(signs)) < len(signs):
        shared = filenames.shared_start([attempt.origin.split("/") for attempt in namesakes])
        signs = [
            "/".join([*attempt.origin.split("/")[len(shared) :], *attempt.account])
            for attempt in namesakes
        ]
    unique = [f"{bare}-{_digest(sign)}" for bare, sign in zip(ids, signs, strict=True)]
    each = "; ".join(f"{a.origin} as {own}" for a, own in zip(namesakes, unique, strict=True))
    warnings.append(
        f'{len(ids)} submissions claim the id "{ids[0]}", and are graded apart: {each}. '
        "Check who is who."
    )
    return unique


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
