"""Feedback on the built assignment, where the findings come from the real checks."""

import json
import re

import pytest

from attention_grader.intake.collect import single
from attention_grader.intake.models import Person
from tests.feedback.reading import visible
from tests.records import marks, write_files
from tests.submitting import grade_upload, summary

DIVIDED_BY_D = {r"np\.sqrt\(Q\.shape\[-1\]\)": "Q.shape[-1]"}
EMPTY_CHECK = {r"assert not np\.allclose\(masked.*": "pass"}
WRONG_ON_PAPER = {
    r'(quiz_\d|hand_counterfactual) = "(.)"': lambda m: f'{m[1]} = "{"B" if m[2] == "A" else "A"}"',
    r"H=3, Tq=6": "Tq=6, H=3",
    r"shape_elements = \d+": "shape_elements = 60",
    r"(hand_scaled|hand_weights) = .*": r"\1 = [[0.5, 0], [0, 0.5]]",
}


@pytest.fixture
def feedback_on(dist, engine, rubric, tmp_path):
    """The results and the page of the solution notebook after some substitutions."""

    def grade(edits, language="en"):
        notebook = json.loads((dist / f"solution/chapter3-{language}.ipynb").read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
            for pattern, new in edits.items():
                cell["source"] = re.sub(pattern, new, cell["source"])
        path = tmp_path / "chapter3.ipynb"
        path.write_text(json.dumps(notebook), encoding="utf-8")
        findings = grade_upload(engine, single(path))
        write_files(tmp_path, rubric, Person("s"), findings, marks(0, 0))
        results = json.loads((tmp_path / "s/results.json").read_bytes())
        return results, (tmp_path / "s/feedback.html").read_text(encoding="utf-8")

    return grade


@pytest.mark.parametrize("lab", [{}, DIVIDED_BY_D, EMPTY_CHECK])
def test_resubmitting_with_other_paper_answers_shows_nothing_new(feedback_on, lab):
    right, _ = feedback_on(lab)
    wrong, _ = feedback_on(lab | WRONG_ON_PAPER)
    assert summary(right)["sections"]["lab"]["met"] == (not lab)
    assert wrong["score"] < right["score"] - 3
    assert visible(wrong) == visible(right)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_checkpoint_of_the_real_rubric_reaches_a_student(feedback_on, rubric, language):
    results, page = feedback_on(DIVIDED_BY_D | WRONG_ON_PAPER, language)
    shown = json.dumps(results, ensure_ascii=False) + page
    oral = [item for item in rubric.manual.values() if not item.written]
    assert all(item.title[language] in shown for item in oral)
    assert [point for item in oral for point in item.checklist if point[language] in shown] == []
