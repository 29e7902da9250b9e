"""A course with data files and a library of its own, from its master through each door."""

import shutil
import zipfile

import pytest

from attention_grader.compiling.dist import build
from attention_grader.intake.collect import single
from attention_grader.intake.read import read
from attention_grader.limits import HELPER_BYTES
from tests.from_otter.masters import Course, answering, question, scores, write_master
from tests.materials.making import wheel, write
from tests.submitting import BIN, PROGRAM, Gradescope, grade_command, read_results, run

KEY = "a key that only the tests know"


@pytest.fixture
def course(folder):
    # Otter itself imports wrapt, in another version.
    path = wheel(folder, "wrapt", "0.1")
    write(folder, {"data/a.csv": "x\n1\n2", "key.txt": KEY, "mine.txt": "the solution's"})
    parts = [
        "import os, pandas as pd, wrapt",
        question("data", "total = pd.read_csv('data/a.csv').x.sum()", "assert total >= 3"),
        question("library", "version = wrapt.VERSION", "assert version == wrapt.VERSION == '0.1'"),
        question(
            "private",
            "found = os.path.exists('key.txt')",
            "assert found is False and len(open('key.txt').read()) == 30",
        ),
        question("own", "own = open('mine.txt').read()", "assert own.startswith('the')"),
    ]
    settings = {"files": ["data"], "autograder_files": ["key.txt"], "student_files": ["mine.txt"]}
    return Course(write_master(folder / "hw.ipynb", *parts, requirements=[path.name], **settings))


def test_every_door_has_the_files_and_the_library(course, tmp_path, cache):
    handed_out = [p for p in (course.dist / "student").rglob("*") if p.is_file()]
    assert {path.name for path in handed_out} == {"hw.ipynb", "a.csv"}
    assert not any(KEY.encode() in path.read_bytes() for path in handed_out)
    upload = tmp_path / "ada.zip"
    with zipfile.ZipFile(upload, "w") as archive:
        archive.write(answering(course.solution, tmp_path / "hw.ipynb"), "hw.ipynb")
        archive.writestr("data/a.csv", "x\n0")
        archive.writestr("mine.txt", "the student's")
    expected = dict.fromkeys(["data", "library", "private", "own"], 1)

    # As on an assistant's machine, which has only the zip.
    shutil.rmtree(cache)
    shutil.rmtree(course.folder / "assignment")
    graded = run(*grade_command(course.dist, [upload], tmp_path / "out", "--as", "ada"))
    assert graded.stderr.count("Installing wrapt") == 1
    assert scores(read_results(tmp_path / "out/ada")) == expected

    run(BIN / "otter", "run", "-a", course.dist / "autograder.zip", "-o", tmp_path, upload)
    assert scores(read_results(tmp_path)) == expected

    gradescope = Gradescope(course.dist, tmp_path / "autograder")
    run(*gradescope.command, "--self-test", env=gradescope.environment)
    assert scores(gradescope.grade(upload)) == expected


def test_changed_data_regrades_and_stays_with_the_results(course, tmp_path):
    out, old = tmp_path / "out", shutil.copy(course.dist / "autograder.zip", tmp_path / "old.zip")
    first = "total = pd.read_csv('data/a.csv').x[0]"
    ada, bo = (answering(course.solution, tmp_path / f"{n}.ipynb", n, data=first) for n in "ab")
    run(*grade_command(course.dist, [ada], out))
    assert scores(read_results(out / "a"))["data"] == 0

    write(course.folder / "assignment", {"data/a.csv": "x\n3\n4"})
    build(course.folder, course.dist)
    run(*grade_command(course.dist, [], out))
    assert scores(read_results(out / "a"))["data"] == 1

    # The newer build grades it, though its zip is not at hand.
    run(PROGRAM, "grade", bo, "--out", out, "--autograder", old)
    assert scores(read_results(out / "b"))["data"] == 1


def test_a_file_that_becomes_private_leaves_the_handout(course):
    master = course.folder / "assignment/hw.ipynb"
    write(master.parent, {"data/b.csv": "1"})
    build(course.folder, course.dist)
    assert (course.dist / "student/data/b.csv").exists()
    text = master.read_text("utf-8").replace(r"[\"key.txt\"]", r"[\"key.txt\", \"data/b.csv\"]")
    master.write_text(text, "utf-8")
    build(course.folder, course.dist)
    assert [path.name for path in (course.dist / "student/data").iterdir()] == ["a.csv"]


def test_advice_on_imports_is_true_of_the_courses_libraries(course):
    with course:
        findings = course.findings("import torch", "del pd", "pd.NA")
    notes = " ".join(note.en for note in findings.notes)
    assert "`torch` is not there" in notes and "this assignment's libraries" in notes
    assert "`pd`" in notes and "pandas" not in notes and "NumPy" not in notes


def test_the_image_expects_of_the_solution_what_it_earned_at_the_build(folder, tmp_path):
    write(folder, {"a.txt": "1"})
    passing = question("passing", "text = open('a.txt').read()", "assert text == '1'")
    failing = question("failing", "v = 1", "assert v == 2", "assert v", all_or_nothing=True)
    master = write_master(folder / "hw.ipynb", passing, failing, files=["a.txt"], run_tests=False)
    gradescope = Gradescope(Course(master).dist, tmp_path / "autograder")
    run(*gradescope.command, "--self-test", env=gradescope.environment)

    write(gradescope.root, {"source/materials/files/a.txt": "2"})
    refused = run(*gradescope.command, "--self-test", env=gradescope.environment, check=False)
    assert refused.returncode and "image: passing - 1\n" in refused.stderr


@pytest.mark.parametrize("size", [1, HELPER_BYTES + 1])
def test_an_uploaded_copy_of_the_data_is_neither_kept_nor_remarked_on(course, tmp_path, size):
    answering(course.solution, tmp_path / "ada/hw.ipynb")
    write(tmp_path / "ada", {"data/a.csv": bytes(size), "data/own.csv": "1"})
    notebook = read(single(tmp_path / "ada"), course.built.bundle.handout)
    assert [*notebook.helpers] == ["data/own.csv"] and not notebook.notes
