import json
import random
import subprocess
import sys
from decimal import Decimal

import pytest
from msgspec.structs import replace

from attention_grader.scoring.findings import Exhibit, Mistake
from attention_grader.scoring.marks import Marks
from attention_grader.text import Text
from tests.feedback.reading import dumped, entry_named, visible
from tests.records import (
    AXES,
    HAND,
    QUIZ,
    ROLES,
    RUBRIC,
    SCALE,
    SHAPES,
    UNSTABLE,
    findings,
    marks,
    probe,
    refused,
    results_of,
    text,
    with_section,
)
from tests.submitting import summary

NO_MARKS = Marks()
STATUSES = ["unreadable", "wrong-variant", "grader-fault"]
SUBMISSIONS = [findings(), findings(lab=SCALE, shares={"shape_1": 0.5}), None]
SUBMISSIONS += map(refused, STATUSES)


def results(found, given=NO_MARKS, rubric=RUBRIC, **options):
    return results_of(rubric, found, given, **options)


def test_the_summary_of_one_mistake_without_marks():
    entry = entry_named(results(findings(lab=SCALE)), "Summary")
    assert entry["visibility"] == "after_published"
    assert dumped(entry["extra_data"]) == (
        '{"sections": {"quiz": {"score": 3, "max_score": 3, "met": true}, '
        '"diagnosis": {"score": null, "max_score": 2, "met": null}, '
        '"oral": {"score": null, "max_score": 2, "met": null}, '
        '"derivation": {"score": 2, "max_score": 2, "met": true}, '
        '"lab": {"score": 0.6, "max_score": 1, "met": false}}, '
        '"status": "graded", "lab_passed": false, "total": 5.6, "verdict": "pending", '
        '"mistakes": [{"section": "lab", "family": "scale", "route": "pipeline"}]}'
    )


@pytest.mark.parametrize("outlined", [(), RUBRIC.manual])
@pytest.mark.parametrize("given", [NO_MARKS, marks(3, None), marks(4, 7)])
@pytest.mark.parametrize("found", SUBMISSIONS)
def test_entries_use_gradescopes_fields_and_add_up_exactly(found, given, outlined):
    written = dumped(results(found, given, outlined=outlined))
    result = json.loads(written, parse_float=Decimal)
    assert sum(entry.get("score", 0) for entry in result["tests"]) == result["score"]
    assert result["output_format"] == result["test_output_format"] == "text"
    fields = {"name", "output", "visibility", "tags", "score", "max_score", "status", "extra_data"}
    for entry in result["tests"]:
        assert set(entry) <= fields
        assert entry["visibility"] in ("visible", "after_published")
        assert entry.get("status") in (None, "passed", "failed")
        assert ("score" in entry) == ("max_score" in entry)


@pytest.mark.parametrize("found", SUBMISSIONS)
def test_without_marks_six_points_are_at_stake_and_manual_sections_have_no_score(found):
    result = results(found)
    assert sum(entry.get("max_score", 0) for entry in result["tests"]) == pytest.approx(6)
    for title in ("Diagnosis", "Oral"):
        assert "score" not in entry_named(result, title)


def test_marks_publish_all_ten_points_with_comments_and_verdict():
    comments = {"": "Well argued.", "oral_8": "Say why."}
    result = results(findings(), marks(oral=7, comments=comments))
    assert result["score"] == 9.75
    assert sum(entry.get("max_score", 0) for entry in result["tests"]) == pytest.approx(10)
    assert entry_named(result, "Summary")["output"].startswith("Passed")
    assert "Well argued." in entry_named(result, "Summary")["output"]
    assert "Say why." in entry_named(result, "Oral")["output"]
    for secret in ("Passed", "Well argued.", "Say why.", "1.75"):
        assert secret not in visible(result)


def test_marks_that_gradescope_counts_give_the_verdict_but_no_points():
    result = results(findings(), marks(), outlined=RUBRIC.manual)
    data = summary(result)
    assert (result["score"], data["total"], data["verdict"]) == (6, 10, "pass")
    assert "score" not in entry_named(result, "Oral")


@pytest.mark.parametrize("given", [NO_MARKS, marks(4, 4)])
@pytest.mark.parametrize("lab", [None, SCALE])
def test_nothing_visible_depends_on_quiz_or_derivation_answers(lab, given):
    rng, expected = random.Random(4), visible(results(findings(lab=lab), given))
    for _ in range(40):
        names = rng.sample(QUIZ + SHAPES + HAND, rng.randint(1, 21))
        wrong = {name: rng.choice([ROLES, AXES, SCALE, UNSTABLE]) for name in names}
        remarks = {names[0]: {"remarks": (text("Carried forward."),)}}
        assert visible(results(findings(lab=lab, wrong=wrong, outcomes=remarks), given)) == expected


def test_a_withheld_test_in_a_visible_section_changes_nothing_visible():
    def with_hidden_baseline(**wrong):
        found = findings(wrong={"future_zero": ROLES, "stability": AXES} | wrong)
        tests = tuple(replace(test, withheld=test.name == "baseline") for test in found.tests)
        return visible(results(replace(found, tests=tests)))

    assert with_hidden_baseline() == with_hidden_baseline(baseline=AXES)
    assert with_hidden_baseline() == with_hidden_baseline(baseline=SCALE)


def test_a_section_that_the_rubric_makes_visible_is_shown():
    rubric = with_section("quiz", visibility="visible")
    assert ROLES.message.en in visible(results(findings(wrong={"quiz_1": ROLES}), rubric=rubric))


def test_problems_of_form_notes_lab_mistakes_and_probes_are_visible_at_once():
    found = findings(
        lab=SCALE,
        shares={"quiz_3": 0},
        outcomes={"quiz_3": {"form_problem": text("quiz_3 is not a letter.")}},
        notes=(text("Cell 7 failed."),),
        written={"diagnosis_1": "Check the axis."},
        probes={"diagnosis_1": probe(printed="shape (2, 3)")},
    )
    shown = visible(results(found))
    for words in (
        "quiz_3 is not a letter.",
        "Cell 7 failed.",
        "No written answer was found for: Title of diagnosis_2, Title of diagnosis_3",
        "Your scores are divided by D.",
        "Q = [[1, 0]]",
        "Go back to: Route pipeline https://example.org/pipeline",
        "Missed: no scale",
        "shape (2, 3)",
    ):
        assert words in shown


def test_one_cause_is_written_out_once_and_other_tests_point_to_it():
    result = results(findings(lab=SCALE))
    assert dumped(result).count(SCALE.message.en) == 1
    assert "Lab: baseline" in entry_named(result, "Lab: future_zero")["output"]


def test_the_summary_lists_a_family_once_for_each_section():
    other = replace(AXES, message=text("Tq and Tk are swapped."))
    result = results(findings(wrong={"shape_1": AXES, "shape_2": other, "quiz_4": AXES}))
    sections = [mistake["section"] for mistake in summary(result)["mistakes"]]
    assert sections == ["quiz", "derivation"]


def test_stale_and_held_back_marks_are_explained():
    given = marks(diagnosis=None, stale=("diagnosis_2",), held_back=text("Your group differs."))
    result = results(findings(), given)
    assert "diagnosis_2: Your answer changed" in entry_named(result, "Diagnosis")["output"]
    assert "Your group differs." in entry_named(result, "Summary")["output"]
    assert summary(result)["verdict"] == "pending"


@pytest.mark.parametrize("status", STATUSES)
def test_the_reason_for_not_grading_is_visible(status):
    result = results(refused(status))
    assert f"The problem behind {status}." in result["output"]
    assert (result["score"], summary(result)["status"]) == (0, status)


def test_a_fault_of_the_grader_is_not_blamed_on_the_student():
    result = results(replace(refused("grader-fault"), fault="KeyError: the key is C"), marks())
    assert "the key is C" not in dumped(result)
    assert "the grader's fault, not yours" in result["output"]
    assert summary(result)["verdict"] == "pending"
    assert all(entry.get("status") != "failed" for entry in result["tests"])


def test_with_no_notebook_to_take_a_language_from_both_are_used():
    output = results(None, marks(diagnosis=None))["output"]
    assert "No notebook has been handed in" in output
    assert "没有收到" in output


@pytest.mark.parametrize("language", ["en", "zh"])
def test_feedback_is_in_the_notebooks_language_and_ends_with_the_review_plan(language):
    result = results(findings(lab=SCALE, language=language), marks())
    assert result["tests"][-1]["output"].endswith(RUBRIC.review_plan[-1][language])
    assert ("总分" in dumped(result), "Total" in dumped(result)) == (
        language == "zh",
        language == "en",
    )


def test_checkpoints_and_model_answers_are_never_shown():
    written = dumped(results(findings(), marks(0, 0, comments={"oral_1": "No."})))
    assert "Title of oral_1" in written
    assert "Checkpoint" not in written
    assert "Model answer" not in written


def test_any_amount_of_any_characters_gives_a_small_valid_file():
    junk = "\x00\x1b[2J\ud800\u202e{oops}" * 50_000
    everywhere = Text(junk, junk)
    found = findings(
        lab=Mistake("interface", everywhere, (Exhibit(everywhere, junk),)),
        notes=(everywhere,) * 5000,
        probes={"diagnosis_1": probe(printed=junk)},
    )
    result = results(found, marks(comments={"": junk, "oral_1": junk}))
    written = dumped(result).encode("utf-8")
    assert len(written) < 500_000
    assert b"\\u00" not in written
    assert "\u202e".encode() not in written
    assert "And 4960 more." in result["output"]


def test_results_need_nothing_that_the_gradescope_image_lacks():
    code = "import sys, attention_grader.feedback.results; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "msgspec" in loaded
    assert not {"jinja2", "markupsafe", "bs4", "matplotlib"} & set(loaded)
