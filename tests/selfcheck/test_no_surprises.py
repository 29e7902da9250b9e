"""Answers on which the notebook and the grader could disagree. Both must say the same."""

import copy
import sys

import pytest

from attention_grader.selfcheck import older_python
from tests.selfcheck.notebooks import add_cell, as_submitted, edit

ROWS = "assert np.allclose(np.sum(weights, axis=-1), 1), weights"
ROWS_INPUT = "def check_rows_sum_to_one(attention):\n"
STABLE = "    weights = softmax(np.array([1000.0, 1001.0, 1002.0]))"
SCORES = "Q @ np.swapaxes(K, -1, -2) / np.sqrt(Q.shape[-1])"
MASKING = "np.where(causal_mask(*scores.shape[-2:]), scores, -np.inf)"


def first_in(function, *lines):
    return function, function + "".join(f"    {line}\n" for line in (*lines, "return"))


def in_rows(*lines):
    return first_in(ROWS_INPUT, *lines)


def in_stability(*lines):
    return first_in("def check_stable_softmax(softmax):\n", *lines)


SOUND = {
    "pytest": (ROWS, "import pytest; assert weights.sum(-1) == pytest.approx([1, 1])"),
    "exactly as one's own": in_stability(
        "x = 1000 + np.random.rand(50, 9)", "assert np.array_equal(softmax(x), stable_softmax(x))"
    ),
    "a model's size": in_rows(
        "Q, K, V = np.random.default_rng(0).normal(size=(3, 32, 256, 64))",
        "assert np.allclose(attention(Q, K, V)[1].sum(-1), 1)",
    ),
    "the signature": in_rows(
        "import inspect",
        "assert list(inspect.signature(attention).parameters) == ['Q', 'K', 'V', 'causal']",
        "assert np.allclose(attention(*two_tokens())[1].sum(-1), 1)",
    ),
    "errstate": in_stability("with np.errstate(all='raise'): softmax(np.array([1000.0, 0]))"),
    "V all ones": in_rows(
        "assert np.allclose(attention(*two_tokens()[:2], np.ones((2, 1)))[0], 1)"
    ),
    "an import that no answer uses": ("import numpy as np", "import torch\nimport numpy as np"),
    "real plots and files": in_rows(
        "import tempfile, matplotlib.pyplot as plt",
        "with tempfile.TemporaryDirectory() as folder: np.save(f'{folder}/x', plt.cm.Blues(0.5))",
        "assert np.allclose(attention(*two_tokens())[1].sum(-1), 1)",
    ),
    "an import that may fail": (
        "import numpy as np",
        "import numpy as np\ntry:\n    import scipy\nexcept ImportError:\n    scipy = None",
    ),
    "a leftover template": ("print(baseline_output,", "quiz_1 = ...\nprint(baseline_output,"),
    "roots and per cent": ("hand_scaled = [", "hand_scaled = [['4/√2', '80.44%'], [0, 0]]  # ["),
}
# The change, and what both the final check and the feedback must say.
UNSOUND = {
    "masks the unscaled scores": (MASKING, MASKING.replace(" scores,", " Q @ K.mT,"), ""),
    "rounds the output": ("return weights @ V,", "return np.round(weights @ V, 4),", ""),
    "at most four axes": ("    if causal:", "    assert Q.ndim < 5\n    if causal:", "Q.ndim < 5"),
    "SciPy": (
        "    exps = np.exp(",
        "    from scipy import special\n    exps = np.exp(",
        "`scipy` is not there",
    ),
    "float32 back": (
        *in_stability("p = softmax(np.float32([1000, 0]))", "assert p.dtype == np.float32"),
        "`assert p.dtype == np.float32`: AssertionError. There, `p = [1.0, 0.0] (float64)`. The ri",
    ),
    "compares with NaN": (
        *in_stability("if abs(softmax(np.array([1e3, 0])).sum() - 1) > 1e-6: raise ValueError"),
        "every comparison with NaN is false",
    ),
    "other keywords": (
        *in_rows("attention(q=np.eye(2), k=np.eye(2), v=np.eye(2))"),
        "`single_head_attention(Q, K, V, causal=True)`, with exactly these keywords",
    ),
    "a file on one's own computer": (
        *in_rows(f"open({__file__!r})"),
        "Error",
    ),
    "larger than a model": (*in_rows("attention(*np.ones((3, 4000, 1)))"), "too large for a check"),
    "PyTorch's transpose": ("np.swapaxes(K, -1, -2)", "K.transpose(-2, -1)", ""),
    "one batch axis": ("np.swapaxes(K, -1, -2)", "np.transpose(K, (0, 2, 1))", "use `swapaxes`"),
    "dim": ("x.max(axis=axis,", "x.max(dim=axis,", "NumPy's are `axis=` and `keepdims=`"),
    "keepdim": ("keepdims=True))", "keepdim=True))", "NumPy's are `axis=` and `keepdims=`"),
    "masked_fill": (MASKING, "scores.masked_fill(scores > 0, 0)", "`np.where(where, value, a)`"),
}


def changed(both, old, new):
    notebook = copy.deepcopy(both.notebook)
    edit(notebook, old, new)
    return notebook


@pytest.mark.parametrize("name", SOUND)
def test_what_is_sound_passes_both(both, name):
    notebook = changed(both, *SOUND[name])
    faults, remarks = both.final_check(notebook)
    assert (both.lab(notebook).met, faults) == (True, [])
    assert any("In NumPy" in each for each in remarks) == ("no answer uses" in name)


@pytest.mark.parametrize("name", UNSOUND)
def test_what_is_not_fails_both_for_one_reason(both, name):
    old, new, said = UNSOUND[name]
    notebook = changed(both, old, new)
    [fault], remarks = both.final_check(notebook)
    outcomes = [test.result.outcome for test in both.lab(notebook).tests]
    mistakes = {mistake for outcome in outcomes for mistake in outcome.mistakes}
    [told] = {outcome.form_problem.en for outcome in outcomes if outcome.form_problem} | {
        " ".join([mistake.message.en, *(each.value for each in mistake.exhibits)])
        for mistake in mistakes
    }
    assert said in fault and said in told and remarks == []
    assert "transpose" not in name or ("`swapaxes`" in told and "`swapaxes`" in fault)


@pytest.mark.parametrize(
    "answer",
    [
        "quiz_1, quiz_2, quiz_3, quiz_4 = '(c)', '【Ａ】', ' “d”, ', np.array('B')",
        "quiz_1 = 'A?'",
        "quiz_4 = 'AB'",
        "quiz_2 = ['A']",
        "hand_counterfactual = 2",
        "shape_scores, shape_elements = [('B', 2), ('H', 3), ('Tq', 6), ('T_k', 5)], '180'",
        "import collections, decimal; shape_merged = collections.Counter(B=decimal.Decimal(2))",
        "shape_scores = (2, 3, 6, 5)",
        "shape_elements = (180,)",
        "hand_qk, hand_unmasked_weights = np.eye(2)[None], np.matrix('1 2; 3 4')",
        "hand_qk = np.array([['-∞', 1], ['1/3', '2√2']])",
        "hand_qk = range(2), map(float, '12')",
        "hand_weights = [[1, 0], [...]]",
        "hand_unmasked_output = [1, 0, 0]",
        "hand_qk = ...\nhand_output = hand_qk @ np.eye(3)",
    ],
)
def test_both_read_an_answers_form_alike(both, engine, answer):
    notebook = copy.deepcopy(both.notebook)
    add_cell(notebook, answer)
    faults, remarks = both.final_check(notebook)
    findings = engine.grade(as_submitted(notebook))
    told = [test.outcome.form_problem.en for test in findings.tests if test.outcome.form_problem]
    failed = [note.en.partition(" Everything")[0] for note in findings.notes if "Error" in note.en]
    assert faults + remarks == told + failed


def test_it_says_the_same_of_right_and_wrong_answers_on_paper(both):
    notebook = copy.deepcopy(both.notebook)
    letters = "quiz_1 = quiz_2 = quiz_3 = quiz_4 = quiz_5 = hand_counterfactual = 'D'"
    add_cell(notebook, f"{letters}\nshape_scores = dict(Tk=9)\nhand_output = np.ones((2, 2))")
    assert both.final_check(notebook) == both.final_check(both.notebook) == [[], []]


@pytest.mark.parametrize(
    "source",
    [
        'f"{" ".join(parts)}"',
        "f'{x[\"\\n\"]}'",
        "f'{x\n}'",
        "x[*axes, 0]",
        "math.sumprod(x, x)",
        "from itertools import batched",
        "try: pass\nexcept* ValueError: pass",
        "def f[T](x): pass",
    ],
)
def test_syntax_that_python_3_10_lacks_is_refused(both, source):
    with pytest.raises(SyntaxError):
        older_python.parse(source, "cell")
    body = "".join(f"    {line}\n" for line in source.split("\n"))
    notebook = changed(both, "def causal_mask(tq, tk):\n", f"def causal_mask(tq, tk):\n{body}")
    [fault], _ = both.final_check(notebook)
    assert "syntax error" in fault


@pytest.mark.parametrize(
    "source",
    [
        "f\"{' '.join(x)}\\n{y:>{w}}\"",
        "f'''{x['a']}\n{f\"{y}\"}'''",
        "x[(*axes, 0)]",
        "f'{x}' '\\''",
    ],
)
def test_syntax_that_it_has_is_not(source):
    assert older_python.parse(source, "cell").body


def test_checking_leaves_the_kernel_as_it_was(both):
    names = both.kernel(both.notebook)
    np, before = names["np"], (set(names), sys.stdout)
    np.random.seed(5)
    assert names["grader"].check("stability").passed_all
    assert np.random.rand() == np.random.RandomState(5).rand()
    assert (set(names) - {"__warningregistry__"}, sys.stdout) == before


def test_a_failing_public_case_can_be_tried_as_it_says(both):
    names = both.kernel(changed(both, "x.max(axis=axis, keepdims=True)", "x.max()"))
    result = names["grader"].check("stable_softmax")
    [case, advice] = repr(result).split("\n")
    assert not result and "fails on logits far from 0" in case
    with names["np"].errstate(all="ignore"):
        assert names["np"].isnan(eval(advice.split("`")[1], names)).any()
