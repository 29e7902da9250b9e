"""The ids and emails that name a student, however they were typed, and the id of their folder."""

import hashlib
import re
from collections.abc import Sequence

from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.tables.cells import fold

# The entry of `Person.lms_ids` for a user name, which means the same in any system.
LOGIN = "login"
# As in the folders of Gradescope's export.
SUBMISSION_PREFIX = "submission_"

_WHOLE_NUMBER = re.compile(r"0*(\d+?)(?:[.,]0+)?")
_SCIENTIFIC = re.compile(r"(\d)(?:[.,](\d+))?e\+(\d{1,2})")
_IDENTIFIER = re.compile(r"\w[\w@.+' -]*")
_ID_BYTES = 120
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*\u200b-\u200f\u2028-\u202e\u2066-\u2069]')
# What the results folder itself holds, and what Windows will not create.
_RESERVED = re.compile(
    r"rubric\.json|marks\.sqlite.*|backup-format-1|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I
)


def typed_key(text: str) -> str:
    """Without the # that Brightspace puts before an id, or the ' that keeps it text in Excel."""
    return fold(text).lstrip("#'")


def numeric_key(key: str) -> str:
    """The same for 00123, 123, 123.0 and 1.23E+02. Other keys are left as they are."""
    scientific = _SCIENTIFIC.fullmatch(key)
    if scientific and not lost_digits(key):
        digits = scientific[1] + (scientific[2] or "")
        point = int(scientific[3]) + 1
        key = f"{digits[:point]}.{digits[point:]}0"
    whole = _WHOLE_NUMBER.fullmatch(key)
    return whole[1] if whole else key


def hashed_key(text: str) -> str:
    """Stands for an id or email, however it was typed, where the student must not be named."""
    return hashlib.sha256(numeric_key(typed_key(text)).encode()).hexdigest()[:12]


def lost_digits(key: str) -> bool:
    """Whether Excel has rounded the id, as in 2.026E+07. Any match would be a guess."""
    scientific = _SCIENTIFIC.fullmatch(key)
    return scientific is not None and len(scientific[2] or "") < int(scientific[3])


def own_keys(person: Person) -> list[str]:
    """The id, student id, email and login, which mean the same person in any system."""
    texts = (person.id, person.student_id, person.email, person.lms_ids.get(LOGIN, ""))
    return list(dict.fromkeys(filter(None, map(typed_key, texts))))


def submission_keys(person: Person) -> list[str]:
    """What an LMS calls the person or the submission. A group's members may share these."""
    keys = [typed_key(key) for key in person.lms_ids.values()]
    if number := person.lms_ids.get("gradescope"):
        keys.append(SUBMISSION_PREFIX + number)
    return keys


def new_person(identifiers: Sequence[str], name: str = "") -> Person:
    """A student who submitted nothing, from their student id, their email or both."""
    keys = [typed_key(identifier) for identifier in identifiers]
    email = next((key for key in keys if "@" in key), "")
    student_id = next((key for key in keys if "@" not in key), "")
    # It becomes the name of a folder.
    key = student_id or email
    if safe_id(key) != key or not _IDENTIFIER.fullmatch(key) or lost_digits(key):
        raise UserError(f"{key!r} is not a student id or an email.")
    return Person(key, name.strip(), student_id, email)


def safe_id(wanted: str) -> str:
    """One folder name. A name that had to be changed gets a suffix, to stay unlike any other."""
    name = _UNSAFE.sub("_", wanted).strip(". ")
    name = name.encode()[:_ID_BYTES].decode(errors="ignore") or "student"
    if _RESERVED.fullmatch(name):
        name = f"_{name}"
    return name if name == wanted else with_suffix(name, wanted)


def with_suffix(name: str, sign: str) -> str:
    """`name`, set apart from its namesakes by a short digest of `sign`."""
    return f"{name}-{hashlib.sha256(sign.encode()).hexdigest()[:8]}"


def without_suffix(name: str) -> str:
    return re.sub(r"-[0-9a-f]{8}\Z", "", name)
