"""`final_check()` is true exactly when the lab passes."""

import pytest

from tests.selfcheck.agreement import CHECK_SETS, implementations

PIECES = {
    "check_future_zero": "future_zero",
    "check_rows_sum_to_one": "rows_sum_to_one",
    "check_mask_ablation": "mask_ablation",
    "check_stable_softmax": "stability",
}
SHARES = 4


@pytest.mark.parametrize("checks", CHECK_SETS, ids=lambda checks: checks.name)
def test_a_set_of_checks_loses_what_its_label_says_in_the_grader_and_the_notebook(both, checks):
    notebook = both.with_checks(checks)
    lost = {name for name, points in both.lab(notebook).questions.items() if not points}
    assert lost == {PIECES[name] for name in checks.loses}
    if checks.loses:
        faults, _ = both.final_check(notebook)
        assert faults
    else:
        assert both.kernel(notebook)["final_check"]() is True


# Wrong code warns, and running a notebook resets the filters.
@pytest.mark.usefixtures("recwarn")
@pytest.mark.parametrize("share", range(SHARES))
def test_the_corpus_and_the_mutants_pass_the_final_check_exactly_when_they_pass_the_lab(
    both, share
):
    sources = list(implementations().items())[share::SHARES]
    assert len(sources) > 80
    for name, source in sources:
        notebook = both.with_functions(source)
        assert both.kernel(notebook)["final_check"]() is both.lab(notebook).met, name
