"""Grading in Gradescope's layout, which `otter run` copies: `source/` beside `submission/`."""

import sys
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from attention_grader.errors import UserError
from attention_grader.feedback.results import gradescope_results
from attention_grader.grading.bundle import BUNDLE_FILE, read_bundle
from attention_grader.grading.engine import Engine, fault
from attention_grader.intake.collect import single
from attention_grader.intake.gradescope import current_submission
from attention_grader.marking.bundled import MARKS_FILE, bundled_marks
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.scoring.marks import Marks

_METADATA_FILE = "submission_metadata.json"
_SOLUTION_FILE = "solution.ipynb"


def grade_unpacked(
    root: Path, zygote: ZygoteProcess | None = None, jail: Path | None = None
) -> dict[str, Any]:
    """The content of `results.json`. A failure of the grader is a result too."""
    bundle = read_bundle(root / "source")
    findings, marks, count_manual = None, Marks(), True
    try:
        submission = current_submission(root)
        with Engine(bundle, hidden=_hidden(root), zygote=zygote, jail=jail) as engine:
            findings = engine.grade_submission(submission)
        if (sheet := root / "source" / MARKS_FILE).exists():
            marks, count_manual = bundled_marks(
                sheet.read_bytes(),
                submission.people,
                findings,
                bundle.rubric,
                root / _METADATA_FILE,
            )
    except Exception as error:
        # Points that were already earned stay.
        findings = replace(fault(bundle, str(error)), tests=findings.tests if findings else ())
    if findings.fault:
        # Gradescope shows this stream to staff only.
        print(f"attention-grader: {findings.fault}", file=sys.stderr)
    return gradescope_results(bundle.rubric, findings, marks, count_manual=count_manual)


def check_solution(root: Path, zygote: ZygoteProcess, jail: Path) -> None:
    """Refuse an image in which the solution does not earn every automatic point."""
    bundle = read_bundle(root / "source")
    with Engine(bundle, hidden=_hidden(root), zygote=zygote, jail=jail) as engine:
        findings = engine.grade_submission(single(root / "source" / _SOLUTION_FILE))
    failed = [test.name for test in findings.tests if test.outcome.credit < 1]
    if findings.status != "graded" or failed:
        cause = findings.fault or ", ".join(failed) or findings.status
        raise UserError(f"The solution does not earn full marks in this image: {cause}")


def _hidden(root: Path) -> list[Path]:
    return [root, root / "source" / BUNDLE_FILE, root / _METADATA_FILE, root / "results"]
