"""A course folder of release 1.0.0, with an instructor's edits."""

import shutil
import zipfile
from pathlib import Path

import pytest

from attention_grader.compiling.course import BANK, BUILDS, POINTS, SECRET
from attention_grader.compiling.history.memory import read_built
from attention_grader.compiling.migration import BACKUP, migrate
from attention_grader.grading.bundle import read_bundle
from attention_grader.intake.written import written_answers
from tests.compiling.courses import Course
from tests.submitting import PROGRAM, read_results, run, snapshot, visible_text

# What `init` of 1.0.0 wrote, and the stamps that it gave variants 0 and 3 under the tests' secret.
FOLDER = Path(__file__).with_name("course_1_0.zip")
# Of its zip of variant 3, with marks: the two files that are not the grader.
EXAM = Path(__file__).with_name("exam_1_0.zip")
DRAWS = {0: "e3de16", 3: "94ae11"}
BUG = "def zeros_when_large(x, axis):\n    return np.nan_to_num(overflows(x, axis))\n\n\n"


@pytest.fixture
def old(tmp_path):
    course = Course(tmp_path / "course", secret="7e57" * 16)
    for folder in "assignment", "solutions", "rubrics":
        shutil.rmtree(course.path / folder)
    with zipfile.ZipFile(FOLDER) as archive:
        archive.extractall(course.path)
    course.edit(POINTS, "pass_mark: 8", "pass_mark: 7")
    course.edit(BANK, "The same token occurs", "One token occurs")
    course.edit_cell("lab", "<!-- en -->\n", "<!-- en -->\nWork alone.\n\n")
    course.edit("solutions/lab_versions.py", "RIGHT_ATTENTION =", f"{BUG}RIGHT_ATTENTION =")
    course.edit("solutions/lab_versions.py", "(overflows,)", "(overflows, zeros_when_large)")
    return course


def test_it_builds_with_its_edits_and_stamps_and_is_migrated_once(old):
    before = {name: file[0] for name, file in snapshot(old.path).items() if "/" in name}
    assert BACKUP in run(PROGRAM, "dist", cwd=old.path).stdout
    assert {name: file[0] for name, file in snapshot(old.path / BACKUP).items()} == before
    assert BUILDS in (old.path / ".gitignore").read_text(encoding="utf-8")

    bundle = read_bundle(old.path / "dist/autograder.zip")
    student = (old.path / "dist/student/chapter3-en.ipynb").read_text(encoding="utf-8")
    assert bundle.rubric.pass_mark == 7
    assert "One token occurs" in student and "Work alone" in student
    assert (old.path / "dist/student/practice-zh.ipynb").is_file()
    assert bundle.handout.draw == DRAWS[0]

    solution = (old.path / "dist/solution/chapter3-en.ipynb").read_text(encoding="utf-8")
    check = "def check_stable_softmax(f): assert np.isfinite(f([1e3, 0])).all()"
    weak = solution.replace("def export_notebook():", f"{check}\\ndef export_notebook():")
    (old.path / "ada.ipynb").write_text(weak, encoding="utf-8")
    run(PROGRAM, "grade", "ada.ipynb", "--out", "results", cwd=old.path)
    assert "let through: zeros when large" in visible_text(read_results(old.path / "results/ada"))

    assert BACKUP not in run(PROGRAM, "dist", cwd=old.path).stdout
    assert [path.name for path in old.path.glob("backup*")] == [BACKUP]


def test_an_exam_whose_zip_is_still_there_keeps_its_paper_and_its_marks(old):
    built = old.path / "dist/autograder.zip"
    built.parent.mkdir()
    shutil.copy(EXAM, built)
    secret = (old.path / SECRET).rename(old.path / "mislaid")
    assert f"{SECRET} is missing" in run(PROGRAM, "dist", cwd=old.path, check=False).stderr
    secret.rename(old.path / SECRET)

    run(PROGRAM, "dist", cwd=old.path)
    before, after = read_built(EXAM), read_built(built)
    assert after.bundle.handout.paper == (3, DRAWS[3])
    assert (after.bundle.items, after.bundle.given) == (before.bundle.items, before.bundle.given)
    assert (after.bundle.seed, after.marks) == (before.bundle.seed, before.marks)
    retake = old.compile(4).variant.items
    assert all(retake[f"quiz_{number}"].numbers for number in range(1, 6))


def test_a_notebook_of_1_0_has_no_written_answer_from_the_handouts_earlier_wording(old, bundle):
    migrate(old.path, None)
    for blank in old.compile().bundle.handout.cells.values():
        assert written_answers(blank, bundle.handout) == ({}, "")
