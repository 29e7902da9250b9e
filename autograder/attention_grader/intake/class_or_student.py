"""Whether a plain folder or zip holds a class or one student's work. See docs/reference.md."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from attention_grader.intake import filenames, naming
from attention_grader.intake.ipynb import read_cells
from attention_grader.intake.models import RefusalError
from attention_grader.intake.stamp import find_stamps
from attention_grader.intake.storage import File, look_into_zip

_RESULTS_FILES = ("marks.sqlite", "rubric.json")
# More copies of the assignment than this are not one student's drafts.
_MOST_DRAFTS = 4


class Expected(Enum):
    """What a folder or zip is likely to be, by its place and its name."""

    CLASS = auto()
    EITHER = auto()
    STUDENT = auto()


class TopEntry(NamedTuple):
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

    @property
    def is_students(self) -> bool:
        """In a class, a folder gets a result even if its student put nothing useful in it."""
        return self.is_folder or self.is_work

    def inside(self, passed_over: set[str] | None = None) -> list[File]:
        """Nothing for a file that is no zip."""
        return self.files if self.is_folder else look_into_zip(self.files[0], passed_over)


def top_entries(files: Sequence[File]) -> list[TopEntry]:
    """A PDF or web page joins the notebook, zip or folder of the same name."""
    grouped: dict[tuple[str, bool], list[File]] = defaultdict(list)
    for file in files:
        top, slash, rest = file.name.partition("/")
        grouped[top, bool(slash)].extend([file.named(rest or top)] if rest or not slash else [])
    entries = [TopEntry(name, own, is_folder) for (name, is_folder), own in sorted(grouped.items())]
    owners = {entry.stem: entry for entry in entries if entry.may_hold_notebook}
    kept = []
    for entry in entries:
        printed = not entry.is_folder and filenames.is_document(entry.name)
        if printed and owners.setdefault(entry.stem, entry) is not entry:
            owners[entry.stem].files.extend(entry.files)
        else:
            kept.append(entry)
    return kept


def is_results_folder(files: Sequence[File]) -> bool:
    """An earlier run's feedback pages are not uploads."""
    names = {file.name for file in files}
    marked = not names.isdisjoint(_RESULTS_FILES)
    return marked and not any(map(filenames.may_hold_notebook, names))


def expected_of(name: str, otherwise: Expected) -> Expected:
    """`section 2` is a class; `section tuesday` and `ana_section2` could be either."""
    if not naming.mentions_class(name):
        return otherwise
    return Expected.EITHER if naming.personal_part(name) else Expected.CLASS


def is_class(entries: Sequence[TopEntry], expected: Expected) -> bool:
    work = [entry for entry in entries if entry.is_work]
    notebooks = [entry for entry in work if entry.may_hold_notebook]
    main = [entry for entry in notebooks if not naming.is_side_work(entry.stem)]
    if expected is Expected.STUDENT:
        return _has_personal_names(main, 3)
    # With nothing better there, side work and then PDFs are what was handed in.
    handed_in = main or notebooks or work
    if expected is Expected.EITHER:
        return len(handed_in) > (_MOST_DRAFTS if main else 1) or _has_personal_names(main, 2)
    if len(handed_in) != 1:
        return bool(handed_in)
    [only] = handed_in
    if only.is_folder:
        return bool(naming.personal_part(only.name))
    has_scripts = len(work) == 1 and any(filenames.is_script(entry.name) for entry in entries)
    return not (has_scripts or naming.is_assignments_name(only.stem, _assignment(only) or ""))


def rival_notebooks(files: Sequence[File]) -> list[str]:
    """Those of one submission that might be several students', or none."""
    names = [
        file.name
        for file in files
        if filenames.may_hold_notebook(file.name) and not filenames.is_checkpoint(file.name)
    ]
    stems = {name: filenames.stem(name.rpartition("/")[2]) for name in names}
    main = [name for name in names if not naming.is_side_work(stems[name])]
    exports = [name for name in names if filenames.EXPORT_TIME.search(stems[name])]
    return next((rivals for rivals in (main, exports) if len(rivals) > 1), [])


def _has_personal_names(entries: Sequence[TopEntry], count: int) -> bool:
    """Whether handouts lie here under so many different names. Reads as few as it can."""
    personal = [entry for entry in entries if naming.personal_part(entry.stem)]
    names: set[str] = set()
    for entry in personal if len(personal) >= count else ():
        assignment = _assignment(entry)
        if assignment is not None and (name := naming.personal_part(entry.stem, assignment)):
            names.add(name)
        if len(names) == count:
            return True
    return False


def _assignment(entry: TopEntry) -> str | None:
    """The name in its stamp, or "" if it cannot be read.

    None if it is no handout, like the notes of a lecture or a zip of figures.
    """
    found = None
    for file in entry.inside() or entry.files:
        if filenames.is_notebook(file.name):
            try:
                cells = read_cells(file)
            except RefusalError:
                return ""
            if stamps := [stamp for cell in cells for stamp in find_stamps(cell.source)]:
                return stamps[0].name
        elif filenames.may_hold_notebook(file.name):
            found = ""
    return found
