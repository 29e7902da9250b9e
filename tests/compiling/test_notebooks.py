"""What the student and solution notebooks hold."""

import json
import re

import nbformat
import pytest

from attention_grader.compiling.course import BANK, POINTS
from attention_grader.intake.stamp import Stamp, find_stamps
from attention_grader.judging.given import as_given
from attention_grader.text import LANGUAGES
from tests.compiling.courses import MASTER, Course, code

CHINESE = re.compile("[\u4e00-\u9fff]")
ANSWER_NAMES = """
    quiz_1 quiz_2 quiz_3 quiz_4 quiz_5 shape_q_packed shape_q_reshaped shape_q_transposed
    shape_k_transposed shape_scores shape_weighted_v shape_merged shape_elements hand_qk
    hand_scaled hand_masked hand_weights hand_output hand_unmasked_weights hand_unmasked_output
    hand_counterfactual stable_softmax causal_mask single_head_attention baseline_output
    baseline_weights check_future_zero check_rows_sum_to_one check_mask_ablation
    check_stable_softmax probe_scores probe_weights probe_training_pairs probe_residual
    probe_merge_heads
"""


def sources(notebook):
    return {cell.id: cell.source for cell in notebook.cells}


def test_students_are_asked_for_exactly_the_published_names(compiled):
    assert compiled.bundle.handout.answer_names == tuple(ANSWER_NAMES.split())


def test_all_four_notebooks_are_valid_and_share_their_cell_ids(compiled):
    editions = compiled.editions.values()
    notebooks = [notebook for each in editions for notebook in (each.student, each.solution)]
    for notebook in notebooks:
        nbformat.validate(notebook)
        assert [cell.id for cell in notebook.cells] == list(sources(notebooks[0]))


def test_each_notebook_is_in_its_own_language_with_no_markup_left(compiled):
    english, chinese = compiled.editions["en"].student, compiled.editions["zh"].student
    assert not CHINESE.search(json.dumps(english, ensure_ascii=False))
    assert all(CHINESE.search(c.source) for c in chinese.cells if c.cell_type == "markdown")
    for notebook in (english, chinese):
        assert not re.search(r"FILL\.|<<en|<!-- (en|zh)|SOLUTION|HIDDEN", json.dumps(notebook))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_stamp_is_in_the_title_the_set_up_and_each_paper_answer(compiled, language):
    stamp = Stamp("chapter3", 0, compiled.bundle.handout.draw, language)
    cells = sources(compiled.editions[language].student)
    answers = [f"quiz-{n}-answer" for n in range(1, 6)] + ["shapes-answer", "two-tokens-answer"]
    for cell in ("title", "setup", *answers):
        assert find_stamps(cells[cell]) == [stamp]


def test_the_set_up_cell_is_folded_and_a_search_for_an_answer_passes_over_it(compiled):
    [set_up] = (cell for cell in compiled.editions["zh"].student.cells if cell.id == "setup")
    assert (set_up.metadata.jupyter.source_hidden, set_up.metadata.cellView) == (True, "form")
    assert [name for name in [*ANSWER_NAMES.split(), "def ", "..."] if name in set_up.source] == []


def test_a_written_answer_has_a_placeholder_under_its_prompt_and_a_model_in_the_solution(compiled):
    handout = compiled.bundle.handout
    assert list(handout.written_cells) == [f"diagnosis_{n}" for n in range(1, 6)]
    for name, index in handout.written_cells.items():
        item = compiled.bundle.rubric.manual[name]
        prompt, answer = handout.cells["zh"][index - 1 : index + 1]
        assert prompt.source.endswith(item.prompt.zh)
        assert (answer.kind, answer.source) == ("markdown", "_请在此作答，并删去这行提示。_")
        assert item.model_answer.zh.startswith(compiled.editions["zh"].solution.cells[index].source)
        assert f"def {compiled.bundle.probes[name]}(" in item.model_answer.en


def test_the_oral_is_in_the_notebook_and_its_checkpoints_in_the_rubric(compiled):
    text = "\n".join(sources(compiled.editions["en"].student).values())
    for number in range(1, 9):
        item = compiled.bundle.rubric.manual[f"oral_{number}"]
        assert item.prompt.en in text
        assert item.checklist and not item.written


def test_the_solution_of_variant_0_holds_the_review_pages_figures(compiled):
    cells = sources(compiled.editions["en"].solution)
    assert "shape_scores = dict(B=2, H=3, Tq=6, Tk=5)" in cells["shapes-answer"]
    assert "shape_elements = 180" in cells["shapes-answer"]
    assert "hand_masked = [[0.7071, -np.inf], [0, 0.7071]]" in cells["two-tokens-answer"]
    assert "hand_output = [[2, 0], [0.6605, 2.679]]" in cells["two-tokens-answer"]


def test_the_scoring_table_and_the_pass_rule_follow_the_rubric(course):
    course.edit(POINTS, "pass_mark: 8", "pass_mark: 7.5")
    course.edit(POINTS, "minimum: 6", "minimum: 7\n    required: true")
    title = sources(course.compile().editions["en"].student)["title"]
    assert "| Oral | 2 (8 × 0.25) | 7 of 8 complete | a teaching assistant |" in title
    assert "7.5 or more of 10 points" in title
    assert re.findall("minimum of the section “(.*?)”", title) == ["Oral", "Lab"]


def test_a_variant_puts_its_own_numbers_and_items_into_the_notebook(course, compiled):
    retake = course.compile(variant=7)
    given, cells = as_given(retake.variant.given), sources(retake.editions["zh"].student)
    assert (
        f"Tq={given.sizes.Tq}, Tk={given.sizes.Tk}, C={given.sizes.H * given.sizes.D}"
        in cells["shapes-prompt"]
    )
    assert str(given.tokens.V.tolist()) in cells["two-tokens-given"]
    assert "{} & {}".format(*given.tokens.V[1]) in cells["given-tokens"]
    assert cells["quiz-2-prompt"] != sources(compiled.editions["zh"].student)["quiz-2-prompt"]
    assert retake.bundle.seed != compiled.bundle.seed


def test_rewording_keeps_the_draw_and_another_secret_changes_it(course, tmp_path):
    before = course.compile(variant=1)
    option = before.variant.items["hand_counterfactual"].options[0]
    course.edit(BANK, option.text.zh, f"{option.text.zh}啊")
    reworded = course.compile(variant=1)
    assert reworded.variant != before.variant
    assert reworded.bundle.handout.draw == before.bundle.handout.draw
    other = Course(tmp_path / "other", secret="another course keeps another secret").compile(1)
    assert other.bundle.handout.draw != before.bundle.handout.draw
    assert other.bundle.seed != before.bundle.seed


def test_signs_in_a_quiz_item_stay_text(course):
    course.edit(BANK, "The same token occurs", "Is <b>a*b*c</b> [1] $5 or $6? A token occurs")
    prompt = sources(course.compile().editions["en"].student)["quiz-1-prompt"]
    assert "&lt;b>a&#42;b&#42;c&lt;/b> &#91;1&#93; <span>$</span>5" in prompt


def test_a_master_that_was_run_and_lost_its_ids_builds_the_same_every_time(course):
    ran = code("1 + 1", execution_count=3)
    ran.outputs = [nbformat.v4.new_output("stream", text="an answer")]
    course.insert([ran, code("")])
    master = course.master()
    master.nbformat_minor = 4
    for cell in master.cells:
        del cell["id"]
    (course.path / MASTER).write_text(json.dumps(master), encoding="utf-8")
    first, second = (course.compile().editions["en"] for _ in range(2))
    assert first.student == second.student
    assert not any(cell.get("outputs") for cell in first.student.cells + first.solution.cells)


@pytest.mark.parametrize("variant", [-1, 10**9])
def test_a_variant_out_of_range_is_refused(course, variant):
    assert "There is no variant" in course.refusal(lambda: course.compile(variant))
