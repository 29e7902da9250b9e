"""The top of the report: the pass rule, and why those who fail do."""

from decimal import Decimal

import pytest
from msgspec.structs import replace

from attention_grader.scoring.marks import Marks
from tests.records import (
    RUBRIC,
    SCALE,
    findings,
    marks,
    results_folder,
    with_section,
)
from tests.report.classes import LATE_RULE, UNTOUCHED, open_report, sit


def reasons(page):
    return {
        fold.locator(".title").inner_text(): fold.locator("li").all_text_contents()
        for fold in page.locator("#why-fail details").all()
    }


def test_the_report_opens_with_the_rule_and_each_way_of_missing_it(page, tmp_path):
    folder = results_folder(tmp_path, [], replace(RUBRIC, late=LATE_RULE))
    sit(folder, "passes late", findings(), marks(), days_late=2)
    sit(folder, "lab", findings(lab=SCALE), marks())
    sit(folder, "lab at 8", findings(lab=SCALE), marks(1, 8))
    sit(folder, "late", findings(), marks(), days_late=3)
    sit(folder, "late and lab", findings(lab=SCALE), marks(), days_late=2)
    sit(folder, "short anyway", findings(), marks(0, 0), days_late=1)
    sit(folder, "both", findings(lab=SCALE), marks(0, 0))
    sit(folder, "blank", UNTOUCHED, marks(0, 0))
    open_report(page, folder)
    assert page.locator("section").first.locator("#rule p").all_inner_texts() == [
        "To pass, a student needs 8 of 10 points and the minimum in Lab (5 of 5 questions fully "
        "right). Each started day of lateness first takes 1 off the total.",
        "Failing with a total at or above the pass mark: 2 of 7.",
    ]
    assert reasons(page) == {
        "Enough points, but missed the minimum in Lab": ["lab", "lab at 8"],
        "Lateness alone: would pass if on time": ["late"],
        "Too few points because of lateness, and missed the minimum in Lab": ["late and lab"],
        "Too few points": ["short anyway"],
        "Too few points, and missed the minimum in Lab": ["both"],
        "No work to grade: no notebook, an unreadable one or the untouched handout": ["blank"],
    }
    page.get_by_label("中文").check()
    assert "未合格的 7 人中，有 2 人" in page.inner_text("#rule")


def test_sittings_with_different_rules_show_each_and_share_no_histogram(page, tmp_path):
    folder = results_folder(tmp_path, [])
    sit(folder, "first", findings(), marks())
    folder.start(2, replace(with_section("lab", required=False), pass_mark=Decimal(6)))
    sit(folder, "second", findings(lab=SCALE), marks(2, 2), sitting=2)
    open_report(page, folder)
    first, second = page.locator("#rule p").all_inner_texts()
    assert first.startswith("Sitting 1 To pass, a student needs 8 of 10 points and")
    assert second == "Sitting 2 To pass, a student needs 6 of 10 points."
    assert page.locator("#total .tag").all_inner_texts() == ["Sitting 1", "Sitting 2"]


@pytest.mark.parametrize("kept", ["derivation", "oral"])
def test_a_course_of_one_section_that_is_not_required(page, tmp_path, kept):
    section = RUBRIC.sections[kept]
    manual = {name: item for name, item in RUBRIC.manual.items() if name in section.questions}
    rubric = replace(RUBRIC, sections={kept: section}, manual=manual, pass_mark=Decimal(2))
    folder = results_folder(tmp_path, [], rubric)
    sit(folder, "right", findings(), Marks(dict.fromkeys(manual, 1.0)))
    sit(folder, "wrong", findings(shares={"hand_1": 0}), Marks(dict.fromkeys(manual, 0.0)))
    open_report(page, folder)
    assert page.inner_text("#rule") == "To pass, a student needs 2 of 2 points."
    assert reasons(page) == {"Too few points": ["wrong"]}
    assert page.locator("#scores .card").count() == 2
    assert "1 / 2" in page.inner_text("#sitting-1")
    assert "Multiple-choice" not in page.inner_text("main")
    assert ("automatic mean" in page.inner_text("main")) == (kept == "derivation")
