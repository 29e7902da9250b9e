"""`python -m benchmarks.copying.measure`: what `similar` finds in made-up classes, and how fast."""

import csv
import os
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, repeat
from pathlib import Path
from typing import NamedTuple

from benchmarks.copying.classes import Assignment, Student, write_class
from benchmarks.copying.grammar import Writer
from benchmarks.copying.second import Dealer
from benchmarks.timing import PROGRAM, seconds

_LARGE = 100
_WHOLE = ("the file", "code renamed", "all rearranged")
_PARTS = (
    "checks and probes",
    "three functions",
    "cell ids",
    "typos",
    "mistakes",
    "solution",
    "ring",
)
PLANTS = {
    "chapter3": (*_WHOLE, *_PARTS, "prose reworded", "two answers", "own answers"),
    "multi-head": (*_WHOLE, *_PARTS),
}
# In chapter 3. Only a large class can show that one such thing is rare.
ONE_THING = ("one function", "one answer", "one wrong answer", "one wrong function")


class Result(NamedTuple):
    planted: int
    # The way of each planted pair that is not listed.
    missed: list[str]
    false: int
    # Of the processor, which other work on the machine changes least.
    taken_s: float


def students(kind: str, chance: random.Random) -> Iterator[Student]:
    return (Writer(chance) for _ in count()) if kind == "first" else repeat(Dealer(chance))


def measured(
    work: Path, dist: Path, kind: str, size: int, plants: Sequence[str], seed: int
) -> Result:
    """Write a class with so many independent students, grade it, and run `similar`."""
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory(dir=work) as name:
        handed_in, results, sheet = (Path(name, part) for part in ("in", "results", "pairs.csv"))
        planted = write_class(
            handed_in, Assignment(dist), students(kind, chance), size, plants, chance
        )
        zipped = dist / "autograder.zip"
        seconds(PROGRAM, "grade", handed_in, "--out", results, "--autograder", zipped)
        before = os.times()
        seconds(PROGRAM, "similar", results, "--out", sheet)
        after = os.times()
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            listed = {frozenset((r["student_a"], r["student_b"])) for r in csv.DictReader(file)}
    missed = [how for pair, how in planted.items() if pair not in listed]
    taken_s = sum(after[2:4]) - sum(before[2:4])
    return Result(len(planted), missed, len(listed - planted.keys()), taken_s)


def _results(work: Path, course: str, kind: str, size: int, seed: int) -> Iterator[Result]:
    dist, plants = work / course / "dist", PLANTS[course]
    if size >= _LARGE:
        yield measured(work, dist, kind, size, plants, seed)
        return
    for number, how in enumerate(plants):
        others = size - {"ring": 3, "solution": 1}.get(how, 2)
        yield measured(work, dist, kind, others, [how], seed + number)


def _print_row(course: str, kind: str, size: int, results: Sequence[Result]) -> None:
    planted = sum(each.planted for each in results)
    missed = Counter(how for each in results for how in each.missed)
    row = (
        *(course, kind, f"{len(results)} × {size}" if results[1:] else size),
        f"{planted - missed.total()} of {planted}",
        ", ".join(missed),
        sum(each.false for each in results),
        f"{max(each.taken_s for each in results):.1f} s",
    )
    print("|", " | ".join(map(str, row)), "|", flush=True)


def main(sizes: Sequence[int], seed: int = 5000) -> None:
    print("| Course | Class | Students | Found | Missed | False pairs | CPU time |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for course in PLANTS:
            seconds(PROGRAM, "init", work / course, "--template", course)
            seconds(PROGRAM, "dist", cwd=work / course)
            for kind, size in ((kind, size) for kind in ("first", "second") for size in sizes):
                _print_row(course, kind, size, [*_results(work, course, kind, size, seed + size)])
        for size in (size for size in sizes if size >= _LARGE):
            result = measured(work, work / "chapter3/dist", "first", size, ONE_THING, seed + size)
            _print_row("chapter3", "first, one thing shared", size, [result])


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [5, 20, 300, 3000])
