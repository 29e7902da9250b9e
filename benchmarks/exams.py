"""An exam with a paper for each student, beside one with a single paper."""

import shutil
import statistics
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.grading import graded_class
from benchmarks.timing import PROGRAM, Row, median_seconds, seconds

PAPERS = 120
_ROUNDS = 3


def many_papers(work: Path) -> Iterator[Row]:
    """The two take turns, so that a busy moment falls on both."""
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    for count in (1, PAPERS):
        seconds(PROGRAM, "init", work / f"papers-{count}")
        build = ("dist", "--variant", f"1-{count}")
        times["dist", count].append(seconds(PROGRAM, *build, cwd=work / f"papers-{count}"))
    for _ in range(_ROUNDS):
        for count in (1, PAPERS):
            course = work / f"papers-{count}"
            times["class", count].append(graded_class(course, "results", PAPERS)[0])
            times["one", count].append(_gradescope_s(course, count))
    for key, name, unit, scale, most in (
        ("dist", f"`dist` of {PAPERS} papers", "s", 1, 10),
        ("class", f"A class of {PAPERS}, each with their own paper", "ms a notebook", 1000, 1.2),
        ("one", f"One notebook, `run_autograder`, of {PAPERS} papers", "ms", 1000, 1.05),
    ):
        one, many = (scale * statistics.median(times[key, count]) for count in (1, PAPERS))
        measured = f"{many:.3g} {unit}; with one paper {one:.3g}, {many / one:.2f}x"
        yield Row(name, measured, f"{most}x one paper", many <= most * one)


def _gradescope_s(course: Path, count: int) -> float:
    root = course / "autograder"
    shutil.rmtree(root, ignore_errors=True)
    with zipfile.ZipFile(course / "dist/autograder.zip") as archive:
        archive.extractall(root / "source")
    (root / "submission").mkdir()
    folder = course / "dist/solution" / (f"variant-{count}" if count > 1 else "")
    shutil.copy(folder / "chapter3-en.ipynb", root / "submission")
    places = {"AUTOGRADER_DIR": str(root), "ATTENTION_GRADER_ENV": sys.prefix}
    return median_seconds("bash", root / "source/run_autograder", env=places, runs=9)
