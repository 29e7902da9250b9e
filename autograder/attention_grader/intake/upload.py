"""One student's upload, and its files once the zips among them are opened."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from attention_grader import limits
from attention_grader.intake import filenames
from attention_grader.intake.messages import unreadable
from attention_grader.intake.models import HandedIn, Person, RefusalError
from attention_grader.intake.storage import File, check_entry_count, list_zip

_ZIP_START = b"PK\x03\x04"


class Submission(Struct, frozen=True):
    """Where the files lie, not their content, so it is cheap to send to a worker."""

    people: tuple[Person, ...]
    origin: str
    files: tuple[File, ...]
    # False when the files beside the notebook only happen to lie there, and may be anyone's.
    own_folder: bool = True
    handed_in: HandedIn = HandedIn()
    # The findings that our autograder left in Gradescope's results for it. Not yet authenticated.
    carried: str = ""
    # The same for the student's other submissions on Gradescope, oldest first.
    earlier: tuple[tuple[datetime, str], ...] = ()


class Download(NamedTuple):
    """What one LMS's names account for in a folder or zip."""

    submissions: list[Submission]
    # The files that are not of its making.
    others: list[File]
    warnings: list[str]


def capped(files: Iterable[File]) -> tuple[File, ...]:
    """The files for a `Submission`: one past the limit is enough to refuse it."""
    return tuple(islice((file for file in files if not file.is_folder), limits.FILE_COUNT + 1))


def lms_submission(
    user: str, name: str, origin: str, files: Iterable[File], handed_in: HandedIn
) -> Submission:
    lms = handed_in.source
    # A number of the LMS's own must not be taken for a student id. Blackboard gives usernames.
    person = Person(user if lms == "blackboard" else f"{lms}-{user}", name, lms_ids={lms: user})
    return Submission((person,), origin, capped(files), handed_in=handed_in)


@dataclass
class Contents:
    """A zip's members are named as if the zip were a folder."""

    files: list[File] = field(default_factory=list)
    # Archives that could not be opened. They matter only if no answers are found elsewhere.
    problems: list[RefusalError] = field(default_factory=list)
    _count: int = 0
    _bytes: int = 0

    def add(self, files: Iterable[File], depth: int = 0) -> None:
        ordered = sorted(files, key=lambda file: file.name)
        self._count += len(ordered)
        self._bytes += sum(file.size for file in ordered)
        if self._count > limits.FILE_COUNT:
            raise unreadable("too_many_files", limit=limits.FILE_COUNT)
        if self._bytes > limits.UNPACKED_BYTES:
            raise unreadable("upload_too_big", limit=limits.UNPACKED_BYTES // limits.MB)
        for file in ordered:
            if filenames.is_other_archive(file.name):
                self.problems.append(unreadable("other_archive", file=file.name))
            elif not _is_zip(file):
                self.files.append(file)
            elif depth < limits.ARCHIVE_NESTING:
                members = self._members(file)
                # A zip counts as the files in it.
                self._count -= bool(members)
                self.add(members, depth + 1)
            else:
                raise unreadable("nested_too_deep", limit=limits.ARCHIVE_NESTING)

    def _members(self, archive: File) -> list[File]:
        try:
            check_entry_count(archive)
            members = capped(list_zip(archive.read(), archive.name))
        except RefusalError as problem:
            self.problems.append(problem)
            return []
        return [member.named(f"{archive.name}/{member.name}") for member in members]


def unpack(submission: Submission) -> Contents:
    contents = Contents()
    contents.add(submission.files)
    return contents


def starts_with(file: File, start: bytes) -> bool:
    try:
        return file.read(len(start)) == start
    except RefusalError:
        return False


def _is_zip(file: File) -> bool:
    """Students rename a zip to .ipynb, or the reverse, to get it past an upload form."""
    if filenames.is_zip(file.name):
        return not starts_with(file, b"{")
    return filenames.is_notebook(file.name) and starts_with(file, _ZIP_START)
