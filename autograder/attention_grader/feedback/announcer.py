"""Printing whose grade has changed, from what, and to what."""

from collections.abc import Mapping
from pathlib import Path

from attention_grader.classroom.facts import Announced
from attention_grader.classroom.record import ClassRecord
from attention_grader.feedback.stamps import Stamp
from attention_grader.feedback.student_files import StudentFiles
from attention_grader.scoring.standing import briefly
from attention_grader.terminal import tell


class Announcer:
    def __init__(self, record: ClassRecord) -> None:
        self._record = record
        # As of now, so that a change is printed here even if an open marking page prints it first.
        self._announced = {key: entry.announced for key, entry in record.entries.by_id.items()}

    def note_lost_facts(self, results: Path, stamps: Mapping[str, Stamp]) -> None:
        """An older copy of the record may have been put in the place of the present one."""
        # Another command may have written some of the files since the record was read.
        self._record.refresh()
        entries = self._record.entries
        for student, stamp in stamps.items():
            if student in entries.by_id and stamp.revision > entries.revision:
                self._announced[student] = Announced(student, stamp.grade, 0)
            elif student not in entries.by_id and StudentFiles(results, student).exist():
                grade = briefly(stamp.grade)
                tell(f"{results / student} shows {grade}, but the class record lacks {student}.")

    def announce(self, stamps: Mapping[str, Stamp]) -> bool:
        """`stamps` are up to date. Returns whether every change has been printed.

        Printing comes before noting it in the record, so a kill repeats a line and never drops one.
        """
        news, lines = [], []
        for key, entry in sorted(self._record.entries.by_id.items()):
            last = self._announced.get(key)
            if last is None or last.as_of < entry.revision:
                grade = stamps[key].grade if key in stamps else self._joined(key)
                if last and last.grade != grade:
                    lines.append(f"Changed: {self._label(key)}: {_change(last.grade, grade)}.")
                news.append(Announced(key, grade, entry.revision))
        if not tell(*lines):
            return False
        if news:
            with self._record.writing():
                self._record.add(*filter(self._is_unrecorded, news))
            self._announced |= {each.student: each for each in news}
        return True

    def _joined(self, entry: str) -> str:
        return f"joined with {self._record.entries.student_of(entry)}"

    def _is_unrecorded(self, new: Announced) -> bool:
        # A marker may have removed an added student meanwhile.
        entry = self._record.entries.by_id.get(new.student)
        return entry is not None and (not entry.announced or entry.announced.as_of < new.as_of)

    def _label(self, entry: str) -> str:
        name = self._record.entries.person(entry).name
        return f"{entry} ({name})" if name else entry


def _change(before: str, after: str) -> str:
    """Rounded, unless that would hide it."""
    if briefly(before) == briefly(after):
        return f"from {before} to {after}"
    return f"from {briefly(before)} to {briefly(after)}"
