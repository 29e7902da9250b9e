"""The public tests, run by Otter: each shows its own clause, and none tells the key."""

import numpy as np
import pytest
from otter.test_files import ExceptionTestFile

from attention_grader.intake.models import Cell, Notebook
from tests.chapter3.corpus.entries import entries

# The public test that must object, and the change to the solution that provokes it.
BREACHES = {
    "softmax_values": ("exps = np.exp(", "exps = np.exp2("),
    "softmax_axes": ("exps.sum(axis=axis", "exps.sum(axis=-1"),
    "softmax_default_axis": ("(x, axis=-1):", "(x, axis=0):"),
    "softmax_extremes": ("x.max(axis=axis, keepdims=True)", "x.max()"),
    "softmax_minus_infinity": (
        "x = np.asarray(x, dtype=float)",
        "x = np.where(x == -np.inf, 0, x)",
    ),
    "softmax_integers": ("x = np.asarray(x, dtype=float)", "x = x.copy(); x /= 1"),
    "softmax_no_side_effects": ("exps = np.exp(x - x", "x -= 1; exps = np.exp(x - x"),
    "mask_type": ("return np.arange(tk)", "return np.tri(tq, tk)  #"),
    "mask_pattern": ("[None, :] <= ", "[None, :] >= "),
    "mask_unequal_sizes": ("np.arange(tq)[:, None]", "np.arange(tq)[:, None] + max(tk - tq, 0)"),
    "mask_no_side_effects": (
        "def causal_mask(tq, tk):",
        "def causal_mask(tq, tk, held=np.zeros((256, 256), bool)):\n"
        "    held[:] = False; held[:tq, :tk] = np.tri(tq, tk); return held[:tq, :tk]",
    ),
    "attention_shapes": ("return weights @ V, weights", "return weights, weights @ V"),
    "attention_scale": ("np.sqrt(Q.shape[-1])", "Q.shape[-1]"),
    "attention_is_causal_by_default": ("V, causal=True):", "V, causal=False):"),
    "attention_output": ("return weights @ V,", "return weights**2 @ V,"),
    "attention_leading_axes": ("np.swapaxes(K, -1, -2)", "K.T"),
    "attention_extremes": ("scores, -np.inf)", "scores, -1e4)"),
    "attention_large_scores": ("stable_softmax(scores)", "stable_softmax(scores.clip(max=50))"),
    "attention_integers": (
        "(np.asarray(part, dtype=float)",
        "(np.divide(part, 1, out=part.copy())",
    ),
    "attention_no_side_effects": ("    weights = stable_s", "    Q *= 2; weights = stable_s"),
    "baseline_is_your_own": ("(*two_tokens())[1]", "(*two_tokens(), causal=False)[1]"),
    "future_zero_accepts": ("k=1) == 0", "k=0) == 0"),
    "future_zero_no_mask": ("np.triu(weights, k=1) == 0", "weights >= 0"),
    "future_zero_wrong_way": ("np.triu(weights, k=1) == 0", "np.any(weights == 0)"),
    "rows_accepts": ("np.sum(weights, axis=-1)", "np.sum(weights, axis=0)"),
    "rows_unnormalised": ("np.sum(weights, axis=-1), 1", "np.sum(weights, axis=-1) > 0.9, 1"),
    "rows_masked_late": ("np.sum(weights, axis=-1)", "np.sum(weights[-1])"),
    "rows_over_queries": ("np.sum(weights, axis=-1), 1", "np.sum(weights), 2"),
    "ablation_accepts": ("masked[0], unmasked[0]", "masked[1], unmasked[1]"),
    "ablation_flag_does_nothing": ("assert not np.allclose(masked[0], unmasked[0])", "masked"),
    "stability_accepts": ("np.isfinite(weights)", "weights == 0"),
    "stability_overflow": ("[1000.0, 1001.0, 1002.0]", "[100.0, 101.0, 102.0]"),
    "probe_residual_form": ("result = residual(x, heads, W_o)", "result = x + heads @ W_o"),
}


@pytest.fixture(scope="module")
def solution(compiled):
    cells = compiled.editions["en"].solution.cells
    wanted = (c for c in cells if c.id.endswith(("-answer", "-given")) and c.cell_type == "code")
    lines = "\n".join(cell.source for cell in wanted).splitlines()
    return "\n".join(line for line in lines if not line.startswith(("check_", "print")))


@pytest.fixture(scope="module")
def objections(compiled):
    """Run code, and name the public tests that fail on it."""
    tests = compiled.editions["en"].student.metadata.otter.tests.values()
    files = [ExceptionTestFile.from_string(source) for source in tests]

    def run(source):
        names = {"np": np}
        with np.errstate(all="ignore"):
            exec(source, names)
            for file in files:
                file.run(names)
        results = (result for file in files for result in file.test_case_results)
        return {r.test_case.body.test_func.__name__[5:] for r in results if not r.passed}

    return run


@pytest.mark.parametrize("clause", BREACHES)
def test_a_breach_of_a_clause_fails_that_clauses_test(solution, objections, clause):
    old, new = BREACHES[clause]
    assert old in solution
    assert clause in objections(solution.replace(old, new, 1))


def test_every_right_style_of_the_corpus_passes(solution, objections):
    failed = {entry.name: objections(f"{solution}\n{entry.source}") for entry in entries("right")}
    assert len(failed) >= 30
    assert {name: tests for name, tests in failed.items() if tests} == {}


def test_wrong_paper_answers_in_any_allowed_form_pass(solution, objections):
    wrong = """
from fractions import Fraction
quiz_1, quiz_2, quiz_3, quiz_4, quiz_5, hand_counterfactual = "a", " B. ", "Ｃ", "d。", "A", "B"
shape_scores, shape_merged, shape_elements = dict(tk=9), {"H * D": np.int64(1)}, 7
hand_qk, hand_scaled = np.matrix(np.ones((2, 2))), ((Fraction(1, 2), 9), (9, 9))
hand_masked, hand_unmasked_output = [["-∞", 1], ["-inf", -1e4]], np.zeros(2)
"""
    assert objections(solution + wrong) == set()


@pytest.mark.parametrize(
    "answer",
    [
        "quiz_1, quiz_2, quiz_3, quiz_4 = '(c)', '【Ａ】', ' “d”, ', np.array('B')",
        "shape_scores = dict(B=2, H=3, T_q=6, T_k=5)",
        "shape_merged, shape_q_packed = dict(B=2, Tq=6, HD=12), {'b': 2, 'tq': 6.0, 'D×H': '12'}",
        "shape_scores, shape_elements = [('B', 2), ('H', 3), ('Tq', 6), ('Tk', 5)], '180'",
        "hand_qk, hand_unmasked_weights = np.eye(2)[None], [[0.67, 0.33], [0.33, 0.67]]",
    ],
)
def test_no_public_test_objects_to_a_form_that_earns_full_marks(
    solution, objections, engine, answer
):
    source = f"import numpy as np\n{solution}\n{answer}"
    findings = engine.grade(Notebook("answers", "en", (Cell("code", source),)))
    assert {test.outcome.credit for test in findings.tests} == {1}
    assert objections(source) == set()


@pytest.mark.parametrize(
    ("answer", "objection"),
    [
        ("quiz_4 = 'AB'", "quiz_4_form"),
        ("hand_counterfactual = 2", "hand_counterfactual_form"),
        ("shape_scores = (2, 3, 6, 5)", "shapes_form"),
        ("shape_merged = dict(batch=2)", "shapes_form"),
        ("shape_elements = (180,)", "elements_form"),
        ("hand_weights = [[1, 0], [...]]", "matrices_form"),
        ("hand_unmasked_output = [1, 0, 0]", "rows_form"),
        ("quiz_2 = ['A']", "quiz_2_form"),
    ],
)
def test_a_malformed_paper_answer_is_pointed_out(solution, objections, answer, objection):
    assert objections(f"{solution}\n{answer}") == {objection}
