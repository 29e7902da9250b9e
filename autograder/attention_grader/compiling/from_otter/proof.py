"""The proof that an Otter course can be graded here: its solution passes its tests."""

from collections.abc import Iterator

from msgspec.structs import replace

from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.from_otter.compiler import OtterBuild
from attention_grader.compiling.proofs.scores import failure_text
from attention_grader.errors import UserError, refuse
from attention_grader.grading.bundle import Bundle
from attention_grader.grading.otter_tests.running import HandedOver
from attention_grader.grading.trial import try_notebooks
from attention_grader.intake.models import Cell, Notebook
from attention_grader.scoring.findings import Findings, TestResult

_AS_NUMPY_1 = '__import__("numpy").set_printoptions(legacy="1.25")'
_OUTDATED = (
    "WARNING: nobody can pass {tests}, here or under Otter. Their saved outputs are NumPy 1's, "
    "such as `True` where NumPy 2 prints `np.True_`. Run the master's test cells again, or make "
    "them `assert`s, and build again. `grade` then regrades."
)
_FAILING = "WARNING: the solution fails {tests}. The master has `run_tests: false`, so it is built."
_LAX = "These tests pass with no answer, and give points to any notebook that was edited: {tests}."


def prove_otter_course(
    build: OtterBuild,
) -> tuple[HandedOver, list[str], tuple[tuple[str, str], ...]]:
    """What the solution's objects were handed, what to tell, and the tests that it fails."""
    compiled, edition = build.compiled, build.compiled.main_edition
    solution, learned = edition.numbered(edition.solution), HandedOver()
    handout = edition.numbered(edition.student)
    solved, blank = _graded(compiled, compiled.bundle, learned, solution, handout)
    failing = [test for test in solved.tests if test.outcome.credit < 1 and _is_a_case(test)]
    outdated = _passing_with_numpy_1(compiled, solution, failing, learned)
    broken = [test for test in failing if test not in outdated]
    if build.must_pass:
        refuse(_errors(compiled, broken, solved))
    lax = [test for test in blank.tests if test.outcome.credit and test.weight]
    listed = {_OUTDATED: outdated, _FAILING: broken, _LAX: lax}
    remarks = [said.format(tests=_names(tests)) for said, tests in listed.items() if tests]
    remarks += [f"In the solution: {_one_line(note.en)}" for note in solved.notes]
    unsolved = ((test.question, test.name) for test in solved.tests if test.outcome.credit < 1)
    return learned, remarks, (*unsolved,)


def _graded(
    compiled: Compiled, bundle: Bundle, learned: HandedOver, *notebooks: tuple[Cell, ...]
) -> list[Findings]:
    """The first notebook is the solution."""
    [language] = bundle.handout.cells
    # With a cell of its own, since an untouched handout is not even run.
    solution, *others = (Notebook("", language, (*cells, Cell("code", "0"))) for cells in notebooks)
    graded = try_notebooks(bundle, compiled.materials.in_zip, solution, others, learned)
    for findings in graded:
        if findings.status != "graded":
            raise UserError(f"The master's tests broke: {findings.fault or findings.status}.")
    return graded


def _is_a_case(test: TestResult) -> bool:
    """And not the sum of an `all_or_nothing` question."""
    return bool(test.outcome.mistakes or test.outcome.form_problem)


def _passing_with_numpy_1(
    compiled: Compiled, solution: tuple[Cell, ...], failing: list[TestResult], learned: HandedOver
) -> list[TestResult]:
    shown = (each for test in failing for m in test.outcome.mistakes for each in m.exhibits)
    if not (any("np." in each.value for each in shown) and (otter := compiled.bundle.otter)):
        return []
    display = {name: (_AS_NUMPY_1, *otter.display.get(name, ())) for name in otter.tested}
    bundle = replace(compiled.bundle, otter=replace(otter, display=display))
    [findings] = _graded(compiled, bundle, learned, solution)
    passing = {(test.question, test.name) for test in findings.tests if test.outcome.credit}
    return [test for test in failing if (test.question, test.name) in passing]


def _errors(compiled: Compiled, tests: list[TestResult], findings: Findings) -> Iterator[str]:
    cases = {(q.name, case.function): case for q in compiled.bundle.questions for case in q.cases}
    for test in tests:
        case = cases[test.question, test.name]
        # A student is never shown a hidden test, but its author must be.
        text = (
            f" It reads `{_one_line(case.doctest)[:300]}`." if case.hidden and case.doctest else ""
        )
        said = f"the solution fails {test.name}. {failure_text(test, findings)}{text}"
        yield str(compiled.main_edition.master.questions[test.question].error(said))
    if tests:
        yield from (f"In the solution: {_one_line(note.en)}" for note in findings.notes)
        yield (
            "Mend the solution or these tests. If they pass under Otter, they rely on running "
            "beside the student's code: see docs/otter.md."
        )


def _names(tests: list[TestResult]) -> str:
    return ", ".join(test.name for test in tests)


def _one_line(text: str) -> str:
    return " ".join(text.split())
