"""Names and logins, which identify a student only where no id does and nobody else fits."""

import re
import unicodedata

from attention_grader.intake.models import Person

_MOST_NAME_PARTS = 8


def is_file_name(person: Person) -> bool:
    """Whether all that is known of the person is what their file or folder was called."""
    return not (person.name or person.student_id or person.email or person.lms_ids)


def name_key(person: Person) -> str:
    """One of the `spellings` of the person's name. A file may be named after its author."""
    return "".join(name_parts(person.id if is_file_name(person) else person.name))


def spellings(name: str) -> list[str]:
    """The name run together, with the family name first or last."""
    parts = name_parts(name)
    turns = range(min(len(parts), _MOST_NAME_PARTS))
    return ["".join(parts[turn:] + parts[:turn]) for turn in turns]


def name_parts(name: str) -> list[str]:
    """Without accents, case and punctuation, which the LMSs drop from file names."""
    plain = unicodedata.normalize("NFKD", name).casefold()
    parts = ("".join(filter(str.isalnum, part)) for part in re.split(r"[\s,_]+", plain))
    return [part for part in parts if part]


def names_overlap(first: str, second: str) -> bool:
    """Whether two names share a part. An unknown name fits any."""
    ours, theirs = name_parts(first), name_parts(second)
    # Canvas runs the parts of a name together.
    pairs = (
        (part, "".join(other)) for own, other in ((ours, theirs), (theirs, ours)) for part in own
    )
    return not (ours and theirs) or any(part in whole for part, whole in pairs)


def mailbox(address: str) -> str:
    """What stands before the @, which is usually the login or the student id. Else empty."""
    return address.rpartition("@")[0]
