"""A results folder: its class record, and keeping what is derived from that up to date."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from attention_grader.classroom.record import ClassRecord
from attention_grader.classroom.store import STORE_FILE, STORE_FORMAT, Store
from attention_grader.errors import UserError
from attention_grader.feedback.announcer import Announcer
from attention_grader.feedback.student_files import PAGE_FILE
from attention_grader.feedback.writer import Writer
from attention_grader.files import write_if_changed
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import encode_stored, stored_format
from attention_grader.terminal import tell

RUBRIC_FILE = "rubric.json"
_FOLDER_FORMAT = 2


class _RubricFile(Struct):
    """The last sitting's rubric. The file also says that the folder has a record."""

    format: int
    rubric: Rubric


class ResultsFolder:
    """Every command that uses a folder ends with `publish`."""

    def __init__(self, path: Path, *, may_be_new: bool = False) -> None:
        self.path = path
        self.record = ClassRecord(Store(path))
        if self.record.store.format() < STORE_FORMAT:
            self._open_without_record(may_be_new)
        self._announcer = Announcer(self.record)
        self._writer = Writer(path, self.record)
        self._rubric_written = ""
        self._announcer.note_lost_facts(path, self._writer.stamps)

    def __enter__(self) -> "ResultsFolder":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        # A command that is refused leaves the folder as it was.
        if not error:
            self.record.cache.save()
        self.record.close()

    def publish(self) -> None:
        """Write the files that are behind the record, and print every grade that has changed."""
        self.record.refresh()
        self._write_rubric()
        self._writer.write_all()
        self.record.cache.save()
        # Until it is printed, a grade that the record has lost is known from its old stamp alone.
        if self._announcer.announce(self._writer.stamps):
            self._writer.save_stamps()

    def write_files(self, entries: Iterable[str]) -> None:
        """For a long command, so that results appear as it goes."""
        self._write_rubric()
        students = dict.fromkeys(map(self.record.entries.student_of, entries))
        self._writer.write([self.record.entries.by_id[student] for student in students])

    def _write_rubric(self) -> None:
        build = self.record.build(self.record.last_sitting)
        if self._rubric_written != build.rubric:
            content = encode_stored(_RubricFile(_FOLDER_FORMAT, self.record.rubric()))
            write_if_changed(self.path / RUBRIC_FILE, content)
            self._rubric_written = build.rubric

    def _open_without_record(self, may_be_new: bool) -> None:
        stated = _stated_format(self.path / RUBRIC_FILE)
        if stated == 1:
            from attention_grader.classroom.migration import BACKUP_FOLDER, take_in

            if take_in(self.record):
                tell(
                    f"{self.path} now keeps a class record. Its files from before are in "
                    f"{self.path / BACKUP_FOLDER}."
                )
        elif self.record.store.format():
            raise UserError(
                f"{self.path / STORE_FILE} is of format 1, but {RUBRIC_FILE} is not. Restore the "
                "whole folder from one backup."
            )
        elif stated or any(self.path.glob(f"*/{PAGE_FILE}")):
            raise UserError(
                f"{self.path / STORE_FILE}, which holds every grade and mark, is missing or empty. "
                "Restore it from a backup, or grade into a new folder and import the marks again."
            )
        elif not may_be_new:
            raise UserError(
                f"{self.path} holds no results. Name the folder that "
                "`attention-grader grade --out` wrote."
            )


def _stated_format(path: Path) -> int | None:
    try:
        return stored_format(path.read_bytes(), newest=_FOLDER_FORMAT, name=path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from None
