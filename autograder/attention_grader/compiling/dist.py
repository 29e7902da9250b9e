"""`make dist`: compile the course, prove the result, and only then write it."""

import contextlib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from attention_grader.compiling.archive import autograder_zip, grader_files
from attention_grader.compiling.compiler import Compiled, compile_course
from attention_grader.compiling.course import BUILDS, SECRET, read_secret
from attention_grader.compiling.fields import notebook_stem
from attention_grader.compiling.leaks import check_no_leaks, secrets_of
from attention_grader.compiling.practice import practice_notebooks
from attention_grader.compiling.proof import prove_scores
from attention_grader.compiling.rubric_files import plain
from attention_grader.compiling.sittings import Built, number_build
from attention_grader.compiling.trial import try_solutions
from attention_grader.files import write_together
from attention_grader.sandbox.launch import ZygoteProcess

ZIP_FILE = "autograder.zip"

_INSTRUCTIONS = """\
Built {title}, variant {variant}. In both languages the solution earns all {automatic} automatic
points, the blank notebook earns 0, and no student file holds an answer.
{sitting}

Upload to Gradescope:  {zip_path} (Autograder Points: {automatic})
Give to students:      {student}
Keep to yourself:      {solution}, and the zip

To mark on Gradescope, enable manual grading and enter this outline:
  {automatic:>5}  Autograder
{outline}
To mark with `attention-grader mark` instead, enter no outline, and publish the marks
later with `make dist MARKS=results`.

{advice}"""
_OPEN_VARIANT = """\
Variant 0 is the chapter's open self-review: students already have its derivation answers.
For an exam or a retake, get fresh numbers with `make dist VARIANT=1`
(or `attention-grader dist --variant 1`)."""
_SECRET_VARIANT = f"""\
Keep a private copy of {SECRET}: this variant cannot be rebuilt without it.
For a closed-book exam, hold back the practice notebooks, which include a cheat sheet."""


def build(course: Path, out: Path, variant: int = 0) -> Built:
    """Write the zip and the notebooks into `out`. A build that fails writes nothing."""
    # Both sandboxes start now, so that their imports run beside the compiling.
    with _early_zygote() as for_trial, _early_zygote() as for_proof:
        compiled = compile_course(course, variant)
        numbered = number_build(course, out / ZIP_FILE, compiled.bundle, grader_files())
        bundle, editions = numbered.bundle, compiled.editions
        handed_out = _student_files(course, compiled)
        secrets = secrets_of(bundle, compiled.given, editions.values(), read_secret(course))
        check_no_leaks(handed_out, secrets)
        try_solutions(bundle, editions.values(), for_trial)
        prove_scores(bundle, editions, for_proof)

    files = {name: _as_bytes(notebook) for name, notebook in handed_out.items()}
    solutions = {language: _as_bytes(edition.solution) for language, edition in editions.items()}
    files |= {f"solution/{notebook_stem(key)}.ipynb": value for key, value in solutions.items()}
    files[ZIP_FILE] = autograder_zip(bundle, solutions["en"], editions["en"].otter_files)
    paths = {out / name: content for name, content in files.items()}
    write_together({course / BUILDS: numbered.remembered, **paths})
    return numbered


def instructions(built: Built, out: Path) -> str:
    """What an instructor does with a finished build."""
    rubric, variant = built.bundle.rubric, built.bundle.handout.variant
    outline = (
        f"  {plain(points):>5}  {name}: {rubric.manual[name].title.en}"
        for name, points in rubric.manual_points.items()
    )
    return _INSTRUCTIONS.format(
        title=rubric.title.en,
        variant=variant,
        sitting=built.remark,
        automatic=plain(sum(rubric.points_scored_by("autograder").values(), Decimal())),
        zip_path=out / ZIP_FILE,
        student=out / "student",
        solution=out / "solution",
        outline="\n".join(outline),
        advice=_SECRET_VARIANT if variant else _OPEN_VARIANT,
    )


@contextlib.contextmanager
def _early_zygote() -> Iterator[ZygoteProcess]:
    zygote = ZygoteProcess()
    try:
        yield zygote
    finally:
        # A sandbox closes its own. This ends one that a failed build never came to use.
        zygote.abandon()


def _student_files(course: Path, compiled: Compiled) -> dict[str, NotebookNode]:
    files = {
        f"student/{notebook_stem(language)}.ipynb": edition.student
        for language, edition in compiled.editions.items()
    }
    practice = practice_notebooks(course, compiled.bundle.rubric, compiled.bank)
    return files | {f"student/practice-{key}.ipynb": value for key, value in practice.items()}


def _as_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.v4.writes(notebook)}\n".encode()
