import json
import zipfile

import pytest

from attention_grader.compiling.archive import autograder_zip, grader_files, with_files
from attention_grader.compiling.marks import add_marks
from attention_grader.errors import UserError
from attention_grader.grading.bundle import read_bundle


@pytest.fixture
def built(compiled, tmp_path):
    path = tmp_path / "autograder.zip"
    path.write_bytes(
        autograder_zip(compiled.bundle, b"{}", compiled.editions["en"].otter_files, grader_files())
    )
    return path


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {
            entry.filename: (archive.read(entry), entry.external_attr >> 16 & 0o777)
            for entry in archive.infolist()
        }


def test_the_zip_holds_the_bundle_the_package_and_otters_files(built, compiled):
    held = members(built)
    assert read_bundle(built).handout == compiled.bundle.handout
    expected = {"solution.ipynb", "requirements.txt", "run_otter.py", "tests/shapes.py"}
    expected |= {"attention_grader/grading/bundle.py", "attention_grader/judging/messages.yaml"}
    assert expected <= set(held)
    assert not [name for name in held if "__pycache__" in name or "/course/" in name]
    config = json.loads(held["otter_config.json"][0])
    assert config["plugins"] == ["attention_grader.grading.otter_plugin.AttentionGrader"]


@pytest.mark.parametrize("script", ["setup.sh", "run_autograder"])
def test_gradescope_gets_our_scripts_and_can_run_them(built, compiled, script):
    content, mode = members(built)[script]
    assert content != compiled.editions["en"].otter_files[script]
    assert mode == 0o755


def test_adding_a_file_twice_replaces_it_and_changes_nothing_else(built):
    before = members(built)
    built.write_bytes(with_files(built, {"marks.json": b"first"}))
    built.write_bytes(with_files(built, {"marks.json": b"second"}))
    assert members(built) == {**before, "marks.json": (b"second", 0o644)}
    assert len(zipfile.ZipFile(built).namelist()) == len(before) + 1


@pytest.mark.parametrize(
    ("content", "said"), [(None, "Build it first"), (b"PK?", "not an autograder")]
)
def test_adding_to_a_missing_or_foreign_zip_is_refused(tmp_path, content, said):
    if content:
        (tmp_path / "x.zip").write_bytes(content)
    with pytest.raises(UserError, match=said):
        add_marks(tmp_path, tmp_path / "x.zip", tmp_path / "marks.csv", None)
