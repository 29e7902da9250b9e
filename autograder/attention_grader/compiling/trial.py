"""A run of the solution as Jupyter would run it: every cell, then the tests without points.

Grading skips those tests, but a student would trust them.
"""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any

from attention_grader.compiling.assign import Edition
from attention_grader.compiling.course import MASTER
from attention_grader.compiling.judge_code import IMPORT_RULE
from attention_grader.errors import UserError
from attention_grader.grading.bundle import Bundle
from attention_grader.sandbox.calls import Call, Failure, Student
from attention_grader.sandbox.host import Sandbox
from attention_grader.sandbox.launch import ZygoteProcess


def try_solutions(bundle: Bundle, editions: Iterable[Edition], zygote: ZygoteProcess) -> None:
    scored = {(each.name, case.function) for each in bundle.questions for case in each.cases}
    with Sandbox(confined=False, zygote=zygote) as sandbox:
        for edition in editions:
            cells = enumerate(edition.numbered(edition.solution), start=1)
            code = {number: cell.source for number, cell in cells if cell.kind == "code"}
            code[max(code) + 1] = f"from typing import Any\n{inspect.getsource(_run_otter_test)}"
            with sandbox.run(code) as solution:
                # A failed assertion is a symptom: a test says more about its cause.
                errors = [
                    *(_cell_error(each) for each in solution.failures if not each.deliberate),
                    *_test_errors(edition, solution, scored),
                    *(_cell_error(each) for each in solution.failures if each.deliberate),
                ]
            if errors:
                raise errors[0]


def _run_otter_test(source: str, name: str) -> None:
    """Runs as a cell of the solution, so `globals()` is the notebook's."""
    import inspect

    defined: dict[str, Any] = {}
    exec(source, defined)
    parameters = inspect.signature(defined[name]).parameters
    defined[name](**{key: globals() if key == "env" else globals().get(key) for key in parameters})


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


def _cell_error(failure: Failure) -> UserError:
    fix = IMPORT_RULE if "ImportError" in failure.bases else "Mend that line"
    return UserError(
        f"{MASTER}, cell {failure.cell}: `{failure.line}` fails ({_cause(failure)}). {fix}."
    )


def _cause(failure: Failure) -> str:
    message = " ".join(failure.message.split())[:200]
    return ": ".join(filter(None, (failure.exception or failure.kind, message)))
