import struct
import tracemalloc

import pytest

from attention_grader import limits
from attention_grader.intake.collect import collect
from attention_grader.intake.models import Cell
from tests.intake.uploads import ANSWERS, filled, ipynb, read_folder, refusal, write, zipped


def declaring(content, size):
    """The zip with another unpacked size in its first directory entry."""
    at = content.index(b"PK\x01\x02") + 24
    return content[:at] + struct.pack("<I", size) + content[at + 4 :]


def nested(depth, files=None):
    files = files or {"a.ipynb": ipynb()}
    for _ in range(depth):
        files = {"a.zip": zipped(files)}
    return files


def refusal_and_peak(folder, files):
    tracemalloc.start()
    error = refusal(folder, files)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return error.message.en, peak


def test_an_oversized_notebook_is_refused_unread(tmp_path):
    with (write(tmp_path / "upload", {}) / "a.ipynb").open("wb") as file:
        file.truncate(limits.NOTEBOOK_BYTES + 1)
    message, peak = refusal_and_peak(tmp_path, {})
    assert "limit of 100 MB" in message
    assert peak < limits.MB


def test_a_zip_that_declares_too_much_is_refused(tmp_path):
    content = declaring(zipped({"a.ipynb": ipynb()}), limits.UNPACKED_BYTES + 1)
    assert "limit of 200 MB" in refusal(tmp_path, {"a.zip": content}).message.en


def test_a_zip_that_understates_its_size_is_not_unpacked_past_it(tmp_path):
    content = declaring(zipped({"a.ipynb": b" " * 50 * limits.MB}), 1000)
    message, peak = refusal_and_peak(tmp_path, {"a.zip": content})
    assert "damaged" in message
    assert peak < limits.MB


def test_zips_that_are_each_within_the_limit_are_counted_together(tmp_path):
    half = declaring(zipped({"a.bin": b""}), limits.UNPACKED_BYTES // 2)
    assert "limit of 200 MB" in refusal(tmp_path, {"a.zip": half, "b.zip": half}).message.en


def test_nesting_is_read_up_to_the_limit(tmp_path):
    assert read_folder(tmp_path, nested(limits.ARCHIVE_NESTING)).written == ANSWERS
    assert "nested" in refusal(tmp_path, nested(limits.ARCHIVE_NESTING + 1)).message.en


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_files_are_read_up_to_the_limit_and_their_zips_do_not_count(tmp_path, depth):
    files = {f"{n}.bin": b"" for n in range(limits.FILE_COUNT - 1)} | {"a.ipynb": ipynb()}
    assert read_folder(tmp_path, nested(depth, files)).written == ANSWERS
    message = refusal(tmp_path, nested(depth, files | {"more.bin": b""})).message
    assert "more files than the limit of 2000" in message.en


def test_a_huge_zip_directory_is_refused_before_it_is_parsed(tmp_path):
    content = b"PK\x01\x02" * (limits.ARCHIVE_ENTRIES + 1) + zipped({"a.ipynb": ipynb()})
    message = refusal(tmp_path, {"a.zip": content}).message
    assert "more entries than the limit of 50000" in message.en
    assert "50000" in message.zh


def test_cells_are_read_up_to_the_limit(tmp_path):
    cells = filled() + [Cell("code", "pass")] * (limits.CELL_COUNT - len(filled()))
    assert read_folder(tmp_path, {"a.ipynb": ipynb(cells)}).written == ANSWERS
    assert "more cells" in refusal(tmp_path, {"a.ipynb": ipynb(cells + cells[:1])}).message.en


def test_too_much_source_is_refused(tmp_path):
    cells = [*filled(), Cell("code", "#" * limits.SOURCE_BYTES)]
    assert "limit of 4 MB" in refusal(tmp_path, {"a.ipynb": ipynb(cells)}).message.en


def test_many_large_notebooks_are_counted_together(tmp_path):
    content = ipynb([*filled(), Cell("code", "#" * (limits.SOURCE_BYTES - limits.MB))])
    files = {f"{name}.ipynb": content for name in "abc"}
    assert "limit of 8 MB" in refusal(tmp_path, files).message.en


def test_loose_json_that_would_fill_memory_is_refused(tmp_path):
    content = b'{"cells": [], "x": [NaN' + b",[]" * limits.LOOSE_JSON_VALUES + b"]}"
    message, peak = refusal_and_peak(tmp_path, {"a.ipynb": content})
    assert "outputs" in message
    assert peak < 2 * len(content)


def test_a_helper_past_the_limit_is_left_out_with_a_note(tmp_path):
    files = {"a.ipynb": ipynb(), "big.csv": b"0" * (limits.HELPER_BYTES + 1), "tools.py": b""}
    notebook = read_folder(tmp_path, files)
    assert list(notebook.helpers) == ["tools.py"]
    assert "big.csv" in notebook.notes[0].en


def test_a_students_zip_that_unpacks_to_too_much_is_not_searched_for_a_class(tmp_path):
    content = zipped(dict.fromkeys(["a.ipynb", "b.ipynb", "c.ipynb"], ipynb()))
    write(tmp_path, {"ana.ipynb": ipynb(), "bo.zip": declaring(content, limits.UNPACKED_BYTES)})
    assert [s.people[0].id for s in collect([tmp_path]).submissions] == ["ana", "bo"]
