import msgspec
import pytest

from attention_grader.sandbox.host import Sandbox
from solutions.paper.given import TwoTokens
from tests.chapter3.corpus.entries import BASE, Entry, entries, grade
from tests.sandbox.fake_clock import PRELUDE, FakeClock

ALL_FIVE = ["baseline", "future_zero", "rows_sum_to_one", "mask_ablation", "stability"]
DIVIDED_BY_D = {"np.sqrt(d)": "d"}
BLANK = """
def stable_softmax(x, axis=-1): ...
def causal_mask(tq, tk): ...
def single_head_attention(Q, K, V, causal=True): ...
def check_future_zero(attention): ...
def check_rows_sum_to_one(attention): ...
def check_mask_ablation(attention): ...
def check_stable_softmax(softmax): ...
baseline_output = baseline_weights = ...
"""


def test_a_wrong_scale_costs_two_pieces_and_is_one_mistake(graded):
    result = graded(edit=DIVIDED_BY_D)
    assert result.failed == ["baseline", "mask_ablation"]
    [mistake] = result.mistakes
    assert "divided by 4, which is D" in mistake.message.en
    assert "√D = 2" in mistake.message.en and "√D = 2" in mistake.message.zh


def test_a_divisor_close_to_the_root_is_shown_with_enough_digits(graded):
    [mistake] = graded(edit={"np.sqrt(d)": "np.sqrt(d + 1e-3)"}).mistakes
    assert "divided by 2.00025;" in mistake.message.en


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ({"(scores, axis=-1)": "(scores, axis=-2)"}, "each column sums to 1"),
        ({"weights @ V": "scores @ V"}, "by the scores"),
        ({"weights @ V": "weights * V"}, "entry by entry"),
        ({"weights @ V": "np.dot(weights, V)"}, "not for a batch"),
    ],
)
def test_a_usual_mistake_is_told_in_its_own_words(graded, edit, said):
    [mistake] = graded(edit=edit).mistakes
    assert said in mistake.message.en


def test_an_exception_is_quoted_once(graded):
    result = graded(edit={"np.swapaxes(K, -1, -2)": "K.transpose(0, 2, 1)"})
    [mistake] = result.mistakes
    assert "ValueError" in mistake.exhibits[1].value and "ValueError" not in mistake.message.en
    assert result.outcomes["baseline"].form_problem is None


def test_a_mistake_is_shown_on_one_query_and_two_keys(graded):
    [mistake] = graded(edit=DIVIDED_BY_D).mistakes
    given, found, expected = (exhibit.value for exhibit in mistake.exhibits)
    assert given.count("[") == 2 + 3 + 3
    assert found != expected and "weights" in found


@pytest.mark.parametrize(
    ("edit", "failed"),
    [
        ({"np.exp(shifted)": "np.exp(x)"}, ["stability"]),
        ({"-np.inf": "-1e4"}, ["future_zero"]),
        ({", dtype=bool": ""}, ["future_zero"]),
        ({"if causal:": "if True:"}, ["mask_ablation"]),
        ({"axis=axis": "axis=-1"}, ["rows_sum_to_one", "stability"]),
        ({"if causal:": "if False:"}, ["baseline", "future_zero", "mask_ablation"]),
    ],
)
def test_a_mistake_costs_only_the_properties_that_it_breaks(graded, edit, failed):
    assert graded(edit=edit).failed == failed


def test_each_piece_is_told_the_mistake_that_cost_it(graded):
    result = graded(edit={**DIVIDED_BY_D, "-np.inf": "-1e4"})
    assert result.families == ["scale", "mask-application"]
    assert result.outcomes["future_zero"].mistakes == (result.mistakes[1],)


@pytest.mark.parametrize("source", [BLANK, "pass"])
def test_an_untouched_lab_earns_nothing_and_names_what_is_missing(sandbox, source):
    with sandbox.run({1: source}) as student:
        result = grade(student)
    assert result.failed == ALL_FIVE
    assert result.mistakes == []
    assert "baseline_output" in result.outcomes["baseline"].form_problem.en
    assert "causal_mask" in result.outcomes["future_zero"].form_problem.en
    assert "check_stable_softmax" in result.outcomes["stability"].form_problem.zh


def test_a_deleted_helper_is_named_once(graded):
    result = graded("del causal_mask")
    assert "causal_mask" in result.outcomes["future_zero"].form_problem.en
    assert (result.families, len(result.slips)) == ([], 1)
    assert "stability" not in result.failed


def test_baseline_values_rounded_to_four_decimals_count(graded):
    last = (
        "baseline_weights = [[1, 0], [0.3302, 0.6698]]\nbaseline_output = ((2, 0), (0.6605, 2.679))"
    )
    assert graded(last).failed == []


@pytest.mark.parametrize(
    ("last", "family"),
    [
        ("baseline_output, baseline_weights = baseline_weights, baseline_output", "interface"),
        (
            "baseline_output, baseline_weights = single_head_attention(*two_tokens(), False)",
            "mask-missing",
        ),
        ("baseline_output = baseline_output * np.nan", "unknown"),
    ],
)
def test_wrong_baseline_values_from_a_right_function_are_a_mistake(sandbox, graded, last, family):
    with sandbox.run({1: Entry().source, 2: f"{BASE['evidence']}{last}"}) as student:
        result = grade(student)
    assert (result.failed, result.families) == (["baseline"], [family])
    in_a_later_cell = graded(last)
    assert (in_a_later_cell.failed, in_a_later_cell.families) == (["baseline"], [])
    assert [slip.en[:7] for slip in in_a_later_cell.slips] == ["Cell 3,"]


def test_the_baseline_is_judged_on_the_variants_tokens(sandbox):
    tokens = TwoTokens(Q=((1, 2), (0, 1)), K=((2, 0), (1, 1)), V=((3, 1), (0, 5)))
    arrays = f"map(np.array, {(tokens.Q, tokens.K, tokens.V)})"
    for last, failed in (
        ("", ["baseline"]),
        (f"baseline_output, baseline_weights = single_head_attention(*{arrays})", []),
    ):
        with sandbox.run(Entry().cells(last)) as student:
            assert grade(student, tokens=tokens).failed == failed


def test_heatmaps_set_the_students_weights_beside_the_expected_ones(graded):
    found, expected = graded(edit={"if causal:": "if False:"}).outcomes["baseline"].heatmaps
    assert len(found.rows) == len(expected.rows) > 2
    assert found.rows[0][1] > 0 == expected.rows[0][1]
    found, _ = graded(edit={"-np.inf": "np.nan"}).outcomes["baseline"].heatmaps
    assert found.rows[0][0] is None


def test_feedback_never_holds_the_answers_of_the_two_tokens(sandbox):
    for entry in entries("wrong")[::6]:
        with sandbox.run(entry.cells()) as student:
            mistakes = grade(student).mistakes
        shown = [
            exhibit.value
            for mistake in mistakes
            for exhibit in mistake.exhibits
            if exhibit.label.en != "What came out"
        ]
        text = msgspec.json.encode([shown, [mistake.message for mistake in mistakes]]).decode()
        assert not ("0.3302" in text and "0.6698" in text) and "2.679" not in text


@pytest.mark.parametrize("name", ["stable_softmax", "causal_mask", "single_head_attention"])
@pytest.mark.parametrize(
    "value",
    [
        "'text', b'bytes'",
        "object()",
        "[[1, 2], [3]], {1: 2}",
        "10**400",
        "np.zeros((0, 5)), np.zeros(())",
        "np.full((5, 5), np.nan), np.full((5, 5), np.inf)",
        "np.full((5, 5), 1e308), np.full((5, 5), 1e308)",
        "np.ones((5, 5), bool), np.ones((5, 5), bool)",
        "np.ones((5, 5), complex), np.ones((5, 5), 'uint8')",
        "np.zeros((5, 5)), np.zeros((5, 5))",
        "np.ones((2,) * 12)",
    ],
)
def test_any_result_at_all_is_a_mistake_and_not_a_crash(graded, name, value):
    result = graded(f"def {name}(*args, **kwargs):\n    return {value}")
    assert result.failed and result.mistakes


def test_a_function_that_never_ends_fails_what_needs_it_and_is_not_called_again():
    class Counting:
        def __init__(self, student):
            self.student, self.called = student, []
            self.binding, self.why_missing = student.binding, student.why_missing

        def call(self, name, *args, **kwargs):
            self.called.append(name)
            return self.student.call(name, *args, **kwargs)

    last = PRELUDE + "def causal_mask(tq, tk): work(1e9)"
    with Sandbox(clock=FakeClock()) as sandbox, sandbox.run(Entry().cells(last)) as student:
        counting = Counting(student)
        result = grade(counting)
    assert "stability" not in result.failed and "future_zero" in result.failed
    [mistake] = result.mistakes
    assert "`causal_mask` ran out of time" in mistake.message.en
    assert counting.called.count("causal_mask") == 1
    assert counting.called.count("single_head_attention") == 1


SPOILED = """
import random
chance = random.Random({seed})
often = chance.choice([0.05, 0.3, 1])
spoilers = chance.sample([
    lambda a: a * 0, lambda a: a > a.mean(), lambda a: -1.0 * a, lambda a: a.T, lambda a: a[::-1],
    lambda a: np.where(a == a.max(), np.nan, a), lambda a: np.exp(700.0 * a), lambda a: a[None],
    lambda a: (9 * a).astype("uint8"), lambda a: a * 1e-300, lambda a: np.ones_like(a), str,
    lambda a: a * (a > np.median(1.0 * a)), lambda a: np.sort(a), lambda a: a[:0], lambda a: 1 // 0,
], 2)

def spoil(result):
    if isinstance(result, tuple):
        return tuple(map(spoil, result))
    return chance.choice(spoilers)(result) if chance.random() < often else result

def spoiled(function):
    return lambda *args, **kwargs: spoil(function(*args, **kwargs))

for name in chance.sample(["stable_softmax", "causal_mask", "single_head_attention"], {count}):
    globals()[name] = spoiled(globals()[name])
"""


@pytest.mark.parametrize("seed", range(40))
def test_results_spoiled_at_random_lose_points_only_with_a_reason(graded, seed):
    result = graded(SPOILED.format(seed=seed, count=1 + seed % 2))
    assert bool(result.failed) == bool(result.mistakes or result.slips)


def test_unwritten_helpers_are_named_where_attention_fails_for_want_of_them(graded):
    result = graded(edit={"return exps /": "exps /", "return np.tril": "np.tril"})
    assert "`causal_mask` (cell 1) returns nothing" in result.outcomes["baseline"].form_problem.en
    assert result.mistakes == []
