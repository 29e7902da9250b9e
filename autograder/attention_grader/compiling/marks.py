"""`dist --marks`: add a sheet's marks or a class record to the zip, without a new build."""

from pathlib import Path

from attention_grader.classroom.store import STORE_FILE
from attention_grader.compiling.archive import add_files, bundle_files, grader_files
from attention_grader.errors import UserError
from attention_grader.feedback.folder import RUBRIC_FILE, ResultsFolder
from attention_grader.grading.bundle import Bundle, read_bundle
from attention_grader.grading.sittings import place, sitting_of
from attention_grader.marking.bundled import MARKS_FILE, BundledMarks
from attention_grader.marking.bundling import bundle_record, bundle_sheet
from attention_grader.scoring.stored import encode_stored


def add_marks(
    autograder: Path, marks: Path, variant: int | None, encoding: str | None = None
) -> list[str]:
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
    # Gradescope's Export Evaluations is a folder too.
    if any((marks / name).is_file() for name in (STORE_FILE, RUBRIC_FILE)):
        bundled, advice = _from_record(marks, bundle)
    else:
        bundled, advice = bundle_sheet(marks, bundle.rubric, bundle.sittings_draws, encoding)
    # The grader inside a zip of format 1, which has no sitting, could not read today's marks.
    grader = {} if bundle.build.sitting else grader_files() | bundle_files(bundle)
    add_files(autograder, {**grader, MARKS_FILE: encode_stored(bundled)})
    return [f"Added the marks to {autograder}, variant {bundle.handout.variant}.", *advice]


def _from_record(results: Path, bundle: Bundle) -> tuple[BundledMarks, list[str]]:
    with ResultsFolder(results) as folder:
        record, placement = folder.record, place(folder.record, bundle)
        sitting = sitting_of(record, bundle)
        if sitting is None:
            raise UserError(
                f"{results} holds no sitting of this zip, variant {bundle.handout.variant}. Grade "
                "its submissions into that folder, or build the variant that the marks are for."
            )
        present = record.build(sitting)
        if present.bundle and present.id != bundle.build.id:
            fix = "Run `grade` with this zip" if placement.is_new else "Build the zip again"
            raise UserError(
                f"{results} was graded with another build than this zip, so Gradescope would show "
                f"other grades than the record. {fix} first."
            )
        folder.publish()
        return bundle_record(record, sitting)
