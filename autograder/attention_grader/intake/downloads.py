"""The submission downloads of Canvas, Moodle, Blackboard and Brightspace, known by their names."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime, timezone

from attention_grader.intake import filenames
from attention_grader.intake.identity import Attempt
from attention_grader.intake.models import Person, RefusalError
from attention_grader.intake.storage import File

# An upload's files, each with the match of its name in the download.
_Upload = list[tuple[re.Match[str], File]]

_MOODLE = re.compile(
    r"(?P<upload>(?P<name>[^/]*?)_(?P<user>\d+)_assignsubmission)_[a-z]+(?:_?/|_|$)(?P<file>.*)"
)
_BLACKBOARD = re.compile(
    r"(?P<upload>(?P<head>[^/]+?_[^/]+?)_(?:attempt|尝试)_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:\.txt$|_(?P<file>.+))"
)
_BRIGHTSPACE = re.compile(
    r"(?P<upload>(?P<user>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<time>[^/]*?\d{4}[^/]*?))"
    r"(?:/| - )(?P<file>.*)"
)
# A file id has several digits and no leading zero, and is no year: `lee_7_2026_10_15.ipynb` is
# a student's own name for a file.
_CANVAS = re.compile(
    r"(?P<upload>(?:(?P<name>[^\WA-Z]*?)_)??(?:(?:LATE|late)_)?"
    r"(?P<user>anon_[A-Za-z0-9]+|(?<=_)[1-9]\d*))"
    r"_(?P<number>(?!20[2-4]\d[_.])[1-9]\d{2,}|text|link)[_.](?P<file>.+)"
)
_CANVAS_REPEAT = re.compile(r"-\d+(?=\.)")
_RECEIPT_NAME = re.compile(
    r"[^:：\n]{1,30}[:：]\s*(?P<name>.*?)\s*\((?P<user>[^()\n]+)\)\s*$", re.M
)
_BRIGHTSPACE_TIMES = ("%b %d %Y %I%M %p", "%d %b %Y %I%M %p", "%b %d %Y %H%M", "%d %b %Y %H%M")
_INDEX_PAGE = "index.html"


def download_attempts(
    files: Sequence[File], origin: str, warnings: list[str]
) -> tuple[list[Attempt], list[File]]:
    """The attempts in an LMS's download, and the files that it does not account for.

    There are no attempts unless at least half of the top-level names are of one LMS's making.
    """
    entries = [file for file in files if file.name != _INDEX_PAGE]
    tops = {file.name.partition("/")[0] for file in entries}
    readers: dict[re.Pattern[str], Callable[[list[_Upload], str, list[str]], list[Attempt]]] = {
        _MOODLE: _moodle,
        _BLACKBOARD: _blackboard,
        _BRIGHTSPACE: _brightspace,
        _CANVAS: _canvas,
    }
    for pattern, reader in readers.items():
        uploads: dict[str, _Upload] = defaultdict(list)
        others = []
        for file in entries:
            if match := pattern.match(file.name):
                uploads[match["upload"]].append((match, file.named(match["file"] or file.name)))
            else:
                others.append(file)
        if uploads and 2 * len({file.name.partition("/")[0] for file in others}) <= len(tops):
            return reader(list(uploads.values()), origin, warnings), others
    return [], list(files)


def _attempt(lms: str, upload: _Upload, origin: str, time: float = 0) -> Attempt:
    match = upload[0][0]
    name, user = (match["name"] or "").strip(), match["user"]
    # Their numbers are the LMS's own, and must not be taken for student ids.
    person = Person(f"{lms}-{user}", name, lms_ids={lms: user})
    files = [file for _, file in upload]
    return Attempt(person, f"{origin}/{match['upload']}", files, (lms, user, name), time)


def _moodle(uploads: list[_Upload], origin: str, warnings: list[str]) -> list[Attempt]:
    return [_attempt("moodle", upload, origin) for upload in uploads]


def _canvas(uploads: list[_Upload], origin: str, warnings: list[str]) -> list[Attempt]:
    """Canvas numbers files as they arrive, and adds -1, -2 to a name that it has seen before."""
    attempts = []
    for upload in uploads:
        latest = {}
        for match, file in sorted(upload, key=lambda pair: _file_number(pair[0])):
            original = _CANVAS_REPEAT.sub("", file.name, count=1)
            if original in latest and filenames.is_notebook(original):
                warnings.append(f"{origin}/{match.string} replaces an earlier upload of that name.")
            # The notebook imports a helper by the name that the student gave it.
            latest[original] = (
                match,
                file.named(original) if filenames.is_script(original) else file,
            )
        time = max(_file_number(match) for match, _ in upload)
        attempts.append(_attempt("canvas", list(latest.values()), origin, time))
    return attempts


def _file_number(match: re.Match[str]) -> int:
    return int(match["number"]) if match["number"].isdecimal() else 0


def _brightspace(uploads: list[_Upload], origin: str, warnings: list[str]) -> list[Attempt]:
    times = [_brightspace_time(upload[0][0]["time"]) for upload in uploads]
    # One date that cannot be read leaves the order of that student's attempts unknown.
    unordered = {upload[0][0]["user"] for upload, t in zip(uploads, times, strict=True) if not t}
    return [
        _attempt("brightspace", upload, origin, 0 if upload[0][0]["user"] in unordered else time)
        for upload, time in zip(uploads, times, strict=True)
    ]


def _brightspace_time(text: str) -> float:
    """`Oct 15, 2026 205 PM` is five past two. Zero if it is in no known form."""
    plain = re.sub(r"(?<=\d)[:_](?=\d\d)|[,.]", "", text)
    plain = re.sub(r"\b([A-Za-z]{3})[a-z]+", r"\1", re.sub(r"\b(?=\d{3}\b)", "0", plain))
    for form in _BRIGHTSPACE_TIMES:
        try:
            return datetime.strptime(plain, form).replace(tzinfo=timezone.utc).timestamp()
        except ValueError:
            continue
    return 0


def _blackboard(uploads: list[_Upload], origin: str, warnings: list[str]) -> list[Attempt]:
    # Titles and usernames may both hold underscores. The title is what all the names share.
    heads = [upload[0][0]["head"].split("_") for upload in uploads]
    title = "_".join(filenames.shared_start(heads)) + "_"
    attempts = []
    for upload in uploads:
        match = upload[0][0]
        name, user = _receipt(upload) or ("", match["head"].removeprefix(title))
        attempts.append(
            Attempt(
                Person(user, name, lms_ids={"blackboard": user}),
                f"{origin}/{match['upload']}",
                [file for found, file in upload if found["file"]],
                ("blackboard", user),
                int(match["time"].replace("-", "")),
            )
        )
    return attempts


def _receipt(upload: _Upload) -> tuple[str, str] | None:
    """The name and username on the first line of the text file that comes with an attempt."""
    for match, file in upload:
        if match["file"]:
            continue
        try:
            found = _RECEIPT_NAME.match(file.read(512).decode("utf-8-sig", errors="replace"))
        except RefusalError:
            return None
        if found and match["head"].endswith(f"_{found['user']}"):
            return found["name"], found["user"]
    return None
