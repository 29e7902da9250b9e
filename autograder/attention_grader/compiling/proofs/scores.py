"""The proof that a build grades as it should: solutions earn everything, blanks nothing."""

import inspect
from collections.abc import Iterator
from itertools import cycle
from typing import Any

from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.master.assign import Edition
from attention_grader.compiling.public.checks import PublicChecks
from attention_grader.compiling.public.functions import PUBLIC
from attention_grader.compiling.sources.code import IMPORT_RULE
from attention_grader.compiling.variants import naming_variant
from attention_grader.errors import UserError, refuse
from attention_grader.grading.engine import Engine
from attention_grader.grading.otter_tests.running import HandedOver
from attention_grader.intake.models import Notebook
from attention_grader.judging.slips import error_line
from attention_grader.sandbox.calls import Call, Failure, Student
from attention_grader.sandbox.host import Sandbox
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.scoring.findings import Findings, Rank, TestResult
from attention_grader.text import Language


def try_solutions(compiled: Compiled, checks: PublicChecks, zygote: ZygoteProcess) -> list[str]:
    """Run the solution as Jupyter would: every cell, then the tests without points.

    Grading skips those tests, but a student would trust them. Returns what the final check holds
    against the solution.
    """
    bundle = compiled.bundle
    faults: list[str] = []
    scored = {(each.name, case.function) for each in bundle.questions for case in each.cases}
    # Only the instructor's own code runs, so this needs no confinement and works on macOS.
    with Sandbox(confined=False, zygote=zygote) as sandbox:
        for language, edition in compiled.editions.items():
            cells = enumerate(edition.numbered(edition.solution), start=1)
            code = {number: cell.source for number, cell in cells if cell.kind == "code"}
            runners = inspect.getsource(_run_otter_test), inspect.getsource(_run_final_check)
            runner = "\n".join(("from typing import Any", *runners))
            with sandbox.run({**code, max(code, default=0) + 1: runner}) as solution:
                failures = {_cell_error(edition, each): each for each in solution.failures}
                # A crash fails tests, and a failed test says more than a cell's own assertion.
                refuse(error for error, failure in failures.items() if not failure.deliberate)
                refuse(_test_errors(edition, solution, scored))
                refuse(failures)
                if checks.is_used and edition.master is compiled.main_edition.master:
                    packed = checks.packed(edition, bundle.handout.variant, language)
                    faults += _final_check_errors(edition, solution, packed)
    return faults


def prove_scores(compiled: Compiled, zygote: ZygoteProcess) -> HandedOver:
    """The first variant in full, and the others' solutions in the languages by turns."""
    learned: HandedOver = {}
    first, *others = compiled.variants
    languages = cycle(compiled.by_language)
    with Engine(compiled.bundle, confined=False, zygote=zygote) as engine:

        def graded(variant: int, language: Language, edition: Edition, which: str) -> Findings:
            cells = edition.numbered(edition.solution if which == "solution" else edition.student)
            findings = engine.grade(
                Notebook(which, language, cells, variant=variant),
                learned if which == "solution" else None,
            )
            if findings.status != "graded":
                raise UserError(
                    f"The tests in {edition.master.path}, or the code in solutions/, broke: "
                    f"{findings.fault or findings.status}."
                )
            return findings

        for language, edition in compiled.editions.items():
            solved, blank = (graded(first, language, edition, k) for k in ("solution", "blank"))
            refuse([*_solution_errors(solved, edition), *_blank_errors(blank, edition)])
        for variant, language in zip(others, languages, strict=False):
            edition = compiled.by_language[language].of(variant)
            with naming_variant(variant):
                refuse(_solution_errors(graded(variant, language, edition, "solution"), edition))
    return learned


def _run_otter_test(source: str, name: str) -> None:
    """Runs as a cell of the solution, so `globals()` is the notebook's."""
    import inspect

    defined: dict[str, Any] = {}
    exec(source, defined)
    parameters = inspect.signature(defined[name]).parameters
    defined[name](**{key: globals() if key == "env" else globals().get(key) for key in parameters})


def _run_final_check(packed: str) -> bool:
    """Also runs as a cell of the solution."""
    import base64
    import zlib

    exec(zlib.decompress(base64.b64decode(packed)), {"notebook": globals()})
    return bool(globals()["final_check"]())


def _final_check_errors(edition: Edition, solution: Student, packed: str) -> Iterator[str]:
    [reply] = solution.call(_run_final_check.__name__, [Call((packed,))])
    if reply.value is not True:
        said = _cause(reply.failure) if reply.failure else reply.printed.partition("\n\n")[0]
        yield (
            f"{edition.master.path}: the solution does not pass `final_check()`. Mend it, "
            f"or {PUBLIC}. It says: {' '.join(said.split())}"
        )


def _test_errors(
    edition: Edition, solution: Student, scored: set[tuple[str, str]]
) -> Iterator[UserError]:
    for question in edition.master.questions.values():
        names = [name for name in question.tests if (question.name, name) not in scored]
        calls = [Call((question.tests[name], name)) for name in names]
        for name, reply in zip(names, solution.call(_run_otter_test.__name__, calls), strict=True):
            if reply.failure:
                yield question.error(
                    f"the solution fails {name} ({_cause(reply.failure)}). "
                    "Mend the solution or the test."
                )


def _cell_error(edition: Edition, failure: Failure) -> str:
    fix = IMPORT_RULE if "ImportError" in failure.bases else "Mend that line"
    place = f"{edition.master.path}, cell {failure.cell}"
    return f"{place}: `{failure.line}` fails ({_cause(failure)}). {fix}."


def _cause(failure: Failure) -> str:
    return " ".join(error_line(failure).split())


def _solution_errors(findings: Findings, edition: Edition) -> Iterator[UserError]:
    for test in findings.tests:
        if test.outcome.own_credit < 1:
            yield edition.master.questions[test.question].error(
                f"the solution fails {test.name}. {failure_text(test, findings)} "
                "Mend the solution or the test."
            )
    for name, probe in findings.probes.items():
        if not probe.runs or any(run.objected != run.buggy for run in probe.runs):
            yield edition.master.questions[name].error(
                f"the solution's {probe.name} is no model. {probe.summary.en} Mend the probe."
            )


def _blank_errors(findings: Findings, edition: Edition) -> Iterator[UserError]:
    for test in findings.tests:
        if test.outcome.own_credit > 0:
            yield edition.master.questions[test.question].error(
                f"the blank notebook passes {test.name}. Mark the answer with `# SOLUTION`, "
                "make the test stricter, or give the test `points: 0`."
            )


def failure_text(test: TestResult, findings: Findings) -> str:
    outcome = test.outcome
    texts = (*(mistake.message for mistake in outcome.mistakes), outcome.form_problem)
    reason = next((text.en for text in (*texts, *outcome.remarks, *findings.notes) if text), "")
    failed = (mistake for mistake in outcome.mistakes if mistake.rank == Rank.FAILED_TEST)
    shown = (f"{each.label.en} `{each.value}`." for mistake in failed for each in mistake.exhibits)
    return " ".join(" ".join((reason, *shown)).split())
