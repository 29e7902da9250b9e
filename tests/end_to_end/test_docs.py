"""The commands that the docs show work, in the order shown, and their links lead somewhere."""

import importlib.metadata
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from attention_grader.compiling.course import FOLDERS
from benchmarks.students import read_notebook, save
from tests.submitting import BIN, run

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Too long to run inside the tests, or the tests themselves: make only plans these.
PLANNED_ONLY = {"test", "bench", "rehearse", "accuracy"}
ENVIRONMENT = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "LC_ALL": "C"}


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = (shlex.split(line, comments=True) for block in blocks for line in block.splitlines())
    return [words for words in lines if words]


@pytest.fixture(scope="module")
def checkout(dist, rubric, tmp_path_factory):
    """A built checkout with the files that the docs speak of, and two students, one marked."""
    folder = tmp_path_factory.mktemp("docs") / "checkout"
    for name in (*FOLDERS, "benchmarks", "scripts", "requirements"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(dist, folder / "dist")
    (folder / "autograder").mkdir()
    for student in ("20260101", "20260102"):
        save(read_notebook(dist), folder / f"submissions/{student}.ipynb")
    shutil.make_archive(folder / "submissions", "zip", folder / "submissions")
    header = ",".join(["student", *rubric.manual])
    (folder / "given.csv").write_text(f"{header}\n20260101{',1' * len(rubric.manual)}\n")
    (folder / "export.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,Chapter 3 (7)\n"
        "    Points Possible,,,,,10.00\nAda,1,20260101,ada,A,\n"
    )
    for line in (
        "grade submissions --out results",
        "mark results --import given.csv",
        "mark results --export marks.xlsx",
    ):
        run(BIN / "attention-grader", *line.split(), cwd=folder)
    return folder


def serve_briefly(words, folder):
    with subprocess.Popen(words, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE) as server:
        try:
            assert b"http://127.0.0.1:" in server.stdout.readline()
        finally:
            server.terminate()


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.name)
def test_the_commands_of_a_page_work(page, checkout, tmp_path):
    folder = shutil.copytree(checkout, tmp_path / "第 3 章 course")
    for words in commands(page):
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)\)", text):
        assert (page.parent / target).exists(), target
        if anchor:
            linked = (page.parent / target).read_text(encoding="utf-8")
            headings = re.findall(r"^#+ (.*)", linked, re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_make_says_when_python_is_too_old(tmp_path):
    old = tmp_path / "python"
    old.write_text('#!/bin/sh\n[ "$1" = --version ] && echo Python 3.8.0\n')
    old.chmod(0o755)
    done = run("make", "dist", f"PYTHON={old}", f"VENV={tmp_path}/venv", cwd=ROOT, check=False)
    assert done.returncode and "3.10 or newer" in done.stderr and "3.8.0" in done.stderr
