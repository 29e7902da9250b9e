"""A wrong call gets a line or two that name the cause, and never a traceback."""

import os
import subprocess
import sys

import pytest

from tests.submitting import PROGRAM, run


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "required"),
        ("grde", "invalid choice"),
        ("dist", "not a course folder"),
        ("dist --variant one", "whole number"),
        ("dist --marks marks.csv", "Build it first"),
        ("grade file.txt", "--out"),
        ("grade file.txt --out out", "make dist"),
        ("grade file.txt --out out --autograder file.txt", "not an autograder zip"),
        ("grade nowhere --out out --autograder {zip}", "nowhere"),
        ("grade {solution} --out file.txt --autograder {zip}", "is a file"),
        ("grade {solution} --out file.txt/out --autograder {zip}", "file.txt"),
        ("grade {solution} --out out --jobs 0", "whole number"),
        ("mark . --export a.csv --import b.csv", "not allowed"),
        ("mark .", "holds no results"),
        ("gradebook . --out grades.csv", "holds no results"),
        ("report . --out report.html", "holds no results"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, words, dist, tmp_path):
    (tmp_path / "file.txt").write_text("text")
    paths = {"zip": dist / "autograder.zip", "solution": dist / "solution"}
    command = [word.format_map(paths) for word in arguments.split()]
    done = run(PROGRAM, *command, cwd=tmp_path, check=False)
    assert done.returncode and words in done.stderr
    assert len(done.stderr.splitlines()) <= 2
    assert [path.name for path in tmp_path.iterdir()] == ["file.txt"]


def test_a_command_finishes_quietly_when_its_output_is_no_longer_read(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [PROGRAM, "init", tmp_path, "--template", "blank"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_help_imports_nothing_heavy():
    imported = run(sys.executable, "-X", "importtime", PROGRAM, "--help").stderr
    assert "attention_grader.cli" in imported
    assert not any(name in imported for name in ("numpy", "msgspec", "rich", "otter"))
