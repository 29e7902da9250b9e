from decimal import Decimal
from fractions import Fraction

import pytest
from msgspec.structs import replace

from attention_grader.scoring.marks import Marks, fingerprint
from attention_grader.scoring.score import score
from tests.records import (
    DIAGNOSIS,
    ORAL,
    ROLES,
    RUBRIC,
    UNSTABLE,
    findings,
    marks,
    probe,
    refused,
    with_section,
)


def test_exactly_eight_passes():
    result = score(RUBRIC, findings(wrong={"quiz_1": ROLES}), marks(diagnosis=4, oral=4))
    assert (result.total, result.verdict) == (8, "pass")
    assert result.sections["oral"].met is False


def test_the_smallest_step_under_eight_fails():
    found = findings(wrong={"quiz_1": ROLES}, shares={"shape_1": 0.5})
    result = score(RUBRIC, found, marks(diagnosis=4, oral=4))
    assert (result.total, result.verdict) == (Fraction("7.9375"), "fail")


def test_nine_point_eight_fails_without_the_lab():
    result = score(RUBRIC, findings(wrong={"stability": UNSTABLE}), marks())
    assert (result.total, result.verdict, result.passed["lab"]) == (Fraction("9.8"), "fail", False)


@pytest.mark.parametrize("question", DIAGNOSIS + ORAL)
def test_any_one_blank_mark_keeps_the_verdict_pending(question):
    given = {name: credit for name, credit in marks().credits.items() if name != question}
    assert score(RUBRIC, findings(), Marks(given)).verdict == "pending"


def test_a_blank_mark_is_not_a_zero():
    blank = score(RUBRIC, findings(), marks(oral=None)).sections["oral"]
    zero = score(RUBRIC, findings(), marks(oral=0)).sections["oral"]
    assert (blank.score, blank.met) == (None, None)
    assert (zero.score, zero.met) == (0, False)


@pytest.mark.parametrize(
    ("key", "right", "met"),
    [("diagnosis", 3, False), ("diagnosis", 4, True), ("oral", 5, False), ("oral", 6, True)],
)
def test_a_minimum_is_met_from_its_count(key, right, met):
    assert score(RUBRIC, findings(), marks(**{key: right})).sections[key].met is met


def test_a_half_right_answer_does_not_count_towards_a_minimum():
    part = score(RUBRIC, findings(shares={"shape_1": 0.5}), marks()).sections["derivation"]
    assert (part.score, part.met) == (Fraction("1.9375"), False)


def test_another_required_section_blocks_a_pass_but_not_the_lab():
    result = score(with_section("oral", required=True), findings(), marks(oral=5))
    assert (result.verdict, result.passed) == ("fail", {"oral": False, "lab": True})


def test_a_lab_that_is_not_required_does_not_block_a_pass():
    rubric = with_section("lab", required=False)
    result = score(rubric, findings(wrong={"stability": UNSTABLE}), marks())
    assert (result.verdict, result.passed) == ("pass", {"lab": False})


def test_the_pass_mark_comes_from_the_rubric():
    rubric = replace(RUBRIC, pass_mark=Decimal("9.75"))
    assert score(rubric, findings(), marks(oral=7)).verdict == "pass"
    assert score(rubric, findings(), marks(diagnosis=4)).verdict == "fail"


@pytest.mark.parametrize("status", ["grader-fault", "wrong-variant"])
def test_a_notebook_that_was_not_assessed_is_pending_even_with_every_mark(status):
    assert score(RUBRIC, refused(status), marks()).verdict == "pending"


@pytest.mark.parametrize("found", [None, refused("unreadable")])
def test_without_a_notebook_only_the_marks_count(found):
    result = score(RUBRIC, found, marks(diagnosis=0))
    assert (result.total, result.verdict) == (2, "fail")


def test_a_fingerprint_follows_the_words_and_the_probe_but_not_the_spacing():
    def of(words, name="probe_scores"):
        found = findings(written={"diagnosis_1": words}, probes={"diagnosis_1": probe(name)})
        return fingerprint(found, "diagnosis_1")

    assert of("check the axis") == of(" check\nthe  axis")
    assert of("check the axis") != of("check the mask")
    assert of("check the axis") != of("check the axis", name="other")
