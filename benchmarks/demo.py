"""`make demo`: a made-up class, with a late submission, an appeal and a retake.

`python -m benchmarks.demo FOLDER`.
"""

import contextlib
import io
import os
import shutil
import sys
from pathlib import Path

from attention_grader.cli import main as attention_grader
from attention_grader.compiling.course import POINTS, init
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
    "demo-late": ("en", [], "11111 11111111"),
    "demo-one-short": ("en", ["quiz 3", "quiz 5"], "11110 11111100"),
}
_DUE = "late: {due: 2026-10-%sT23:59:00+08:00, per_day: 1, grace_minutes: 15}\n"
_LATE, _PUNCTUAL = "demo-late", "16-20-15-00"


def _upload(folder: Path, student: str, time: str) -> Path:
    """Named as in Blackboard's download, which says when each file came."""
    return folder / f"Chapter 3_{student}_attempt_2026-10-{time}_chapter3.ipynb"


def _hand_in(dist: Path, folder: Path) -> None:
    for student, (language, mistakes, _) in _CLASS.items():
        notebook = rewritten(
            read_notebook(dist, language=language), map(MISTAKES.__getitem__, mistakes)
        )
        save(notebook, _upload(folder, student, "17-09-30-00" if student == _LATE else _PUNCTUAL))
    save(read_notebook(dist, "student", "zh"), _upload(folder, "demo-blank", _PUNCTUAL))
    _upload(folder, "demo-empty-file", _PUNCTUAL).touch()


def _write_marks(sheet: Path, questions: list[str]) -> None:
    rows = [["student", *questions]]
    for student, (_, _, marks) in _CLASS.items():
        rows.append([student, *(mark.strip("-") for mark in marks.replace(" ", ""))])
    sheet.write_text("".join(",".join(row) + "\n" for row in rows), encoding="utf-8")


def _build(folder: Path, variant: int, due_day: int) -> list[str]:
    """Returns the manual questions."""
    points = (folder / POINTS).read_text(encoding="utf-8").partition("\nlate:")[0]
    (folder / POINTS).write_text(f"{points}\n{_DUE % due_day}", encoding="utf-8")
    return list(build(folder, folder / "dist", variant).bundle.rubric.manual)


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
    into = ("--out", results, "--autograder", dist / "autograder.zip")
    _write_marks(sheet, _build(folder, 0, due_day=16))
    _hand_in(dist, folder / "submissions")
    with contextlib.redirect_stdout(io.StringIO()):
        _run("grade", folder / "submissions", *into)
        _run("mark", results, "--import", sheet, "--marker", "demo")
    print("The exam, graded and marked. One student was late.\n")
    _run("grade", folder / "submissions", *into)

    print("\nAn appeal is upheld.\n")
    reason = "Option A can be read as right."
    _run(
        "adjust",
        results,
        "demo-one-short",
        "--set",
        "quiz_3=0.6",
        "--reason",
        reason,
        "--marker",
        "demo",
    )

    print("\nWho needs a retake?\n")
    _run("gradebook", results, "--out", folder / "retakes.xlsx", "--retakes")

    print("\nOne of them sits it, with fresh numbers. Their diagnosis and oral marks carry over.\n")
    _build(folder, 1, due_day=30)
    save(read_notebook(dist), _upload(folder / "retake", "demo-divides-by-d", "30-10-00-00"))
    _run("grade", folder / "retake", *into)
    with contextlib.redirect_stdout(io.StringIO()):
        _run("gradebook", results, "--out", folder / "gradebook.xlsx")
        _run("report", results, "--out", folder / "report.html")
    program = Path(sys.executable).with_name("attention-grader")
    print(
        f"\nThis class is made up, and so are its marks in {sheet}.\n"
        f"  Feedback pages  {results}/<student>/feedback.html\n"
        f"  for example     {results}/demo-overflows/feedback.html\n"
        f"  Gradebook       {folder}/gradebook.xlsx\n"
        f"  Class report    {folder}/report.html\n"
        f"  Marking page    {os.path.relpath(program)} mark {results}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
