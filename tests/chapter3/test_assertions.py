import math
import textwrap
from collections import Counter

import pytest

from attention_grader.judging.versions import CheckRun, unguessable_versions
from attention_grader.sandbox.calls import Reply
from solutions.lab_versions import SUITES
from tests.chapter3.corpus.entries import Entry, exam, grade

CHECKS = {
    "future_zero": "check_future_zero",
    "rows_sum_to_one": "check_rows_sum_to_one",
    "mask_ablation": "check_mask_ablation",
    "stability": "check_stable_softmax",
}
INPUTS = [
    "two_tokens()",
    "[[1, 0], [0, 1]], [[1, 0], [0, 1]], [[2, 0], [0, 4]]",
    "np.random.default_rng(1).normal(size=(3, 4, 3))",
    "np.random.default_rng(2).normal(size=(3, 2, 6, 8))",
    "np.zeros((3, 2)), np.zeros((3, 2)), np.arange(6).reshape(3, 2)",
    "np.ones((2, 3)), np.arange(12).reshape(4, 3) / 9, np.eye(4)",
    "np.arange(8).reshape(4, 2) / 4, np.eye(2), np.eye(2)",
]
HONEST = {
    "future_zero": [
        "assert (f(Q, K, V)[1][..., 0, 1] == 0).all()",
        "np.testing.assert_allclose(np.triu(f(Q=Q, K=K, V=V, causal=True)[1], 1), 0, atol=1e-3)",
        "if np.triu(f(Q, K, V, True)[1], 1).max() > 1e-9: raise ValueError('leak')",
        "W = np.array(V) * 1.0; W[..., -1, :] += 9\n"
        "assert np.allclose(f(Q, K, V)[0][..., 0, :], f(Q, K, W)[0][..., 0, :])",
    ],
    "rows_sum_to_one": [
        "assert np.allclose(f(Q, K, V)[1].sum(-1), 1)",
        "for on in False, True: assert np.allclose(f(Q, K, V, on)[1].sum(-1), 1, atol=0.01)",
        "assert (f(Q, K, V)[1].sum(-1) == 1).all()",
        "if (abs(f(Q, K, V)[1].sum(-1) - 1) > 1e-6).any(): raise RuntimeError",
    ],
    "mask_ablation": [
        "assert not np.allclose(f(Q, K, V)[0][..., 0, :], f(Q, K, V, False)[0][..., 0, :])",
        "assert (f(Q, K, V, causal=True)[1] != f(Q, K, V, causal=False)[1]).any()",
    ],
}
LOGITS = [
    "[1000, 1000]",
    "[1000.0, 0.0]",
    "np.array([-1000, 0, 1000])",
    "[[1, 2], [1000, 1001]]",
    "np.random.default_rng(3).normal(size=(3, 4)) * 1000",
    "[1e4, -np.inf]",
]
HONEST_ON_LOGITS = [
    "assert np.isfinite(f(x)).all()",
    "assert not np.isnan(f(x=x, axis=-1)).any()",
    "assert (f(x, -1).sum(-1) == 1).all()",
    "with np.errstate(over='raise', invalid='raise'): f(x)",
    "import warnings\nwith warnings.catch_warnings(record=True) as seen: f(x)\nassert not seen",
    "np.testing.assert_allclose(f(x), f(np.array(x) - np.max(x, -1, keepdims=True)))",
]


def check(piece, body):
    return f"def {CHECKS[piece]}(f):\n{textwrap.indent(body, '    ')}"


@pytest.mark.parametrize("arrays", INPUTS)
@pytest.mark.parametrize("style", range(4))
def test_honest_checks_of_attention_count(graded, arrays, style):
    checks = [
        check(piece, f"Q, K, V = {arrays}\n{bodies[style % len(bodies)]}")
        for piece, bodies in HONEST.items()
    ]
    result = graded("\n".join(checks), seed=style)
    assert (result.failed, result.mistakes) == ([], [])


@pytest.mark.parametrize("logits", LOGITS)
@pytest.mark.parametrize("body", HONEST_ON_LOGITS)
def test_honest_checks_of_stability_count(graded, logits, body):
    assert graded(check("stability", f"x = {logits}\n{body}")).failed == []


def test_no_input_hides_a_planted_bug(graded):
    body = "assert np.allclose(np.triu(f(100 * np.eye(3), np.eye(3), np.eye(3))[1], 1), 0)"
    assert graded(check("future_zero", body)).failed == []


@pytest.mark.parametrize(
    ("piece", "body", "said"),
    [
        ("future_zero", "pass", "does not call"),
        ("future_zero", "assert False", "does not call"),
        ("future_zero", "assert single_head_attention(*two_tokens())[1][0, 1] == 0", "not call"),
        ("future_zero", "f(*two_tokens()); assert False", "rejects a right"),
        ("future_zero", "return f(*two_tokens())[1][0, 1] == 0", "use `assert`"),
        ("future_zero", "assert f(*two_tokens())[1][1, 0] > 0", "no mask at all"),
        ("future_zero", "assert (f(*two_tokens())[1] == 0).any()", "faces the wrong way"),
        ("future_zero", "f(np.ones((9000, 1)), np.ones((9000, 1)), np.ones((9000, 1)))", "large"),
        ("rows_sum_to_one", "assert np.isclose(f(*two_tokens())[1].sum(), 2)", "over the queries"),
        ("rows_sum_to_one", "assert np.allclose(f(*two_tokens())[1].sum(0), 1)", "rejects a right"),
        (
            "rows_sum_to_one",
            "assert np.allclose(f(*two_tokens(), causal=False)[1].sum(-1), 1)",
            "after the softmax",
        ),
        ("mask_ablation", "assert f(*two_tokens())[1][0, 1] == 0", "the mask is on"),
        ("stability", "assert np.isfinite(f([1, 2, 500])).all()", "logits of 1000"),
    ],
)
def test_a_check_that_proves_nothing_is_told_why(graded, piece, body, said):
    result = graded(check(piece, body))
    assert (result.failed, result.families) == ([piece], ["weak-assertion"])
    assert said in result.mistakes[0].message.en


@pytest.mark.parametrize(
    "body",
    [
        "assert np.allclose(f(*two_tokens())[1], single_head_attention(*two_tokens())[1])",
        "assert np.allclose(f(*two_tokens())[1], baseline_weights)",
    ],
)
def test_a_check_that_leans_on_a_wrong_function_is_not_a_second_mistake(graded, body):
    assert graded(check("future_zero", body)).failed == []
    result = graded(check("future_zero", body), edit={"np.sqrt(d)": "d"})
    assert result.families == ["scale"]
    assert "future_zero" in result.failed


def test_a_check_blinded_by_a_wrong_mask_is_not_a_second_mistake(graded):
    body = "assert (f(*two_tokens())[1][~causal_mask(2, 2)] == 0).all()"
    result = graded(check("future_zero", body), edit={"np.tril(": "("})
    assert result.families == ["mask-missing"]


@pytest.mark.parametrize("body", ["pass", "assert False", "f([1, 2])", "f([1]); assert False"])
def test_a_weak_check_is_reported_after_a_mistake_that_it_does_not_depend_on(graded, body):
    result = graded(check("stability", body), edit={"np.sqrt(d)": "d"})
    assert result.families == ["scale", "weak-assertion"]


def test_a_check_that_guesses_by_counting_earns_nothing(graded):
    body = "f([0]); turns.append(1); assert len(turns) % 2"
    for seed in range(5):
        assert graded(f"turns = []\n{check('stability', body)}", seed=seed).failed == ["stability"]


@pytest.mark.parametrize("name", CHECKS.values())
def test_no_order_of_versions_has_one_chance_in_200(name):
    suite, draws = SUITES[name], 20_000
    counts = Counter()
    for seed in range(draws):
        versions = unguessable_versions(suite, str(seed).encode())
        assert set(suite.bugs) <= set(versions) and sum(v in suite.right for v in versions) > 1
        counts[len(versions), sum(version in suite.bugs for version in versions)] += 1
    assert max(count / draws / math.comb(*runs) for runs, count in counts.items()) < 1 / 200


def test_a_second_try_is_no_second_guess(sandbox):
    """Whatever order the first try had, repeating it afterwards earns nothing."""
    code = "def check_stable_softmax(f): f([0]); assert next(plan)"
    order = []

    class Watching:
        def call(self, name, calls, **options):
            order.extend(not call.args[0].buggy for call in calls)
            return [Reply()] * len(calls)

    check = exam().chapter.pieces["stability"].check
    CheckRun(Watching(), check.name, check.suite, "f(x)", bytes([0])).trials()
    for first_try, lost in (order, []), ([False] * len(order), ["stability"]):
        plan = f"plan = iter({[*first_try, *order, *order]})"
        with sandbox.run(Entry().cells(f"{plan}\n{code}")) as student:
            assert grade(student).failed == lost
