import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from attention_grader.intake import landmarks, written
from attention_grader.intake.models import Cell
from attention_grader.intake.written import count_pictures, is_only_picture, written_answers
from tests.intake.uploads import (
    ANSWERS,
    HANDOUT,
    PLACEHOLDER,
    QUESTIONS,
    blank,
    filled,
    index,
    ipynb,
    read_folder,
    without_ids,
)

TEXT = "Check the softmax axis first.\nThen check when the mask is applied."
COMMENTED = "\n".join(f"# {line}" for line in TEXT.splitlines())


def answers(cells):
    return written_answers(cells, HANDOUT).answers


def typed(cell_id, change, kind=None):
    def edit(cells):
        at = index(cells, cell_id)
        cells[at] = replace(cells[at], source=change(cells[at].source), kind=kind or cells[at].kind)

    return edit


def added(after, kind, *sources):
    def edit(cells):
        at = index(cells, after) + 1
        cells[at:at] = [Cell(kind, text, f"new-{n}") for n, text in enumerate(sources)]

    return edit


def merged(cells):
    start, end = index(cells, "prompt-2"), index(cells, "contract-2")
    source = f"{cells[start].source}\n\n{TEXT}\n\n{cells[end].source}"
    cells[start : end + 1] = [replace(cells[start], source=source)]


PLACES = {
    "over the placeholder": typed("answer-2", lambda _: TEXT),
    "below the placeholder": typed("answer-2", lambda old: f"{old}\n\n{TEXT}"),
    "on the placeholder's line": typed("answer-2", lambda old: f"{old} {TEXT}"),
    "before the placeholder": typed("answer-2", lambda old: f"{TEXT}{old}"),
    "in the prompt": typed("prompt-2", lambda old: f"{old}\n\n{TEXT}"),
    "on the prompt's last line": typed("prompt-2", lambda old: f"{old} {TEXT}"),
    "in the probe's prompt": typed("contract-2", lambda old: f"{TEXT}\n\n{old}"),
    "in a raw cell": typed("answer-2", lambda _: TEXT, "raw"),
    "as comments": typed("answer-2", lambda _: COMMENTED, "code"),
    "as bare text in a code cell": typed("answer-2", lambda _: TEXT, "code"),
    "as a string in a new cell": added("answer-2", "code", f'"""\n{TEXT}\n"""'),
    "as comments in the probe": typed("probe-2", lambda old: f"{COMMENTED}\n{old}"),
    "in a new cell": added("answer-2", "markdown", TEXT),
    "in a new cell after the probe": added("check-2", "markdown", TEXT),
    "in a copied cell": added("prompt-2", "markdown", TEXT, TEXT),
    "merged with its neighbours": merged,
}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("strip", [list, without_ids])
@pytest.mark.parametrize("place", PLACES)
def test_an_answer_is_found_wherever_it_was_typed(place, strip, language):
    cells = blank(language)
    PLACES[place](cells)
    assert answers(strip(cells)) == {"diagnosis_2": TEXT}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_blank_handout_has_no_answers(language):
    assert written_answers(without_ids(blank(language)), HANDOUT) == ({}, "")


def test_the_handouts_own_text_is_no_answer_however_it_is_cut():
    cells = without_ids(blank())
    by_line = [replace(cell, source=line) for cell in cells for line in cell.source.split("\n")]
    as_one = [Cell("markdown", "\n\n".join(c.source for c in cells if c.kind == "markdown"))]
    assert written_answers(by_line, HANDOUT) == written_answers(as_one, HANDOUT) == ({}, "")


def test_scratch_code_and_remarks_in_a_probe_do_not_change_an_answer():
    cells = filled()
    typed("probe-1", lambda old: f"{old}\n    # the smallest input")(cells)
    added("answer-2", "code", "import numpy as np\nprint('one two three four')")(cells)
    assert answers(cells) == ANSWERS


def in_probe(*lines):
    return typed(
        "probe-2", lambda old: old.replace("    ...", "\n".join(f"    {s}" for s in lines))
    )


@pytest.mark.parametrize(
    "edit",
    [
        in_probe("# TODO", "..."),
        in_probe("# todo: come back and write this probe after the lab", "pass"),
        in_probe("# YOUR CODE HERE", "..."),
        in_probe("# 待完成：等实验做完以后再回来写这个探针", "..."),
        in_probe("# TODO补上输入、打印中间量，再写一条断言", "..."),
        in_probe("# a tiny input", "x = 1", "# print the sums", "print(x)", "# check them"),
        in_probe("# 构造最小输入", "x = 1", "# 打印行和", "print(x)"),
        in_probe("# w = function(scores, mask)", "# assert np.allclose(w.sum(axis=1), 1)", "..."),
        typed("probe-2", lambda _: "# def probe_2(function):\n#     print(function(x))"),
        added("answer-2", "code", "# FIXME"),
        added("hint", "code", "# TODO"),
        typed("answer-2", lambda _: "**TODO**"),
        typed("answer-2", lambda old: f"{old}\n\n待补充。"),
    ],
)
def test_reminders_labels_and_commented_out_code_are_no_answer(edit):
    cells = blank()
    edit(cells)
    assert written_answers(cells, HANDOUT) == ({}, "")


@pytest.mark.parametrize(
    ("edit", "answer"),
    [
        (
            in_probe("# axis, mask order, overflow, empty rows"),
            "axis, mask order, overflow, empty rows",
        ),
        (in_probe("# 检查轴、掩码顺序和数值溢出"), "检查轴、掩码顺序和数值溢出"),
        (in_probe("# TODO", *COMMENTED.splitlines()), f"TODO\n{TEXT}"),
        (
            in_probe("# 1. softmax axis", "x = 1", "# 2. mask order", "y = 2", "# 3. empty rows"),
            "1. softmax axis\n2. mask order\n3. empty rows",
        ),
        (added("answer-2", "code", "# the axis"), "the axis"),
        (typed("answer-2", lambda _: "TODO: check the axis"), "TODO: check the axis"),
    ],
)
def test_a_short_answer_is_kept_word_for_word(edit, answer):
    cells = blank()
    edit(cells)
    assert answers(cells) == {"diagnosis_2": answer}


@pytest.mark.parametrize(
    "picture",
    [
        "![image.png](attachment:8f1c-44.png)",
        "![截屏 (2).png](attachment:截屏 (2).png)",
        f"![](data:image/png;base64,{'iVBO' * 100})",
        "1. ![a](C:\\Users\\li\\a.jpg)\n2. ![b](b.jpg 'page two')",
        '<center><IMG src="answer.png"\n width=400></center>',
        "![][image1]\n\n[image1]: <data:image/png;base64,iVBO>",
    ],
)
@pytest.mark.parametrize(("words", "told"), [("", "is only a"), (f"{TEXT}\n\n", "holds a")])
def test_a_picture_that_is_not_there_is_pointed_out_and_the_answer_kept(
    tmp_path, picture, words, told
):
    cells = filled()
    typed("answer-2", lambda _: words + picture)(cells)
    notebook = read_folder(tmp_path, {"a.ipynb": ipynb(cells)})
    (note,) = notebook.notes
    assert note.en.startswith("Your answer to “5.2 Part 2")
    assert f"{told} picture" in note.en
    assert notebook.needs_a_look
    assert notebook.written["diagnosis_2"] == words + picture.replace("iVBO" * 100, "")


@pytest.mark.parametrize(
    "text", ["", "No![sic] (really)", "`![a](b)`", "```\n<img src=a>\n```", "[a](b.png)"]
)
def test_what_only_resembles_a_picture_is_none(text):
    assert not count_pictures(text)
    assert not is_only_picture(text)


def test_it_needs_only_the_standard_library():
    own, other = (Path(each.__file__).read_text(encoding="utf-8") for each in (written, landmarks))
    own = own.replace(f"from {landmarks.__name__} import", "#")
    script = f"{other}\n{own}\nprint(is_only_picture('![a](b)'))".encode()
    done = subprocess.run(
        [sys.executable, "-I", "-S"], input=script, capture_output=True, check=True
    )
    assert done.stdout.strip() == b"True"


def test_an_answer_may_quote_another_part_of_the_handout():
    quote = blank()[-1].source.splitlines()[-1]
    cells = filled()
    typed("answer-1", lambda _: f"As it says:\n{quote}\nSo check the axis.")(cells)
    assert answers(without_ids(cells))["diagnosis_1"] == f"As it says:\n{quote}\nSo check the axis."


def test_probes_place_the_answers_when_all_of_the_handouts_prose_is_gone():
    cells = [cell for cell in filled() if cell.kind == "code" or cell.id.startswith("answer")]
    assert answers(without_ids(cells)) == ANSWERS


def test_a_pasted_cell_that_kept_its_id_answers_where_it_stands():
    cells = filled()
    cells[index(cells, "answer-3")] = Cell("markdown", ANSWERS["diagnosis_3"], "answer-1")
    assert answers(cells) == ANSWERS


def test_text_outside_any_question_is_shown_for_the_unanswered_ones(tmp_path):
    cells = without_ids(filled())
    cells.append(cells.pop(index(filled(), "answer-1")))
    notebook = read_folder(tmp_path, {"a.ipynb": ipynb(cells)})
    assert notebook.written["diagnosis_1"].endswith(f"notebook:*\n\n{ANSWERS['diagnosis_1']}")
    assert notebook.written["diagnosis_2"] == ANSWERS["diagnosis_2"]
    assert notebook.needs_a_look


seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


@seeded
@given(st.permutations(filled()))
def test_cells_with_their_ids_may_stand_in_any_order(cells):
    assert answers(cells) == ANSWERS


@seeded
@given(st.permutations(without_ids(filled())))
def test_no_answer_is_lost_in_any_order_without_ids(cells):
    found = written_answers(cells, HANDOUT)
    shown = "\n".join([*found.answers.values(), found.elsewhere])
    assert all(answer in shown for answer in ANSWERS.values())
    assert PLACEHOLDER["en"] not in shown


@seeded
@given(st.randoms(use_true_random=False), st.permutations(range(3)))
def test_answers_outlive_splitting_copying_adding_and_moving_whole_questions(random, order):
    whole = filled()
    start = index(whole, "prompt-1")
    moved = [cell for n in order for cell in whole[start + 5 * n : start + 5 * n + 5]]
    cells = []
    for cell in without_ids(whole[:start] + moved + whole[-1:]):
        parts = cell.source.split("\n\n") if random.random() < 0.5 else [cell.source]
        cells += [replace(cell, source=part) for part in parts] * random.choice((1, 1, 2))
        cells += random.choice(([], [], [Cell("code", "x = 1 / 0")], [Cell("markdown", "")]))
    assert answers(cells) == {question: ANSWERS[question] for question in QUESTIONS}
