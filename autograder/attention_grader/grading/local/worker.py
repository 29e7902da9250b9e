"""A worker's part of a batch: read an upload or a stored notebook, and grade it if need be."""

import contextlib
from collections.abc import Sequence

from msgspec.structs import replace

from attention_grader.classroom.facts import Graded
from attention_grader.classroom.store import Packed, Store, pack
from attention_grader.errors import ConfinementError
from attention_grader.grading.bundle import Bundle
from attention_grader.grading.carried import Identity, identify, unsealed
from attention_grader.grading.course_files import kept_in
from attention_grader.grading.engine import Engine, fault, notebook_or_findings
from attention_grader.grading.local.known_uploads import with_key
from attention_grader.grading.local.tasks import Setting, TaskResult, findings_alone
from attention_grader.intake.models import Notebook, Papers
from attention_grader.intake.upload import Submission
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.scoring.findings import Findings


class Worker(contextlib.ExitStack):
    """Starts a sandbox only for the first notebook that needs one, from a copy of `zygote`."""

    def __init__(self, setting: Setting, zygote: ZygoteProcess) -> None:
        super().__init__()
        self._setting = setting
        self._zygote = zygote
        # Its own connection: one that came through a fork must not be used.
        self._store = self.enter_context(contextlib.closing(Store(setting.out)))
        self._engines: dict[str, Engine] = {}
        self._no_sandbox = ""

    def upload(self, submission: Submission, entries: Sequence[str]) -> TaskResult:
        bundle = self._setting.builds.present
        submission, key = with_key(submission, self._setting)
        notebook = self._read(submission)
        if isinstance(notebook, Findings):
            result = findings_alone(notebook, bundle)
        else:
            identity = identify(notebook)
            # Its answers stay as they were first read, since marks belong to them.
            if known := self._setting.known_content(entries, identity):
                result = self.stored(known, submission.carried, identity)
            else:
                figures = [Packed(name, pack(each).data) for name, each in notebook.figures.items()]
                packed = pack(replace(notebook, figures={}))
                result = TaskResult(packed.digest, True, identity, packed=[packed, *figures])
                self._grade(result, notebook, submission.carried)
        result.earlier = self._setting.earlier_results(submission, notebook.variant)
        if not (isinstance(notebook, Findings) and notebook.status == "grader-fault"):
            result.key, result.variant = key, notebook.variant
        return result

    def stored(self, content: str, token: str = "", identity: Identity | None = None) -> TaskResult:
        result = TaskResult(content, True, identity or Identity())
        setting = self._setting
        if not setting.is_settled(content):
            self._grade(result, self._store.content(content, Notebook), token)
        return result

    def _read(self, submission: Submission) -> Notebook | Findings:
        builds = self._setting.builds
        papers = builds.papers(submission.people)
        notebook = notebook_or_findings(submission, builds.present, papers)
        if isinstance(notebook, Findings):
            return notebook
        own = builds.handed_out(notebook)
        if own == papers.handout(own.paper):
            return notebook
        # Or a prompt that has been reworded since would pass for the student's answer.
        return notebook_or_findings(submission, builds.present, Papers.only(own))

    def _grade(self, result: TaskResult, notebook: Notebook, token: str) -> None:
        paper = self._setting.builds.paper_of(notebook)
        notebook = replace(notebook, variant=paper.variant, draw=paper.draw)
        bundle = self._setting.builds.to_grade(notebook)
        if self._setting.entries.is_graded(result.content, self._setting.sitting, bundle.build.id):
            return
        carried = unsealed(bundle, token, paper.variant)
        if carried and (carried.build, carried.notebook) == (bundle.build.id, result.notebook):
            findings, result.was_carried = replace(carried.findings, written=notebook.written), True
        elif engine := self._engine(bundle):
            findings = engine.grade(notebook)
        else:
            findings = fault(bundle, "no sandbox could be started on this machine", notebook)
            result.no_sandbox = self._no_sandbox
        packed = pack(findings)
        result.packed.append(packed)
        is_fault = findings.status == "grader-fault"
        result.graded = Graded(result.content, bundle.build.id, packed.digest, is_fault)

    def _engine(self, bundle: Bundle) -> Engine | None:
        if bundle.build.id not in self._engines and not self._no_sandbox:
            setting, zygote = self._setting, ZygoteProcess(self._zygote)
            origin = setting.origins.get(bundle.needs.files) or kept_in(setting.out, bundle.needs)
            try:
                self.callback(zygote.close)
                engine = Engine(
                    bundle, origin, confined=setting.confined, hidden=setting.hidden, zygote=zygote
                )
                self._engines[bundle.build.id] = self.enter_context(engine)
            except ConfinementError as error:
                self._no_sandbox = str(error)
        return self._engines.get(bundle.build.id)
