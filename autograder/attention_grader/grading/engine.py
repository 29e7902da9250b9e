"""One submission from file to findings: read it, run it in the sandbox, test what it defined."""

import contextlib
import hmac
import re
import traceback
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from attention_grader.grading.bundle import Bundle
from attention_grader.grading.course_files import Origin
from attention_grader.grading.notes import run_notes, say, was_stopped
from attention_grader.grading.otter_tests.forking import Forks, import_for_all
from attention_grader.grading.otter_tests.running import HandedOver, OtterTests
from attention_grader.grading.questions import Questions
from attention_grader.grading.rebuilds import Rebuilds
from attention_grader.grading.workplace import Workplace
from attention_grader.intake.models import Notebook, Papers, RefusalError
from attention_grader.intake.read import read
from attention_grader.intake.upload import Submission
from attention_grader.judging.judge import Exam, Judge
from attention_grader.judging.loading import CourseModules, course_line
from attention_grader.limits import RunLimits
from attention_grader.sandbox.clock import Clock
from attention_grader.sandbox.host import Sandbox, readable_bytes, require_system
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.sandbox.session import Session
from attention_grader.scoring.findings import Findings, Outcome, TestResult
from attention_grader.text import LANGUAGES, Language

_CHECK = re.compile(r'grader\.check\("\w+"\)')
# With each, the outcomes that are known for it.
_PAPERS_KEPT = 8


class Engine:
    """Grades any number of submissions, one at a time.

    `origin` holds the build's data files, if it has any. The other options are the `Sandbox`'s.
    """

    def __init__(
        self,
        bundle: Bundle,
        origin: Origin | None = None,
        *,
        confined: bool = True,
        hidden: Sequence[Path] = (),
        limits: RunLimits = RunLimits(),  # noqa: B008
        zygote: ZygoteProcess | None = None,
        jail: Path | None = None,
        clock: Clock = Clock(),  # noqa: B008
    ) -> None:
        self.build = bundle
        self._clock = clock
        self._forks = Forks()
        self._paper = lru_cache(_PAPERS_KEPT)(self._unpacked)
        # Like `_exam` and `_questions`, it is of the paper that is being graded.
        self.bundle = bundle
        # Before any library is installed for nothing.
        require_system(confined=confined)
        with contextlib.ExitStack() as resources:
            self.workplace = resources.enter_context(Workplace(bundle.needs, origin))
            self._sandbox = Sandbox(
                confined=confined,
                hidden=hidden,
                precompiled_cells=bundle.handout.code,
                limits=bundle.otter.limits(limits) if bundle.otter else limits,
                zygote=zygote,
                jail=jail,
                clock=clock,
                extras=self.workplace.extras,
                meanwhile=self._load_course,
            )
            resources.enter_context(self._sandbox)
            self._resources = resources.pop_all()

    def _load_course(self) -> None:
        with self.workplace.judging():
            self._exam = exam_of(self.bundle)
            self._questions = _questions_by_language(self.bundle)
            if any(each.otter_tests for each in self._questions.values()):
                # Students' tables are built again here.
                import_for_all({"pandas"}.intersection(self.bundle.needs.imports))

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *error: object) -> None:
        self._resources.close()

    def grade(self, notebook: Notebook, learned: HandedOver | None = None) -> Findings:
        """`learned` is for the build's own solution alone. See `OtterTests`."""
        try:
            self._turn_to(
                self.build.handout.variant if notebook.variant is None else notebook.variant
            )
            with self.workplace.judging():
                if self._questions[notebook.language].otter_tests:
                    return self._grade_in_a_fork(notebook, learned)
                return self._grade_here(notebook, learned)
        except Exception as error:
            return fault(self.bundle, _explain(error), notebook)

    def _grade_in_a_fork(self, notebook: Notebook, learned: HandedOver | None) -> Findings:
        def work() -> tuple[Findings, HandedOver | None]:
            try:
                return self._grade_here(notebook, learned), learned
            except Exception as error:
                return fault(self.bundle, _explain(error), notebook), learned

        self._sandbox.revive()
        try:
            findings, also = self._forks.run(work, tuple[Findings, HandedOver | None])
        except BaseException:
            # The zygote may be in the middle of this submission.
            self._sandbox.close()
            raise
        if learned is not None:
            learned.update(also or {})
        return findings

    def _grade_here(self, notebook: Notebook, learned: HandedOver | None) -> Findings:
        otter, handout, helpers = self.bundle.otter, self.bundle.handout, notebook.helpers
        code = otter.code_of(notebook, handout) if otter else notebook.code
        # The same on a regrade, but new after any edit, so resubmitting cannot learn the order.
        seed = hmac.digest(self.bundle.seed.encode(), readable_bytes(code, helpers), "sha256")
        return self._sandbox.examine(
            code if otter else _without_checks(code),
            helpers,
            otter.names if otter else handout.answer_names,
            lambda session: self._examine(notebook, session, seed, learned),
            started_s=self._clock.now_s(),
            otter=otter.plan_for(notebook, handout) if otter else None,
        )

    def _turn_to(self, variant: int) -> None:
        """A build's papers share the sandbox, the course's code and the hidden inputs."""
        if variant != self.bundle.handout.variant:
            paper, exam = self._paper(variant)
            if paper.questions != self.bundle.questions:
                self._questions = _questions_by_language(paper)
            self.bundle, self._exam = paper, exam

    def _unpacked(self, variant: int) -> tuple[Bundle, Exam]:
        paper = self.build.paper(variant)
        return paper, self._exam.with_paper(paper.given, paper.items)

    def _examine(
        self, notebook: Notebook, session: Session, shuffle_seed: bytes, learned: HandedOver | None
    ) -> Findings:
        judge = Judge(self._exam, session, shuffle_seed, shows_calls=self.bundle.shows_evidence)
        questions = self._questions[notebook.language]
        otter = OtterTests(questions.otter_tests, self.bundle, session, judge.say, learned)
        otter.run_shown()
        of_chapter = questions.ask_chapter(judge)
        probes = {question: judge.probe(name) for question, name in self.bundle.probes.items()}
        otter.run_rest()
        tests = tuple(questions.results(of_chapter, otter))
        if session.machine_fault:
            findings = fault(self.bundle, session.machine_fault, notebook)
            return replace(findings, problem=say("unfinished"), tests=tuple(map(_earned, tests)))
        problems = [test.outcome.form_problem for test in tests]
        problems += (probe.form_problem for probe in probes.values())
        return Findings(
            status="graded",
            language=notebook.language,
            variant=self.bundle.handout.variant,
            notebook=notebook.filename,
            notes=(
                *notebook.notes,
                *run_notes(session, judge, problems, self.bundle),
            ),
            tests=tests,
            written=notebook.written,
            probes=probes,
            needs_a_look=notebook.needs_a_look or was_stopped(session),
        )


def exam_of(bundle: Bundle) -> Exam:
    chapter = CourseModules(bundle.solutions).chapter()
    return Exam(chapter, bundle.messages, bundle.given, bundle.items, bundle.seed)


def notebook_or_findings(
    submission: Submission, bundle: Bundle, papers: Papers | None = None
) -> Notebook | Findings:
    """The upload's notebook, or the findings that say why it has none to grade.

    By default it may be any of the bundle's papers.
    """
    try:
        return read(submission, papers or Rebuilds([bundle]).papers(submission.people))
    except RefusalError as refusal:
        language = refusal.language or "en"
        return Findings(refusal.status, language, bundle.handout.variant, problem=refusal.message)
    except Exception as error:
        return fault(bundle, _explain(error))


def fault(bundle: Bundle, cause: str, notebook: Notebook | None = None) -> Findings:
    """The findings when the grader itself failed."""
    language: Language = notebook.language if notebook else "en"
    own = notebook.variant if notebook else None
    return Findings(
        status="grader-fault",
        language=language,
        variant=bundle.handout.variant if own is None else own,
        notebook=notebook.filename if notebook else None,
        problem=say("fault"),
        fault=cause,
        written=notebook.written if notebook else {},
        needs_a_look=True,
    )


def _without_checks(code: dict[int, str]) -> dict[int, str]:
    """The cells that run public checks would do nothing here."""
    return {number: source for number, source in code.items() if not _CHECK.fullmatch(source)}


def _earned(test: TestResult) -> TestResult:
    """Its points without any blame. A failed test stays, since it holds a share of the points."""
    return replace(test, outcome=Outcome(test.outcome.credit, test.outcome.title))


def _explain(error: Exception) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    file, line = course_line(error) or (Path(last.filename).name, last.lineno)
    cause = f"{type(error).__name__}: {error} ({file}, line {line})"
    return cause.encode(errors="replace").decode()


def _questions_by_language(bundle: Bundle) -> dict[Language, Questions]:
    return {language: Questions(bundle, language) for language in LANGUAGES}
