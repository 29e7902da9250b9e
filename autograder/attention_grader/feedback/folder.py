"""A results folder: its class record, and keeping what is derived from that up to date."""

import gc
import threading
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import msgspec
from msgspec import Struct

from attention_grader.classroom.entries import Entry
from attention_grader.classroom.facts import Announced
from attention_grader.classroom.record import ClassRecord
from attention_grader.classroom.store import STORE_FILE, STORE_FORMAT, Store
from attention_grader.cores import core_count
from attention_grader.errors import UserError
from attention_grader.feedback.stamps import Stamp, read_stamps, save_stamps
from attention_grader.feedback.student_files import PAGE_FILE, StudentFiles, rendered
from attention_grader.files import write_if_changed
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import encode_stored, stored_format
from attention_grader.text import tell

RUBRIC_FILE = "rubric.json"
_FOLDER_FORMAT = 2
# So many students' files are worth starting workers for, and so many go to a worker at a time.
_MANY, _SHARE = 500, 128
# Each step is done for so many students before the next step. That keeps its code in the
# processor's cache, and takes a quarter less time than one student after another.
_GROUP = 32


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
        self._checked: dict[str, int] = {}
        self._rubric_written = ""
        self._stamps = read_stamps(path) if self.record.entries.builds else {}
        self._has_new_stamps = False
        self._warn_of_lost_facts()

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
        unchecked = [e for e in self.record.entries.by_id.values() if not self._is_checked(e)]
        self._write_in_workers([entry for entry in unchecked if not self._is_stamped(entry)])
        self._write(unchecked)
        self.record.cache.save()
        # Until it is printed, a grade that the record has lost is known from its old stamp alone.
        if self._announce() and self._has_new_stamps:
            save_stamps(self.path, self._stamps)
            self._has_new_stamps = False

    def write_files(self, entries: Iterable[str]) -> None:
        """For a long command, so that results appear as it goes."""
        self._write_rubric()
        students = dict.fromkeys(map(self.record.entries.student_of, entries))
        self._write([self.record.entries.by_id[student] for student in students])

    def _announce(self) -> bool:
        """Returns whether every change has been printed.

        Printing comes before noting it in the record, so a kill repeats a line and never drops one.
        """
        entries, news, lines = self.record.entries, [], []
        for key, entry in sorted(entries.by_id.items()):
            last = self._announced.get(key)
            if last is None or last.as_of < entry.revision:
                student = entries.student_of(key)
                grade = self._stamps[key].grade if student == key else f"joined with {student}"
                if last and last.grade != grade:
                    lines.append(f"Changed: {self._label(key)}: from {last.grade} to {grade}.")
                news.append(Announced(key, grade, entry.revision))
        if not tell(*lines):
            return False
        if news:
            with self.record.writing():
                self.record.add(*filter(self._is_unrecorded, news))
            self._announced |= {each.student: each for each in news}
        return True

    def _write_in_workers(self, behind: Sequence[Entry]) -> None:
        """If there are many, on every core. `publish` does whatever this leaves undone."""
        # A fork is not safe beside the marking page's threads.
        if len(behind) < _MANY or core_count() == 1 or threading.active_count() > 1:
            return
        from attention_grader.workers import run_tasks

        shares = _in_groups(behind, _SHARE)

        def write(share: int) -> dict[str, Stamp | None]:
            self._write(shares[share])
            self.record.cache.save()
            return {entry.id: self._stamps.get(entry.id) for entry in shares[share]}

        # What the first student's files take to import is then imported once for all workers.
        self._write(behind[:1])
        self.record.cache.save()
        # Each worker opens the record anew, since a connection must not cross a fork.
        self.record.close()
        gc.freeze()
        for _, stamps in run_tasks(lambda: nullcontext(write), len(shares), core_count()):
            for key, stamp in (stamps or {}).items():
                self._note(self.record.entries.by_id[key], stamp)

    def _write(self, entries: Sequence[Entry]) -> None:
        record = self.record
        for group in _in_groups([entry for entry in entries if self._check(entry)], _GROUP):
            with record.store.reading():
                standings = [record.standing(entry.id) for entry in group]
            # Asking for a line caches it, while its standing is at hand.
            lines = [record.line(entry.id) for entry in group]
            files = rendered([(n.person, each) for n, each in zip(lines, standings, strict=True)])
            for entry, line, own in zip(group, lines, files, strict=True):
                checksum = StudentFiles(self.path, entry.id).write(*own)
                self._note(entry, Stamp(entry.revision, entry.revised_at, line.in_words, checksum))

    def _check(self, entry: Entry) -> bool:
        """Returns whether the entry's files have to be written."""
        if self._is_checked(entry):
            return False
        files, stamp = StudentFiles(self.path, entry.id), self._stamps.get(entry.id)
        if self.record.entries.student_of(entry.id) != entry.id:
            files.remove()
            self._note(entry, None)
        elif stamp and self._is_stamped(entry) and stamp.checksum == files.checksum():
            self._note(entry, stamp)
        return not self._is_checked(entry)

    def _note(self, entry: Entry, stamp: Stamp | None) -> None:
        """The entry's files are up to date. One that was joined into another has none."""
        self._checked[entry.id] = entry.revision
        self._has_new_stamps |= self._stamps.pop(entry.id, None) != stamp
        if stamp:
            self._stamps[entry.id] = stamp

    def _is_checked(self, entry: Entry) -> bool:
        return self._checked.get(entry.id) == entry.revision

    def _is_stamped(self, entry: Entry) -> bool:
        stamp = self._stamps.get(entry.id)
        made_from = stamp and (stamp.revision, stamp.revised_at)
        return made_from == (entry.revision, entry.revised_at)

    def _write_rubric(self) -> None:
        build = self.record.build(self.record.last_sitting)
        if self._rubric_written != build.rubric:
            content = encode_stored(_RubricFile(_FOLDER_FORMAT, self.record.rubric()))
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

    def _warn_of_lost_facts(self) -> None:
        """An older copy of the record may have been put in the place of the present one."""
        # Another command may have written some of the files since the record was read.
        self.record.refresh()
        for student, stamp in self._stamps.items():
            known, grade = self.record.entries.by_id.get(student), stamp.grade
            if stamp.revision > self.record.entries.revision and known:
                self._announced[student] = Announced(student, grade, 0)
            elif known is None and StudentFiles(self.path, student).exist():
                tell(f"{self.path / student} shows {grade}, but the class record lacks {student}.")


def _in_groups(entries: Sequence[Entry], size: int) -> list[Sequence[Entry]]:
    return [entries[at : at + size] for at in range(0, len(entries), size)]


def _stated_format(path: Path) -> int | None:
    try:
        return stored_format(path.read_bytes(), newest=_FOLDER_FORMAT, name=path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from None
