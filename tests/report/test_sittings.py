"""Question statistics: whose work is in them, and which questions are ever added up."""

import dataclasses
from decimal import Decimal

import pytest
from msgspec.structs import replace

from attention_grader.classroom.store import pack
from attention_grader.intake.models import Person
from attention_grader.report.figures import ClassFigures
from attention_grader.report.page import class_figures, report_page
from attention_grader.scoring.facts import Adjustment
from attention_grader.scoring.standing import Standing
from tests.records import (
    ROLES,
    RUBRIC,
    SCALE,
    choice,
    findings,
    marks,
    only_attempt,
    refused,
    results_folder,
    text,
)
from tests.report.classes import UNTOUCHED, items_of, open_report, sit


def asking(first_item, **fields):
    return findings(outcomes={"quiz_1": {"choice": first_item}}, **fields)


def row(page, place, title):
    return page.locator(f"{place} .columns tr", has_text=title).first.inner_text().split("\t")[:2]


@pytest.fixture
def exam(tmp_path):
    folder = results_folder(tmp_path, [])
    sit(folder, "ada", findings(lab=SCALE), marks())
    sit(folder, "bo", findings(wrong={"quiz_1": ROLES}), marks(oral=0))
    sit(folder, "cy", findings(), marks())
    return folder


def test_an_untouched_handout_is_flagged_and_changes_no_questions_figures(page, exam):
    before = class_figures(exam.path).sittings[1]
    sit(exam, "blank", UNTOUCHED, marks(0, 0))
    after = class_figures(exam.path).sittings[1]
    assert (after.items, after.variants) == (before.items, before.variants)
    open_report(page, exam)
    assert page.locator("#look-untouched a").all_inner_texts() == ["blank"]
    for part in ("#sitting-1", "#reteach"):
        assert page.inner_text(f"{part} .left-out") == "Left out: 1 (untouched handout)"
        assert page.text_content(f"{part} .left-out li") == "blank"
    assert page.locator("#total dd").first.inner_text() == "4"


def test_an_appeal_on_an_item_is_not_taken_for_other_points(exam):
    before = items_of(class_figures(exam.path))["item_quiz_1"].discrimination
    code = pack(findings(wrong={"quiz_1": ROLES})).digest
    exam.add(Adjustment("bo", 1, "quiz_1", Decimal("0.6"), "Upheld", pack(RUBRIC).digest, code))
    assert exam.standings()["bo"].counting.score.earned("quiz") == 3
    assert items_of(class_figures(exam.path))["item_quiz_1"].discrimination == before


def test_a_retake_has_its_own_questions_and_leaves_the_exams_as_they_were(page, exam):
    exam.start(2)
    sit(exam, "ada", asking(choice("fresh", "A")), sitting=2)
    open_report(page, exam)
    assert page.inner_text("#sitting-2 h2") == "Questions · Sitting 2 · Variant 1"
    assert row(page, "#sitting-1", "quiz_1") == ["quiz_1 item_quiz_1", "2 / 3"]
    assert row(page, "#sitting-2", "quiz_1") == ["quiz_1 fresh", "1 / 1"]
    assert row(page, "#sitting-1", "baseline")[1] == "2 / 3"
    assert page.inner_text("[data-item=fresh] h4") == "quiz_1 fresh Variant 1"
    # Her oral was carried, not heard again.
    assert "oral_1" not in page.inner_text("#sitting-2")


def test_what_a_retake_changed(page, exam):
    exam.start(2)
    sit(exam, "ada", findings(), sitting=2)
    sit(exam, "bo", findings(), sitting=2)
    sit(exam, "cy", findings(lab=SCALE), sitting=2)
    open_report(page, exam)
    assert page.locator("#retakes summary .tag").all_inner_texts() == [
        "fail → pass 1",
        "fail → pending 1",
        "pass → fail 1",
    ]
    assert [line.split("\t") for line in page.locator("#retakes tbody tr").all_inner_texts()] == [
        ["ada", "9.6 fail", "10 pass", "Sitting 2", "Lab 0.6 → 1"],
        ["bo", "7.4 fail", "8 pending", "Sitting 2", "Quiz 2.4 → 3 · Oral 0 → –"],
        ["cy", "10 pass", "9.6 fail", "Sitting 1", "Lab 1 → 0.6"],
    ]


def test_a_retake_that_could_not_be_graded_needs_a_look(exam):
    exam.start(2)
    sit(exam, "ada", UNTOUCHED, sitting=2)
    sit(exam, "bo", refused("unreadable"), sitting=2)
    sit(exam, "cy", refused("wrong-variant"), sitting=2)
    concerns = class_figures(exam.path).concerns
    assert [(c.person.id, c.sitting, c.kind, c.details[0].en) for c in concerns] == [
        ("ada", 2, "passed-over", "The untouched handout"),
        ("bo", 2, "passed-over", "The problem behind unreadable."),
    ]


def open_sitting_of_variants(page, tmp_path, variants):
    """Two students for each. The first item has the variant's own numbers under one id."""
    figures = ClassFigures(RUBRIC)
    for variant in variants:
        for chosen in "AB":
            item = replace(choice("computed", chosen), prompt=text(f"What is {variant} squared?"))
            found = asking(item, shares={"quiz_1": int(chosen == "A")})
            alone = only_attempt(RUBRIC, found, marks()).latest
            attempt = dataclasses.replace(alone, variant=variant)
            figures.add(Person(f"{variant}{chosen}"), Standing((attempt,), attempt))
    out = tmp_path / "report.html"
    out.write_text(report_page(figures, tmp_path, out), encoding="utf-8")
    page.goto(out.as_uri())


def test_variants_share_an_item_only_if_it_has_the_same_words(page, tmp_path):
    open_sitting_of_variants(page, tmp_path, [1, 2])
    assert row(page, "[data-variant='2']", "quiz_1")[1] == "1 / 2"
    computed = page.locator("[data-item=computed] h4 .tag")
    assert computed.all_inner_texts() == ["Variant 1", "Variant 2"]
    assert page.inner_text("[data-item=item_quiz_2] h4 .tag") == "Variants 1–2"
    assert page.inner_text("[data-item=item_quiz_2] dd") == "4"


@pytest.mark.parametrize("media", ["screen", "print"])
def test_a_sitting_of_sixty_variants_stays_short_and_opens_on_request(page, tmp_path, media):
    open_sitting_of_variants(page, tmp_path, [*range(1, 60), 99])
    page.emulate_media(media=media)
    assert page.inner_text("#sitting-1 h2").endswith("Variants 1–59, 99")
    assert page.locator(".item:visible").count() == 16
    assert page.locator("[data-item=item_quiz_2]").is_visible()
    assert page.locator(".columns:visible").count() == 1
    assert row(page, "[data-variant='all']", "quiz_2")[1].endswith("/ 120")
    page.click(".each-variant > summary")
    page.click("[data-variant='99'] summary")
    assert row(page, "[data-variant='99']", "quiz_1")[1] == "1 / 2"
    page.click(".more-items > summary")
    assert page.locator(".item:visible").count() == 64
