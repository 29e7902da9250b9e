"""The notebooks in a real Jupyter kernel, as a student and an instructor run them."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from attention_grader.compiling.course import init
from attention_grader.compiling.dist import build
from attention_grader.intake.collect import single
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from tests.compiling.courses import MASTER

# Otter knows Colab by the class of its shell, and the notebook by the module.
PRETEND_COLAB = """
import sys, types
type(get_ipython()).__module__ = "google.colab._shell"
sys.modules["google.colab"] = types.ModuleType("google.colab")
"""
PASSED = "All test cases passed!"


def filled_in(dist, language):
    notebook = nbformat.read(dist / f"student/chapter3-{language}.ipynb", 4)
    solution = nbformat.read(dist / f"solution/chapter3-{language}.ipynb", 4)
    answers = {cell.id: cell.source for cell in solution.cells}
    for cell in notebook.cells:
        if "otter_answer_cell" in cell.metadata.get("tags", ()):
            cell.source = answers[cell.id]
    return notebook


def run(notebook, folder):
    """Run every cell. An exception in any of them fails the test."""
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    return {cell.id: cell.get("outputs") for cell in notebook.cells}


def checks(notebook):
    cells = [cell for cell in notebook.cells if cell.source.startswith("grader.check(")]
    assert len(cells) == 20
    return [cell.outputs[0].data["text/plain"] for cell in cells]


def test_a_renamed_notebook_passes_its_public_tests_and_its_export_earns_full_marks(
    dist, engine, rubric, tmp_path
):
    notebook = filled_in(dist, "zh")
    nbformat.write(notebook, tmp_path / "作业 3 (1).ipynb")
    (tmp_path / "practice-zh.ipynb").write_bytes((dist / "student/practice-zh.ipynb").read_bytes())
    outputs = run(notebook, tmp_path)
    assert [result for result in checks(notebook) if PASSED not in result] == []
    assert "image/png" in outputs["heatmap"][0].data

    [export] = tmp_path.glob("作业 3 (1)_*.zip")
    findings = engine.grade_submission(single(export))
    assert score(rubric, findings, Marks()).total == 6
    assert (findings.language, findings.notes) == ("zh", ())
    assert sorted(findings.written) == [f"diagnosis_{number}" for number in range(1, 6)]


def test_on_colab_the_public_tests_work_without_a_notebook_file(dist, tmp_path):
    notebook = filled_in(dist, "en")
    notebook.cells.insert(0, new_code_cell(PRETEND_COLAB))
    notebook.cells.append(new_code_cell("grader.interpreter.name", id="interpreter"))
    outputs = run(notebook, tmp_path)
    assert outputs["interpreter"][0].data["text/plain"] == "'COLAB'"
    assert [result for result in checks(notebook) if PASSED not in result] == []
    assert "Download this notebook" in outputs["export"][0].text


def test_the_blank_notebook_runs_to_the_end_and_passes_no_check(dist, tmp_path):
    notebook = nbformat.read(dist / "student/chapter3-en.ipynb", 4)
    run(notebook, tmp_path)
    assert [result for result in checks(notebook) if PASSED in result] == []


def test_the_master_itself_runs_and_exports_nothing(tmp_path):
    init(tmp_path)
    outputs = run(nbformat.read(tmp_path / MASTER, 4), tmp_path / "assignment")
    assert "0.33023" in outputs["baseline-answer"][0].text
    assert not list(tmp_path.rglob("*.zip"))


@pytest.mark.parametrize("template", ["multi-head", "blank"])
def test_another_templates_master_runs_and_its_solution_passes_the_public_tests(tmp_path, template):
    init(tmp_path, template)
    run(nbformat.read(tmp_path / f"assignment/{template}.ipynb", 4), tmp_path / "assignment")
    build(tmp_path, tmp_path / "dist")
    solution = nbformat.read(tmp_path / f"dist/solution/{template}-zh.ipynb", 4)
    notebook = nbformat.read(tmp_path / f"dist/student/{template}-zh.ipynb", 4)
    answers = {cell.id: cell.source for cell in solution.cells if cell.id.endswith("-answer")}
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    outputs = run(notebook, tmp_path)
    results = [str(outputs[c.id]) for c in notebook.cells if c.source.startswith("grader.check(")]
    assert len(results) == len(answers) and all("passed!" in result for result in results)
    assert not any("failed" in result for result in results)
