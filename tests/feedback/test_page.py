import json

import pytest

from attention_grader.intake.models import Person
from attention_grader.scoring.findings import Exhibit, Heatmap, Mistake
from attention_grader.scoring.marks import Marks
from attention_grader.text import Text
from tests.records import (
    ROLES,
    RUBRIC,
    SCALE,
    findings,
    marks,
    probe,
    refused,
    results_of,
    text,
    write_files,
)
from tests.submitting import summary

STUDENT = Person("s1", name="Student One")
HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>{{ 7*7 }}'


@pytest.fixture
def show(page, tmp_path):
    def open_feedback(found, given, person=STUDENT):
        write_files(tmp_path, RUBRIC, person, found, given)
        page.goto((tmp_path / person.id / "feedback.html").as_uri())
        return page

    return open_feedback


def test_publishing_writes_gradescopes_results(tmp_path):
    found, given = findings(lab=SCALE), marks(oral=7)
    write_files(tmp_path, RUBRIC, STUDENT, found, given)
    written = json.loads((tmp_path / "s1" / "results.json").read_bytes())
    assert written == results_of(RUBRIC, found, given)
    assert (written["score"], summary(written)["verdict"]) == (9.35, "fail")


def test_the_page_leads_from_the_verdict_through_the_mistakes_to_the_review_plan(show):
    page = show(findings(lab=SCALE, wrong={"quiz_2": ROLES}), marks())
    sections = page.locator("main > section[id]").evaluate_all("all => all.map(s => s.id)")
    assert sections == ["mistakes", "heatmaps", "details", "routes", "review-plan"]
    verdict = page.inner_text("#verdict")
    assert "Not passed" in verdict
    assert "9 / 10" in verdict
    assert "You have not met the minimum in Lab." in verdict
    first = page.inner_text("#mistake-1")
    for words in (SCALE.message.en, "Q = [[1, 0]]", "[[0.62, 0.38]]", "baseline, future_zero"):
        assert words in first
    assert page.get_attribute("#mistake-1 a", "href") == "https://example.org/pipeline"
    assert page.inner_text("main").count(SCALE.message.en) == 1


def test_a_wrong_choice_is_shown_beside_the_key_and_links_to_its_explanation(show):
    page = show(findings(lab=SCALE, wrong={"quiz_2": ROLES}), marks())
    question = page.locator("#section-quiz .question").nth(1)
    assert "Option B of item_quiz_2 your choice" in question.inner_text()
    assert "Option A of item_quiz_2 right answer" in question.inner_text()
    question.get_by_role("link").click()
    assert ROLES.message.en in page.inner_text(":target")


def test_weights_are_shaded_beside_the_expected_ones_and_odd_values_stand_out(show):
    maps = (
        Heatmap(text("Yours"), ((None, 7.0), (0.1, 0.9))),
        Heatmap(text("Right"), ((1.0, 0.0),)),
    )
    page = show(findings(outcomes={"baseline": {"heatmaps": maps}}), Marks())
    cells = page.locator(".heatmap td")
    assert cells.all_inner_texts() == ["NaN", "7", "0.10", "0.90", "1.00", "0.00"]
    shades = cells.evaluate_all("all => all.map(td => getComputedStyle(td).backgroundColor)")
    assert shades[0] == shades[1]
    assert len(set(shades)) == 5
    yours, right = (table.bounding_box() for table in page.locator(".heatmap").all())
    assert yours["x"] + yours["width"] <= right["x"]


def test_marks_comments_and_probes_are_shown_but_no_checkpoint(show):
    given = marks(None, 7, stale=("diagnosis_1",), comments={"": "Good.", "oral_8": "Say why."})
    page = show(findings(), given)
    page.click(".probe summary")
    shown = page.inner_text("main")
    for words in ("Good.", "Say why.", "1.75 / 2", "Your answer changed", "Missed: no scale"):
        assert words in shown
    assert "Checkpoint" not in page.content()
    assert "Model answer" not in page.content()


def test_a_students_markup_stays_text(show):
    everywhere = Text(HOSTILE, HOSTILE)
    found = findings(
        lab=Mistake("interface", everywhere, (Exhibit(everywhere, HOSTILE),)),
        notes=(everywhere,),
        notebook=HOSTILE + "\ud800",
        written={"diagnosis_1": HOSTILE},
        probes={"diagnosis_1": probe(printed=HOSTILE)},
    )
    page = show(found, marks(comments={"": HOSTILE}), Person("s1", name=HOSTILE))
    assert page.locator("img, script").count() == 0
    assert page.text_content("main").count(HOSTILE) == 10


def test_code_between_backticks_is_set_as_code_and_stays_text(show):
    page = show(findings(lab=Mistake("scale", text("Mend `a <b> c` first."))), marks())
    assert page.inner_text("#mistake-1 code") == "a <b> c"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_page_fits_a_phone_and_fetches_nothing(page, show, language):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    wide = Mistake("scale", text("x" * 300), (Exhibit(text("Input"), "0.125, " * 80),))
    show(findings(lab=wide, language=language), marks())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.get_attribute("html", "lang").startswith(language)
    assert ("复习计划" in page.inner_text("main")) == (language == "zh")
    assert requests == [page.url]


def test_a_fault_of_the_grader_shows_no_zero(show):
    page = show(refused("grader-fault"), Marks())
    assert "the grader's fault, not yours" in page.inner_text("#problem")
    assert "0 /" not in page.inner_text("main")
    assert "found no mistake" not in page.inner_text("main")


def test_a_student_who_handed_in_nothing_still_sees_oral_marks(show):
    page = show(None, marks(diagnosis=None, oral=6))
    assert "No notebook has been handed in" in page.inner_text("#problem")
    assert "1.5 / 2" in page.inner_text("#section-oral")
