"""Installed outside the checkout, the program does the main job and keeps its answers hidden."""

import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from attention_grader.compiling.course import FOLDERS
from benchmarks.students import read_notebook, save, with_cells
from tests.submitting import read_results, run, visible_text

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "clone"
    for name in (*FOLDERS, "autograder", "examples"):
        shutil.copytree(ROOT / name, clone / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "Dockerfile"):
        shutil.copy(ROOT / name, clone)
    (clone / ".course-secret").write_text("5ec2e7" * 11)
    return clone


def wheel_of(source, folder):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


def test_a_wheel_and_a_git_url_hold_the_same_files_and_no_secret(clone, tmp_path):
    git = ["git", "-C", clone, "-c", "user.name=Test", "-c", "user.email=test@example.edu"]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run(*git, *step)
    contents = []
    for name, source in {"folder": clone, "git": f"git+{clone.as_uri()}"}.items():
        with zipfile.ZipFile(wheel_of(source, tmp_path / name)) as wheel:
            contents.append({member: wheel.read(member) for member in wheel.namelist()})
    assert contents[0] == contents[1]
    assert not any(b"5ec2e7" * 11 in content for content in contents[0].values())


def test_init_dist_and_grade_work_from_a_wheel(clone, tmp_path):
    wheel, environment, course = wheel_of(clone, tmp_path), tmp_path / "env", tmp_path / "课程 a"
    shutil.rmtree(clone)
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(*PIP, "--python", environment / "bin/python", "install", *OFFLINE, wheel)
    # The dependencies are borrowed. Their folder's own link to the checkout is not followed.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed").symlink_to(sysconfig.get_path("purelib"))
    (packages / "borrowed.pth").write_text("borrowed")
    program = environment / "bin/attention-grader"

    for template in "multi-head", "blank":
        run(program, "init", tmp_path / template, "--template", template)
        run(program, "dist", cwd=tmp_path / template)
        assert (tmp_path / template / f"dist/student/{template}-zh.ipynb").is_file()
    run(program, "init", course)
    run(program, "dist", cwd=course)
    secrets = [packages / "attention_grader/course/solutions/oracle.py", course / ".course-secret"]
    assert all(path.is_file() for path in secrets)
    snooping = with_cells(read_notebook(course / "dist"), *(f"open({str(p)!r})" for p in secrets))
    run(program, "grade", save(snooping, course / "ada.ipynb"), "--out", "results", cwd=course)

    results = read_results(course / "results/ada")
    assert results["score"] == 6
    assert visible_text(results).count("PermissionError:") == len(secrets)
    with zipfile.ZipFile(course / "dist/autograder.zip") as archive:
        assert "attention_grader/grading/engine.py" in archive.namelist()
        assert b"attention" not in archive.read("requirements.txt")
