"""Which variant a roster gave to whom, in a form that names nobody, so that the zip can hold it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from attention_grader.classroom.keys import hashed_key
from attention_grader.classroom.matching import Directory, keys_of
from attention_grader.intake.models import Person

# By the hash of each key of each person on the roster: the variants of those who have that key.
Assigned = dict[str, list[int]]


def without_names(papers: Iterable[tuple[Person, int]]) -> Assigned:
    variants: dict[str, set[int]] = {}
    for person, variant in papers:
        # Moodle gives one number to several people, and only their names tell them apart.
        accounts = {lms: key for lms, key in person.lms_ids.items() if lms != "moodle"}
        for kind, key in keys_of(replace(person, lms_ids=accounts)):
            variants.setdefault(_hashed(kind, key), set()).add(variant)
    return {key: sorted(variants[key]) for key in sorted(variants)}


def assigned_variant(assigned: Assigned, aliases: Sequence[Person]) -> int | None:
    """None for someone who is not on the roster, or could be two people with different papers."""
    variants = _ByHash(assigned).find(*aliases).who if assigned else []
    return variants[0] if len(variants) == 1 else None


def assigned_to_group(variants: Sequence[int | None], handed_in: int | None) -> int | None:
    """`variants` are the members', this student's first. A group may use any member's paper."""
    return handed_in if variants[0] is not None and handed_in in variants else variants[0]


class _ByHash(Directory[int]):
    def __init__(self, assigned: Assigned) -> None:
        super().__init__()
        self._assigned = assigned

    def holders(self, kind: str, key: str) -> Sequence[int]:
        return self._assigned.get(_hashed(kind, key), ())


def _hashed(kind: str, key: str) -> str:
    return hashed_key(f"{kind}/{key}")
