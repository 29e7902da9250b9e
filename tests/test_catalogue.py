"""A catalogue's copy never stands in the way of its source."""

import pytest

from attention_grader.text import Catalogue, Text


@pytest.fixture
def source(tmp_path):
    (tmp_path / "__pycache__").mkdir()
    path = tmp_path / "messages.yaml"
    path.write_text("hello: {en: Hello, zh: 你好}", encoding="utf-8")
    assert Catalogue(path)("hello") == Catalogue(path)("hello") == Text("Hello", "你好")
    return path


def test_an_edit_shows_at_once(source):
    source.write_text("hello: {en: Howdy, zh: 您好}", encoding="utf-8")
    assert Catalogue(source)("hello") == Text("Howdy", "您好")


def test_a_copy_that_is_cut_short_is_passed_over(source):
    [copy] = source.parent.glob("__pycache__/*.json")
    whole = copy.read_bytes()
    for length in range(len(whole)):
        copy.write_bytes(whole[:length])
        assert Catalogue(source)("hello") == Text("Hello", "你好")
