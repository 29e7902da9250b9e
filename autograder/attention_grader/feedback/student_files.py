"""`DIR/<id>/`: one student's files, all derived from the class record."""

import contextlib
import os
import zlib
from pathlib import Path

import msgspec
from msgspec import Struct

from attention_grader.classroom.entries import Entry
from attention_grader.feedback.content import Feedback
from attention_grader.feedback.results import gradescope_results
from attention_grader.files import content_of, named_in, remove_partial_files, write_if_changed
from attention_grader.intake.models import Person
from attention_grader.intake.storage import shown
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.standing import Standing
from attention_grader.scoring.stored import encode_stored

FOLDER_FORMAT = 2
RESULTS_FILE = "results.json"
PAGE_FILE = "feedback.html"
FINDINGS_FILE = "findings.json"


class FilesStamp(Struct):
    """The part of `FINDINGS_FILE` that says what the three files were made from."""

    format: int
    # The number and time of the student's last fact.
    revision: int
    revised_at: str
    grade: str
    # Of the other two files, so that an edited or half-replaced set is noticed.
    checksum: int


class _FindingsFile(FilesStamp):
    person: Person
    findings: Findings | None
    origin: str


_STAMP = msgspec.json.Decoder(FilesStamp)


class StudentFiles:
    def __init__(self, results: Path, student: str) -> None:
        self._folder = str(named_in(results, student))

    def stamp(self) -> FilesStamp | None:
        try:
            return _STAMP.decode(self._content(FINDINGS_FILE))
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None

    def are_behind(self, entry: Entry, stamp: FilesStamp | None) -> bool:
        if not (stamp and is_stamped_for(entry, stamp)):
            return True
        return stamp.checksum != _checksum(self._content(RESULTS_FILE), self._content(PAGE_FILE))

    def write(self, entry: Entry, person: Person, standing: Standing) -> None:
        """For the latest attempt. The stamp is written last, so that a kill leaves it behind."""
        # Jinja is slow to import, and most commands write no page.
        from attention_grader.feedback.page import feedback_page

        feedback, work = Feedback(standing, standing.latest), standing.latest.work
        results = msgspec.json.format(msgspec.json.encode(gradescope_results(feedback)))
        page = feedback_page(feedback, person).encode("utf-8")
        stamped = _FindingsFile(
            *_made_from(entry),
            standing.in_words,
            _checksum(results, page),
            person,
            standing.latest.findings,
            work.origin if work else "",
        )
        remove_partial_files(self._folder)
        files = {PAGE_FILE: page, RESULTS_FILE: results, FINDINGS_FILE: encode_stored(stamped)}
        for name, content in files.items():
            write_if_changed(f"{self._folder}/{name}", content, is_derived=True)

    def remove(self) -> None:
        """Files that a person put there stay."""
        for name in (RESULTS_FILE, PAGE_FILE, FINDINGS_FILE):
            Path(self._folder, name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            Path(self._folder).rmdir()

    def _content(self, name: str) -> bytes:
        return content_of(f"{self._folder}/{name}") or b""


def stamps_in(results: Path) -> dict[str, FilesStamp]:
    """By each student who has files."""
    stamps = {}
    for name in sorted(child.name for child in os.scandir(results)):
        with contextlib.suppress(PermissionError):
            if stamp := StudentFiles(results, name).stamp():
                stamps[name if name.isascii() else shown(name)] = stamp
    return stamps


def is_stamped_for(entry: Entry, stamp: FilesStamp | None) -> bool:
    return bool(stamp and (stamp.format, stamp.revision, stamp.revised_at) == _made_from(entry))


def _made_from(entry: Entry) -> tuple[int, int, str]:
    return FOLDER_FORMAT, entry.revision, entry.revised_at


def _checksum(results: bytes, page: bytes) -> int:
    return zlib.crc32(page, zlib.crc32(results))
