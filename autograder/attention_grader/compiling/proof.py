"""The proof that a build grades as it should: solutions earn everything, blanks nothing."""

from attention_grader.compiling.assign import Edition
from attention_grader.compiling.course import MASTER
from attention_grader.errors import UserError
from attention_grader.grading.bundle import Bundle
from attention_grader.grading.engine import Engine
from attention_grader.intake.models import Notebook
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.scoring.findings import Findings, TestResult
from attention_grader.text import Language


def prove_scores(bundle: Bundle, editions: dict[Language, Edition], zygote: ZygoteProcess) -> None:
    # Only the instructor's own code runs, so this needs no confinement and works on macOS.
    with Engine(bundle, confined=False, zygote=zygote) as engine:
        for language, edition in editions.items():
            solved = engine.grade(
                Notebook("solution", language, edition.numbered(edition.solution))
            )
            _check_solution(solved, edition)
            blank = engine.grade(Notebook("blank", language, edition.numbered(edition.student)))
            _check_blank(blank, edition)


def _check_solution(findings: Findings, edition: Edition) -> None:
    _check_graded(findings)
    for test in findings.tests:
        if test.outcome.credit < 1:
            raise edition.master.questions[test.question].error(
                f"the solution fails {test.name}. {_reason(test, findings)} "
                "Mend the solution or the test."
            )
    for name, probe in findings.probes.items():
        if not probe.runs or any(run.objected != run.buggy for run in probe.runs):
            raise edition.master.questions[name].error(
                f"the solution's {probe.name} is no model. {probe.summary.en} Mend the probe."
            )


def _check_blank(findings: Findings, edition: Edition) -> None:
    _check_graded(findings)
    for test in findings.tests:
        if test.outcome.credit > 0:
            raise edition.master.questions[test.question].error(
                f"the blank notebook passes {test.name}. Mark the answer with `# SOLUTION`, "
                "make the test stricter, or give the test `points: 0`."
            )


def _check_graded(findings: Findings) -> None:
    if findings.status != "graded":
        reason = findings.fault or findings.status
        raise UserError(f"The tests in {MASTER}, or the code in solutions/, broke: {reason}.")


def _reason(test: TestResult, findings: Findings) -> str:
    outcome = test.outcome
    texts = (*(mistake.message for mistake in outcome.mistakes), outcome.form_problem)
    return next((text.en for text in (*texts, *outcome.remarks, *findings.notes) if text), "")
