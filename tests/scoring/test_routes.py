import pytest

from attention_grader.scoring.findings import Mistake
from attention_grader.scoring.score import score
from tests.records import AXES, ROLES, RUBRIC, SCALE, UNSTABLE, findings, marks, refused, text


def causes(result):
    return [(item.section, item.mistake.family, item.route) for item in result.mistakes]


def test_the_cheat_sheet_is_always_offered():
    assert score(RUBRIC, findings(), marks()).routes == ("cheat-sheet",)


def test_one_cause_behind_two_tests_is_one_mistake():
    result = score(RUBRIC, findings(lab=SCALE), marks())
    assert causes(result) == [("lab", "scale", "pipeline")]
    assert result.routes == ("pipeline", "cheat-sheet")


def test_two_causes_are_both_reported_and_share_their_route():
    result = score(RUBRIC, findings(lab=SCALE, wrong={"stability": UNSTABLE}), marks())
    assert [family for _, family, _ in causes(result)] == ["scale", "softmax-unstable"]
    assert result.routes == ("pipeline", "cheat-sheet")


def test_the_most_likely_cause_comes_first():
    unclear = Mistake("unknown", text("Something is wrong."), rank=2)
    found = findings(wrong={"quiz_1": ROLES, "baseline": unclear, "stability": UNSTABLE})
    result = score(RUBRIC, found, marks())
    assert [family for _, family, _ in causes(result)] == [
        "softmax-unstable",
        "qkv-roles",
        "unknown",
    ]
    assert result.routes == ("pipeline", "qkv", "lab", "cheat-sheet")


def test_of_equally_likely_causes_one_that_blocks_a_pass_comes_first():
    result = score(RUBRIC, findings(wrong={"shape_1": AXES, "baseline": ROLES}), marks())
    assert [section for section, _, _ in causes(result)] == ["lab", "derivation"]


@pytest.mark.parametrize("family", ["unknown", "not-in-the-rubric"])
@pytest.mark.parametrize(("test", "route"), [("baseline", "lab"), ("hand_1", "pipeline")])
def test_a_mistake_without_a_route_takes_its_sections(family, test, route):
    result = score(RUBRIC, findings(wrong={test: Mistake(family, text("Wrong."))}), marks())
    assert result.routes == (route, "cheat-sheet")


def test_a_missed_minimum_gives_a_route_but_a_missing_mark_does_not():
    assert score(RUBRIC, findings(), marks(oral=5)).routes == ("pipeline", "cheat-sheet")
    assert score(RUBRIC, findings(), marks(oral=None)).routes == ("cheat-sheet",)


def test_a_fault_of_the_grader_sends_nobody_back_to_a_lesson():
    assert score(RUBRIC, refused("grader-fault"), marks()).routes == ("cheat-sheet",)
