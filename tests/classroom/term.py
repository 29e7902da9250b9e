"""An instructor at the command line, with the builds and the notebooks of one term."""

import contextlib
import csv
import io
import shutil
import sys
from pathlib import Path

from attention_grader.cli import main
from attention_grader.compiling.course import POINTS, init
from attention_grader.compiling.dist import build
from benchmarks.students import MISTAKES, read_notebook, rewritten, save, with_cells
from tests.compiling.courses import MASTER
from tests.records import DIAGNOSIS, ORAL
from tests.submitting import read_results, run

KILLED = [sys.executable, Path(__file__).with_name("killed.py")]
LATE = "late: {{due: 2026-10-{day}T23:59:00+08:00, per_day: 1, grace_minutes: 15}}\n"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def build_term(root):
    """The exam; the exam again, with a question renamed and other points; and a capped retake."""
    course = root / "course"
    init(course)
    (course / ".course-secret").write_text("7e57" * 16)

    def keep(name, variant):
        build(course, course / "dist", variant)
        shutil.copytree(course / "dist", root / name)

    edit(course / POINTS, "pass_mark: 8\n", "pass_mark: 8\n" + LATE.format(day=16))
    keep("exam", 0)
    edit(course / MASTER, "name: stability", "name: overflow")
    edit(course / POINTS, "stability: 0.2", "overflow: 0.2")
    edit(course / POINTS, "quiz_1: 0.6, quiz_2: 0.6", "quiz_1: 0.8, quiz_2: 0.4")
    keep("mended", 0)
    edit(course / POINTS, LATE.format(day=16), LATE.format(day=26) + "retakes: {cap: 9}\n")
    keep("retake", 1)
    return root


def notebook(dist, kind="right"):
    if kind == "blank":
        return read_notebook(dist, "student")
    if kind == "unreadable":
        return {"cells": None}
    solution = read_notebook(dist)
    if kind == "overflows":
        return rewritten(solution, [MISTAKES["softmax overflows"]])
    return with_cells(solution, "del quiz_1") if kind == "no quiz_1" else solution


def blackboard_name(student, day, time="12-00"):
    return f"Chapter 3_{student}_attempt_2026-10-{day:02}-{time}-00_chapter3.ipynb"


class Instructor:
    def __init__(self, builds, root):
        self.builds, self.root, self.results = builds, root, root / "results"
        self.downloads = 0

    def attempt(self, *words):
        """The exit status and all that was printed."""
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            status = main([str(word) for word in words])
        return status, printed.getvalue()

    def run(self, *words):
        status, printed = self.attempt(*words)
        assert status == 0, printed
        return printed

    def refused(self, *words):
        status, printed = self.attempt(*words)
        assert status == 1, printed
        return printed

    def killed(self, at, *words):
        return run(*KILLED, at, *words, check=False)

    def download(self, files, build="exam"):
        """A new folder with a notebook of each kind under each name."""
        self.downloads += 1
        folder = self.root / f"download {self.downloads}"
        for name, kind in files.items():
            save(notebook(self.builds / build, kind), folder / name)
        return folder

    def grading(self, *paths, build="exam"):
        autograder = self.builds / build / "autograder.zip"
        return ("grade", *paths, "--out", self.results, "--autograder", autograder, "--jobs", 1)

    def grade(self, files, *options, build="exam"):
        return self.run(*self.grading(self.download(files, build), build=build), *options)

    def marking(self, *students, diagnosis=5, oral=8):
        """The first so many questions of each section right; None leaves a section blank."""
        cells = [
            "" if right is None else str(int(at < right))
            for names, right in ((DIAGNOSIS, diagnosis), (ORAL, oral))
            for at in range(len(names))
        ]
        rows = [["student", *DIAGNOSIS, *ORAL], *([student, *cells] for student in students)]
        sheet = self.root / "given.csv"
        sheet.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
        return ("mark", self.results, "--import", sheet, "--overwrite", "--add-students")

    def mark(self, *students, **right):
        return self.run(*self.marking(*students, **right))

    def adjust(self, student, *options):
        return self.run("adjust", self.results, student, *options, "--reason", "Agreed by email")

    def gradebook(self, *options):
        self.run("gradebook", self.results, "--out", self.root / "book.csv", *options)
        with (self.root / "book.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def grades(self):
        return {key: f"{row['total']} {row['verdict']}" for key, row in self.gradebook().items()}

    def results_of(self, student):
        return read_results(self.results / student)

    def page_of(self, student):
        return (self.results / student / "feedback.html").read_text(encoding="utf-8")
