"""Whether a plain folder or zip holds a class or one student's work, going by the names in it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from attention_grader.submission import filenames
from attention_grader.submission.storage import File

# The assignment's own name, as editors and browsers change it. It says nothing of who wrote it.
_ASSIGNMENT = re.compile(
    r"(copy of )?(chapter[ _-]?\d{1,2}|第.{1,4}章|hw\d?|homework|作业"
    r"|notebooks?|submission|work|src)"
    r"([ _.-]*(zh|en|copy\d*|副本|的副本|final|new|old|v\d|\(\d+\)|\d\b))*",
    re.I,
)
# What a student keeps beside the notebook: side work, and Otter's exports.
_SIDE_WORK = re.compile(
    r"(practice|untitled|scratch|draft|backup|old|notes|练习|未命名|草稿|备份)(?![a-z]).*"
    r"|.*_\d{4}_\d\d_\d\dT[\d_]+",
    re.I,
)
# What an instructor or an LMS calls a folder of many students' work.
_COLLECTION = re.compile(
    r"(submissions|downloads?|late|class|section)([ _-].*|\d*| ?[a-z])"
    r"|assignment_\d+_export|gradebook_.*|.*班",
    re.I,
)
# More copies of the assignment than this are not one student's drafts.
_MOST_DRAFTS = 4


class Entry(NamedTuple):
    """A top-level file or folder. A folder's files are named from inside it."""

    name: str
    files: list[File]
    is_folder: bool

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else filenames.stem(self.name)

    @property
    def may_hold_notebook(self) -> bool:
        return any(filenames.may_hold_notebook(file.name) for file in self.files)

    @property
    def is_work(self) -> bool:
        return self.may_hold_notebook or any(filenames.is_document(f.name) for f in self.files)


def top_entries(files: Sequence[File]) -> list[Entry]:
    """A PDF or web page joins the notebook, zip or folder of the same name."""
    grouped: dict[tuple[str, bool], list[File]] = defaultdict(list)
    for file in files:
        top, slash, rest = file.name.partition("/")
        if top != filenames.CHECKPOINTS:
            grouped[top, bool(slash)].extend([file.named(rest or top)] if rest or not slash else [])
    entries = [Entry(name, own, is_folder) for (name, is_folder), own in sorted(grouped.items())]
    owners = {entry.stem: entry for entry in entries if entry.may_hold_notebook}
    kept = []
    for entry in entries:
        printed = not entry.is_folder and filenames.is_document(entry.name)
        if printed and owners.setdefault(entry.stem, entry) is not entry:
            owners[entry.stem].files.extend(entry.files)
        else:
            kept.append(entry)
    return kept


def is_class(entries: Sequence[Entry], zipped: bool) -> bool:
    """In doubt a folder is a class, so that every notebook in it gets a result."""
    work = [entry for entry in entries if entry.is_work]
    main = [entry for entry in work if not _SIDE_WORK.fullmatch(entry.stem)]
    notebooks = [entry for entry in main if entry.may_hold_notebook]
    if len(notebooks) == 1 and not is_personal(notebooks[0].stem):
        return False
    if zipped and notebooks and len(notebooks) <= _MOST_DRAFTS:
        return sum(is_personal(entry.stem) for entry in main) > 1
    return len(work) > 1


def is_personal(name: str) -> bool:
    """Whether a name may say whose work it is."""
    return not any(kind.fullmatch(name) for kind in (_ASSIGNMENT, _SIDE_WORK, _COLLECTION))


def names_a_collection(name: str) -> bool:
    return bool(_COLLECTION.fullmatch(name))
