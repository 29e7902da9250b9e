"""Moodle's download: `Name_7301_assignsubmission_file`, as a folder or before a file's name."""

import re
from collections.abc import Sequence

from attention_grader.intake.downloads.uploads import find_uploads, numbered_submissions
from attention_grader.intake.models import HandedIn
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Download

_NAME = re.compile(
    r"(?P<upload>(?P<name>[^/]*?)_(?P<user>\d+)_assignsubmission)_[a-z]+(?:_?/|_|$)(?P<file>.*)"
)


def read_moodle(files: Sequence[File], origin: str, forced: bool) -> Download:
    uploads, others = find_uploads(_NAME, files)
    return Download(numbered_submissions(uploads, origin, lambda _: HandedIn("moodle")), others, [])
