import codecs
import json
import tracemalloc

import nbformat
import pytest

from attention_grader.intake.models import Cell
from tests.intake.uploads import ANSWERS, document, filled, ipynb, read_folder, refusal


def saved(change=None, **options):
    notebook = document(filled())
    for cell in notebook["cells"] if change else ():
        change(cell)
    return json.dumps(notebook, **options).encode()


def by_colab(cell):
    cell["metadata"] = {"id": cell.pop("id"), "colab": {"base_uri": "x"}}


def with_output(data):
    return lambda cell: cell.update(outputs=[{"output_type": "display_data", "data": data}])


def as_version_3():
    notebook = nbformat.convert(nbformat.reads(ipynb().decode(), as_version=4), 3)
    return nbformat.writes(notebook, version=3).encode()


SAVED = {
    "one line": saved(separators=(",", ":")),
    "colab": saved(by_colab),
    "no ids": saved(lambda cell: cell.pop("id")),
    "one id for all": saved(lambda cell: cell.update(id="answer-1")),
    "odd ids": saved(lambda cell: cell.update(id=7)),
    "null metadata": saved(lambda cell: cell.update(metadata=None)),
    "no metadata": saved(lambda cell: cell.pop("metadata")),
    "source as a string": saved(lambda cell: cell.update(source="".join(cell["source"]))),
    "crlf in sources": saved(
        lambda cell: cell.update(source=[line.replace("\n", "\r\n") for line in cell["source"]])
    ),
    "crlf in the file": ipynb().replace(b"\n", b"\r\n"),
    "bom": codecs.BOM_UTF8 + ipynb(),
    "nan in outputs": saved(with_output({"application/json": [float("nan"), float("-inf")]})),
    "nan in metadata": saved(lambda cell: cell.update(metadata={"scale": float("nan")})),
    "half a character in outputs": saved(with_output({"text/plain": "\ud83d"})),
    "another kernel": json.dumps(
        document(filled())
        | {"metadata": {"kernelspec": {"name": "conda-env"}}, "nbformat_minor": 0}
    ).encode(),
    "nbformat 3": as_version_3(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_notebook_reads_the_same_however_it_was_saved(tmp_path, form):
    notebook = read_folder(tmp_path, {"a.ipynb": SAVED[form]})
    assert [(c.kind, c.source) for c in notebook.cells] == [(c.kind, c.source) for c in filled()]
    assert notebook.written == ANSWERS
    assert notebook.notes == ()


def test_a_version_3_heading_cell_becomes_markdown(tmp_path):
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Quiz"]},
        {"cell_type": "code", "input": "quiz_1 = 'A'"},
    ]
    content = json.dumps({"worksheets": [{"cells": cells[:1]}, {"cells": cells[1:]}]}).encode()
    assert read_folder(tmp_path, {"a.ipynb": content}).cells == (
        Cell("markdown", "## Quiz"),
        Cell("code", "quiz_1 = 'A'"),
    )


def test_half_a_character_in_a_cell_is_replaced(tmp_path):
    content = json.dumps(document([*filled(), Cell("code", "# \ud83d")])).encode()
    assert read_folder(tmp_path, {"a.ipynb": content}).cells[-1].source == "# \ufffd"


def test_stored_images_are_not_parsed(tmp_path):
    content = saved(with_output({"image/png": "A" * 1_000_000}))
    tracemalloc.start()
    notebook = read_folder(tmp_path, {"a.ipynb": content})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert notebook.written == ANSWERS
    assert len(content) > 20_000_000
    assert peak < 1.2 * len(content)


def test_an_image_pasted_into_text_does_not_count_as_source(tmp_path):
    pasted = Cell("markdown", f"![sketch](data:image/png;base64,{'A' * 6_000_000})")
    assert read_folder(tmp_path, {"a.ipynb": ipynb([*filled(), pasted])}).written == ANSWERS


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no files"),
        ({"a.pdf": b"%PDF-1.7"}, "only a.pdf"),
        ({"a.html": b"<html>", "a.py": b"quiz_1 = 'A'"}, "only a.html, a.py"),
        ({"a.ipynb": b""}, "is empty"),
        ({"a.ipynb": b" \r\n"}, "is empty"),
        ({"a.ipynb": b'{"cells": []}'}, "is empty"),
        ({"a.ipynb": ipynb()[:900]}, "cut short"),
        ({"a.ipynb": ipynb()[: ipynb().index("先".encode()) + 1]}, "cut short"),
        ({"a.ipynb": b'{"cells": [{"cell_type": "code", "source": 1}]}'}, "damaged"),
        ({"a.ipynb": b'{"cells": [], "x": ' + b"[" * 200_000}, "damaged"),
        ({"a.ipynb": ipynb().decode().encode("gbk")}, "UTF-8"),
        ({"a.ipynb": b"%PDF-1.7\n\xe2\xe3"}, "not a Jupyter notebook"),
        ({"a.ipynb": b"<!DOCTYPE html>"}, "not a Jupyter notebook"),
        ({"a.ipynb": b'{"score": 10}'}, "not a Jupyter notebook"),
        ({"a.ipynb": b"[1, 2]"}, "not a Jupyter notebook"),
        ({"a.rar": b"Rar!"}, "format"),
        ({"a.7z": b"7z"}, "format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_notebook_is_refused_with_what_to_upload(tmp_path, files, cause):
    error = refusal(tmp_path, files)
    assert error.status == "unreadable"
    assert cause in error.message.en
    assert "上传" in error.message.zh
    assert ".ipynb" in error.message.en.lower().partition("upload")[2]
