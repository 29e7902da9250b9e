"""Gradescope: the submission in its container, and the export of a whole class."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from attention_grader.intake.downloads import yaml_outline
from attention_grader.intake.models import HandedIn, Person, RefusalError
from attention_grader.intake.storage import File, list_folder, shown
from attention_grader.intake.upload import Download, Submission, capped

_EXPORT_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_(\d{1,18})")
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?) ?(?:([+-]\d\d):?(\d\d))?")
_NULLS = ("", "~", "null")
# Where in results.json our autograder leaves its findings: in `extra_data` of the tagged test.
_TAG, _FINDINGS = "summary", "findings"


class _User(Struct):
    name: str | None = None
    email: str | None = None
    sid: str | int | None = None


class _Metadata(Struct):
    id: int | str | None = None
    users: list[_User] = []
    # Read apart, so that nothing odd in them can cost the users.
    created_at: Any = None
    previous_submissions: Any = None


class _Attempt(NamedTuple):
    number: int
    time: datetime | None
    carried: str


class _Listed(NamedTuple):
    """What the export's metadata says about one folder."""

    users: list[_User]
    active: _Attempt
    history: list[_Attempt]


def current_submission(root: Path) -> Submission:
    """The submission under `root`, which is /autograder. Unusable metadata does not stop it."""
    try:
        content = (root / "submission_metadata.json").read_bytes()
        metadata = msgspec.json.decode(content, type=_Metadata)
    except (OSError, ValueError, msgspec.DecodeError):
        metadata = _Metadata()
    previous = metadata.previous_submissions
    folder = root / "submission"
    return Submission(
        _people(metadata.users, str(metadata.id or "")) or (Person(folder.name),),
        shown(folder),
        capped(list_folder(folder)),
        handed_in=HandedIn("gradescope", _time(metadata.created_at)),
        earlier=_earlier(map(_previous_attempt, previous if isinstance(previous, list) else ())),
    )


def read_export(files: Sequence[File], origin: str, forced: bool) -> Download:
    """A submission for each folder of an Export Submissions download."""
    metadata = next((file for file in files if file.name == _EXPORT_METADATA), None)
    folders: dict[str, list[File]] = defaultdict(list)
    others = []
    for file in files:
        top, slash, rest = file.name.partition("/")
        if slash and _FOLDER.fullmatch(top):
            folders[top] += [file.named(rest)] if rest else []
        elif file is not metadata:
            others.append(file)
    if not (folders and (metadata or forced)):
        return Download([], list(files), [])

    listed = _read_metadata(metadata) if metadata else {}
    attempts = [a for entry in listed.values() for a in (entry.active, *entry.history)]
    # A student can make an older submission the active one, so exports are ordered as wholes.
    order = (
        max((int(attempt.time.timestamp()) for attempt in attempts if attempt.time), default=0),
        max([*map(_number, folders), *(attempt.number for attempt in attempts)]),
    )
    submissions, warnings = [], []
    for folder, own in folders.items():
        number = folder.removeprefix("submission_")
        users, active, history = listed.get(folder) or ([], _Attempt(0, None, ""), [])
        people = _people(users, number)
        if not people:
            warnings.append(
                f"{origin}/{_EXPORT_METADATA} does not say who handed in {folder}, "
                "so it is graded under that name."
            )
        submissions.append(
            Submission(
                people or (Person(folder, lms_ids={"gradescope": number}),),
                f"{origin}/{folder}",
                capped(own),
                handed_in=HandedIn("gradescope", active.time, order),
                carried=active.carried,
                earlier=_earlier(other for other in history if other.number != active.number),
            )
        )
    if missing := sorted(listed.keys() - folders.keys()):
        warnings.append(
            f"{origin}/{_EXPORT_METADATA} lists {', '.join(missing)}, whose files are not in the "
            "download. Export the submissions again."
        )
    return Download(submissions, others, warnings)


def _read_metadata(metadata: File) -> dict[str, _Listed]:
    listed = {}
    with suppress(RefusalError), metadata.open() as stream:
        lines = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace", newline="\n")
        for folder, value in yaml_outline.top_fields(lines):
            if _FOLDER.fullmatch(folder):
                entry = yaml_outline.fields(value)
                history = map(yaml_outline.fields, yaml_outline.items(entry.get("history", "")))
                listed[folder] = _Listed(
                    _submitters(entry.get("submitters", "")),
                    _exported_attempt(entry, folder),
                    [_exported_attempt(other, other.get("id", "")) for other in history],
                )
    return listed


def _submitters(value: str) -> list[_User]:
    try:
        return [
            msgspec.convert({k.lstrip(":"): v for k, v in user.items() if v not in _NULLS}, _User)
            for user in msgspec.convert(yaml_outline.parsed(value), list[dict[str, object]])
        ]
    except msgspec.ValidationError:
        return []


def _exported_attempt(entry: dict[str, str], number: str) -> _Attempt:
    tests = yaml_outline.items(yaml_outline.fields(entry.get("results", "")).get("tests", ""))
    carried = (
        _carried(
            yaml_outline.parsed(test.get("tags", "")),
            yaml_outline.parsed(yaml_outline.fields(test.get("extra_data", "")).get(_FINDINGS, "")),
        )
        for test in (yaml_outline.fields(test) for test in tests if _FINDINGS in test)
    )
    created = entry.get("created_at", "")
    # Ruby may write the time inside an object, and any writer may fold it.
    time = _time(created) or _time(yaml_outline.parsed(created))
    return _Attempt(_number(number), time, next(filter(None, carried), ""))


def _previous_attempt(entry: object) -> _Attempt:
    match entry:
        case {"submission_time": time, "results": {"tests": list(tests)}}:
            carried = (
                _carried(test.get("tags"), test["extra_data"].get(_FINDINGS))
                for test in tests
                if isinstance(test, dict) and isinstance(test.get("extra_data"), dict)
            )
            return _Attempt(0, _time(time), next(filter(None, carried), ""))
    return _Attempt(0, None, "")


def _carried(tags: object, findings: object) -> str:
    if isinstance(tags, list) and _TAG in tags and isinstance(findings, str):
        # YAML may have folded the line.
        return "" if findings in _NULLS else "".join(findings.split())
    return ""


def _earlier(attempts: Iterable[_Attempt]) -> tuple[tuple[datetime, str], ...]:
    return tuple(sorted((a.time, a.carried) for a in attempts if a.time and a.carried))


def _number(text: str) -> int:
    digits = re.search(r"\d{1,18}", text)
    return int(digits[0]) if digits else 0


def _time(value: object) -> datetime | None:
    """As JSON or Ruby's YAML writes it. In YAML, a time without an offset is in UTC."""
    found = _TIME.search(value) if isinstance(value, str) else None
    if not found:
        return None
    day, clock, hours, minutes = found.groups()
    try:
        return msgspec.convert(f"{day}T{clock}{hours or '+00'}:{minutes or '00'}", datetime)
    except msgspec.ValidationError:
        return None


def _people(users: Iterable[_User], number: str) -> tuple[Person, ...]:
    people = []
    for user in users:
        name, email, sid = (str(value or "").strip() for value in (user.name, user.email, user.sid))
        lms_ids = {"gradescope": number} if number else {}
        people.append(Person(sid or email.lower() or name, name, sid, email, lms_ids))
    return tuple(person for person in people if person.id)
