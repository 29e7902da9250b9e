import subprocess

import pytest

from attention_grader.intake.models import Cell
from tests.intake.uploads import filled, ipynb, read_folder, refusal, write


@pytest.mark.parametrize("style", ["--no-diff3", "--diff3"])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_conflict_in_the_file_is_named_and_the_advice_mends_it(tmp_path, style, newline):
    write(tmp_path, {letter: ipynb(filled(letter=letter)) for letter in "ABC"})
    merge = ["git", "merge-file", "-p", style, *"ABC"]
    lines = subprocess.run(
        merge, cwd=tmp_path, capture_output=True, check=False
    ).stdout.splitlines()
    start, middle, end = map(lines.index, (b"<<<<<<< A", b"=======", b">>>>>>> C"))

    message = refusal(tmp_path, {"a.ipynb": newline.join(lines)}).message
    assert f"Git merge conflict, from line {start + 1} on" in message.en
    half_mended = lines[:start] + lines[middle + 1 :]
    assert "Git" in refusal(tmp_path, {"a.ipynb": newline.join(half_mended)}).message.zh
    mended = lines[:start] + lines[middle + 1 : end] + lines[end + 1 :]
    assert read_folder(tmp_path, {"a.ipynb": newline.join(mended)}).notes == ()


def test_underlined_text_is_no_conflict(tmp_path):
    assert "not a Jupyter" in refusal(tmp_path, {"a.ipynb": b"Answers\n=======\n"}).message.en
    cells = [*filled(), Cell("markdown", "Notes\n=======\n>>> 1 + 1")]
    assert read_folder(tmp_path, {"a.ipynb": ipynb(cells)}).notes == ()


@pytest.mark.parametrize(
    "cell",
    [
        Cell("code", "<<<<<<< local\nx = 1\n=======\nx = 2\n>>>>>>> remote"),
        Cell("markdown", '<span style="color:red">**<<<<<<< local**</span>'),
    ],
)
def test_a_conflict_inside_a_cell_is_pointed_out_and_the_rest_is_graded(tmp_path, cell):
    notebook = read_folder(tmp_path, {"a.ipynb": ipynb([cell, *filled()])})
    (note,) = notebook.notes
    assert "Git merge conflict, first in cell 1" in note.en
    assert notebook.needs_a_look
