"""`make demo`: a made-up class, graded and marked. `python -m benchmarks.demo FOLDER`."""

import contextlib
import io
import os
import shutil
import sys
from pathlib import Path

from attention_grader.cli import main as attention_grader
from attention_grader.compiling.course import init
from attention_grader.compiling.dist import build
from benchmarks.students import MISTAKES, read_notebook, rewritten, save

_MARKER_FILE = "MADE-UP.txt"
# Language, mistakes, and the diagnosis and oral marks. A dash is a mark still to be given.
_CLASS = {
    "demo-all-right": ("en", [], "11111 11111111"),
    "demo-just-passes": ("zh", ["quiz 3"], "11110 11110000"),
    "demo-divides-by-d": ("en", ["divides by D", "hand scale skipped"], "11111 11101111"),
    "demo-also-divides-by-d": ("zh", ["divides by D", "quiz 3"], "11010 11100110"),
    "demo-overflows": ("zh", ["softmax overflows"], "10111 11111101"),
    "demo-wrong-axis": ("en", ["softmax over queries", "H and Tq swapped"], "10011 10101101"),
    "demo-two-mistakes": ("en", ["masks with zeros", "softmax overflows"], "11100 --------"),
    "demo-weak-check": ("zh", ["check asserts nothing", "quiz 2"], "----- --------"),
    "demo-one-short": ("en", ["quiz 3", "quiz 5"], "11110 11111100"),
}


def _hand_in(dist: Path, folder: Path) -> None:
    for student, (language, mistakes, _) in _CLASS.items():
        edits = [MISTAKES[mistake] for mistake in mistakes]
        save(rewritten(read_notebook(dist, language=language), edits), folder / f"{student}.ipynb")
    save(read_notebook(dist, "student", "zh"), folder / "demo-blank.ipynb")
    (folder / "demo-empty-file.ipynb").touch()


def _write_marks(sheet: Path, questions: list[str]) -> None:
    rows = [["student", *questions]]
    for student, (_, _, marks) in _CLASS.items():
        rows.append([student, *(mark.strip("-") for mark in marks.replace(" ", ""))])
    sheet.write_text("".join(",".join(row) + "\n" for row in rows), encoding="utf-8")


def _run(*arguments: object) -> None:
    if status := attention_grader([str(argument) for argument in arguments]):
        sys.exit(status)


def main(folder: Path) -> None:
    if folder.exists() and not (folder / _MARKER_FILE).exists():
        sys.exit(f"{folder} exists and is not an earlier demo. Move it away first.")
    shutil.rmtree(folder, ignore_errors=True)
    # A course of its own, so that the demo never replaces a real dist/ or secret.
    init(folder)
    (folder / _MARKER_FILE).write_text("Every student here is made up.\n", encoding="utf-8")
    dist, results, sheet = folder / "dist", folder / "results", folder / "marks.csv"
    bundle = build(folder, dist)
    _hand_in(dist, folder / "submissions")
    _write_marks(sheet, list(bundle.rubric.manual))
    zip_path = dist / "autograder.zip"
    grade = ("grade", folder / "submissions", "--out", results, "--autograder", zip_path)
    with contextlib.redirect_stdout(io.StringIO()):
        _run(*grade)
        _run("mark", results, "--import", sheet, "--marker", "demo")
        _run("gradebook", results, "--out", folder / "gradebook.xlsx")
        _run("report", results, "--out", folder / "report.html")
    # A regrade keeps the marks, so its table shows the verdicts too.
    _run(*grade)
    program = Path(sys.executable).with_name("attention-grader")
    print(
        f"\nThis class is made up, and so are its marks in {sheet}.\n"
        f"  Feedback pages  {results}/<student>/feedback.html\n"
        f"  for example     {results}/demo-divides-by-d/feedback.html\n"
        f"  Gradebook       {folder}/gradebook.xlsx\n"
        f"  Class report    {folder}/report.html\n"
        f"  Marking page    {os.path.relpath(program)} mark {results}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
