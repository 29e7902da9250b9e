"""One engine, three doors, the same results through each."""

import json
import os
import pickle
import shutil
import zipfile

import pytest

from benchmarks.students import MISTAKES, read_notebook, rewritten, save, with_cells
from tests.submitting import (
    BIN,
    PROGRAM,
    Gradescope,
    grade_command,
    read_results,
    run,
    summary,
    visible_text,
    without_findings,
)


@pytest.fixture
def gradescope(dist, tmp_path):
    return Gradescope(dist, tmp_path / "autograder")


def otter_run(dist, submission, out):
    out.mkdir(exist_ok=True)
    run(BIN / "otter", "run", "-a", dist / "autograder.zip", "-o", out, submission)
    return read_results(out)


def test_every_door_gives_the_specified_summary(dist, gradescope, tmp_path):
    wrong = rewritten(read_notebook(dist), [MISTAKES["divides by D"]])
    notebook = save(wrong, tmp_path / "ada.ipynb")
    run(*grade_command(dist, [notebook], tmp_path / "out"))
    local = read_results(tmp_path / "out/ada")

    assert (
        local
        == without_findings(gradescope.grade(notebook))
        == otter_run(dist, notebook, tmp_path / "otter")
    )
    assert local["score"] == 5.6
    assert summary(local) == {
        "sections": {
            "quiz": {"score": 3, "max_score": 3, "met": True},
            "diagnosis": {"score": None, "max_score": 2, "met": None},
            "oral": {"score": None, "max_score": 2, "met": None},
            "derivation": {"score": 2, "max_score": 2, "met": True},
            "lab": {"score": 0.6, "max_score": 1, "met": False},
        },
        "status": "graded",
        "lab_passed": False,
        "total": 5.6,
        "verdict": "pending",
        "mistakes": [{"section": "lab", "family": "scale", "route": "pipeline"}],
    }


def test_otter_run_neither_unpickles_the_log_nor_hands_over_the_tests(dist, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "unpickled"),)

    looks = "import pathlib\nassert not list(pathlib.Path().rglob('quiz_1.py')), 'saw the tests'"
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("chapter3.ipynb", json.dumps(with_cells(read_notebook(dist), looks)))
        archive.writestr(".OTTER_LOG", pickle.dumps(MakesAFolder()))
    results = otter_run(dist, tmp_path / "export.zip", tmp_path / "otter")
    assert results["score"] == 6
    assert "saw the tests" not in visible_text(results)
    assert not (tmp_path / "unpickled").exists()


def test_a_notebook_cannot_read_or_forge_anything_under_autograder(dist, gradescope, tmp_path):
    root = str(gradescope.root)
    cells = [
        f"raise Exception('read ' + open({root!r} + {name!r}).read()[:20])"
        for name in (
            "/source/assignment.json",
            "/source/solution.ipynb",
            "/submission_metadata.json",
        )
    ]
    cells.append(f"open({root!r} + '/results/results.json', 'w').write('{{\"score\": 10}}')")
    blank = with_cells(read_notebook(dist, "student"), *cells)
    results = gradescope.grade(save(blank, tmp_path / "a.ipynb"))
    assert (results["score"], summary(results)["status"]) == (0, "graded")
    assert visible_text(results).count("PermissionError: ") == len(cells)


@pytest.mark.parametrize("broken", ["assignment.json", "attention_grader/grading/engine.py"])
def test_a_broken_image_still_writes_results_that_blame_the_grader(dist, gradescope, broken):
    (gradescope.root / "source" / broken).write_text("broken (")
    shutil.copy(dist / "solution/chapter3-en.ipynb", gradescope.root / "submission")
    assert run(*gradescope.command, env=gradescope.environment, check=False).returncode
    extra = summary(read_results(gradescope.root / "results"))
    assert (extra["status"], extra["verdict"]) == ("grader-fault", "pending")


def test_damaged_marks_are_the_graders_fault_and_cost_no_points(dist, gradescope):
    (gradescope.root / "source/marks.json").write_text("broken")
    results = gradescope.grade(dist / "solution/chapter3-en.ipynb")
    assert (results["score"], summary(results)["status"]) == (6, "grader-fault")


def test_setup_installs_all_that_grading_needs_and_no_otter(dist, gradescope, tmp_path):
    image = tmp_path / "image"
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    gradescope.environment |= {"ATTENTION_GRADER_ENV": str(image), "PATH": path}
    assert (
        "ready"
        in run("bash", gradescope.root / "source/setup.sh", env=gradescope.environment).stdout
    )
    assert run(image / "bin/python", "-c", "import otter", check=False).returncode

    real_plot = (
        "import matplotlib.pyplot as plt\nshape_elements = int(plt.hist([1] * 180, 1)[0][0])"
    )
    mistakes = [MISTAKES["divides by D"], MISTAKES["quiz 3"]]
    notebook = with_cells(rewritten(read_notebook(dist), mistakes), "%time 1", real_plot)
    assert gradescope.grade(save(notebook, tmp_path / "a.ipynb"))["score"] == 5


def test_the_self_test_fails_an_image_whose_solution_loses_points(dist, gradescope):
    self_test = [*gradescope.command, "--self-test"]
    assert "ready" in run(*self_test, env=gradescope.environment).stdout
    wrong = rewritten(read_notebook(dist), [MISTAKES["softmax overflows"]])
    save(wrong, gradescope.root / "source/solution.ipynb")
    failed = run(*self_test, env=gradescope.environment, check=False)
    assert failed.returncode and "does not earn full marks" in failed.stderr


def test_marks_in_the_zip_publish_all_ten_points_and_change_nothing_else(dist, rubric, tmp_path):
    (tmp_path / "dist").mkdir()
    shutil.copy(dist / "autograder.zip", tmp_path / "dist")
    header = ",".join(["student", *rubric.manual])
    (tmp_path / "marks.csv").write_text(f"{header}\nada@example.edu{',1' * len(rubric.manual)}\n")
    run(PROGRAM, "dist", "--marks", "marks.csv", cwd=tmp_path)

    with (
        zipfile.ZipFile(dist / "autograder.zip") as old,
        zipfile.ZipFile(tmp_path / "dist/autograder.zip") as new,
    ):
        assert len(new.namelist()) == len(old.namelist()) + 1
        assert all(new.read(name) == old.read(name) for name in old.namelist())
    gradescope = Gradescope(tmp_path / "dist", tmp_path / "autograder")
    solution = dist / "solution/chapter3-zh.ipynb"
    marked = gradescope.grade(solution, users=[{"email": "Ada@example.edu", "name": "Ada"}])
    unmarked = gradescope.grade(solution, users=[{"email": "bo@example.edu", "name": "Bo"}])
    assert (marked["score"], summary(marked)["verdict"]) == (10, "pass")
    assert (unmarked["score"], summary(unmarked)["verdict"]) == (6, "pending")
