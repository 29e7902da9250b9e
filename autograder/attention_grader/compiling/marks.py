"""`dist --marks`: add a sheet's marks or a class record to the zip, without a new build."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from attention_grader.classroom.store import STORE_FILE
from attention_grader.compiling.archive import bundle_files, grader_files, with_files
from attention_grader.compiling.course import BUILDS
from attention_grader.compiling.history.memory import read_memory
from attention_grader.errors import UserError
from attention_grader.feedback.folder import RUBRIC_FILE, ResultsFolder
from attention_grader.files import write_together
from attention_grader.grading.bundle import Bundle, read_bundle
from attention_grader.grading.sittings import place, sitting_of
from attention_grader.marking.bundled import MARKS_FILE, BundledMarks
from attention_grader.marking.bundling import bundle_record, bundle_sheet
from attention_grader.numerals import number_list, numbered
from attention_grader.scoring.stored import encode_stored
from attention_grader.templates import PACKAGE

_READER = "attention_grader/marking/bundled.py"


def add_marks(
    course: Path,
    autograder: Path,
    marks: Path,
    variants: Sequence[int] | None,
    encoding: str | None = None,
) -> list[str]:
    if not autograder.exists():
        raise UserError(
            f"There is no {autograder} to add marks to. Build it first, with the variant that "
            "the students were given."
        )
    bundle = read_bundle(autograder)
    held = numbered("variant", bundle.draws)
    if variants and set(variants) != bundle.draws.keys():
        wanted = numbered("variant", variants)
        raise UserError(
            f"{autograder} is {held}, not {number_list(variants)}. Adding marks never changes "
            f"the variant: build {wanted} first, then add the marks."
        )
    # Gradescope's Export Evaluations is a folder too.
    if any((marks / name).is_file() for name in (STORE_FILE, RUBRIC_FILE)):
        bundled, advice = _from_record(marks, bundle)
    else:
        bundled, advice = bundle_sheet(marks, bundle.rubric, bundle.sittings_draws, encoding)
    grader = {} if _reads_our_marks(autograder) else grader_files() | bundle_files(bundle)
    content, name = encode_stored(bundled), bundle.handout.name
    files, memory = {}, read_memory(course, name)
    # The next build takes in any other zip, with its marks.
    sitting = memory.history(name).sitting_of(bundle.handout.variant)
    if sitting and bundle.handout.variant in sitting.papers:
        sitting.marks = content.decode()
        files[course / BUILDS] = memory.encoded()
    files[autograder] = with_files(autograder, {**grader, MARKS_FILE: content})
    write_together(files, private=[course / BUILDS])
    return [f"Added the marks to {autograder}, {held}.", *advice]


def _reads_our_marks(autograder: Path) -> bool:
    """The grader in a zip of an earlier release may not know today's format."""
    with zipfile.ZipFile(autograder) as archive:
        theirs = archive.read(_READER) if _READER in archive.namelist() else None
    return theirs == (PACKAGE.parent / _READER).read_bytes()


def _from_record(results: Path, bundle: Bundle) -> tuple[BundledMarks, list[str]]:
    with ResultsFolder(results) as folder:
        record, placement = folder.record, place(folder.record, bundle)
        sitting = sitting_of(record, bundle)
        if sitting is None:
            raise UserError(
                f"{results} holds no sitting of this zip, {numbered('variant', bundle.draws)}. "
                "Grade its submissions into that folder, or build the variant that the marks "
                "are for."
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
