"""Building and grading, beside stock Otter."""

import base64
import json
import os
import random
import shutil
import statistics
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from benchmarks import stock
from benchmarks.copying.classes import Assignment, write_class
from benchmarks.copying.grammar import Writer
from benchmarks.students import (
    Notebook,
    code_cell,
    made_up_class,
    multi_head_class,
    save,
    with_cells,
    with_own_numbers,
)
from benchmarks.timing import (
    PROGRAM,
    Row,
    median_seconds,
    processor_seconds,
    seconds,
    seconds_and_megabytes,
)

CORES = len(os.sched_getaffinity(0))
_ROUNDS = 5
_PLOTS = """import matplotlib.pyplot as plt
figure, axes = plt.subplots(2, 3, figsize=(12, 6))
for number, panel in enumerate(axes.flat):
    panel.imshow(stable_softmax(np.random.rand(32, 32) * number))
plt.tight_layout()
plt.savefig("weights.png")
plt.show()"""


def building(work: Path) -> Iterator[Row]:
    theirs = statistics.median(stock.assign_s(work / "stock") for _ in range(3))
    ours = median_seconds(PROGRAM, "dist", cwd=work, runs=3)
    measured = f"{ours:.2f} s; one `otter assign` {theirs:.2f} s"
    yield Row("`dist`, warm", measured, "two `otter assign` runs", ours <= 2 * theirs)


def start_up(work: Path) -> Iterator[Row]:
    bare = median_seconds(sys.executable, "-c", "pass", runs=20)
    ours = median_seconds(PROGRAM, "--help", runs=20)
    measured = f"{ours * 1000:.0f} ms, {ours / bare:.1f}x"
    yield Row("`--help`", measured, "5x a bare Python", ours <= 5 * bare)


def one_notebook(work: Path) -> Iterator[Row]:
    theirs = statistics.median(stock.run_s(work / "stock", student) for student in range(3))
    root = work / "autograder"
    with zipfile.ZipFile(work / "dist/autograder.zip") as archive:
        archive.extractall(root / "source")
    places = {"AUTOGRADER_DIR": str(root), "ATTENTION_GRADER_ENV": sys.prefix}
    right, _, wrong = made_up_class(work / "dist", 3)
    for kind, notebook in (("right", right), ("wrong", wrong)):
        path = save(notebook, root / "submission/chapter3.ipynb")
        times = {
            "run_autograder": median_seconds("bash", root / "source/run_autograder", env=places),
            "grade": statistics.median(
                # A new folder each time, since a recorded notebook is not run again.
                seconds(PROGRAM, "grade", path, "--out", f"one-{kind}-{run}", cwd=work)
                for run in range(5)
            ),
        }
        for door, ours in times.items():
            measured = f"{ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f}x"
            yield Row(
                f"One {kind} notebook, `{door}`", measured, "10x; aim 15x", theirs >= 10 * ours
            )


def graded_class(
    work: Path,
    name: str,
    size: int,
    notebooks: Iterable[Notebook] | None = None,
    full: int = 6,
    *,
    watched: bool = False,
) -> tuple[float, float]:
    """Grade a new class into `work / name`. Seconds a notebook, and if `watched`, megabytes a
    worker. Watching takes time from the cores, and stock Otter is not watched.

    Every third student must miss `full` marks, and no other.
    """
    handed_in = work / "handed-in"
    shutil.rmtree(work / name, ignore_errors=True)
    shutil.rmtree(handed_in, ignore_errors=True)
    for number, notebook in enumerate(notebooks or made_up_class(work / "dist", size, seed=size)):
        save(notebook, handed_in / f"s{number}.ipynb")
    os.sync()
    zip_path = work / "dist/autograder.zip"
    command = (PROGRAM, "grade", handed_in, "--out", work / name, "--autograder", zip_path)
    taken, megabytes = seconds_and_megabytes(*command) if watched else (seconds(*command), 0)
    for number in range(size):
        score = json.loads((work / name / f"s{number}/results.json").read_bytes())["score"]
        if (score == full) == (number % 3 == 2):
            sys.exit(f"Student {number} of {name} got {score}.")
    return taken / size, megabytes


def _class_with_own_code(work: Path, size: int) -> float:
    """Seconds a notebook. Nothing was tuned to these, which are written to measure `similar`."""
    handed_in, results, chance = work / "own-code", work / "own-code-results", random.Random(size)
    if not handed_in.exists():
        writers = (Writer(chance) for _ in range(size))
        write_class(handed_in, Assignment(work / "dist"), writers, size, (), chance)
    shutil.rmtree(results, ignore_errors=True)
    os.sync()
    taken = seconds(PROGRAM, "grade", handed_in, "--out", results, cwd=work)
    scores = [json.loads(file.read_bytes())["score"] for file in results.glob("*/results.json")]
    if len(scores) != size or not all(scores):
        sys.exit(f"Not every notebook of {handed_in.name} was graded.")
    return taken / size


def a_class(work: Path) -> Iterator[Row]:
    """Stock Otter and we take turns, since a machine's speed drifts."""
    jobs = stock.best_jobs(work / "stock", CORES)
    rounds = []
    for _ in range(_ROUNDS):
        theirs = stock.pace(work / "stock", jobs)
        varied = map(with_own_numbers, made_up_class(work / "dist", 300), range(300))
        varied_s, _ = graded_class(work, "own-numbers", 300, varied)
        own_code_s = _class_with_own_code(work, 300)
        used_s = processor_seconds()
        ours_s, _ = graded_class(work, "class-300", 300)
        used_s = (processor_seconds() - used_s) / 300
        rounds.append((ours_s, used_s, varied_s, own_code_s, theirs.seconds, theirs.processor_s))
    ours_s, used_s, varied_s, own_code_s, theirs_s, their_used_s = map(
        statistics.median, zip(*rounds, strict=True)
    )

    def beside_stock(name: str, ours: float, theirs: float) -> Row:
        against = f"against {theirs:.2f} s with {jobs} jobs, {theirs / ours:.0f}x"
        measured = f"{ours * 1000:.1f} ms a notebook {against}"
        return Row(name, measured, "100x; aim 150x", theirs >= 100 * ours)

    yield beside_stock("A class of 300", ours_s, theirs_s)
    yield beside_stock("A class of 300, in processor time", used_s, their_used_s)
    yield beside_stock("A class of 300 that shares no numbers", varied_s, theirs_s)
    yield beside_stock("A class of 300 that writes its own code", own_code_s, theirs_s)
    again = seconds(PROGRAM, "grade", "handed-in", "--out", "class-300", cwd=work) / 300
    measured = f"{again * 1000:.1f} ms a notebook, {ours_s / again:.0f}x"
    yield Row("The same class again", measured, "10x the first run", ours_s >= 10 * again)


def a_large_class(work: Path) -> Iterator[Row]:
    ours, megabytes = graded_class(work, "class-300", 300, watched=True)
    large, large_megabytes = graded_class(work, "class-3000", 3000, watched=True)
    measured = f"{large * 1000:.1f} ms a notebook, {large / ours:.2f}x"
    yield Row("A class of 3,000", measured, "1.2x the 300", large <= 1.2 * ours)
    measured = f"{megabytes:.0f} MB at 300, {large_megabytes:.0f} MB at 3,000"
    yield Row("A worker's memory", measured, "flat, under 300 MB", large_megabytes < 300)


def heavy_notebooks(work: Path) -> Iterator[Row]:
    picture = {"image/png": base64.b64encode(random.Random(0).randbytes(750_000)).decode()}
    outputs = [{"output_type": "display_data", "metadata": {}, "data": picture}] * 20
    changes: dict[str, Callable[[Notebook], Notebook]] = {
        "that plot": lambda notebook: with_cells(notebook, _PLOTS),
        "with 20 MB of images": lambda notebook: {
            **notebook,
            "cells": [*notebook["cells"], code_cell("show_heatmaps()", outputs)],
        },
    }
    plain, _ = graded_class(work, "plain", 100)
    for kind, change in changes.items():
        heavy, _ = graded_class(work, "heavy", 100, map(change, made_up_class(work / "dist", 100)))
        measured = f"{heavy * 1000:.1f} ms a notebook, {heavy / plain:.2f}x"
        yield Row(f"100 notebooks {kind}", measured, "2x plain ones", heavy <= 2 * plain)
    course = work / "multi-head"
    seconds(PROGRAM, "init", course, "--template", "multi-head")
    seconds(PROGRAM, "dist", cwd=course)
    other, _ = graded_class(course, "results", 100, multi_head_class(course / "dist", 100), 10)
    measured = f"{other * 1000:.1f} ms a notebook, {other / plain:.2f}x"
    yield Row("100 notebooks of multi-head", measured, "2x plain ones", other <= 2 * plain)


def prepare(work: Path) -> None:
    seconds(PROGRAM, "init", work)
    seconds(PROGRAM, "dist", cwd=work)
    stock.write_master(work / "stock")
    stock.assign_s(work / "stock")
