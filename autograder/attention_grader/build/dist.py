"""`make dist`: compile the course, prove the result, and only then write it."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from attention_grader.build.archive import autograder_zip
from attention_grader.build.compiler import compile_course
from attention_grader.build.course import SECRET, read_secret
from attention_grader.build.fields import notebook_stem
from attention_grader.build.leaks import check_no_leaks, secrets_of
from attention_grader.build.practice import practice_notebook
from attention_grader.build.proof import prove_scores
from attention_grader.build.rubric_files import plain
from attention_grader.build.trial import try_solutions
from attention_grader.files import write_atomically
from attention_grader.grading.bundle import Bundle

ZIP_FILE = "autograder.zip"

_INSTRUCTIONS = """\
Built {title}, variant {variant}. In both languages the solution earns all {automatic} automatic
points, the blank notebook earns 0, and no student file holds an answer.

Upload to Gradescope:  {zip_path} (Autograder Points: {automatic})
Give to students:      {student}
Keep to yourself:      {solution}, and the zip

To mark on Gradescope, enable manual grading and enter this outline:
  {automatic:>5}  Autograder
{outline}
To mark with `attention-grader mark` instead, enter no outline, and publish the marks
later with `make dist MARKS=sheet`.

{advice}"""
_OPEN_VARIANT = """\
Variant 0 is the chapter's open self-review: students already have its derivation answers.
For an exam or a retake, get fresh numbers with `make dist VARIANT=1`
(or `attention-grader dist --variant 1`)."""
_KEEP_THE_SECRET = f"Keep a private copy of {SECRET}: this variant cannot be rebuilt without it."


def build(course: Path, out: Path, variant: int = 0) -> Bundle:
    """Write the zip and the notebooks into `out`. A build that fails writes nothing."""
    compiled = compile_course(course, variant)
    bundle, editions = compiled.bundle, compiled.editions
    handed_out, solutions = {}, {}
    for language, edition in editions.items():
        name = f"{notebook_stem(language)}.ipynb"
        solutions[f"solution/{name}"] = edition.solution
        handed_out[f"student/{name}"] = edition.student
        practice = practice_notebook(course, bundle.rubric, language)
        handed_out[f"student/practice-{language}.ipynb"] = practice

    secrets = secrets_of(bundle, compiled.given, editions.values(), read_secret(course))
    check_no_leaks(handed_out, secrets)
    try_solutions(bundle, editions.values())
    prove_scores(bundle, editions)

    files = {name: _as_bytes(notebook) for name, notebook in (handed_out | solutions).items()}
    english = editions["en"]
    files[ZIP_FILE] = autograder_zip(bundle, _as_bytes(english.solution), english.otter_files)
    for name, content in files.items():
        write_atomically(out / name, content)
    return bundle


def instructions(bundle: Bundle, out: Path) -> str:
    """What an instructor does with a finished build."""
    rubric, variant = bundle.rubric, bundle.handout.variant
    outline = (
        f"  {plain(points):>5}  {name}: {rubric.manual[name].title.en}"
        for name, points in rubric.manual_points.items()
    )
    return _INSTRUCTIONS.format(
        title=rubric.title.en,
        variant=variant,
        automatic=plain(rubric.points - sum(rubric.manual_points.values())),
        zip_path=out / ZIP_FILE,
        student=out / "student",
        solution=out / "solution",
        outline="\n".join(outline),
        advice=_KEEP_THE_SECRET if variant else _OPEN_VARIANT,
    )


def _as_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
