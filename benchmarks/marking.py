"""What follows grading, for 300 and for 3,000 students."""

import http.client
import json
import random
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from attention_grader.feedback.folder import ResultsFolder
from benchmarks.grading import graded_class
from benchmarks.timing import ENVIRONMENT, PROGRAM, Row, seconds

_SIZES = (300, 3000)
_REQUESTS = 200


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


def commands(work: Path) -> Iterator[Row]:
    times: dict[str, list[float]] = defaultdict(list)
    for size in _SIZES:
        results = _results(work, size)
        sheet = _marks_sheet(results)
        split = ("--export", work / f"team-{size}.xlsx", "--split", "4")
        times["mark --split"].append(seconds(PROGRAM, "mark", results, *split))
        times["mark --import"].append(seconds(PROGRAM, "mark", results, "--import", sheet))
        outputs = {"gradebook": "grades.xlsx", "feedback": "feedback.zip", "report": "report.html"}
        for command, name in outputs.items():
            times[command].append(seconds(PROGRAM, command, results, "--out", work / name))
        appeal = ("s1", "--set", "quiz_1=0", "--reason", "To time it")
        times["adjust"].append(seconds(PROGRAM, "adjust", results, *appeal))
        times["dist --marks"].append(seconds(PROGRAM, "dist", "--marks", results, cwd=work))
    for command, (small, large) in times.items():
        measured = f"{small:.1f} s at 300, {large:.1f} s at 3,000"
        yield Row(f"`{command}`", measured, "linear", large <= 12 * small)


def page(work: Path) -> Iterator[Row]:
    for size in _SIZES:
        command = [str(PROGRAM), "mark", str(_results(work, size))]
        with subprocess.Popen(
            command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                times = _request_times(server.stdout.readline().split()[-1])
            finally:
                server.terminate()
        static = times.pop("static")
        for kind, taken in times.items():
            measured = f"{taken * 1000:.2f} ms, {taken / static:.1f}x"
            yield Row(
                f"`mark` at {size:,}: {kind}", measured, "3x a static file", taken <= 3 * static
            )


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
