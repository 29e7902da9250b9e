"""From the paths on the command line to one submission for each student or group."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from attention_grader import limits
from attention_grader.errors import UserError
from attention_grader.intake import filenames
from attention_grader.intake.downloads import download_attempts
from attention_grader.intake.gradescope import EXPORT_METADATA, export_attempts
from attention_grader.intake.identity import Attempt, settle
from attention_grader.intake.layout import (
    Entry,
    is_class,
    is_results_folder,
    names_a_collection,
    names_a_student,
    top_entries,
)
from attention_grader.intake.models import Person, RefusalError
from attention_grader.intake.storage import File, given_file, list_folder, list_zip, shown
from attention_grader.intake.upload import Submission, capped

_GRADESCOPE_FOLDER = re.compile(r"submission_\d{1,18}")
_AUTOGRADER_FILES = {"run_autograder", "setup.sh"}
# How many outer folders a class is looked for in.
_MOST_WRAPPERS = 8


@dataclass(frozen=True)
class Collection:
    submissions: list[Submission]
    # For the instructor: unclear identities, and files that were left out.
    warnings: list[str]


def collect(paths: Sequence[Path], *, skip: Sequence[Path] = ()) -> Collection:
    """Find the submissions in notebooks, folders and zips, passing over the folders in `skip`."""
    search = _Search()
    skipped = {path.resolve() for path in skip}
    for path in map(_existing, paths):
        if path.resolve() in skipped:
            raise UserError(f"{path} is also the results folder. Give --out a folder of its own.")
        search.add(path, skipped)
    if not search.attempts:
        raise UserError(
            f"There is no submission in {filenames.listing(map(shown, paths))}. "
            "Name a notebook, a folder of notebooks, or the zip that your LMS gave you."
        )
    submissions = settle(search.attempts, search.warnings)
    return Collection(submissions, sorted(set(search.warnings)))


def single(path: Path) -> Submission:
    """One student's file or folder, whatever it holds."""
    if _existing(path).is_dir():
        attempt = Attempt(Person(_name(path)), _origin(path), capped(list_folder(path)))
    else:
        attempt = _loose_file(path)
    return settle([attempt], [])[0]


@dataclass
class _Search:
    attempts: list[Attempt] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, path: Path, skip: set[Path]) -> None:
        if path.is_dir():
            self._add_folder(_name(path), list(list_folder(path, skip)), _origin(path))
        elif filenames.is_zip(path.name):
            self._add_zip(given_file(path), _origin(path))
        else:
            self.attempts.append(_loose_file(path))

    def _add_folder(self, name: str, files: list[File], origin: str) -> None:
        if is_results_folder(files):
            raise UserError(f"{origin} holds results, not submissions. Name it with --out.")
        # In doubt a folder is a class, so that every notebook in it gets a result.
        if self._add_many(files, origin, likely=True):
            return
        if any(entry.is_work or filenames.is_script(entry.name) for entry in top_entries(files)):
            self.attempts.append(Attempt(Person(name), origin, files))
        else:
            self.warnings.append(f"{origin} holds no notebook or zip, and is left out.")

    def _add_zip(self, file: File, origin: str) -> None:
        name, members = filenames.stem(file.name), _members(file)
        if _AUTOGRADER_FILES.issubset(member.name for member in members):
            raise UserError(
                f"{origin} is an autograder zip, not a submission. Name it with --autograder."
            )
        if not self._add_many(members, origin, likely=names_a_collection(name)):
            self.attempts.append(Attempt(Person(name), origin, [file]))

    def _add_many(self, files: list[File], origin: str, likely: bool, depth: int = 0) -> bool:
        """Add an LMS download or a class, inside any outer folders. False if it is neither."""
        entries = top_entries(files)
        if self._add_gradescope_export(entries, origin) or self._add_download(files, origin):
            return True
        work = [entry for entry in entries if entry.is_work]
        if len(work) == 1 and depth < _MOST_WRAPPERS:
            [only] = work
            inside = _inside(only), f"{origin}/{only.name}", names_a_collection(only.stem)
            if self._add_many(*inside, depth + 1):
                return True
            # Scripts beside a lone notebook make the folder that student's own.
            has_scripts = any(filenames.is_script(entry.name) for entry in entries)
            found = likely and names_a_student(only) and (only.is_folder or not has_scripts)
        else:
            found = is_class(entries, likely)
        if found:
            self._add_class(entries, origin, depth)
        return found

    def _add_gradescope_export(self, entries: Sequence[Entry], origin: str) -> bool:
        metadata = [file for e in entries if e.name == EXPORT_METADATA for file in e.files]
        folders = {e.name: e.files for e in entries if _GRADESCOPE_FOLDER.fullmatch(e.name)}
        if not (metadata and folders):
            return False
        self.attempts += export_attempts(metadata[0], folders, origin, self.warnings)
        others = [e for e in entries if e.name not in folders and e.name != EXPORT_METADATA]
        self._add_strangers(others, origin)
        return True

    def _add_download(self, files: Sequence[File], origin: str) -> bool:
        attempts, others = download_attempts(files, origin, self.warnings)
        if attempts:
            self.attempts += attempts
            self._add_strangers(top_entries(others), origin)
        return bool(attempts)

    def _add_strangers(self, entries: Sequence[Entry], origin: str) -> None:
        self.warnings += [
            f"{origin}/{entry.name} is not named as the LMS names uploads, so nothing says whose "
            "it is. It is graded under its own name."
            for entry in entries
            if entry.is_work
        ]
        self._add_class(entries, origin)

    def _add_class(self, entries: Sequence[Entry], origin: str, depth: int = 0) -> None:
        left_out = []
        for entry in entries:
            own = f"{origin}/{entry.name}"
            is_section = names_a_collection(entry.stem) and depth < _MOST_WRAPPERS
            if not (entry.is_folder or entry.is_work):
                left_out.append(entry.name)
            elif not (is_section and self._add_many(_inside(entry), own, True, depth + 1)):
                self.attempts.append(Attempt(Person(entry.stem), own, entry.files))
        if left_out:
            self.warnings.append(
                f"Left out of {origin}, being neither a notebook nor in a student's own folder or "
                f"zip: {filenames.listing(left_out)}"
            )


def _inside(entry: Entry) -> list[File]:
    return entry.files if entry.is_folder else _members(entry.files[0])


def _members(file: File) -> list[File]:
    """Those of a zip on disk. What is wrong with a zip is told when it is graded."""
    if file.member or not file.regular or not filenames.is_zip(file.name):
        return []
    try:
        return list_zip(file.source, file.name)
    except RefusalError:
        return []


def _loose_file(path: Path) -> Attempt:
    file = given_file(path)
    scripts = _scripts_beside(path) if filenames.is_notebook(file.name) else []
    person = Person(filenames.stem(file.name))
    return Attempt(person, _origin(path), [file, *scripts], own_folder=not scripts)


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
