import re

import pytest
from msgspec.structs import replace

from attention_grader.intake.models import Cell
from tests.intake.uploads import (
    HANDOUT,
    blank,
    filled,
    ipynb,
    read_folder,
    refusal,
    without_ids,
    zipped,
)

UNRELATED = [Cell("markdown", "# Sorting"), Cell("code", "def merge_sort(items): ...")]
CHECKPOINT = ".ipynb_checkpoints/mine-checkpoint.ipynb"


def unstamped(cells):
    return [replace(c, source=re.sub(r"\[chapter3 .*\]", "", c.source)) for c in without_ids(cells)]


@pytest.mark.parametrize(
    "other",
    [blank(), blank("zh"), UNRELATED, filled(variant=2), filled(name="chapter2"), filled()],
    ids=["handout", "other language", "unrelated", "other variant", "other chapter", "copy"],
)
@pytest.mark.parametrize("name", ["a-chapter3.ipynb", "z-chapter3.ipynb"])
def test_the_notebook_with_this_assignments_answers_is_chosen_and_named(tmp_path, other, name):
    notebook = read_folder(tmp_path, {"mine.ipynb": ipynb(), name: ipynb(other)})
    assert (notebook.filename, notebook.needs_a_look) == ("mine.ipynb", False)
    assert notebook.notes[0].en == f"mine.ipynb was graded. Also found, and not graded: {name}."


def test_the_more_complete_of_two_notebooks_is_graded_and_flagged(tmp_path):
    draft = filled(letter="C")[:3] + blank()[3:]
    notebook = read_folder(tmp_path, {"a.ipynb": ipynb(draft), "final.ipynb": ipynb()})
    assert (notebook.filename, notebook.needs_a_look) == ("final.ipynb", True)


def test_a_real_tie_names_both_notebooks(tmp_path):
    files = {"a.ipynb": ipynb(filled("zh")), "b.ipynb": ipynb(filled("zh", letter="C"))}
    error = refusal(tmp_path, files)
    assert (error.status, error.language) == ("unreadable", "zh")
    assert "a.ipynb, b.ipynb" in error.message.zh


def test_a_notebook_beats_its_exports_and_a_later_export_an_earlier(tmp_path):
    exports = {
        f"a_2026_10_{day}T09_00_00_000001.zip": zipped({"a.ipynb": ipynb(filled(letter=letter))})
        for day, letter in ((14, "C"), (15, "D"))
    }
    assert "10_15T" in read_folder(tmp_path, exports).filename
    assert read_folder(tmp_path, {"a.ipynb": ipynb()}).filename == "a.ipynb"


@pytest.mark.parametrize("content", [ipynb()[:500], ipynb(blank())], ids=["cut short", "blank"])
def test_a_checkpoint_stands_in_for_a_lost_notebook_with_a_note(tmp_path, content):
    notebook = read_folder(tmp_path, {"mine.ipynb": content, CHECKPOINT: ipynb()})
    assert (notebook.filename, notebook.needs_a_look) == (CHECKPOINT, True)
    assert CHECKPOINT in notebook.notes[0].en


@pytest.mark.parametrize(
    ("content", "status"),
    [(ipynb()[:500], "unreadable"), (ipynb(filled(variant=2)), "wrong-variant")],
    ids=["cut short", "other variant"],
)
def test_a_blank_handout_does_not_hide_what_is_wrong_with_the_real_work(tmp_path, content, status):
    error = refusal(tmp_path, {"handout.ipynb": ipynb(blank()), "mine.ipynb": content})
    assert (error.status, "mine.ipynb" in error.message.en) == (status, True)


def test_a_blank_handout_beside_an_unrelated_notebook_is_graded(tmp_path):
    files = {"handout.ipynb": ipynb(blank()), "sorting.ipynb": ipynb(UNRELATED)}
    assert read_folder(tmp_path, files).filename == "handout.ipynb"


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (filled("zh", variant=2), "variant 2 of chapter3, but this assignment is variant 0"),
        (filled("zh", draw="ffffff"), "another edition"),
        (filled("zh", name="chapter2"), "another assignment"),
        ([Cell("markdown", "# 排序算法"), *UNRELATED[1:]], "another assignment"),
    ],
)
def test_another_variant_or_assignment_is_named_as_such(tmp_path, cells, words):
    error = refusal(tmp_path, {"a.ipynb": ipynb(without_ids(cells))})
    assert (error.status, error.language) == ("wrong-variant", "zh")
    assert words in error.message.en


def test_a_cell_pasted_from_another_variant_gets_a_note_not_a_refusal(tmp_path):
    notebook = read_folder(tmp_path, {"a.ipynb": ipynb(filled(variant=2)[:1] + filled()[1:])})
    assert "another variant" in notebook.notes[0].en


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("change", [without_ids, unstamped])
def test_the_language_outlives_metadata_and_stamps(tmp_path, language, change):
    notebook = read_folder(tmp_path, {"a.ipynb": ipynb(change(filled(language)))})
    assert notebook.language == language


def test_an_unstamped_notebook_is_flagged_where_the_numbers_are_not_the_chapters(tmp_path):
    files = {"a.ipynb": ipynb([Cell("code", "quiz_1 = 'A'")])}
    assert not read_folder(tmp_path, files).needs_a_look
    assert read_folder(tmp_path, files, replace(HANDOUT, variant=3)).needs_a_look


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_handout_is_untouched_until_one_answer_is_begun(tmp_path, language):
    def untouched(cell_id):
        pairs = zip(blank(language), filled(language), strict=True)
        cells = [done if done.id == cell_id else given for given, done in pairs]
        return read_folder(tmp_path, {"a.ipynb": ipynb(cells)}).untouched

    assert untouched(None)
    assert [untouched(cell_id) for cell_id in ("quiz", "lab", "answer-2")] == [False] * 3
