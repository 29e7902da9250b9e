"""The `grade` command: from its arguments to a batch, and from the batch to what is printed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import ConfinementError, UserError
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.grading.bundle import read_bundle
from attention_grader.grading.local.batch import Batch, Options
from attention_grader.grading.local.console import say, show_table, totals
from attention_grader.grading.local.summary import summarise
from attention_grader.intake.collect import Collection, collect, single
from attention_grader.intake.models import Person, Source
from attention_grader.sandbox.launch import ZygoteProcess


@dataclass(frozen=True)
class GradeRequest:
    # Without any, the stored notebooks are regraded.
    paths: Sequence[Path]
    out: Path
    autograder: Path
    jobs: int = 1
    confined: bool = True
    source: Source | None = None
    roster: Path | None = None
    student: str | None = None
    # The roster's.
    encoding: str | None = None


def grade(request: GradeRequest, zygote: ZygoteProcess) -> None:
    out, paths = request.out, request.paths
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Give --out a folder for the results.")
    if request.student is not None and (len(paths) != 1 or not request.student.strip()):
        raise UserError("--as takes a student's id or email, and one file or folder: their work.")
    bundle, roster = read_bundle(request.autograder), roster_in(request.roster, request.encoding)
    found = Collection([], [], [])
    if request.student is None and paths:
        found = collect(paths, skip=[out], source=request.source)
    with ResultsFolder(out, may_be_new=bool(paths)) as folder:
        given_at = None
        if request.student is not None:
            found = _on_behalf(folder.record, paths[0], request.student.strip())
            given_at = datetime.now().astimezone()
        hidden = [request.autograder, out, *paths[:1]]
        options = Options(
            request.jobs, request.confined, hidden, roster, given_at, request.autograder
        )
        batch = Batch(folder, bundle, found.submissions, options, zygote)
        say(*found.layouts)
        outcome = batch.run()
        summary = summarise(folder.record, outcome)
        show_table(summary)
        say(*summary.notes, *found.warnings, *outcome.remarks)
        folder.publish()
    say(" ".join([*totals(summary), f"Results are in {out}"]))
    if outcome.no_sandbox and summary.has_faults:
        raise ConfinementError(outcome.no_sandbox)


def roster_in(path: Path | None, encoding: str | None) -> list[Person]:
    if path is None:
        return []
    # Most runs have no roster, and its readers are slow to import.
    from attention_grader.lms.exports import read_roster

    people, notes = read_roster(path, encoding)
    say(*notes)
    return people


def _on_behalf(record: ClassRecord, path: Path, student: str) -> Collection:
    submission, found = single(path), record.directory().find_typed(student)
    known = found.who
    # The file replaces their work, so a likeness of names is not enough.
    if len(known) > 1 or (known and found.evidence == "name"):
        raise UserError(f"{student!r} could be {' or '.join(known)}. Give --as the id itself.")
    person = Person(known[0]) if known else Person(student, email=student if "@" in student else "")
    who = person.id if known else f"{student}, who is new to this class"
    return Collection(
        [replace(submission, people=(person,))], [f"{path.name}: the work of {who}."], []
    )
