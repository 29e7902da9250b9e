"""Grading in Gradescope's layout, which `otter run` copies: `source/` beside `submission/`."""

import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from attention_grader.classroom.assigned import assigned_to_group, assigned_variant
from attention_grader.errors import UserError
from attention_grader.feedback.content import Feedback
from attention_grader.feedback.results import gradescope_results
from attention_grader.grading.bundle import BUNDLE_FILE, Bundle, read_bundle
from attention_grader.grading.carried import Identity, earlier_work, identify, sealed
from attention_grader.grading.engine import Engine, fault, notebook_or_findings
from attention_grader.intake.collect import single
from attention_grader.intake.downloads.gradescope import current_submission
from attention_grader.intake.models import Person
from attention_grader.marking.bundled import (
    MARKS_FILE,
    BundledMarks,
    read_bundled,
    submitters_standing,
)
from attention_grader.marking.outline import has_other_questions
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.scoring.facts import SittingFacts, Work
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import answer_fingerprints

# The key of the zip's own rubric, beside those that came with its marks.
_OWN_RUBRIC = "zip"
_METADATA_FILE = "submission_metadata.json"
_SOLUTION_FILE = "solution.ipynb"
_OTHER_VERSIONS = (
    "\nIf this Python has other versions than the build had, they are named above. Put them in "
    "the course's requirements, run the master again with them, and build again."
)


def grade_unpacked(
    root: Path,
    zygote: ZygoteProcess | None = None,
    jail: Path | None = None,
    *,
    carry: bool = False,
) -> dict[str, Any]:
    """The content of `results.json`. A failure of the grader is a result too.

    With `carry` it holds the findings, for `grade` to take from Export Submissions.
    """
    bundle = read_bundle(root / "source")
    findings, identity, time = None, Identity(), None
    try:
        submission = current_submission(root)
        time, notebook = submission.handed_in.time, notebook_or_findings(submission, bundle)
        if isinstance(notebook, Findings):
            findings = notebook
            if zygote:
                zygote.abandon()
        else:
            identity = identify(notebook)
            with Engine(
                bundle, root / "source", hidden=_hidden(root), zygote=zygote, jail=jail
            ) as engine:
                findings = engine.grade(notebook)
        works = [
            _work(bundle, carried.findings, carried.notebook, then)
            for then, carried in earlier_work(bundle, submission, findings.variant)
        ]
        works.append(_work(bundle, findings, identity, time))
        marks = root / "source" / MARKS_FILE
        bundled = read_bundled(marks.read_bytes()) if marks.exists() else BundledMarks()
        results = _results(root, bundle, bundled, submission.people, works)
    except Exception as error:
        # Points that were already earned stay.
        findings = replace(fault(bundle, str(error)), tests=findings.tests if findings else ())
        work = _work(bundle, findings, Identity(), time)
        results = _results(root, bundle, BundledMarks(), [Person("")], [work])
    if findings.fault:
        # Gradescope shows this stream to staff only.
        print(f"attention-grader: {findings.fault}", file=sys.stderr)
    elif carry and findings.status == "graded":
        # The first entry is the summary.
        results["tests"][0]["extra_data"]["findings"] = sealed(bundle, identity, findings)
    return results


def _work(bundle: Bundle, findings: Findings, notebook: Identity, time: datetime | None) -> Work:
    answers = answer_fingerprints(bundle.rubric, findings)
    return Work(
        findings, _OWN_RUBRIC, answers, notebook.digest, notebook.code, notebook.untouched, time
    )


def _results(
    root: Path, bundle: Bundle, marks: BundledMarks, people: Sequence[Person], works: list[Work]
) -> dict[str, Any]:
    variants = [assigned_variant(bundle.assigned, [person]) for person in people]
    here = SittingFacts(
        bundle.build.sitting or 1,
        bundle.handout.variant,
        _OWN_RUBRIC,
        (*works,),
        has_several_variants=len(bundle.sittings_draws) > 1,
        assigned=assigned_to_group(variants or [None], works[-1].variant),
    )
    standing, attempt = submitters_standing(marks, people, here, bundle.rubric)
    counted_twice = has_other_questions(root / _METADATA_FILE, marks.outlined, bundle.rubric)
    outlined = bundle.rubric.manual if counted_twice else marks.outlined
    results = gradescope_results(Feedback(standing, attempt), outlined)
    if attempt.has_anothers_paper:
        # Gradescope shows a hidden entry to staff only.
        output = f"This student {attempt.anothers_paper}"
        results["tests"].append(
            {"name": "Another's paper", "output": output, "visibility": "hidden"}
        )
    return results


def check_solution(root: Path, zygote: ZygoteProcess, jail: Path) -> None:
    """Refuse an image in which the solution does not earn all that it did at the build."""
    bundle = read_bundle(root / "source")
    with Engine(bundle, root / "source", hidden=_hidden(root), zygote=zygote, jail=jail) as engine:
        findings = notebook_or_findings(single(root / "source" / _SOLUTION_FILE), bundle)
        if not isinstance(findings, Findings):
            findings = engine.grade(replace(findings, helpers=engine.workplace.handed_in))
    expected = (
        test for test in findings.tests if (test.question, test.name) not in bundle.unsolved
    )
    failed = [test.name for test in expected if test.outcome.credit < 1]
    if findings.status != "graded" or failed:
        cause = findings.fault or ", ".join(failed) or findings.status
        advice = _OTHER_VERSIONS if failed and bundle.needs.requirements else ""
        raise UserError(f"The solution does not earn full marks in this image: {cause}{advice}")


def _hidden(root: Path) -> list[Path]:
    return [root, root / "source" / BUNDLE_FILE, root / _METADATA_FILE, root / "results"]
