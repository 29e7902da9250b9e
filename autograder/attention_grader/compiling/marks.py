"""`make dist MARKS=sheet`: add manual marks to the built zip, and change nothing else."""

from pathlib import Path

from attention_grader.compiling.archive import add_file
from attention_grader.errors import UserError
from attention_grader.grading.bundle import read_bundle
from attention_grader.marking.bundled import MARKS_FILE, bundle_marks


def add_marks(autograder: Path, sheet: Path, variant: int | None) -> list[str]:
    if not autograder.exists():
        raise UserError(
            f"There is no {autograder} to add marks to. Build it first, with the variant that "
            "the students were given."
        )
    bundle = read_bundle(autograder)
    if variant not in (None, bundle.handout.variant):
        raise UserError(
            f"{autograder} is variant {bundle.handout.variant}, not {variant}. Adding marks "
            f"never changes the variant: build variant {variant} first, then add the marks."
        )
    content, advice = bundle_marks(sheet, bundle.rubric)
    add_file(autograder, MARKS_FILE, content)
    return [f"Added the marks to {autograder}, variant {bundle.handout.variant}.", *advice]
