"""Keeping every student's files up to date with the class record."""

import gc
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from attention_grader.classroom.entries import Entry
from attention_grader.classroom.record import ClassRecord
from attention_grader.cores import core_count
from attention_grader.feedback.stamps import Stamp, read_stamps, save_stamps
from attention_grader.feedback.student_files import StudentFiles, rendered

# So many students' files are worth starting workers for, and so many go to a worker at a time.
_MANY, _SHARE = 500, 128
# Each step is done for so many students before the next step. That keeps its code in the
# processor's cache, and takes a quarter less time than one student after another.
_GROUP = 32


class Writer:
    def __init__(self, path: Path, record: ClassRecord) -> None:
        self.path, self.record = path, record
        self.stamps = read_stamps(path) if record.entries.builds else {}
        self._has_new_stamps = False
        # The revision of each entry whose files are known to be up to date.
        self._checked: dict[str, int] = {}

    def write_all(self) -> None:
        unchecked = [e for e in self.record.entries.by_id.values() if not self._is_checked(e)]
        self._write_in_workers([entry for entry in unchecked if not self._is_stamped(entry)])
        self.write(unchecked)

    def write(self, entries: Sequence[Entry]) -> None:
        """Only the files that are behind."""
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

    def save_stamps(self) -> None:
        if self._has_new_stamps:
            save_stamps(self.path, self.stamps)
            self._has_new_stamps = False

    def _write_in_workers(self, behind: Sequence[Entry]) -> None:
        """If there are many, on every core. `write_all` does whatever this leaves undone."""
        # A fork is not safe beside the marking page's threads.
        if len(behind) < _MANY or core_count() == 1 or threading.active_count() > 1:
            return
        from attention_grader.workers import run_tasks

        shares = _in_groups(behind, _SHARE)

        def write(share: int) -> dict[str, Stamp | None]:
            self.write(shares[share])
            self.record.cache.save()
            return {entry.id: self.stamps.get(entry.id) for entry in shares[share]}

        # What the first student's files take to import is then imported once for all workers.
        self.write(behind[:1])
        self.record.cache.save()
        # Each worker opens the record anew, since a connection must not cross a fork.
        self.record.close()
        gc.freeze()
        for _, stamps in run_tasks(lambda: nullcontext(write), len(shares), core_count()):
            for key, stamp in (stamps or {}).items():
                self._note(self.record.entries.by_id[key], stamp)

    def _check(self, entry: Entry) -> bool:
        """Returns whether the entry's files have to be written."""
        if self._is_checked(entry):
            return False
        files, stamp = StudentFiles(self.path, entry.id), self.stamps.get(entry.id)
        if not self.record.entries.is_student(entry.id):
            files.remove()
            self._note(entry, None)
        elif stamp and self._is_stamped(entry) and stamp.checksum == files.checksum():
            self._note(entry, stamp)
        return not self._is_checked(entry)

    def _note(self, entry: Entry, stamp: Stamp | None) -> None:
        """The entry's files are up to date. One that was joined has none."""
        self._checked[entry.id] = entry.revision
        self._has_new_stamps |= self.stamps.pop(entry.id, None) != stamp
        if stamp:
            self.stamps[entry.id] = stamp

    def _is_checked(self, entry: Entry) -> bool:
        return self._checked.get(entry.id) == entry.revision

    def _is_stamped(self, entry: Entry) -> bool:
        stamp = self.stamps.get(entry.id)
        made_from = stamp and (stamp.revision, stamp.revised_at)
        return made_from == (entry.revision, entry.revised_at)


def _in_groups(entries: Sequence[Entry], size: int) -> list[Sequence[Entry]]:
    return [entries[at : at + size] for at in range(0, len(entries), size)]
