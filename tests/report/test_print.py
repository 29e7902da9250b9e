"""The report and a student's feedback, as Chromium prints them on A4."""

import math
import re

import pytest

from attention_grader.intake.models import Person
from attention_grader.scoring.findings import Exhibit, Mistake
from tests.records import (
    AXES,
    ROLES,
    RUBRIC,
    SCALE,
    UNSTABLE,
    findings,
    marks,
    text,
    write_files,
)
from tests.report.classes import open_report, random_class

# A4 inside margins of 10 mm, in CSS pixels.
WIDTH, HEIGHT = 718, 1047
CUT_OFF = """[...document.querySelectorAll('main, main *:not(svg, svg *)')]
    .filter(each => each.checkVisibility() && each.clientWidth)
    .filter(each => each.scrollWidth > each.clientWidth + 1)
    .map(each => each.outerHTML.slice(0, 80))"""


def assert_prints_compactly(page, most_pages):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    assert page.evaluate(CUT_OFF) == []
    unbroken = page.locator("main").bounding_box()["height"] / HEIGHT
    margin = dict.fromkeys(["top", "right", "bottom", "left"], "10mm")
    pages = len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4", margin=margin)))
    # All the breaks together waste less than half a page.
    assert unbroken <= pages <= min(most_pages, math.ceil(unbroken + 0.5))


@pytest.mark.parametrize("language", ["English", "中文"])
def test_the_report_of_a_class_of_sixty_with_a_retake(page, tmp_path, language):
    open_report(page, random_class(tmp_path, seed=1, size=60))
    page.get_by_label(language).check()
    assert_prints_compactly(page, most_pages=6)
    for folded in ("#why-fail li", "#families li", "#route-qkv li", "#sitting-1 .left-out li"):
        assert page.locator(folded).first.is_visible()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_feedback_of_a_student_with_several_mistakes(page, tmp_path, language):
    wide = Mistake("scale", text("x" * 300), (Exhibit(text("Input"), "0.125, " * 80),))
    wrong = {"quiz_1": ROLES, "shape_1": AXES, "stability": UNSTABLE, "hand_2": wide}
    found = findings(lab=SCALE, wrong=wrong, language=language)
    write_files(tmp_path, RUBRIC, Person("s1"), found, marks(3, 5))
    page.goto((tmp_path / "s1" / "feedback.html").as_uri())
    assert_prints_compactly(page, most_pages=3)
    assert page.get_by_text("My answer to diagnosis_1").is_visible()
    assert page.locator(".probe .warning + pre").is_visible()
