"""`make dist`: compile the course, prove the result, and only then write it."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from attention_grader.compiling.archive import autograder_zip, grader_files
from attention_grader.compiling.compiler import compile_course
from attention_grader.compiling.course import BUILDS, SECRET, read_secret
from attention_grader.compiling.leaks import check_no_leaks, secrets_of
from attention_grader.compiling.practice import practice_notebooks
from attention_grader.compiling.proof import prove_scores, try_solutions
from attention_grader.compiling.sittings import Built, number_build
from attention_grader.errors import Problems, UserError
from attention_grader.files import write_together
from attention_grader.grading.bundle import read_bundle
from attention_grader.judging.wording import Wording
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.text import figure

ZIP_FILE = "autograder.zip"

_BUILT = """\
Built {title}, variant {variant}. {where} solution earns all {automatic} automatic
points, the blank notebook earns 0, and no student file holds an answer.
{sitting}

Upload to Gradescope:  {zip_path} (Autograder Points: {automatic})
Give to students:      {student}
Keep to yourself:      {solution}, and the zip"""
_MARKING = """\
To mark on Gradescope, enable manual grading and enter this outline:
  {automatic:>5}  Autograder
{outline}
To mark with `attention-grader mark` instead, enter no outline, and publish the marks
later with `attention-grader dist --marks results`."""
_SECRET_VARIANT = f"Keep a private copy of {SECRET}: this variant cannot be rebuilt without it."


def build(course: Path, out: Path, variant: int = 0) -> Built:
    """Write the zip and the notebooks into `out`. A build that fails writes nothing."""
    course, out = course.resolve(), out.resolve()
    # Both sandboxes start now, so that their imports run beside the compiling.
    with _early_zygote() as for_trial, _early_zygote() as for_proof, _in_an_empty_folder():
        compiled = compile_course(course, variant)
        numbered = number_build(course, out / ZIP_FILE, compiled.bundle, grader_files())
        bundle, editions = numbered.bundle, compiled.editions
        handed_out = {
            f"student/{bundle.handout.name}-{language}.ipynb": edition.student
            for language, edition in editions.items()
        }
        problems = Problems()
        with problems.noting():
            for language, notebook in practice_notebooks(compiled).items():
                handed_out[f"student/practice-{language}.ipynb"] = notebook
        with problems.noting():
            secrets = secrets_of(bundle, compiled.variant, editions.values(), read_secret(course))
            check_no_leaks(handed_out, secrets)
        with problems.noting():
            try_solutions(bundle, editions.values(), for_trial)
            prove_scores(bundle, editions, for_proof)
        problems.stop_if_any()

    files = {name: _as_bytes(notebook) for name, notebook in handed_out.items()}
    for language, edition in editions.items():
        files[f"solution/{bundle.handout.name}-{language}.ipynb"] = _as_bytes(edition.solution)
    main = compiled.main_edition
    files[ZIP_FILE] = autograder_zip(bundle, _as_bytes(main.solution), main.otter_files)
    outdated = _notebooks_of_last_build(out) - files.keys()
    paths = {out / name: content for name, content in files.items()}
    write_together({course / BUILDS: numbered.remembered, **paths})
    for name in outdated:
        (out / name).unlink(missing_ok=True)
    return numbered


def instructions(built: Built, out: Path) -> str:
    """What an instructor does with a finished build."""
    bundle = built.bundle
    rubric, variant = bundle.rubric, bundle.handout.variant
    automatic = figure(sum(rubric.points_scored_by("autograder").values(), Decimal()))
    done = _BUILT.format(
        title=rubric.title.en,
        variant=variant,
        where="In both languages the" if len(bundle.handout.cells) > 1 else "The",
        sitting=built.remark,
        automatic=automatic,
        zip_path=out / ZIP_FILE,
        student=out / "student",
        solution=out / "solution",
    )
    outline = "\n".join(
        f"  {figure(points):>5}  {name}: {rubric.manual[name].title.en}"
        for name, points in rubric.manual_points.items()
    )
    marking = _MARKING.format(automatic=automatic, outline=outline) if outline else ""
    own = Wording(bundle.messages).optional("dist.other_variants" if variant else "dist.variant_0")
    advice = "\n".join(filter(None, (_SECRET_VARIANT if variant else "", own.en if own else "")))
    return "\n\n".join(filter(None, (done, marking, advice)))


def _notebooks_of_last_build(out: Path) -> set[str]:
    """After the master is renamed or a language dropped, these must not be handed out too."""
    try:
        handout = read_bundle(out / ZIP_FILE).handout
    except UserError:
        return set()
    kinds = f"student/{handout.name}", f"solution/{handout.name}", "student/practice"
    return {f"{kind}-{language}.ipynb" for kind in kinds for language in handout.cells}


@contextlib.contextmanager
def _early_zygote() -> Iterator[ZygoteProcess]:
    zygote = ZygoteProcess()
    try:
        yield zygote
    finally:
        # A sandbox closes its own. This ends one that a failed build never came to use.
        zygote.abandon()


@contextlib.contextmanager
def _in_an_empty_folder() -> Iterator[None]:
    """Course code that reads a file beside it must fail now, as it would on Gradescope."""
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as empty:
        os.chdir(empty)
        try:
            yield
        finally:
            os.chdir(before)


def _as_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.v4.writes(notebook)}\n".encode()
