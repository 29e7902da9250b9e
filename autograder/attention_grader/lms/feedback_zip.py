"""The `feedback` command: everyone's feedback, named as their LMS takes it back."""

import io
import re
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from attention_grader.classroom.facts import Submitted
from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import UserError
from attention_grader.feedback.content import Feedback
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.feedback.page import feedback_page
from attention_grader.feedback.student_files import PAGE_FILE
from attention_grader.files import keep_dated_copy, write_atomically
from attention_grader.intake import filenames
from attention_grader.intake.models import Notebook, Person, Source
from attention_grader.lms.feedback_notebook import notebook_with_feedback
from attention_grader.lms.wording import label
from attention_grader.numerals import counted
from attention_grader.terminal import headed

# The zip's comment, by which it is told from a download that --out names by mistake.
_OURS = b"attention-grader feedback, format 1"
_PENDING = "Pending (left out until the grade is final)"
_BY_HAND = f"Left out (hand back their {PAGE_FILE} yourself)"
_NO_BULK_UPLOAD = "Each page is named after its student's id."
_NEXT_STEP: dict[Source, str] = {
    "canvas": "On the assignment's page in Canvas, choose Re-Upload Submissions.",
    "moodle": "Among the assignment's grading actions in Moodle, choose Upload multiple feedback "
    "files in a zip. The feedback type Feedback files must be on.",
    "brightspace": "On the page of submissions in Brightspace, choose Add Feedback Files.",
    "blackboard": f"{_NO_BULK_UPLOAD} Blackboard takes no files back in bulk, but "
    "`gradebook --lms` fills in the comments of a column that was downloaded with them.",
    "gradescope": f"{_NO_BULK_UPLOAD} Gradescope shows the feedback itself after `dist --marks`.",
    "files": _NO_BULK_UPLOAD,
}


class _NoWayBackError(Exception):
    """Why the LMS has no place for one student's feedback."""


@dataclass(frozen=True)
class _Return:
    record: ClassRecord
    person: Person
    feedback: Feedback
    # Their last upload to this LMS in the sitting, which is the one that the LMS now holds.
    last_upload: Submitted | None

    @property
    def upload(self) -> Submitted:
        if self.last_upload is None:
            raise _NoWayBackError("no upload of theirs came from there")
        return self.last_upload

    def account(self) -> tuple[str, str]:
        """Their name, without the signs that set a file name's parts apart, and their number."""
        lms, entry = self.upload.handed_in.source, self.record.entries.by_id[self.upload.student]
        person = next(fact.person for fact in reversed(entry.people) if lms in fact.person.lms_ids)
        return re.sub(r"[_/\\.~]", "", person.name), person.lms_ids[lms]

    def page(self) -> bytes:
        return feedback_page(self.feedback, self.person)

    def notebook(self) -> bytes:
        work = self.feedback.attempt.work
        own = self.record.submissions(self.person.id, self.feedback.attempt.sitting)
        stored = (s.content for s in own if s.has_notebook and work and s.digest == work.digest)
        content = next(stored, None)
        notebook = self.record.store.content(content, Notebook) if content else None
        return notebook_with_feedback(self.feedback, notebook)


def write_feedback_zip(results: Path, out: Path, sitting: int | None = None) -> list[str]:
    """For each student's latest attempt, or those of one sitting. Returns lines to print."""
    if out.suffix.lower() != ".zip":
        raise UserError(f"Feedback is packed as a zip. End the name {out} in .zip.")
    with tempfile.TemporaryFile() as content:
        return _pack(results, out, sitting, content)


def _pack(results: Path, out: Path, sitting: int | None, content: IO[bytes]) -> list[str]:
    listed: dict[str, list[str]] = defaultdict(list)
    sittings = set()
    with ResultsFolder(results) as folder, _new_zip(content) as archive:
        record = folder.record
        record.build(sitting or record.last_sitting)
        folder.publish()
        lms = _usual_source(record, sitting)
        for person, standing, attempt in record.attempts(sitting):
            if attempt.score.verdict == "pending":
                listed[_PENDING].append(label(person))
                continue
            own = record.submissions(person.id, attempt.sitting)
            last = next((s for s in reversed(own) if s.handed_in.source == lms), None)
            try:
                name, file = _LAYOUTS.get(lms, _by_id)(
                    _Return(record, person, Feedback(standing, attempt), last)
                )
            except _NoWayBackError as cause:
                listed[_BY_HAND].append(f"{label(person)}: {cause}")
            else:
                _add(archive, name, file)
                sittings.add(attempt.sitting)
        count = len(archive.infolist())
    lists = [line for heading, entries in listed.items() for line in headed(heading, entries)]
    if not count:
        raise UserError(
            "\n".join([*lists, "There is no feedback to pack, so nothing was written."])
        )
    lines = (
        [f"{out} was another file. It is kept as {keep_dated_copy(out)}."] if _is_other(out) else []
    )
    write_atomically(out, content)
    lines += [f"Wrote {out} with the feedback of {counted(count, 'student')}.", _NEXT_STEP[lms]]
    if len(sittings) > 1:
        lines.append("It spans several sittings. For one assignment of the LMS, add --sitting N.")
    return [*lines, "It shows the right answers, so wait until everyone has handed in.", *lists]


def _usual_source(record: ClassRecord, sitting: int | None) -> Source:
    """The one that most uploads came from. Files from an email do not outvote an LMS."""
    uploads = (each for entry in record.entries.by_id.values() for each in entry.submissions)
    counts = Counter(
        s.handed_in.source for s in uploads if sitting in (None, s.sitting) and not s.given_at
    )
    return max(counts, key=lambda source: (counts[source], source != "files"), default="files")


def _by_id(own: _Return) -> tuple[str, bytes]:
    return f"{own.person.id}.html", own.page()


def _moodle(own: _Return) -> tuple[str, bytes]:
    name, participant = own.account()
    return f"{name}_{participant}_assignsubmission_file/{PAGE_FILE}", own.page()


def _brightspace(own: _Return) -> tuple[str, bytes]:
    folder = own.upload.origin.rpartition("/")[2].replace("\\", "")
    return f"{folder}/{PAGE_FILE}", own.page()


def _canvas(own: _Return) -> tuple[str, bytes]:
    """Canvas shows the file under the name of the upload that it answers, so it is of that kind."""
    files = dict(own.upload.handed_in.files)
    if not files:
        raise _NoWayBackError("no file's number is known. Grade the download again")
    findings = own.feedback.findings
    graded = ((findings and findings.notebook) or "").partition("/")[0]
    usable = [name for name in files if filenames.is_notebook(name) or filenames.is_zip(name)]
    if not usable:
        raise _NoWayBackError("they uploaded no notebook or zip, and Canvas needs one to answer")
    answered = graded if graded in usable else usable[0]
    name, user = own.account()
    # Canvas takes the first two numbers between underscores for the user and the file.
    owner = "" if user.startswith("anon_") else f"{'n' * name.isdecimal()}{name}_"
    start = f"{owner}{user}_{files[answered]}_feedback"
    if filenames.is_notebook(answered):
        return f"{start}.ipynb", own.notebook()
    content = io.BytesIO()
    with _new_zip(content) as archive:
        _add(archive, "feedback.ipynb", own.notebook())
        _add(archive, PAGE_FILE, own.page())
    return f"{start}.zip", content.getvalue()


def _new_zip(content: IO[bytes]) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(content, "w")
    archive.comment = _OURS
    return archive


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    """Without the time, so that the same feedback gives the same zip."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _is_other(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(_OURS)))
        return file.read() != _OURS


_LAYOUTS: dict[Source, Callable[[_Return], tuple[str, bytes]]] = {
    "canvas": _canvas,
    "moodle": _moodle,
    "brightspace": _brightspace,
}
