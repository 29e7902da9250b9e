"""The local door: grade a class into its record, on every core."""

import contextlib
import gc
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from attention_grader.classroom.arrivals import Arrivals
from attention_grader.classroom.joining import join_by_keys, join_by_roster
from attention_grader.errors import ConfinementError
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.grading.bundle import Bundle
from attention_grader.grading.course_files import keep
from attention_grader.grading.local.known_uploads import KnownUploads
from attention_grader.grading.local.progress_bar import track
from attention_grader.grading.local.recording import record_findings, record_upload
from attention_grader.grading.local.tasks import Setting, TaskResult, findings_alone
from attention_grader.grading.sittings import admit, builds_with, place
from attention_grader.intake.models import Person
from attention_grader.intake.upload import Submission
from attention_grader.sandbox.launch import ZygoteProcess

if TYPE_CHECKING:
    from attention_grader.grading.local.worker import Worker

# A commit waits for the disk. After one, results are gathered for so many times as long as it took.
_GATHERING = 4
# From workers, for no less than this: several notebooks cost less in one commit than in one each.
_LEAST_GATHERING_S = 0.5


@dataclass(frozen=True)
class Options:
    jobs: int = 1
    confined: bool = True
    # Paths that the sandbox's probe must find out of reach. All but Python is, listed or not.
    hidden: Sequence[Path] = ()
    roster: Sequence[Person] = ()
    # When the instructor handed the file in, for `--as`.
    given_at: datetime | None = None
    # Where the bundle came from. Its data files are there.
    autograder: Path | None = None


@dataclass(frozen=True)
class Upload:
    submission: Submission
    # By entry of the record.
    people: dict[str, Person]


@dataclass
class BatchOutcome:
    """What the console reports."""

    sitting: int
    # The present build's id, and the variants that it holds.
    build: str
    variants: Collection[int]
    # Each upload, with the content that the record has it under.
    uploads: list[tuple[Upload, str]] = field(default_factory=list)
    regraded: int = 0
    carried: int = 0
    no_sandbox: str = ""
    remarks: list[str] = field(default_factory=list)


class Batch:
    def __init__(
        self,
        folder: ResultsFolder,
        bundle: Bundle,
        submissions: Sequence[Submission],
        options: Options,
        zygote: ZygoteProcess,
    ) -> None:
        """Each sandbox gets a copy of `zygote`."""
        self._zygote = zygote
        self._folder, self._record = folder, folder.record
        self._given, self._options = bundle, options
        placement = place(self._record, bundle)
        builds = builds_with(self._record, bundle, placement)
        self._setting = Setting(
            folder.path,
            self._record.entries,
            placement.sitting,
            builds,
            options.confined,
            options.hidden,
            placement.is_unseen,
            {bundle.needs.files: options.autograder} if options.autograder else {},
        )
        self._known = KnownUploads(self._record.cache, self._setting)
        arrivals = Arrivals(self._record.entries, submissions, as_named=bool(options.given_at))
        self._uploads = [
            Upload(submission, {person.id: person for person in people})
            for submission, people in zip(submissions, arrivals.people, strict=True)
        ]
        remarks = [*filter(None, [placement.remark]), *arrivals.warnings]
        present = builds.present
        self.outcome = BatchOutcome(
            placement.sitting, present.build.id, present.draws, remarks=remarks
        )
        self._waiting: list[tuple[Upload | None, TaskResult]] = []
        self._next_commit = self._least_gathering_s = 0.0
        # Until a notebook has a result, nothing is written: a refusal leaves the folder as it was.
        self._is_under_way = False

    def run(self) -> BatchOutcome:
        self._grade_uploads()
        self._regrade()
        if self.outcome.no_sandbox and not self._is_under_way:
            raise ConfinementError(self.outcome.no_sandbox)
        self._commit()
        arrived = {entry for upload in self._uploads for entry in upload.people}
        with self._record.writing():
            if self._options.roster:
                self.outcome.remarks += join_by_roster(self._record, self._options.roster)
            self.outcome.remarks += join_by_keys(self._record, arrived)
        return self.outcome

    def _grade_uploads(self) -> None:
        # One task for each student, so that their uploads reach the record in their order.
        by_student = defaultdict(list)
        for upload in self._uploads:
            by_student[tuple(upload.people)].append(upload)
        tasks = []
        seen: list[tuple[Upload, TaskResult]] = []
        for own in by_student.values():
            known = [self._known.result(each.submission, list(each.people)) for each in own]
            if all(known):
                seen += zip(own, filter(None, known), strict=True)
            else:
                tasks.append(own)
        self._take(seen)

        def do(worker: "Worker", task: int) -> list[TaskResult]:
            return [worker.upload(each.submission, list(each.people)) for each in tasks[task]]

        def take(task: int, results: list[TaskResult] | None) -> None:
            self._take(zip(tasks[task], results or [self._died()] * len(tasks[task]), strict=True))

        self._run_tasks("Grading", len(tasks), do, take)

    def _died(self) -> TaskResult:
        from attention_grader.grading.engine import fault

        bundle = self._setting.builds.present
        return findings_alone(fault(bundle, "the process that was grading it died"), bundle)

    def _regrade(self) -> None:
        """The sitting's other stored notebooks, where this build has not graded them."""
        setting, entries = self._setting, self._record.entries
        done = {content for _, content in self.outcome.uploads}
        contents = sorted(
            {
                each.content
                for entry in entries.by_id.values()
                for each in entry.submissions
                if each.sitting == setting.sitting and each.has_notebook
                if not setting.is_settled(each.content)
            }
            - done
        )

        def do(worker: "Worker", task: int) -> list[TaskResult]:
            return [worker.stored(contents[task])]

        def take(_: int, results: list[TaskResult] | None) -> None:
            # One that cannot be graded again keeps the result that it has.
            self._take((None, result) for result in results or ())

        self._run_tasks("Regrading", len(contents), do, take)

    def _run_tasks(
        self,
        title: str,
        count: int,
        do: Callable[["Worker", int], list[TaskResult]],
        take: Callable[[int, list[TaskResult] | None], None],
    ) -> None:
        """`do` runs in a worker, and `take` here. It gets None if the worker died."""
        if not count:
            return
        # The engine takes longer to import than an unchanged class takes to go through.
        from attention_grader.grading.local.worker import Worker
        from attention_grader.workers import in_this_process, run_tasks

        is_alone = min(self._options.jobs, count) <= 1

        @contextlib.contextmanager
        def start() -> Iterator[Callable[[int], list[TaskResult]]]:
            with Worker(self._setting, self._zygote) as worker:
                yield lambda task: do(worker, task)

        # The collector would find no garbage among the modules, and make each worker copy them.
        gc.freeze()
        # Alone, nothing could be committed while a slow notebook holds this process up.
        self._least_gathering_s = 0 if is_alone else _LEAST_GATHERING_S
        done = (
            in_this_process(start, count)
            if is_alone
            else run_tasks(start, count, self._options.jobs, when_idle=self._commit_if_due)
        )
        # So that an interruption ends the workers at once.
        with contextlib.closing(done):
            for task, results in track(done, title, count):
                take(task, results)

    def _take(self, results: Iterable[tuple[Upload | None, TaskResult]]) -> None:
        for upload, result in results:
            self._waiting.append((upload, result))
            self._known.note(result)
            self.outcome.no_sandbox = self.outcome.no_sandbox or result.no_sandbox
            self._is_under_way |= result.has_notebook and not result.no_sandbox
            self.outcome.carried += result.was_carried
            if upload:
                self.outcome.uploads.append((upload, result.content))
            elif result.graded and not result.graded.is_fault:
                self.outcome.regraded += 1
        self._commit_if_due()

    def _commit_if_due(self) -> None:
        if self._waiting and self._is_under_way and time.monotonic() >= self._next_commit:
            self._commit()

    def _commit(self) -> None:
        if self._options.autograder:
            keep(self._options.autograder, self._given.needs, self._folder.path)
        started_s = time.monotonic()
        with self._record.writing():
            sitting = self.outcome.sitting = admit(self._record, self._given)
            for upload, result in self._waiting:
                if upload:
                    given_at = self._options.given_at
                    record_upload(
                        self._record, sitting, upload.submission, upload.people, result, given_at
                    )
                else:
                    record_findings(self._record, sitting, result)
        now_s = time.monotonic()
        self._next_commit = now_s + max(_GATHERING * (now_s - started_s), self._least_gathering_s)
        self._folder.write_files(e for upload, _ in self._waiting if upload for e in upload.people)
        self._waiting.clear()
