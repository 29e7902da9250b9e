"""Brightspace's download: `52001-9 - Name - TIME`, as a folder or before a file's name."""

import re
from collections.abc import Sequence

from attention_grader.intake.downloads.dates import has_day_and_time, read_date
from attention_grader.intake.downloads.uploads import find_uploads, numbered_submissions, undated
from attention_grader.intake.models import HandedIn
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Download

# The parts of a Brightspace name are set apart by " - ". A group's has its sender's name too.
_PART = r"(?:(?! ?- )[^/])"
_NAME = re.compile(
    rf"(?P<upload>(?P<user>\d+)-\d+ - (?P<name>{_PART}+) ?- (?:{_PART}+ ?- ){{0,2}}?"
    rf"(?P<time>(?={_PART}{{0,50}}20\d\d){_PART}{{1,60}}))(?:/| - )(?P<file>.*)"
)
_INDEX_PAGE = "index.html"


def read_brightspace(files: Sequence[File], origin: str, forced: bool) -> Download:
    uploads, others = find_uploads(_NAME, files)
    indexed = any(file.name == _INDEX_PAGE for file in others)
    if not (forced or indexed or any(has_day_and_time(upload[0][0]["time"]) for upload in uploads)):
        return Download([], list(files), [])
    submissions = numbered_submissions(uploads, origin, _handed_in)
    others = [file for file in others if file.name != _INDEX_PAGE]
    return Download(submissions, others, undated(submissions))


def handed_in_by_name(name: str) -> HandedIn | None:
    """What an upload's name tells without its download, if it is Brightspace's."""
    match = _NAME.fullmatch(f"{name}/")
    is_ours = match and match["upload"] == name and has_day_and_time(match["time"])
    return _handed_in(match) if match and is_ours else None


def _handed_in(match: re.Match[str]) -> HandedIn:
    return HandedIn("brightspace", read_date(match["time"]))
