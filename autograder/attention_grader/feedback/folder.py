"""A results folder: its class record, and keeping what is derived from that up to date."""

import gc
import threading
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

import msgspec
from msgspec import Struct

from attention_grader.classroom.entries import Entry
from attention_grader.classroom.facts import Announced
from attention_grader.classroom.line import Line
from attention_grader.classroom.record import ClassRecord
from attention_grader.classroom.store import STORE_FILE, STORE_FORMAT, Store
from attention_grader.cores import core_count
from attention_grader.errors import UserError
from attention_grader.feedback.student_files import (
    FOLDER_FORMAT,
    FilesStamp,
    StudentFiles,
    is_stamped_for,
    stamps_in,
)
from attention_grader.files import write_if_changed
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import encode_stored, stored_format
from attention_grader.text import for_terminal

RUBRIC_FILE = "rubric.json"
# So many students' files are worth starting workers for, and so many go to a worker at a time.
_MANY, _SHARE = 500, 100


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
        # As of now, so that a change is printed here even if an open marking page prints it first.
        self._announced = {key: entry.announced for key, entry in self.record.entries.by_id.items()}
        # The revision of each entry whose files are known to be up to date.
        self._written: dict[str, int] = {}
        self._rubric_written = ""
        # As they were on opening. Each is used once.
        self._stamps: dict[str, FilesStamp] = stamps_in(path) if self.record.entries.builds else {}
        self._is_ahead = False
        if self._stamps:
            self._warn_of_lost_facts()

    def __enter__(self) -> "ResultsFolder":
        return self

    def __exit__(self, *_: object) -> None:
        self.record.store.close()

    def publish(self) -> None:
        """Print every grade that has changed, and write the files that are behind the record.

        Printing comes before noting it in the record, so a kill repeats a line and never drops one.
        """
        self.record.refresh()
        self._write_rubric()
        self._write_many_at_once()
        news = []
        for key, entry in sorted(self.record.entries.by_id.items()):
            last = self._announced.get(key)
            is_news = last is None or last.as_of < entry.revision
            if not is_news and self._written.get(key) == entry.revision:
                continue
            line = self._line(entry)
            if is_news:
                grade = (
                    line.in_words if line else f"joined with {self.record.entries.student_of(key)}"
                )
                if last and last.grade != grade:
                    _tell(f"Changed: {self._label(key)}: from {last.grade} to {grade}.")
                news.append(Announced(key, grade, entry.revision))
            self._write(entry, line)
        if news:
            with self.record.writing():
                self.record.add(*filter(self._is_unrecorded, news))
            self._announced |= {each.student: each for each in news}
        self.record.cache.save()

    def write_files(self, entries: Iterable[str]) -> None:
        """For a long command, so that results appear as it goes."""
        self._write_rubric()
        for key in entries:
            entry = self.record.entries.by_id[self.record.entries.student_of(key)]
            self._write(entry, self._line(entry))

    def _write_many_at_once(self) -> None:
        """On every core. Whatever this leaves undone, `publish` does by itself."""
        behind = [
            entry
            for entry in self.record.entries.by_id.values()
            if self._written.get(entry.id) != entry.revision
            if not is_stamped_for(entry, self._stamps.get(entry.id))
        ]
        # A fork is not safe beside the marking page's threads.
        can_fork = core_count() > 1 and threading.active_count() == 1
        # Files that are ahead of the record alone show a lost grade, so it is printed first.
        if len(behind) < _MANY or not can_fork or self._is_ahead:
            return
        from attention_grader.workers import run_tasks

        shares = [behind[at : at + _SHARE] for at in range(0, len(behind), _SHARE)]

        def write(share: int) -> bool:
            for entry in shares[share]:
                self._write(entry, self._line(entry))
            self.record.cache.save()
            return True

        # Each worker opens the record anew, since a connection must not cross a fork.
        self.record.store.close()
        self.record.cache.save()
        gc.freeze()
        for share, is_done in run_tasks(lambda: nullcontext(write), len(shares), core_count()):
            if is_done:
                self._written |= {entry.id: entry.revision for entry in shares[share]}
        self.record.cache.reload()

    def _line(self, entry: Entry) -> Line | None:
        """None for an entry that was joined into another. Asking brings the cache up to date."""
        is_student = self.record.entries.student_of(entry.id) == entry.id
        return self.record.line(entry.id) if is_student else None

    def _write(self, entry: Entry, line: Line | None) -> None:
        if self._written.get(entry.id) == entry.revision:
            return
        files = StudentFiles(self.path, entry.id)
        if line is None:
            files.remove()
        elif files.are_behind(entry, self._stamps.pop(entry.id, None) or files.stamp()):
            files.write(entry, line.person, self.record.standing(entry.id))
        self._written[entry.id] = entry.revision

    def _write_rubric(self) -> None:
        build = self.record.build(self.record.last_sitting)
        if self._rubric_written != build.rubric:
            content = encode_stored(_RubricFile(FOLDER_FORMAT, self.record.rubric()))
            write_if_changed(self.path / RUBRIC_FILE, content)
            self._rubric_written = build.rubric

    def _is_unrecorded(self, new: Announced) -> bool:
        # A marker may have removed an added student meanwhile.
        entry = self.record.entries.by_id.get(new.student)
        return entry is not None and (not entry.announced or entry.announced.as_of < new.as_of)

    def _label(self, entry: str) -> str:
        name = self.record.entries.person(entry).name
        return f"{entry} ({name})" if name else entry

    def _open_without_record(self, may_be_new: bool) -> None:
        stated = _stated_format(self.path / RUBRIC_FILE)
        if stated == 1:
            from attention_grader.classroom.migration import BACKUP_FOLDER, take_in

            if take_in(self.record):
                _tell(
                    f"{self.path} now keeps a class record. Its files from before are in "
                    f"{self.path / BACKUP_FOLDER}."
                )
        elif self.record.store.format():
            raise UserError(
                f"{self.path / STORE_FILE} is of format 1, but {RUBRIC_FILE} is not. Restore the "
                "whole folder from one backup."
            )
        elif stated or any(self.path.glob("*/findings.json")):
            raise UserError(
                f"{self.path / STORE_FILE}, which holds every grade and mark, is missing or empty. "
                "Restore it from a backup, or grade into a new folder and import the marks again."
            )
        elif not may_be_new:
            raise UserError(
                f"{self.path} holds no results. Name the folder that "
                "`attention-grader grade --out` wrote."
            )

    def _warn_of_lost_facts(self) -> None:
        """An older copy of the record may have been put in the place of the present one."""
        # Another command may have written some of the files since the record was read.
        self.record.refresh()
        for student, stamp in self._stamps.items():
            known, grade = self.record.entries.by_id.get(student), stamp.grade
            if stamp.revision > self.record.entries.revision and known:
                self._announced[student] = Announced(student, grade, 0)
                self._is_ahead = True
            elif known is None:
                _tell(f"{self.path / student} shows {grade}, but the class record lacks {student}.")


def _stated_format(path: Path) -> int | None:
    try:
        return stored_format(path.read_bytes(), newest=FOLDER_FORMAT, name=path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from None


def _tell(line: str) -> None:
    print(for_terminal(line), flush=True)
