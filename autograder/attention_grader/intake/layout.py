"""Whether a plain folder or zip holds a class or one student's work."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from attention_grader.intake import filenames
from attention_grader.intake.ipynb import read_cells
from attention_grader.intake.models import RefusalError
from attention_grader.intake.stamp import find_stamps
from attention_grader.intake.storage import File

_EDITS = r"([ _.-]*(zh|en|copy\d*|的?副本|final|new|old|blank|v\d|\(\d+\)|-\d\b))*"
# The handout's name, as editors and browsers change it. It says nothing of who filled it in.
_HANDOUT = re.compile(rf"(copy of )?(chapter[ _-]?\d\d?|第.{{1,4}}章){_EDITS}", re.I)
_PLAIN = re.compile(
    rf"(hw\d?|homework|作业|notebooks?|submission|answers|work|src|blank|template|handout){_EDITS}",
    re.I,
)
# What a student keeps beside the notebook: side work, and Otter's exports.
_SIDE_WORK = re.compile(
    r"(practice|untitled|scratch|draft|backup|old|notes|练习|未命名|草稿|备份)(?![a-z]).*"
    rf"|.*{filenames.EXPORT_TIME.pattern}",
    re.I,
)
# What sets one draft apart from another of the same name.
_DRAFT_MARK = re.compile(r"([ _.-]{1,3}(copy\d*|副本|final|new|old|backup|v\d)| ?\(\d+\))$", re.I)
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
    return [entry for entry in kept if not is_results_folder(entry.files)]


def is_results_folder(files: Sequence[File]) -> bool:
    """An earlier run's feedback pages are not uploads."""
    names = {file.name for file in files}
    return "rubric.json" in names and not any(map(filenames.may_hold_notebook, names))


def is_class(entries: Sequence[Entry], likely: bool) -> bool:
    """`likely` settles the doubtful cases, such as two notebooks with the handout's name."""
    work = [entry for entry in entries if entry.is_work]
    main = [entry for entry in work if not _SIDE_WORK.fullmatch(entry.stem)]
    notebooks = [entry for entry in main if entry.may_hold_notebook]
    if len(notebooks) == 1 and not _is_personal(notebooks[0].stem):
        return False
    if likely or not 0 < len(notebooks) <= _MOST_DRAFTS:
        return len(work) > 1
    personal = [entry for entry in notebooks if _is_personal(entry.stem)]
    authors = {_author(entry.stem) for entry in personal if not _is_unrelated_notebook(entry)}
    return len(authors) > 1


def names_a_student(entry: Entry) -> bool:
    """Whether the only work in a folder is the first of a class, and goes by its own name."""
    if entry.is_folder:
        return _is_personal(entry.name)
    return not _HANDOUT.fullmatch(filenames.EXPORT_TIME.sub("", entry.stem))


def names_a_collection(name: str) -> bool:
    return bool(_COLLECTION.fullmatch(name))


def _author(name: str) -> str:
    """The same for `ana`, `ana (1)` and `ana_v2_final`."""
    while mark := _DRAFT_MARK.search(name):
        name = name[: mark.start()]
    return name


def _is_personal(name: str) -> bool:
    """Whether a name may say whose work it is."""
    return not any(kind.fullmatch(name) for kind in (_HANDOUT, _PLAIN, _SIDE_WORK, _COLLECTION))


def _is_unrelated_notebook(entry: Entry) -> bool:
    """A sound notebook that no build of ours handed out, such as the notes of a lecture."""
    if entry.is_folder or not filenames.is_notebook(entry.name):
        return False
    try:
        return not any(find_stamps(cell.source) for cell in read_cells(entry.files[0]))
    except RefusalError:
        return False
