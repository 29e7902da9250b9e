import stat
import subprocess

import pytest

from attention_grader.compiling.compiler import compile_course
from attention_grader.compiling.course import FOLDERS, SECRET, init
from attention_grader.compiling.secret import read_secret
from attention_grader.errors import UserError
from tests.compiling.courses import MASTER, ROOT


def test_init_copies_the_three_folders_and_no_secret(tmp_path):
    init(tmp_path / "new" / "课程")
    made = tmp_path / "new" / "课程"
    assert sorted(path.name for path in made.iterdir()) == sorted([*FOLDERS, ".gitignore"])
    assert (made / MASTER).read_bytes() == (ROOT / MASTER).read_bytes()
    assert not list(made.rglob("__pycache__"))


def test_init_never_overwrites(tmp_path):
    (tmp_path / "rubrics").mkdir()
    with pytest.raises(UserError, match="rubrics already exists"):
        init(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["rubrics"]


def test_init_refuses_a_file(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(UserError, match="is a file"):
        init(tmp_path / "notes")


def test_git_ignores_the_secret_and_what_it_ignored_before(tmp_path):
    (tmp_path / ".gitignore").write_text("notes.txt", encoding="utf-8")
    init(tmp_path)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    names = [SECRET, "notes.txt", "dist/autograder.zip"]
    command = ["git", "check-ignore", *names, MASTER]
    assert subprocess.check_output(command, cwd=tmp_path, encoding="utf-8").split() == names


def test_the_secret_is_made_once_for_its_owner_only(tmp_path):
    (tmp_path / "other").mkdir()
    secret = read_secret(tmp_path)
    assert stat.S_IMODE((tmp_path / SECRET).stat().st_mode) == 0o600
    assert read_secret(tmp_path) == secret != read_secret(tmp_path / "other")


def test_an_emptied_secret_is_reported_and_not_replaced(tmp_path):
    (tmp_path / SECRET).touch()
    with pytest.raises(UserError, match="is damaged"):
        read_secret(tmp_path)
    assert (tmp_path / SECRET).read_bytes() == b""


def test_the_wrong_folder_says_how_to_make_one_and_stays_empty(tmp_path):
    with pytest.raises(UserError, match=r"not a course folder.*attention-grader init"):
        compile_course(tmp_path, 0)
    assert not list(tmp_path.iterdir())


def test_a_folder_inside_the_course_points_to_the_course(course):
    message = course.refusal(lambda: compile_course(course.path / "assignment", 0))
    assert message.endswith(f"Run this in {course.path.resolve()}.")
