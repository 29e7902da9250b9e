"""`make dist`: compile the course, prove the result, and only then write it."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from attention_grader.build.archive import autograder_zip
from attention_grader.build.compiler import compile_course
from attention_grader.build.course import (
    SECRET,
    read_secret,
)
from attention_grader.build.fields import notebook_stem
from attention_grader.build.leaks import check_no_leaks, secrets_of
from attention_grader.build.practice import practice_notebook
from attention_grader.build.proof import prove_scores
from attention_grader.build.rubric_files import plain, questions_scored_by
from attention_grader.build.trial import try_solutions
from attention_grader.files import write_atomically
from attention_grader.grading.bundle import Bundle

ZIP_FILE = "autograder.zip"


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
    automatic = plain(
        sum(questions_scored_by(rubric, "autograder").values(), start=rubric.points * 0)
    )
    outline = [
        f"  {plain(points):>5}  {name}: {rubric.manual[name].title.en}"
        for name, points in questions_scored_by(rubric, "rubric").items()
    ]
    lines = [
        f"Built {rubric.title.en}, variant {variant}. In both languages the solution earns all "
        f"{automatic} automatic points,",
        "the blank notebook earns 0, and no student file holds an answer.",
        "",
        f"Upload to Gradescope:  {out / ZIP_FILE}",
        f"Give to students:      {out / 'student'}",
        f"Keep to yourself:      {out / 'solution'}, and the zip",
        "",
        "To mark on Gradescope, enable manual grading and enter this outline:",
        f"  {automatic:>5}  Autograder",
        *outline,
        f"To mark with `attention-grader mark` instead, set the autograder's points to "
        f"{plain(rubric.points)}, enter no outline,",
        "and publish the marks later with `make dist MARKS=sheet`.",
        "",
    ]
    if variant == 0:
        lines += [
            "Variant 0 is the chapter's open self-review: students already have its derivation "
            "answers.",
            "For an exam or a retake, get fresh numbers with `make dist VARIANT=1` "
            "(or `attention-grader dist --variant 1`).",
        ]
    else:
        lines += [
            f"Keep a private copy of {SECRET}: without it this variant cannot be built again."
        ]
    return "\n".join(lines)


def _as_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
