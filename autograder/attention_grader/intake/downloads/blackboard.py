"""Blackboard's download: `Title_user_attempt_TIME_file`, with a receipt for each attempt."""

import re
from collections.abc import Sequence

from attention_grader.intake import filenames
from attention_grader.intake.downloads.dates import valid_date
from attention_grader.intake.downloads.uploads import Upload, find_uploads, undated
from attention_grader.intake.models import HandedIn, RefusalError
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Download, lms_submission

_NAME = re.compile(
    r"(?P<upload>(?P<head>[^/_]*_[^/]+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:\.txt$|_(?P<file>.+))"
)
# Any other word before the time is Blackboard's only if a receipt comes with the upload.
_ATTEMPT_WORDS = ("attempt", "尝试")
_RECEIPT_NAME = re.compile(
    r"[^:：\n]{1,30}[:：]\s*(?P<name>.*?)\s*\((?P<user>[^()\n]+)\)\s*$", re.M
)


def read_blackboard(files: Sequence[File], origin: str, forced: bool) -> Download:
    def is_upload(upload: Upload) -> bool:
        return forced or upload[0][0]["word"] in _ATTEMPT_WORDS or bool(_receipt(upload))

    uploads, others = find_uploads(_NAME, files, is_upload)
    # Titles and usernames may both hold underscores. The title is what all the names share.
    heads = [upload[0][0]["head"].split("_") for upload in uploads]
    title = "_".join(filenames.shared_start(heads)) + "_"
    submissions = []
    for upload in uploads:
        match = upload[0][0]
        name, user = _receipt(upload) or ("", match["head"].removeprefix(title))
        where, own = f"{origin}/{match['upload']}", (f for found, f in upload if found["file"])
        submissions.append(lms_submission(user, name, where, own, _handed_in(match)))
    return Download(submissions, others, undated(submissions))


def handed_in_by_name(name: str) -> HandedIn | None:
    """What an upload's name tells without its download, if it is Blackboard's."""
    match = _NAME.fullmatch(f"{name}.txt")
    is_ours = match and match["upload"] == name and match["word"] in _ATTEMPT_WORDS
    return _handed_in(match) if match and is_ours else None


def _handed_in(match: re.Match[str]) -> HandedIn:
    return HandedIn("blackboard", valid_date(*map(int, match["time"].split("-"))))


def _receipt(upload: Upload) -> tuple[str, str] | None:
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
