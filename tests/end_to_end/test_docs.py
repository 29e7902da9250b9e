"""The commands that the docs show work, in the order shown, and their links lead somewhere."""

import csv
import importlib.metadata
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

from attention_grader.compiling.course import FOLDERS
from benchmarks.students import read_notebook, save, with_cells
from tests.submitting import BIN, run

ROOT = Path(__file__).parents[2]
PAGES = [
    *ROOT.glob("*.md"),
    *(
        page
        for name in ("docs", "benchmarks", "solutions", "examples")
        for page in sorted((ROOT / name).rglob("*.md"))
    ),
]
WALK_THROUGH = ROOT / "docs/instructor.md"
STUDENTS = ("20260101", "20260102", "20260103")
EXPORT = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Chapter 3 (7)\n    Points Possible,,,,,10.00\n"
)
EXPORT += "".join(f"Student {n},{n},{key},s{n},A,\n" for n, key in enumerate(STUDENTS, start=1))
# Too long to run inside the tests, or the tests themselves: make only plans these.
PLANNED_ONLY = {"test", "bench", "rehearse", "accuracy"}
ENVIRONMENT = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "LC_ALL": "C"}


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = (shlex.split(line, comments=True) for block in blocks for line in block.splitlines())
    return [words for words in lines if words]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def checkout(dist, tmp_path):
    folder = tmp_path / "第 3 章 course"
    for name in (*FOLDERS, "benchmarks", "scripts", "requirements"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(dist, folder / "dist")
    (folder / "autograder").mkdir()
    save(read_notebook(dist), folder / "submissions/ada.ipynb")
    return folder


def own_paper(course, student, *cells):
    """The solution of the student's variant, or of the only one."""
    solved = course / "dist/solution"
    if not (solved / "chapter3-en.ipynb").exists():
        [row] = (r for r in read_rows(course / "dist/papers.csv") if r["student"] == student)
        solved /= f"variant-{row['variant']}"
    return with_cells(json.loads((solved / "chapter3-en.ipynb").read_bytes()), *cells)


def supply(name, course):
    """What the LMS, the students and the markers give the instructor as the term goes on."""
    path = course / name
    if name in ("class.csv", "export.csv"):
        path.write_text(EXPORT)
    elif name == "emailed.ipynb":
        save(own_paper(course, STUDENTS[1]), path)
    elif name in ("submissions.zip", "retake.zip"):
        work = {STUDENTS[0]: [], STUDENTS[2]: ["del causal_mask"]}
        for student, cells in ({STUDENTS[2]: []} if name == "retake.zip" else work).items():
            save(own_paper(course, student, *cells), course / path.stem / f"{student}.ipynb")
        shutil.make_archive(course / path.stem, "zip", course / path.stem)
    elif name.startswith("marks-"):
        book = openpyxl.load_workbook(path)
        for column in (each for sheet in book.worksheets[1:] for each in sheet.columns):
            for cell in column[2:] if re.fullmatch(r"\w+_\d", column[1].value or "") else ():
                cell.value = 1
        book.save(path)


def serve_briefly(words, folder):
    with subprocess.Popen(words, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE) as server:
        try:
            assert b"http://127.0.0.1:" in server.stdout.readline()
        finally:
            server.terminate()


def follow(page, folder):
    for words in commands(page):
        for word in words:
            supply(word, folder)
        if words[0] == "pip":
            # Only that the packages are the ones that the notebook's own tests ran with.
            for requirement in words[2:]:
                assert importlib.metadata.version(requirement.partition("=")[0])
        elif words[0] == "jupyter":
            assert (folder / "dist/student" / words[-1]).is_file()
        elif words[0] == "cd":
            folder /= words[1]
        elif words[0] == "make":
            # This environment stands in for the one that make would install.
            installed = [
                f"BIN={shlex.quote(str(BIN))}",
                "--old-file=.venv/.run",
                "--old-file=.venv/.dev",
            ]
            planned = ["--dry-run"] if words[1] in PLANNED_ONLY else []
            run(*words, "VENV=.venv", *installed, *planned, cwd=folder, env=ENVIRONMENT)
        elif words[0].startswith(".venv/bin/"):
            run(Path(words[0]).name, *words[1:], cwd=folder, env=ENVIRONMENT)
        elif words[1] == "mark" and len(words) == 3:
            serve_briefly(words, folder)
        else:
            run(*words, cwd=folder, env=ENVIRONMENT)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) and page != WALK_THROUGH], ids=name_of
)
def test_the_commands_of_a_page_work(page, checkout):
    follow(page, checkout)


def test_the_walk_through_takes_a_class_from_the_build_to_a_passed_retake(tmp_path):
    follow(WALK_THROUGH, tmp_path)
    course = tmp_path / "course"
    filled = [float(row["Chapter 3 (7)"]) for row in read_rows(course / "upload.csv")[-3:]]
    assert filled[:2] == [10, 10] and filled[2] < 10
    run(BIN / "attention-grader", "gradebook", "results", "--out", "end.csv", cwd=course)
    grades = [(row["verdict"], row["attempts"]) for row in read_rows(course / "end.csv")]
    assert grades == [("pass", "1"), ("pass", "1"), ("pass", "2")]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_of_a_page_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            linked = path.read_text(encoding="utf-8")
            headings = re.findall(r"^#+ (.*)", linked, re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_make_says_when_python_is_too_old(tmp_path):
    old = tmp_path / "python"
    old.write_text('#!/bin/sh\n[ "$1" = --version ] && echo Python 3.8.0\n')
    old.chmod(0o755)
    done = run("make", "dist", f"PYTHON={old}", f"VENV={tmp_path}/venv", cwd=ROOT, check=False)
    assert done.returncode and "3.10 or newer" in done.stderr and "3.8.0" in done.stderr
