"""The notebooks in a real Jupyter kernel, as a student and an instructor run them."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from attention_grader.compiling.course import init
from attention_grader.compiling.dist import build
from attention_grader.intake.collect import single
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from tests.compiling.courses import MASTER
from tests.selfcheck.notebooks import add_cell, edit, filled_in, final_check, number_of, run
from tests.submitting import grade_upload

# A student's kernel has none of the grader's own libraries.
WITHOUT_OURS = """
import sys
sys.modules.update(dict.fromkeys(["attention_grader", "otter", "msgspec", "yaml", "nbformat"]))
"""
AS_COLAB = """
import json, sys, types
message = types.ModuleType("google.colab._message")
message.blocking_request = lambda request, timeout_sec: {{"ipynb": json.loads({notebook!r})}}
sys.modules.update({{"google.colab": message, "google.colab._message": message, "google": message}})
"""


def checks(notebook):
    cells = [cell for cell in notebook.cells if cell.source.startswith("grader.check(")]
    return [cell.outputs[0].data["text/plain"] for cell in cells]


def test_a_renamed_notebook_passes_and_its_saved_file_earns_full_marks(dist, engine, tmp_path):
    notebook = filled_in(dist, "zh")
    notebook.cells.insert(0, new_code_cell(WITHOUT_OURS))
    nbformat.write(notebook, tmp_path / "作业 3 (1).ipynb")
    nbformat.write(filled_in(dist, "zh", filled=False), tmp_path / "chapter3-zh.ipynb")
    outputs = run(notebook, tmp_path)
    assert [result[0] for result in checks(notebook)] == ["✓"] * 20
    assert "passed" not in "".join(checks(notebook))
    assert "image/png" in outputs["heatmap"][0].data
    passed, said = final_check(outputs)
    assert passed and said.endswith("上传 作业 3 (1).ipynb。") and "留意" not in said
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".ipynb"] * 2

    nbformat.write(notebook, tmp_path / "saved.ipynb")
    findings = grade_upload(engine, single(tmp_path / "saved.ipynb"))
    assert score(engine.bundle.rubric, findings, Marks()).total == 6
    assert (findings.language, findings.notes, len(findings.written)) == ("zh", (), 5)


def test_the_blank_notebook_runs_to_the_end_and_is_told_all_that_is_missing(dist, engine, tmp_path):
    notebook = filled_in(dist, filled=False)
    nbformat.write(notebook, tmp_path / "blank.ipynb")
    passed, said = final_check(run(notebook, tmp_path))
    assert [result[0] for result in checks(notebook)] == ["✗"] * 20
    assert not passed and said.count("5.3 Very low loss") == 1
    asked = set(engine.bundle.handout.answer_names) - {"baseline_output", "baseline_weights"}
    assert {name for name in asked if said.count(f"`{name}` (cell") != 1} == set()


def test_on_colab_the_open_notebook_is_checked_without_a_file(dist, tmp_path):
    notebook = filled_in(dist)
    notebook.cells[number_of(notebook, "diagnosis-2-prompt")].source = ""
    notebook.cells.insert(0, new_code_cell(AS_COLAB.format(notebook=json.dumps(notebook))))
    passed, said = final_check(run(notebook, tmp_path))
    assert not passed and "1. No written answer for: 5.2 Rows" in said and "2." not in said


def test_without_a_saved_copy_the_cells_that_ran_are_checked(dist, tmp_path):
    notebook = filled_in(dist)
    nbformat.write(notebook, tmp_path / "yesterday.ipynb")
    edit(notebook, "return weights @ V,", "return np.round(weights @ V, 4),")
    add_cell(notebook, "import scipy\n%time np.seterr(all='raise')\nstate = np.random.rand()")
    passed, said = final_check(run(notebook, tmp_path))
    assert not passed and "1. `single_head_attention` fails on a plain input" in said
    assert "- Cell [" in said and "`scipy` is not there" in said and "not checked" in said
    assert said.count("fails on") == "".join(checks(notebook)).count("fails on") == 1


def test_in_vs_code_a_saved_edit_that_was_never_run_counts(dist, tmp_path):
    notebook, saved = filled_in(dist), filled_in(dist)
    cell = add_cell(saved, "two_tokens = None")
    nbformat.write(saved, tmp_path / "edited")
    as_vs_code = "import shutil\n__vsc_ipynb_file__ = shutil.copy('edited', 'work.ipynb')"
    add_cell(notebook, as_vs_code)
    passed, said = final_check(run(notebook, tmp_path))
    assert not passed and f"1. Cell {cell}, `two_tokens = None`: this replaces" in said


def test_a_module_of_ones_own_is_used_and_must_be_uploaded_too(dist, tmp_path):
    notebook = filled_in(dist)
    (tmp_path / "mine.py").write_text("from numpy import exp\n", encoding="utf-8")
    edit(notebook, "    exps = np.exp(", "    import mine\n    exps = mine.exp(")
    passed, said = final_check(run(notebook, tmp_path))
    assert passed and "You MUST upload mine.py with it" in said


def test_cells_below_the_final_check_count_and_a_backup_is_not_taken_for_it(dist, tmp_path):
    notebook = filled_in(dist)
    notebook.cells += [new_code_cell("scratch = 1"), new_code_cell("causal_mask = np.tri(4)")]
    add_cell(notebook, "note = 'only in my copy'")
    nbformat.write(notebook, tmp_path / "renamed.ipynb")
    nbformat.write(filled_in(dist), tmp_path / "backup.ipynb")
    passed, said = final_check(run(notebook, tmp_path))
    assert not passed and f"1. Cell {len(notebook.cells)}, `causal_mask = np.tri(4)`" in said


def test_the_master_itself_runs(tmp_path):
    init(tmp_path)
    outputs = run(nbformat.read(tmp_path / MASTER, 4), tmp_path / "assignment")
    assert "0.33023" in outputs["baseline-answer"][0].text


@pytest.mark.parametrize("template", ["multi-head", "blank"])
def test_another_templates_master_runs_and_its_solution_passes(tmp_path, template):
    init(tmp_path, template)
    run(nbformat.read(tmp_path / f"assignment/{template}.ipynb", 4), tmp_path / "assignment")
    build(tmp_path, tmp_path / "dist")
    notebook = filled_in(tmp_path / "dist", "zh", template)
    assert final_check(run(notebook, tmp_path))[0]
    answers = sum(cell.id.endswith("-answer") for cell in notebook.cells)
    assert [result[0] for result in checks(notebook)] == ["✓"] * answers
