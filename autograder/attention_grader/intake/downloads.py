"""Which LMS's download a list of files is, and the uploads of those that name them unmistakably."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from attention_grader.intake import filenames
from attention_grader.intake.canvas import read_canvas
from attention_grader.intake.dates import has_day_and_time, read_date, valid_date
from attention_grader.intake.gradescope import read_export
from attention_grader.intake.models import HandedIn, RefusalError, Source
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Download, Submission, lms_submission

# An upload's files, each with the match of its name in the download.
_Upload = list[tuple[re.Match[str], File]]

_MOODLE = re.compile(
    r"(?P<upload>(?P<name>[^/]*?)_(?P<user>\d+)_assignsubmission)_[a-z]+(?:_?/|_|$)(?P<file>.*)"
)
_BLACKBOARD = re.compile(
    r"(?P<upload>(?P<head>[^/_]*_[^/]+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:\.txt$|_(?P<file>.+))"
)
# Any other word before the time is Blackboard's only if a receipt comes with the upload.
_ATTEMPT_WORDS = ("attempt", "尝试")
_RECEIPT_NAME = re.compile(
    r"[^:：\n]{1,30}[:：]\s*(?P<name>.*?)\s*\((?P<user>[^()\n]+)\)\s*$", re.M
)
# The parts of a Brightspace name are set apart by " - ". A group's has its sender's name too.
_PART = r"(?:(?! ?- )[^/])"
_BRIGHTSPACE = re.compile(
    rf"(?P<upload>(?P<user>\d+)-\d+ - (?P<name>{_PART}+) ?- (?:{_PART}+ ?- ){{0,2}}?"
    rf"(?P<time>(?={_PART}{{0,50}}20\d\d){_PART}{{1,60}}))(?:/| - )(?P<file>.*)"
)
_INDEX_PAGE = "index.html"


def find_downloads(
    files: Sequence[File], origin: str, source: Source | None
) -> tuple[list[Download], list[str]]:
    """The downloads among `files`, and doubts about names that were not taken for an LMS's.

    Each download is looked for in the `others` of the one before it.
    """
    readers: dict[Source, Callable[[Sequence[File], str, bool], Download]] = {
        "gradescope": read_export,
        "moodle": _read_moodle,
        "blackboard": _read_blackboard,
        "brightspace": _read_brightspace,
        "canvas": read_canvas,
    }
    downloads, doubts = [], []
    for lms, reader in readers.items():
        if source not in (None, lms):
            continue
        download = reader(files, origin, source == lms)
        shared = _shared_numbers(download.submissions)
        clashes = [
            f"The names in {origin} give the one id {user} to {', '.join(sorted(names))}."
            for user, names in shared.items()
        ]
        if not download.submissions:
            doubts += download.warnings
        elif not source and 2 * sum(map(len, shared.values())) >= len(download.submissions):
            advice = f"So they are taken as plain files. --from {lms} or --from files settles it."
            doubts += [f"{clash} {advice}" for clash in clashes]
        else:
            download.warnings.extend(f"{clash} Check that they are one." for clash in clashes)
            downloads.append(download)
            files = download.others
    return downloads, doubts


def handed_in_from_origin(origin: str) -> HandedIn:
    """What the name of an upload, the last part of its `origin`, tells without its download."""
    name = origin.rpartition("/")[2]
    if (match := _BLACKBOARD.fullmatch(f"{name}.txt")) and match["upload"] == name:
        return _blackboard_time(match) if match["word"] in _ATTEMPT_WORDS else HandedIn()
    if (match := _BRIGHTSPACE.fullmatch(f"{name}/")) and match["upload"] == name:
        return _brightspace_time(match) if has_day_and_time(match["time"]) else HandedIn()
    return HandedIn()


def _shared_numbers(submissions: Sequence[Submission]) -> dict[str, set[str]]:
    """The ids that come with several names. An LMS gives each user a number of their own."""
    names = defaultdict(set)
    for submission in submissions:
        if submission.handed_in.source in ("canvas", "moodle", "brightspace"):
            names[submission.people[0].id].add(submission.people[0].name)
    return {user: own for user, own in names.items() if len(own) > 1}


def _uploads(
    pattern: re.Pattern[str], files: Sequence[File], is_upload: Callable[[_Upload], bool] = bool
) -> tuple[list[_Upload], list[File]]:
    """The uploads that `pattern` finds and `is_upload` accepts, and the other files."""
    matches = [pattern.match(file.name) for file in files]
    uploads: dict[str, _Upload] = defaultdict(list)
    for match, file in zip(matches, files, strict=True):
        if match:
            uploads[match["upload"]].append((match, file.named(match["file"] or file.name)))
    kept = {name: upload for name, upload in uploads.items() if is_upload(upload)}
    pairs = zip(matches, files, strict=True)
    return list(kept.values()), [f for match, f in pairs if not (match and match["upload"] in kept)]


def _numbered(
    uploads: list[_Upload], origin: str, handed_in: Callable[[re.Match[str]], HandedIn]
) -> list[Submission]:
    """The uploads of an LMS whose names hold a user's number and their name."""
    submissions = []
    for upload in uploads:
        match = upload[0][0]
        where, files = f"{origin}/{match['upload']}", (file for _, file in upload)
        name = match["name"].strip()
        submissions.append(lms_submission(match["user"], name, where, files, handed_in(match)))
    return submissions


def _read_moodle(files: Sequence[File], origin: str, forced: bool) -> Download:
    uploads, others = _uploads(_MOODLE, files)
    return Download(_numbered(uploads, origin, lambda _: HandedIn("moodle")), others, [])


def _read_brightspace(files: Sequence[File], origin: str, forced: bool) -> Download:
    uploads, others = _uploads(_BRIGHTSPACE, files)
    indexed = any(file.name == _INDEX_PAGE for file in others)
    if not (forced or indexed or any(has_day_and_time(upload[0][0]["time"]) for upload in uploads)):
        return Download([], list(files), [])
    submissions = _numbered(uploads, origin, _brightspace_time)
    others = [file for file in others if file.name != _INDEX_PAGE]
    return Download(submissions, others, _undated(submissions))


def _brightspace_time(match: re.Match[str]) -> HandedIn:
    return HandedIn("brightspace", read_date(match["time"]))


def _read_blackboard(files: Sequence[File], origin: str, forced: bool) -> Download:
    def is_upload(upload: _Upload) -> bool:
        return forced or upload[0][0]["word"] in _ATTEMPT_WORDS or bool(_receipt(upload))

    uploads, others = _uploads(_BLACKBOARD, files, is_upload)
    # Titles and usernames may both hold underscores. The title is what all the names share.
    heads = [upload[0][0]["head"].split("_") for upload in uploads]
    title = "_".join(filenames.shared_start(heads)) + "_"
    submissions = []
    for upload in uploads:
        match = upload[0][0]
        name, user = _receipt(upload) or ("", match["head"].removeprefix(title))
        where, own = f"{origin}/{match['upload']}", (f for found, f in upload if found["file"])
        submissions.append(lms_submission(user, name, where, own, _blackboard_time(match)))
    return Download(submissions, others, _undated(submissions))


def _blackboard_time(match: re.Match[str]) -> HandedIn:
    return HandedIn("blackboard", valid_date(*map(int, match["time"].split("-"))))


def _undated(submissions: Sequence[Submission]) -> list[str]:
    return [
        f"The date in {submission.origin} cannot be read, or can be read in two ways, so its time "
        "is unknown. Download again with the LMS set to English."
        for submission in submissions
        if not submission.handed_in.time
    ]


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
