from fractions import Fraction

import numpy as np
import pytest

from attention_grader.sandbox.calls import Opaque
from solutions.chapter import steps
from solutions.paper.steps import Inputs
from tests.chapter3.answering import (
    PAGE,
    PAGE_STEPS,
    RETAKE,
    hand_keys,
    lost,
    mark,
    marked,
    mistakes,
    softmax,
    worked,
)

INF = float("inf")
MATRIX_STEPS = list(PAGE_STEPS)[:5]
ROW_STEPS = list(PAGE_STEPS)[5:]
both_variants = pytest.mark.parametrize("given", [PAGE, RETAKE], ids=["page", "retake"])


def test_the_keys_are_the_pages_own_figures():
    keys = hand_keys(PAGE.tokens)
    assert keys["hand_masked"].round(4).tolist() == [[0.7071, -INF], [0, 0.7071]]
    assert keys["hand_weights"].round(4).tolist() == [[1, 0], [0.3302, 0.6698]]
    assert keys["hand_output"].round(4).tolist() == [[2, 0], [0.6605, 2.6790]]
    assert keys["hand_unmasked_weights"].round(4).tolist() == [0.6698, 0.3302]
    # The page cuts 1.32095 to 1.3209, and does not round it.
    assert keys["hand_unmasked_output"].round(5).tolist() == [1.33952, 1.32095]


def test_the_pages_answers_earn_everything_without_a_word():
    for outcome in marked(PAGE_STEPS).values():
        assert (outcome.credit, outcome.remarks, outcome.form_problem) == (1, (), None)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    ("entry", "credit"), [(1.01, 1), (0.99, 1), (1.0101, 0), (0.9899, 0), (INF, 0)]
)
def test_the_tolerance_is_inclusive(entry, credit, dtype):
    assert mark("hand_qk", np.array([[entry, 0], [0, 1]], dtype=dtype)).credit == credit


@pytest.mark.parametrize(
    "entry",
    [-INF, -1e9, -1e4, -10000, -(10**400), "-inf", "-Inf", "-∞", "−∞", " － ∞ ", "-np.inf", "-1e9"],
    ids=lambda entry: str(entry)[:8],
)
@pytest.mark.parametrize("container", [list, np.array, lambda rows: np.array(rows, dtype=object)])
def test_a_masked_entry_counts_however_it_is_written(entry, container):
    assert mark("hand_masked", container([[0.7071, entry], [0, 0.7071]])).credit == 1


@pytest.mark.parametrize(
    "row",
    [
        (0.67, 0.33),
        [[0.67, 0.33]],
        np.array([[0.67], [0.33]]),
        [Fraction(2, 3), np.array(0.33)],
        ["2/3", "0.33"],
        [[0.67, 0.33], [0.33, 0.67]],
    ],
)
def test_a_first_row_counts_however_it_is_written(row):
    assert mark("hand_unmasked_weights", row).credit == 1


def test_a_second_row_is_no_second_guess():
    assert mark("hand_unmasked_weights", [[0.67, 0.33], [1, 0]]).credit == 0
    assert mark("hand_unmasked_weights", [[1, 0], [0.67, 0.33]]).credit == 0


@pytest.mark.parametrize(
    "value",
    [
        1,
        [1, 0],
        [1, 0, 0, 1],
        [[1, 0], [0]],
        [[1, 0], [0, np.nan]],
        [[1, 0], [0, ...]],
        [[1, 0], [0, Opaque("Any")]],
        [[True, False], [False, True]],
        np.eye(300),
        np.empty((10**9, 0)),
        Opaque("Any"),
    ],
)
def test_what_is_no_matrix_is_a_problem_of_form(value):
    outcome = mark("hand_qk", value)
    assert (outcome.credit, outcome.mistakes) == (0, ())
    assert "hand_qk" in outcome.form_problem.en


@both_variants
@pytest.mark.parametrize(
    ("step", "way", "family"),
    [
        ("qk", lambda right, _: right + np.array([[0, 1], [0, 0]]), "unknown"),
        ("qk", lambda _, work: work["Q"] @ work["V"].T, "qkv-roles"),
        ("scaled", lambda _, work: work["qk"], "scale"),
        ("scaled", lambda _, work: work["qk"] / 2, "scale"),
        ("scaled", lambda _, work: work["qk"] * 2**0.5, "scale"),
        ("masked", lambda _, work: work["scaled"], "mask-missing"),
        ("masked", lambda _, work: work["scaled"] + np.array([[0, 0], [-INF, 0]]), "mask-shape"),
        ("masked", lambda right, _: right + np.array([[0, 0], [0, -INF]]), "mask-shape"),
        ("masked", lambda right, _: np.maximum(right, -100), "mask-application"),
        ("weights", lambda _, work: np.tril(softmax(work["scaled"])), "mask-application"),
        ("weights", lambda _, work: softmax(work["scaled"]), "mask-missing"),
        ("weights", lambda _, work: softmax(work["masked"], axis=0), "softmax-axis"),
        ("weights", lambda _, work: np.exp(work["masked"]), "softmax-formula"),
        ("weights", lambda *_: [[1, 0], [0.45, 0.55]], "unknown"),
        ("output", lambda _, work: work["weights"].T @ work["V"], "value-mix"),
        ("output", lambda _, work: work["weights"] * work["V"], "value-mix"),
        ("output", lambda right, _: right + 0.1, "value-mix"),
        ("unmasked_weights", lambda *_: [1, 0], "mask-application"),
        ("unmasked_weights", lambda _, work: softmax(work["qk"][0]), "scale"),
    ],
)
def test_one_slip_costs_one_step_and_is_reported_there(given, step, way, family):
    outcomes = marked(worked(given, **{step: way}), given)
    assert lost(outcomes) == [f"hand_{step}"]
    assert [mistake.family for mistake in mistakes(outcomes)] == [family]
    assert all(outcome.form_problem is None for outcome in outcomes.values())


def test_every_usual_slip_is_told_apart_in_a_retake():
    inputs = Inputs.of(RETAKE.tokens)
    right = steps.work_out(inputs)
    for name, step in steps.steps.items():
        found = [
            mark(name, step.asked(slip(inputs, right)), RETAKE).mistakes[0]
            for slip in step.slips.values()
        ]
        assert [mistake.family for mistake in found] == [key.split(".")[0] for key in step.slips]
        assert len({mistake.message for mistake in found}) == len(found)


def test_a_carried_step_names_the_slip_that_it_follows_from():
    outcomes = marked(worked(scaled=lambda _, work: work["qk"] / 2))
    for name in list(PAGE_STEPS)[2:]:
        assert "your own hand_scaled" in outcomes[name].remarks[0].en


def test_skipping_both_scale_and_mask_is_a_real_attempt():
    outcomes = marked(worked(scaled=lambda _, w: w["qk"], masked=lambda _, w: w["scaled"]))
    assert lost(outcomes) == ["hand_scaled", "hand_masked"]
    assert [mistake.family for mistake in mistakes(outcomes)] == ["scale", "mask-missing"]


@both_variants
def test_masking_after_the_softmax_is_one_mistake(given):
    answers = worked(given, masked=lambda _, w: w["scaled"], weights=lambda w, _: np.tril(w))
    outcomes = marked(answers, given)
    assert lost(outcomes) == ["hand_masked", "hand_weights"]
    assert [mistake.family for mistake in mistakes(outcomes)] == ["mask-application"]


def test_the_key_earns_its_points_after_any_slip():
    assert lost(marked(PAGE_STEPS | {"hand_scaled": [[0, 0], [0, 0]]})) == ["hand_scaled"]


def test_a_second_slip_is_not_covered_by_the_first():
    answers = worked(scaled=lambda _, w: w["qk"] / 2, weights=lambda _, w: softmax(w["masked"], 0))
    outcomes = marked(answers)
    assert lost(outcomes) == ["hand_scaled", "hand_weights"]
    assert [mistake.family for mistake in mistakes(outcomes)] == ["scale", "softmax-axis"]


def test_one_slip_made_at_two_steps_is_one_mistake():
    unscaled = worked(scaled=lambda _, work: work["qk"])
    outcomes = marked(unscaled | {name: PAGE_STEPS[name] for name in MATRIX_STEPS[:3]})
    assert lost(outcomes) == ["hand_weights", "hand_unmasked_weights"]
    assert [mistake.family for mistake in mistakes(outcomes)] == ["scale"]


def test_a_blank_step_does_not_break_the_chain():
    answers = worked(scaled=lambda _, work: work["qk"] / 2) | {"hand_masked": ...}
    assert lost(marked(answers)) == ["hand_scaled", "hand_masked"]


def test_a_step_from_rounded_numbers_keeps_its_points():
    rounded = {"hand_weights": [[1, 0], [0.34, 0.66]], "hand_output": [[2, 0], [0.68, 2.64]]}
    outcomes = marked(PAGE_STEPS | rounded)
    assert lost(outcomes) == []
    assert "rounded" in outcomes["hand_output"].remarks[0].en
    assert lost(marked(PAGE_STEPS | {"hand_output": rounded["hand_output"]})) == ["hand_output"]


@both_variants
@pytest.mark.parametrize(("decimals", "written"), [(2, 2), (8, 2)])
def test_a_slip_carries_whether_rounding_comes_early_or_late(given, decimals, written):
    answers = worked(given, decimals, written, scaled=lambda _, work: work["qk"] / 2)
    assert lost(marked(answers, given)) == ["hand_scaled"]


@both_variants
def test_all_zeros_carry_nothing(given):
    zeros = {name: np.zeros(2 if name in ROW_STEPS else (2, 2)) for name in PAGE_STEPS}
    for answers in (zeros, worked(given, qk=lambda right, _: 0 * right)):
        outcomes = marked(answers, given)
        assert lost(outcomes) == list(PAGE_STEPS)
        assert [mistake.family for mistake in mistakes(outcomes)] == ["unknown"]


@pytest.mark.parametrize(
    ("matrix", "right_by_luck"),
    [
        ([[1, 0], [0, 1]], ["hand_qk"]),
        ([[0.5, 0.5], [0.5, 0.5]], []),
        ([[0.015, 0.015], [0.015, 0.015]], []),
        ([[1, -INF], [0, 1]], []),
    ],
)
def test_one_matrix_for_every_step_carries_nothing(matrix, right_by_luck):
    answers = dict.fromkeys(MATRIX_STEPS, matrix) | dict.fromkeys(ROW_STEPS, matrix[0])
    outcomes = marked(answers)
    assert [name for name in answers if name not in lost(outcomes)] == right_by_luck
    assert [mistake.family for mistake in mistakes(outcomes)] == ["unknown"]


def test_copying_the_page_into_a_retake_carries_nothing():
    outcomes = marked(PAGE_STEPS, RETAKE)
    assert lost(outcomes) == list(PAGE_STEPS)
    assert "chapter's own example" in mistakes(outcomes)[0].message.en
