"""`DIR/<id>/`: one student's files, all derived from the class record."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

import msgspec

# zlib's checksum, eight times as fast.
from isal.isal_zlib import crc32

from attention_grader.feedback.migration import FINDINGS_FILE
from attention_grader.files import content_of, file_name, tidied, write_if_changed
from attention_grader.intake.models import Person
from attention_grader.scoring.standing import Standing

RESULTS_FILE = "results.json"
PAGE_FILE = "feedback.html"


class StudentFiles:
    def __init__(self, results: Path, student: str) -> None:
        self._folder = f"{results}/{file_name(student)}"

    def exist(self) -> bool:
        return Path(self._folder, RESULTS_FILE).exists()

    def checksum(self) -> int:
        """As `write` gave it, unless a file has been edited, replaced or deleted since."""
        names = (RESULTS_FILE, PAGE_FILE)
        return _checksum(*[content_of(f"{self._folder}/{name}") or b"" for name in names])

    def write(self, results: bytes, page: bytes) -> int:
        """Returns the checksum."""
        if FINDINGS_FILE in tidied(self._folder):
            Path(self._folder, FINDINGS_FILE).unlink(missing_ok=True)
        write_if_changed(f"{self._folder}/{PAGE_FILE}", page, is_derived=True)
        write_if_changed(f"{self._folder}/{RESULTS_FILE}", results, is_derived=True)
        return _checksum(results, page)

    def remove(self) -> None:
        """Files that a person put there stay."""
        for name in (RESULTS_FILE, PAGE_FILE, FINDINGS_FILE):
            Path(self._folder, name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            Path(self._folder).rmdir()


def rendered(students: Sequence[tuple[Person, Standing]]) -> list[tuple[bytes, bytes]]:
    """The results and the page of each one's latest attempt."""
    # Jinja is slow to import, and most commands write no files.
    from attention_grader.feedback.content import Feedback
    from attention_grader.feedback.page import feedback_page
    from attention_grader.feedback.results import gradescope_results

    feedback = [Feedback(standing, standing.latest) for _, standing in students]
    results = [msgspec.json.format(msgspec.json.encode(gradescope_results(f))) for f in feedback]
    pages = map(feedback_page, feedback, [person for person, _ in students])
    return list(zip(results, pages, strict=True))


def _checksum(results: bytes, page: bytes) -> int:
    return crc32(page, crc32(results))
