import os
import stat
import zipfile

import pytest

from attention_grader.intake.collect import single
from attention_grader.intake.models import Cell
from attention_grader.intake.read import read
from tests.intake.uploads import (
    ANSWERS,
    HANDOUT,
    filled,
    ipynb,
    read_folder,
    refusal,
    write,
    zipped,
    zipped_in,
)


@pytest.mark.parametrize(
    "name",
    [
        "my chapter 3.ipynb",
        "第三章 作业.ipynb",
        "chapter3 (1).ipynb",
        "CHAPTER3.IPYNB",
        "chapter3.ipynb.json",
        "chapter3.ipynb.txt",
        "chapter3.ipynb (1).txt",
        "chapter3.json",
        "chapter3",
        "renamed.zip",
        "week 3/final/chapter3.ipynb",
    ],
)
def test_a_notebook_is_found_under_any_name(tmp_path, name):
    notebook = read_folder(tmp_path, {name: ipynb()})
    assert (notebook.filename, notebook.written) == (name, ANSWERS)


def test_otters_export_is_found_with_the_helper_and_without_its_log(tmp_path):
    export = {"a.ipynb": ipynb(), "tools.py": b"X = 1", ".OTTER_LOG": b"x", "__zip_filename__": b""}
    notebook = read_folder(tmp_path, {"a_2026_10_15T09_00_00_000001.zip": zipped(export)})
    assert (notebook.written, notebook.helpers) == (ANSWERS, {"tools.py": b"X = 1"})


@pytest.mark.parametrize("pack", [lambda files: files, lambda files: {"a.zip": zipped(files)}])
def test_clutter_is_passed_over_and_helpers_keep_their_folders(tmp_path, pack):
    files = {
        "hw/a.ipynb": ipynb(),
        "hw/tools/mask.py": b"X = 1",
        "hw/data.csv": b"1,2",
        "hw/report.pdf": b"%PDF",
        "hw/__pycache__/tools.py": b"",
        "hw/.venv/lib/x.py": b"",
        "hw/.ipynb_checkpoints/a-checkpoint.ipynb": ipynb(filled(letter="C")),
        "__MACOSX/hw/._a.ipynb": b"\0\5",
        "elsewhere.py": b"",
    }
    notebook = read_folder(tmp_path, pack(files))
    assert notebook.filename.endswith("hw/a.ipynb")
    assert notebook.helpers == {"tools/mask.py": b"X = 1", "data.csv": b"1,2"}
    assert (notebook.notes, notebook.needs_a_look) == ((), False)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_names_zipped_without_an_encoding_are_read(tmp_path, encoding):
    content = zipped_in(encoding, {"作业\\第三章.ipynb": ipynb(), "作业\\工具.py": b"X = 1"})
    notebook = read_folder(tmp_path, {"a.zip": content})
    assert (notebook.filename, list(notebook.helpers)) == ("a.zip/作业/第三章.ipynb", ["工具.py"])


def test_a_name_unzipped_as_raw_gbk_is_read(tmp_path):
    name = os.fsdecode("第三章.ipynb".encode("gbk"))
    assert read_folder(tmp_path, {name: ipynb()}).filename == "第三章.ipynb"


def test_a_zip_renamed_to_ipynb_is_opened(tmp_path):
    assert read_folder(tmp_path, {"a.ipynb": zipped({"b.ipynb": ipynb()})}).written == ANSWERS


def test_no_helper_has_a_path_out_of_the_scratch_folder(tmp_path):
    names = ["../up.py", "/abs.py", "a/../../b.py", "..\\win.py", "C:\\c.py", "x" * 300 + ".py"]
    files = {"a.ipynb": ipynb(), "d.py": b"", "d.py/e.py": b""} | dict.fromkeys(names, b"")
    notebook = read_folder(tmp_path, {"a.zip": zipped(files)})
    assert set(notebook.helpers) == {"up.py", "abs.py", "win.py", "c.py", "d.py/e.py"}
    assert [path.name for path in tmp_path.rglob("*")] == ["upload", "a.zip"]


def test_links_and_pipes_in_a_submission_are_never_opened(tmp_path):
    outside = write(
        tmp_path / "outside", {"key.py": b"KEY", "key.ipynb": ipynb(filled(letter="K"))}
    )
    upload = write(tmp_path / "upload", {"a.ipynb": ipynb()})
    (upload / "key.py").symlink_to(outside / "key.py")
    (upload / "key.ipynb").symlink_to(outside / "key.ipynb")
    (upload / "folder").symlink_to(outside)
    os.mkfifo(upload / "pipe.py")
    notebook = read_folder(tmp_path)
    assert (notebook.filename, notebook.helpers) == ("a.ipynb", {})

    (upload / "a.ipynb").unlink()
    assert "link" in refusal(tmp_path).message.en


def test_a_file_swapped_for_a_link_after_listing_is_not_followed(tmp_path):
    upload = write(tmp_path / "upload", {"a.ipynb": ipynb(), "tools.py": b"X = 1"})
    submission = single(upload)
    (upload / "tools.py").unlink()
    (upload / "tools.py").symlink_to(write(tmp_path, {"key.py": b"KEY"}) / "key.py")
    assert read(submission, HANDOUT).helpers == {}


def test_a_link_in_a_zip_is_no_helper(tmp_path):
    link = zipfile.ZipInfo("key.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    content = zipped({"a.ipynb": ipynb(), link: b"../key.py"})
    assert read_folder(tmp_path, {"a.zip": content}).helpers == {}


def locked(content):
    at = content.index(b"PK\x01\x02") + 8
    return content[:at] + b"\x01" + content[at + 1 :]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (zipped({"a.ipynb": ipynb()})[:-30], "damaged"),
        (zipped({"a.ipynb": ipynb()}, zipfile.ZIP_STORED).replace(b"quiz", b"quit"), "damaged"),
        (locked(zipped({"a.ipynb": ipynb()})), "password"),
        (zipped({"a.ipynb": ipynb()}, zipfile.ZIP_BZIP2), "ordinary zip"),
    ],
    ids=["empty", "cut", "altered", "locked", "bzip2"],
)
def test_a_zip_that_cannot_be_opened_is_refused_unless_the_notebook_is_beside_it(
    tmp_path, content, cause
):
    assert cause in refusal(tmp_path, {"a.zip": content}).message.en
    assert read_folder(tmp_path, {"b.ipynb": ipynb()}).written == ANSWERS


def test_a_notebook_named_alone_gets_only_the_scripts_that_it_imports(tmp_path):
    cells = [Cell("code", "from tools import X"), *filled()]
    write(
        tmp_path, {"a.ipynb": ipynb(cells), "tools.py": b"X = 1", "key.py": b"", "marks.csv": b""}
    )
    assert read(single(tmp_path / "a.ipynb"), HANDOUT).helpers == {"tools.py": b"X = 1"}

    write(tmp_path, {"classmate.ipynb": ipynb()})
    assert read(single(tmp_path / "a.ipynb"), HANDOUT).helpers == {}
