"""The search for secrets finds each kind, wherever in a student file it is."""

import copy
import json

import pytest
from nbformat.v4 import new_notebook

from attention_grader.compiling.proofs.leaks import check_no_leaks, secrets_of
from attention_grader.errors import UserError
from tests.compiling.courses import code, markdown

COURSE_SECRET = "5ec2e7" * 10

LEAKS = {
    "a line of the solution of single_head_attention": lambda c: (
        "scores=Q@np.swapaxes(K,-1,-2)/np.sqrt(Q.shape[-1])"
    ),
    "a hidden test of quiz_2": lambda c: 'def test_quiz_2(chapter): return chapter.quiz("quiz_2")',
    "the key of quiz_1": lambda c: "quiz_1='C'",
    "the key of shape_elements": lambda c: "shape_elements = 180",
    "the key of shape_scores": lambda c: "like dict(B=2, H=3, Tq=6, Tk=5)",
    "the key of hand_unmasked_output": lambda c: "expect [1.3395, 1.321]",
    "an explanation of item": lambda c: c.variant.items["quiz_3"].options[1].explanation.zh,
    "the model answer of oral_4": lambda c: c.bundle.rubric.manual["oral_4"].model_answer.en,
    "the model answer of diagnosis_3": lambda c: c.bundle.rubric.manual[
        "diagnosis_3"
    ].model_answer.zh.splitlines()[1][3:],
    "a checkpoint of oral_3": lambda c: c.bundle.rubric.manual["oral_3"].checklist[0].zh,
    "the seed": lambda c: c.bundle.seed,
    "the content of .course-secret": lambda c: COURSE_SECRET,
}


@pytest.fixture(scope="module")
def secrets(compiled):
    editions = compiled.editions.values()
    return secrets_of(compiled.bundle, compiled.variant, editions, COURSE_SECRET.encode())


@pytest.mark.parametrize("what", LEAKS)
def test_each_kind_of_secret_is_found_and_placed(compiled, secrets, what):
    notebook = copy.deepcopy(compiled.editions["en"].student)
    notebook.cells.insert(6, markdown(f"A hint: {LEAKS[what](compiled)}"))
    with pytest.raises(UserError, match=f"handout would show students {what}.* in cell 7") as found:
        check_no_leaks({"handout": notebook}, secrets)
    assert COURSE_SECRET not in str(found.value)


def test_hidden_tests_in_the_metadata_are_found(compiled, secrets):
    notebook = new_notebook(metadata=compiled.editions["zh"].solution.metadata)
    with pytest.raises(UserError, match=r"a hidden test .* in the public tests of baseline"):
        check_no_leaks({"handout": notebook}, secrets)


def test_escaped_text_in_a_practice_notebook_is_found(compiled, secrets):
    cards = json.dumps([{"back": LEAKS["a checkpoint of oral_3"](compiled)}])
    with pytest.raises(UserError, match="practice would show students a checkpoint"):
        check_no_leaks({"practice": new_notebook(cells=[code(f"cards = {cards}")])}, secrets)


def test_lines_that_a_solution_shares_with_everyone_are_no_leak(secrets):
    shared = "_, weights = attention(*two_tokens(), causal=True)\nreturn weights @ V, weights"
    notebook = new_notebook(cells=[code(shared)])
    assert check_no_leaks({"handout": notebook}, secrets) is None
