"""What follows grading, for 300 and for 3,000 students."""

import http.client
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from attention_grader.classroom.store import STORE_FILE
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.intake.models import Notebook
from benchmarks import first_release
from benchmarks.grading import graded_class
from benchmarks.students import made_up_class, save
from benchmarks.timing import ENVIRONMENT, PROGRAM, Row, seconds

_SIZES = (300, 3000)
_REQUESTS = 200
_GROWING = 50
_FLAT = "flat: within 2x"
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def _results(work: Path, size: int) -> Path:
    if not (work / f"class-{size}").exists():
        graded_class(work, f"class-{size}", size)
    return work / f"class-{size}"


def _marks_sheet(results: Path) -> Path:
    with ResultsFolder(results) as folder:
        questions, students = list(folder.record.rubric().manual), folder.record.entries.students()
    chance = random.Random(0)
    rows = [[student, *chance.choices("0111", k=len(questions))] for student in students]
    sheet = results.with_suffix(".csv")
    sheet.write_text("\n".join(map(",".join, [["student", *questions], *rows])), encoding="utf-8")
    return sheet


class _Usage(NamedTuple):
    seconds: float
    processor_s: float
    megabytes: float


def _usage(*command: object, cwd: Path) -> _Usage:
    """A small process starts the command, whose peak memory would otherwise be at least ours."""
    os.sync()
    watched = [sys.executable, "-S", "-c", _WATCHER, *map(str, command)]
    done = subprocess.run(watched, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return _Usage(*map(float, done.stdout.split()))


@cache
def _term(work: Path, size: int) -> dict[str, _Usage]:
    """Each command once, in a term's order. It leaves the class marked."""
    results = _results(work, size)
    gradebook = ("gradebook", results, "--out", f"grades-{size}.xlsx")
    commands = {
        "`mark --split`": ("mark", results, "--export", f"team-{size}.xlsx", "--split", "4"),
        "`mark --import`": ("mark", results, "--import", _marks_sheet(results)),
        "`gradebook`": gradebook,
        "`gradebook` again": gradebook,
        "`feedback`": ("feedback", results, "--out", "feedback.zip"),
        "`report`": ("report", results, "--out", "report.html"),
        "`similar`": ("similar", results, "--out", "similar.html"),
        "`adjust`": ("adjust", results, "s1", "--set", "quiz_1=0", "--reason", "To time it"),
        "`dist --marks`": ("dist", "--marks", results),
    }
    return {name: _usage(PROGRAM, *words, cwd=work) for name, words in commands.items()}


def commands(work: Path) -> Iterator[Row]:
    small, large = (_term(work, size) for size in _SIZES)
    for name in small:
        measured = (
            f"{small[name].seconds:.1f} s and {small[name].megabytes:.0f} MB at 300, "
            f"{large[name].seconds:.1f} s and {large[name].megabytes:.0f} MB at 3,000"
        )
        yield Row(name, measured, "linear", large[name].seconds <= 12 * small[name].seconds)
    growth = {name: large[name].megabytes / small[name].megabytes for name in small}
    measured = f"{min(growth.values()):.1f}x to {max(growth.values()):.1f}x"
    yield Row(
        "Their memory, from 300 to 3,000",
        measured,
        _FLAT,
        max(growth.values()) <= 2,
    )


def beside_first_release(work: Path) -> Iterator[Row]:
    size, folder = _SIZES[-1], work / first_release.COMMIT
    if not (program := first_release.check_out(folder)):
        yield Row(f"Beside {folder.name}", "not measured: it needs a full clone", "", False)
        return
    ours, results = _term(work, size), first_release.graded_class(program, folder, size)
    sheet = _results(work, size).with_suffix(".csv")
    importing = _usage(*program, "mark", results, "--import", sheet, cwd=folder)
    # That release does the same work however often it is asked.
    gradebook = _usage(*program, "gradebook", results, "--out", "grades.xlsx", cwd=folder)
    for name, theirs, floor, aim in (
        ("`mark --import`", importing, 3, 10),
        ("`gradebook`", gradebook, 3, 10),
        ("`gradebook` again", gradebook, 10, 20),
    ):
        ratio = theirs.processor_s / ours[name].processor_s
        measured = (
            f"{ours[name].processor_s:.2f} s of processor time against {theirs.processor_s:.1f} s, "
            f"{ratio:.1f}x; {theirs.seconds / ours[name].seconds:.1f}x by the clock"
        )
        target = f"{floor}x; aim {aim}x"
        yield Row(f"{name} at 3,000, beside {folder.name}", measured, target, ratio >= floor)


def record_growth(work: Path) -> Iterator[Row]:
    """A class, the same again, and then new notebooks from all of it."""
    results, handed_in = work / "growing", work / "resubmitted"
    sizes = []
    for seed in (1, 1, 2):
        for number, notebook in enumerate(made_up_class(work / "dist", _GROWING, seed)):
            save(notebook, handed_in / f"s{number}.ipynb")
        seconds(PROGRAM, "grade", handed_in, "--out", results, cwd=work)
        sizes.append((results / STORE_FILE).stat().st_size)
    again, new = sizes[1] - sizes[0], (sizes[2] - sizes[1]) // _GROWING
    with ResultsFolder(results) as folder:
        # As it is stored, which is without the checks that are packed into the set-up cell.
        content = folder.record.submissions("s0", 1)[-1].content
        cells = folder.record.store.content(content, Notebook).cells
    source = sum(len(cell.source.encode()) for cell in cells)
    measured = f"{new:,} bytes for a notebook with {source:,} of source, {again} for a class again"
    yield Row("The record's growth", measured, "the new source", not again and new <= source)


def page(work: Path) -> Iterator[Row]:
    megabytes = []
    for size in _SIZES:
        command = [str(PROGRAM), "mark", str(_results(work, size))]
        with subprocess.Popen(
            command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                times = _request_times(server.stdout.readline().split()[-1])
                megabytes.append(psutil.Process(server.pid).memory_info().rss / 2**20)
            finally:
                server.terminate()
        static = times.pop("static")
        for kind, taken in times.items():
            measured = f"{taken * 1000:.2f} ms, {taken / static:.1f}x"
            yield Row(
                f"`mark` at {size:,}: {kind}", measured, "3x a static file", taken <= 3 * static
            )
    small, large = megabytes
    measured = f"{small:.0f} MB at 300, {large:.0f} MB at 3,000"
    yield Row("The marking server's memory", measured, _FLAT, large <= 2 * small)


def _request_times(address: str) -> dict[str, float]:
    """Median round trips over loopback. Each answer is one that has not been shown before."""
    parts = urlsplit(address)
    token = parts.query.removeprefix("token=")
    connection = http.client.HTTPConnection(parts.netloc)
    times: dict[str, list[float]] = {}
    for number in range(_REQUESTS):
        edit = json.dumps({"student": f"s{number}", "question": "oral_8", "credit": number % 2})
        answer = f"/{token}/api/answer?student=s{number}&question=diagnosis_2"
        for kind, path, body in (
            ("static", f"/{token}/static/base.css", None),
            ("the page", f"/?token={token}", None),
            ("an answer", answer, None),
            ("saving a mark", f"/{token}/api/edits", edit),
        ):
            start = time.perf_counter()
            connection.request("POST" if body else "GET", path, body)
            response = connection.getresponse()
            content = response.read()
            times.setdefault(kind, []).append(time.perf_counter() - start)
            if response.status != 200:
                raise SystemExit(f"{path} gave {response.status}: {content!r}")
    return {kind: statistics.median(values) for kind, values in times.items()}
