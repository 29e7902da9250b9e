"""From the paths on the command line to every upload in them, and an account of the rest."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from attention_grader import limits
from attention_grader.errors import UserError
from attention_grader.intake import filenames, naming
from attention_grader.intake.class_or_student import (
    Expected,
    TopEntry,
    expected_of,
    is_class,
    is_results_folder,
    rival_notebooks,
    top_entries,
)
from attention_grader.intake.downloads.find import find_downloads
from attention_grader.intake.models import Person, RefusalError, Source
from attention_grader.intake.storage import File, given_file, list_folder, list_zip, shown
from attention_grader.intake.upload import Download, Submission, capped
from attention_grader.numerals import counted

_AUTOGRADER_FILES = {"run_autograder", "setup.sh"}
# How many folders and zips deep a class is looked for.
_MOST_LEVELS = 8


@dataclass(frozen=True)
class Collection:
    # Every attempt. Ids are as found, and may be neither safe as folder names nor unique.
    submissions: list[Submission]
    # For the instructor: what each path was taken for.
    layouts: list[str]
    # For the instructor: what is in doubt, and the files that were left out.
    warnings: list[str]


def collect(
    paths: Sequence[Path], *, skip: Sequence[Path] = (), source: Source | None = None
) -> Collection:
    """Find the submissions in notebooks, folders and zips, passing over the folders in `skip`.

    `source` settles where they came from.
    """
    search = _Search(source, {path.resolve() for path in skip}, len(paths) == 1)
    search.add_paths({_origin(path): path for path in map(_existing, paths)})
    given = filenames.listing(map(shown, paths))
    if not search.found:
        raise UserError(
            f"There is no submission in {given}. "
            "Name a notebook, a folder of notebooks, or the zip that your LMS gave you."
        )
    if source and all(submission.handed_in.source != source for submission in search.found):
        raise UserError(
            f"Nothing in {given} is named as {source.title()} names its downloads. "
            "Name the download as it came, or leave out --from."
        )
    return Collection(_in_order(search.found), search.layouts, sorted(set(search.warnings)))


def single(path: Path) -> Submission:
    """One student's file or folder, whatever it holds."""
    if _existing(path).is_dir():
        return Submission((Person(_name(path)),), _origin(path), capped(list_folder(path)))
    file = given_file(path)
    scripts = _scripts_beside(path) if filenames.is_notebook(file.name) else []
    people = (Person(filenames.stem(file.name)),)
    return Submission(people, _origin(path), (file, *scripts), own_folder=not scripts)


@dataclass(frozen=True)
class _Place:
    """A folder or zip that is being looked into."""

    origin: str
    # Its path from the name on the command line.
    label: str
    expected: Expected
    # Among a class's uploads, where a student may have made it.
    in_class: bool = False
    depth: int = 0

    def below(self, entry: TopEntry, expected: Expected, in_class: bool) -> "_Place":
        origin, label = f"{self.origin}/{entry.name}", f"{self.label}/{entry.name}"
        return _Place(origin, label, expected, in_class, self.depth + 1)


@dataclass
class _Search:
    source: Source | None
    skip: set[Path]
    # Whether only one path was named.
    is_alone: bool = False
    found: list[Submission] = field(default_factory=list)
    layouts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The names of hidden files and of what tools left, in the path at hand.
    passed_over: set[str] = field(default_factory=set)

    def add_paths(self, paths: dict[str, Path]) -> None:
        loose = []
        for origin, path in sorted(paths.items()):
            if path.resolve() in self.skip:
                raise UserError(
                    f"{path} is also the results folder. Give --out a folder of its own."
                )
            is_container = path.is_dir() or filenames.is_zip(path.name)
            if not (is_container and self._add_container(path, origin)):
                loose.append(path)
        self._add_loose(loose)

    def _add_container(self, path: Path, origin: str) -> bool:
        """False for a single upload of the given LMS, which is added with the loose files."""
        name, first_layout = _name(path), len(self.layouts)
        self.passed_over = set()
        if path.is_dir():
            files = list(list_folder(path, self.skip, self.passed_over))
            if is_results_folder(files):
                raise UserError(f"{origin} holds results, not submissions. Name it with --out.")
            place, entry = _Place(origin, name, Expected.CLASS), TopEntry(name, files, True)
        else:
            files, entry = self._members(path), TopEntry(name, [given_file(path)], False)
            if not files and self._is_named_as_class(entry):
                # As a student's, it would put one called `submissions` into the record for good.
                raise UserError(
                    f"{shown(path)} is empty, damaged or cut short. Download it again. If it is "
                    "one student's upload, add --as STUDENT."
                )
            place = _Place(origin, name, expected_of(entry.stem, Expected.EITHER))
        if self._is_one_upload(path, files, place):
            return False
        if not self._add_many(files, place):
            if entry.is_work or any(filenames.is_script(file.name) for file in files):
                self._add_student(entry, origin, files)
                self.layouts.append(f"{name}: one student's files.")
            else:
                self._leave_out(origin, "no notebook or zip is there", _names(top_entries(files)))
                self.layouts.append(f"{name}: no submission.")
        if self.passed_over:
            names = ", ".join(sorted(self.passed_over))
            self.layouts[first_layout] += f" Passed over as hidden or left by a tool: {names}."
        return True

    def _is_named_as_class(self, entry: TopEntry) -> bool:
        """Among several zips, `ana_late` is a student's."""
        is_personal = not self.is_alone and naming.personal_part(entry.stem)
        return naming.mentions_class(entry.stem) and not is_personal

    def _is_one_upload(self, path: Path, files: list[File], place: _Place) -> bool:
        """Whether the given LMS named this very folder or zip, and nothing in it."""
        if self.source in (None, "files") or not self._downloads(_with_name(path), place):
            return False
        trial = _Search(self.source, self.skip)
        trial._add_many(files, place)
        return all(submission.handed_in.source == "files" for submission in trial.found)

    def _members(self, path: Path) -> list[File]:
        """What is wrong with a zip is told when it is graded."""
        try:
            members = list_zip(path.resolve(), path.name, self.passed_over)
        except RefusalError:
            return []
        if _AUTOGRADER_FILES.issubset(member.name for member in members):
            raise UserError(
                f"{shown(path)} is an autograder zip, not a submission. Name it with --autograder."
            )
        return members

    def _add_loose(self, paths: Sequence[Path]) -> None:
        """Each goes by its own name, unless the instructor has said which LMS named it."""
        by_folder = defaultdict(list)
        for path in paths:
            by_folder[_origin(path).rpartition("/")[0]].append(path)
        plain = []
        for origin, own in by_folder.items():
            place = _Place(origin, f"Named in {origin}", Expected.CLASS)
            files = [file for path in own for file in _with_name(path)] if self.source else []
            for download in self._downloads(files, place):
                self._add_download(download, place)
                others = {file.name.partition("/")[0] for file in download.others}
                own = [path for path in own if _name(path) in others]
            plain += own
        self.found += map(single, plain)
        if plain:
            self.layouts.append(f"{counted(len(plain), 'loose file')}, each under its own name.")

    def _add_many(self, files: list[File], place: _Place) -> bool:
        """Add an LMS download or a class, inside any outer folders. False if it is neither."""
        if not files or place.depth > _MOST_LEVELS:
            return False
        if downloads := self._downloads(files, place):
            for download in downloads:
                self._add_download(download, place)
            strangers = self._add_class(top_entries(downloads[-1].others), place)
            self.warnings += [
                f"{origin} is not named as the LMS names uploads, so nothing says whose it is. "
                "It is graded under its own name."
                for origin in strangers
            ]
            return True
        entries = top_entries(files)
        uploads = [entry for entry in entries if not _why_no_upload(entry)]
        work = [entry for entry in uploads if entry.is_work]
        if len(work) == 1 and self._add_only_entry(work[0], place):
            rest = [entry for entry in entries if entry is not work[0]]
            self._leave_out(place.origin, f"the class is in {work[0].name}", _names(rest))
            return True
        if not is_class(uploads, place.expected):
            return False
        position = len(self.layouts)
        if students := self._add_class(entries, place):
            count = counted(len(students), "submission")
            self.layouts.insert(position, f"{place.label}: a class of plain files, {count}.")
        return True

    def _add_only_entry(self, entry: TopEntry, place: _Place) -> bool:
        """An outer folder does not make a class of what a student put in it."""
        expected = place.expected
        if expected is not Expected.STUDENT:
            expected = expected_of(entry.stem, Expected.EITHER)
        inside = entry.inside(self.passed_over)
        return self._open(entry, inside, place.below(entry, expected, place.in_class))

    def _open(self, entry: TopEntry, inside: list[File], place: _Place) -> bool:
        opened = self._add_many(inside, place)
        if opened and not entry.is_folder:
            beside = [file.name for file in entry.files[1:]]
            self._leave_out(place.origin.rpartition("/")[0], f"{entry.name} is a class", beside)
        return opened

    def _downloads(self, files: list[File], place: _Place) -> list[Download]:
        downloads, doubts = find_downloads(files, place.origin, self.source)
        if place.expected is not Expected.STUDENT:
            self.warnings += doubts
            return downloads
        # A student's own files stay theirs, even if one is named as an LMS would name it.
        ids = {s.people[0].id for download in downloads for s in download.submissions}
        return downloads if self.source or len(ids) > 1 else []

    def _add_download(self, download: Download, place: _Place) -> None:
        submissions = download.submissions
        if place.in_class and any(s.carried or s.earlier for s in submissions):
            submissions = [structs.replace(s, carried="", earlier=()) for s in submissions]
            self.warnings.append(
                f"{place.origin} lies among other uploads, so a student may have made it, and the "
                "results in it are not used. To use them, name it on the command line."
            )
        self.found += submissions
        self.warnings += download.warnings
        lms, count = submissions[0].handed_in.source.title(), counted(len(submissions), "upload")
        self.layouts.append(f"{place.label}: a {lms} download, {count}.")

    def _add_class(self, entries: Sequence[TopEntry], place: _Place) -> list[str]:
        """Returns the origins of the entries that are one student's each."""
        students, left_out = [], defaultdict(list)
        for entry in entries:
            reason = _why_no_upload(entry)
            if reason or not entry.is_students:
                left_out[reason or "not a notebook, and in no student's folder"].append(entry)
                continue
            below = place.below(entry, expected_of(entry.stem, Expected.STUDENT), in_class=True)
            inside = entry.inside(self.passed_over)
            if not self._open(entry, inside, below):
                self._add_student(entry, below.origin, inside)
                students.append(below.origin)
        for reason, own in left_out.items():
            self._leave_out(place.origin, reason, _names(own))
        return students

    def _add_student(self, entry: TopEntry, origin: str, inside: list[File]) -> None:
        self.found.append(Submission((Person(entry.stem),), origin, capped(entry.files)))
        if rivals := rival_notebooks(inside or entry.files):
            self.warnings.append(
                f"{origin} is taken for one student's, so only one of these is graded: "
                f"{', '.join(sorted(rivals))}. If they are several students', name them on the "
                "command line, or put them in a folder called `section`."
            )

    def _leave_out(self, origin: str, reason: str, names: Sequence[str]) -> None:
        if names:
            self.warnings.append(f"Left out of {origin} ({reason}): {', '.join(sorted(names))}")


def _why_no_upload(entry: TopEntry) -> str:
    if entry.name == filenames.CHECKPOINTS:
        return "Jupyter's own copies"
    return "the results of an earlier run" if is_results_folder(entry.files) else ""


def _names(entries: Iterable[TopEntry]) -> list[str]:
    """Every file, but a results folder as a whole."""
    names = []
    for entry in entries:
        prefix = f"{entry.name}/" if entry.is_folder else ""
        if is_results_folder(entry.files):
            names.append(prefix or entry.name)
        else:
            names += [prefix + file.name for file in entry.files if not file.is_folder]
    return names


def _in_order(submissions: Iterable[Submission]) -> list[Submission]:
    """By id, and each id's oldest first. One that was reached by two paths comes once."""

    def position(submission: Submission) -> tuple[object, ...]:
        name = unicodedata.normalize("NFKC", submission.people[0].id).casefold()
        source, time, order, *_ = structs.astuple(submission.handed_in)
        modified = max((file.modified for file in submission.files), default=0)
        age = modified if source == "files" else 0
        return name, source, order, time.isoformat() if time else "", age, submission.origin

    once: dict[tuple[str, str], Submission] = {}
    for submission in submissions:
        # A zip can hold a file and a folder of one name.
        first = submission.files[0].name if submission.files else ""
        once.setdefault((submission.origin, first), submission)
    return sorted(once.values(), key=position)


def _with_name(path: Path) -> list[File]:
    """A path's files as they are listed in the folder that holds it."""
    if not path.is_dir():
        return [given_file(path)]
    name = _name(path)
    return [file.named(f"{name}/{file.name}") for file in list_folder(path)]


def _scripts_beside(notebook: Path) -> list[File]:
    """None if another notebook lies there, for then they may be another student's."""
    scripts = []
    with suppress(OSError), os.scandir(notebook.parent) as neighbours:
        for entry in neighbours:
            if filenames.is_clutter(entry.name) or entry.name == notebook.name:
                continue
            if filenames.is_notebook(entry.name):
                return []
            if filenames.is_script(entry.name) and entry.is_file(follow_symlinks=False):
                scripts.append(given_file(Path(entry)))
    return [file for file in scripts if file.size <= limits.HELPER_BYTES][: limits.HELPER_COUNT]


def _name(path: Path) -> str:
    return _origin(path).rpartition("/")[2]


def _origin(path: Path) -> str:
    """The same however the path is spelled. A link keeps its own name, which is the student's."""
    return shown(path.resolve() if path.name in ("", "..") else path.parent.resolve() / path.name)


def _existing(path: Path) -> Path:
    if not path.exists():
        raise UserError(f"There is no file or folder {shown(path)}. Check the path.")
    return path
