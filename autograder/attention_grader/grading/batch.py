"""The local door: grade a class into a results folder, on every core."""

import contextlib
import gc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from attention_grader.errors import UserError
from attention_grader.feedback.folder import Record, ResultsFolder
from attention_grader.feedback.publish import publish
from attention_grader.files import remove_partial_files
from attention_grader.grading.bundle import read_bundle
from attention_grader.grading.engine import Engine, fault
from attention_grader.grading.workers import run_tasks
from attention_grader.intake.collect import collect
from attention_grader.intake.upload import Submission
from attention_grader.marking.store import MarkStore
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.scoring.findings import Findings, Status
from attention_grader.scoring.score import Verdict


@dataclass(frozen=True)
class Line:
    """One student in the summary."""

    student: str
    status: Status
    sections: dict[str, Fraction | None]
    total: Fraction
    verdict: Verdict
    # The likeliest mistake, or why the submission was not graded.
    remark: str


class Batch:
    def __init__(
        self, paths: Sequence[Path], out: Path, autograder: Path, *, confined: bool
    ) -> None:
        if out.exists() and not out.is_dir():
            raise UserError(f"{out} is a file. Give --out a folder for the results.")
        self.bundle = read_bundle(autograder)
        collection = collect(paths, skip=[out])
        self.submissions, self.warnings = collection.submissions, collection.warnings
        self._folder = ResultsFolder(out)
        self._confined = confined
        # For the probe. Whatever is not Python itself is out of reach, listed or not.
        self._hidden = [autograder, out, *paths[:1]]

    def run(self, jobs: int, zygote: ZygoteProcess) -> Iterator[list[Line]]:
        """Each submission's lines as it is done. `zygote` serves a run without workers."""
        if jobs == 1 or len(self.submissions) == 1:
            with self._shift(zygote) as grade:
                yield from map(grade, range(len(self.submissions)))
            return
        zygote.abandon()
        gc.freeze()
        for index, lines in run_tasks(self._shift, len(self.submissions), jobs):
            if lines is None:
                findings = fault(self.bundle, "the process that was grading it died")
                lines = self._store(self.submissions[index], findings)
            yield lines

    @contextlib.contextmanager
    def _shift(self, zygote: ZygoteProcess | None = None) -> Iterator[Callable[[int], list[Line]]]:
        with Engine(
            self.bundle, confined=self._confined, hidden=self._hidden, zygote=zygote
        ) as engine:
            # Only now, so that a refusal to run unconfined leaves the folder as it was.
            self._folder.write_rubric(self.bundle.rubric)

            def grade(index: int) -> list[Line]:
                submission = self.submissions[index]
                return self._store(submission, engine.grade_submission(submission))

            yield grade

    def _store(self, submission: Submission, findings: Findings) -> list[Line]:
        lines = []
        for person in submission.people:
            remove_partial_files(self._folder.path / person.id)
            self._folder.write_record(Record(person, findings, submission.origin))
            with MarkStore(self._folder.path) as store:
                marks = store.marks_for(person, findings)
            score = publish(self._folder, self.bundle.rubric, person, findings, marks)
            problem = findings.fault or (findings.problem and findings.problem.en)
            remark = problem or (score.mistakes[0].mistake.family if score.mistakes else "")
            sections = {key: part.score for key, part in score.sections.items()}
            lines.append(
                Line(person.id, findings.status, sections, score.total, score.verdict, remark)
            )
        return lines
