"""`DIR/<id>/`: one student's files, all derived from the class record."""

import contextlib
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from attention_grader.feedback.content import Feedback
from attention_grader.feedback.page import feedback_page
from attention_grader.feedback.results import gradescope_results
from attention_grader.files import remove_partial_files, write_if_changed
from attention_grader.intake.models import Person
from attention_grader.intake.storage import shown
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.standing import Standing
from attention_grader.scoring.stored import encode_stored

FOLDER_FORMAT = 2
RESULTS_FILE = "results.json"
PAGE_FILE = "feedback.html"
FINDINGS_FILE = "findings.json"


class _Stamp(Struct):
    """The part of `FINDINGS_FILE` that says what the three files were made from."""

    format: int
    # The number and time of the student's last fact.
    revision: int
    revised_at: str
    grade: str
    # Of the other two files, so that an edited or half-replaced set is noticed.
    checksum: int


class _FindingsFile(_Stamp):
    person: Person
    findings: Findings | None
    origin: str


class StudentFiles:
    def __init__(self, folder: Path, revision: int, revised_at: str) -> None:
        self._folder = folder
        self._made_from = (FOLDER_FORMAT, revision, revised_at)

    def are_behind(self) -> bool:
        stamp = _read_stamp(self._folder / FINDINGS_FILE)
        if stamp is None or (stamp.format, stamp.revision, stamp.revised_at) != self._made_from:
            return True
        try:
            results, page = ((self._folder / n).read_bytes() for n in (RESULTS_FILE, PAGE_FILE))
        except FileNotFoundError:
            return True
        return stamp.checksum != _checksum(results, page)

    def write(self, person: Person, standing: Standing) -> None:
        """For the latest attempt. The stamp is written last, so that a kill leaves it behind."""
        feedback, work = Feedback(standing, standing.latest), standing.latest.work
        results = msgspec.json.format(msgspec.json.encode(gradescope_results(feedback)))
        page = feedback_page(feedback, person).encode("utf-8")
        stamped = _FindingsFile(
            *self._made_from,
            standing.in_words,
            _checksum(results, page),
            person,
            standing.latest.findings,
            work.origin if work else "",
        )
        remove_partial_files(self._folder)
        write_if_changed(self._folder / PAGE_FILE, page)
        write_if_changed(self._folder / RESULTS_FILE, results)
        write_if_changed(self._folder / FINDINGS_FILE, encode_stored(stamped))

    def remove(self) -> None:
        """Files that a person put there stay."""
        for name in (RESULTS_FILE, PAGE_FILE, FINDINGS_FILE):
            (self._folder / name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            self._folder.rmdir()


def students_shown(results: Path) -> Iterator[tuple[str, int, str]]:
    """Each student who has files, with the revision and the grade that these show."""
    for file in results.glob(f"*/{FINDINGS_FILE}"):
        if stamp := _read_stamp(file):
            yield shown(file.parent.name), stamp.revision, stamp.grade


def _read_stamp(file: Path) -> _Stamp | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=_Stamp)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def _checksum(results: bytes, page: bytes) -> int:
    return zlib.crc32(page, zlib.crc32(results))
