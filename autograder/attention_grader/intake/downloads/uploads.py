"""Gathering files into uploads, for an LMS whose names cannot be mistaken for ordinary ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from attention_grader.intake.models import HandedIn
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Submission, lms_submission

# An upload's files, each with the match of its name in the download.
Upload = list[tuple[re.Match[str], File]]


def find_uploads(
    pattern: re.Pattern[str], files: Sequence[File], is_upload: Callable[[Upload], bool] = bool
) -> tuple[list[Upload], list[File]]:
    """The uploads that `pattern` finds and `is_upload` accepts, and the other files."""
    matches = [pattern.match(file.name) for file in files]
    uploads: dict[str, Upload] = defaultdict(list)
    for match, file in zip(matches, files, strict=True):
        if match:
            uploads[match["upload"]].append((match, file.named(match["file"] or file.name)))
    kept = {name: upload for name, upload in uploads.items() if is_upload(upload)}
    pairs = zip(matches, files, strict=True)
    return list(kept.values()), [f for match, f in pairs if not (match and match["upload"] in kept)]


def numbered_submissions(
    uploads: list[Upload], origin: str, handed_in: Callable[[re.Match[str]], HandedIn]
) -> list[Submission]:
    """The uploads of an LMS whose names hold a user's number and their name."""
    submissions = []
    for upload in uploads:
        match = upload[0][0]
        where, files = f"{origin}/{match['upload']}", (file for _, file in upload)
        name = match["name"].strip()
        submissions.append(lms_submission(match["user"], name, where, files, handed_in(match)))
    return submissions


def undated(submissions: Sequence[Submission]) -> list[str]:
    return [
        f"The date in {submission.origin} cannot be read, or can be read in two ways, so its time "
        "is unknown. Download again with the LMS set to English."
        for submission in submissions
        if not submission.handed_in.time
    ]
