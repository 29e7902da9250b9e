"""Gradescope: the submission in its container, and the export of a whole class."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
import yaml
from msgspec import Struct

from attention_grader.intake.identity import Attempt, safe_id
from attention_grader.intake.models import Person, RefusalError
from attention_grader.intake.storage import File, list_folder, shown
from attention_grader.intake.upload import Submission, capped

EXPORT_METADATA = "submission_metadata.yml"

_FOLDER = re.compile(r"""["']?(submission_\d+)["']?:\s*$""")
_FIELD = re.compile(r"""( +)["']?:?(\w+)["']?:""")
# The base loaders keep every value as text, so an unquoted 00012345 is not read as octal.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null")


class _User(Struct):
    name: str | None = None
    email: str | None = None
    sid: str | int | None = None


class _Metadata(Struct):
    id: int | str | None = None
    users: list[_User] = []


def current_submission(root: Path) -> Submission:
    """The submission under `root`, which is /autograder. Unusable metadata does not stop it."""
    try:
        content = (root / "submission_metadata.json").read_bytes()
        metadata = msgspec.json.decode(content, type=_Metadata)
    except (OSError, ValueError, msgspec.DecodeError):
        metadata = _Metadata()
    found = (_person(user, str(metadata.id or "")) for user in metadata.users)
    people = tuple(msgspec.structs.replace(p, id=safe_id(p.id)) for p in found if p.id)
    folder = root / "submission"
    return Submission(people or (Person(folder.name),), shown(folder), capped(list_folder(folder)))


def export_attempts(
    metadata: File, folders: dict[str, list[File]], origin: str, warnings: list[str]
) -> list[Attempt]:
    """An attempt for each submitter of each folder of an Export Submissions download."""
    try:
        with metadata.open() as stream:
            lines = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")
            entries = _identifying_lines(lines)
    except RefusalError:
        entries = {}
    attempts = []
    for folder, files in folders.items():
        number = folder.removeprefix("submission_")
        people = [_person(user, number) for user in _submitters(entries.get(folder, []))]
        if not any(person.id for person in people):
            warnings.append(
                f"{origin}/{EXPORT_METADATA} does not say who handed in {folder}, "
                "so it is graded under that name."
            )
            nobody = Person(folder, lms_ids={"gradescope": number})
            attempts.append(Attempt(nobody, f"{origin}/{folder}", files))
        # Gradescope numbers submissions in the order they arrive.
        attempts += [
            Attempt(person, f"{origin}/{folder}", files, _account(person, number), int(number))
            for person in people
            if person.id
        ]
    if missing := sorted(entries.keys() - folders.keys()):
        warnings.append(
            f"{origin}/{EXPORT_METADATA} lists {', '.join(missing)}, whose files are not in the "
            "download. Export the submissions again."
        )
    return attempts


def _account(person: Person, number: str) -> tuple[str, ...]:
    """A student id is typed in by hand, so two accounts may share one. A name proves nothing."""
    if person.email:
        return ("gradescope", person.email.casefold())
    return ("gradescope", person.student_id or number, person.name)


def _identifying_lines(lines: Iterable[str]) -> dict[str, list[str]]:
    """The `:submitters:` of each folder.

    The rest is every result of every attempt: slow to parse, and not always valid YAML.
    """
    entries: dict[str, list[str]] = defaultdict(list)
    entry: list[str] = []
    indent, wanted = "", False
    for line in lines:
        if folder := _FOLDER.match(line):
            entry, indent, wanted = entries[folder[1]], "", False
        elif (field := _FIELD.match(line)) and field[1] == (indent := indent or field[1]):
            wanted = field[2] == "submitters"
        if wanted and line.startswith(" "):
            entry.append(line)
    return entries


def _submitters(lines: Sequence[str]) -> list[_User]:
    try:
        entry = yaml.load("".join(lines), _LOADER)
        [submitters] = msgspec.convert(entry, dict[str, list[dict[str, object]]]).values()
        return [
            msgspec.convert({k.lstrip(":"): v for k, v in user.items() if v not in _NULLS}, _User)
            for user in submitters
        ]
    except (yaml.YAMLError, msgspec.ValidationError, ValueError):
        return []


def _person(user: _User, number: str) -> Person:
    name, email, sid = (str(value or "").strip() for value in (user.name, user.email, user.sid))
    lms_ids = {"gradescope": number} if number else {}
    return Person(sid or email.lower() or name, name, sid, email, lms_ids)
