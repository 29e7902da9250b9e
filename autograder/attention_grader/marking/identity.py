"""Finding a student by what a marker typed, or by what a spreadsheet made of it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from attention_grader.errors import UserError
from attention_grader.intake.identity import safe_id
from attention_grader.intake.models import Person
from attention_grader.marking.names import mailbox, name_key, spellings
from attention_grader.tables.cells import fold

# As in the folders of Gradescope's export.
SUBMISSION_PREFIX = "submission_"

_WHOLE_NUMBER = re.compile(r"0*(\d+?)(?:[.,]0+)?")
_SCIENTIFIC = re.compile(r"(\d)(?:[.,](\d+))?e\+(\d{1,2})")
_IDENTIFIER = re.compile(r"\w[\w@.+' -]*")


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
    """The id, student id and email, which mean the same person in any system."""
    keys = (typed_key(text) for text in (person.id, person.student_id, person.email))
    return list(dict.fromkeys(key for key in keys if key))


def submission_keys(person: Person) -> list[str]:
    """What an LMS calls the person or the submission. A group's members may share these."""
    keys = [typed_key(key) for key in person.lms_ids.values()]
    if number := person.lms_ids.get("gradescope"):
        keys.append(SUBMISSION_PREFIX + number)
    return keys


def are_two_people(first: Person, second: Person) -> bool:
    """A student id is typed in by hand, so two accounts may share one; an email they do not."""
    return bool(first.email and second.email) and fold(first.email) != fold(second.email)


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


class Directory:
    """People by every key that names them. A key of their own, spelled in full, comes first."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self._by_id: dict[str, Person] = {}
        self._exact: dict[str, dict[str, Person]] = defaultdict(dict)
        self._loose: dict[str, dict[str, Person]] = defaultdict(dict)
        self._alike: dict[str, dict[str, Person]] = defaultdict(dict)
        for person in people:
            self.add(person)

    def add(self, person: Person) -> None:
        self._by_id[person.id] = person
        for key in own_keys(person):
            self._exact[key][person.id] = person
        for key in own_keys(person) + submission_keys(person):
            self._loose[numeric_key(key)][person.id] = person
        if not (person.student_id or person.email):
            for key in (name_key(person), typed_key(person.id)):
                self._alike[key][person.id] = person

    def resembling(self, name: str, keys: Iterable[str]) -> list[Person]:
        """Among those with no known student id or email: whoever has this name or mailbox."""
        signs = filter(None, [*spellings(name), *(mailbox(typed_key(key)) for key in keys)])
        return list({k: v for sign in signs for k, v in self._alike.get(sign, {}).items()}.values())

    def find(self, text: str) -> list[Person]:
        """Everyone whom `text` may mean: one person, unless it is unknown or ambiguous."""
        if text in self._by_id:
            return [self._by_id[text]]
        key = typed_key(text)
        return list((self._exact.get(key) or self._loose.get(numeric_key(key), {})).values())
