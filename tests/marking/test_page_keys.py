"""A key marks only what the marker is looking at, and typing in a text box never marks."""

import pytest

from attention_grader.marking.adjust import adjust_student
from tests import records
from tests.marking.marker import STUDENTS

# The events with which an input method turns `ni` into 你, confirmed by the given key.
CONFIRM = """(box, [key, order]) => {
  const keydown = (isComposing) =>
    new KeyboardEvent("keydown", { key, keyCode: 229, isComposing, bubbles: true });
  if (order === "chromium") box.dispatchEvent(keydown(true));
  box.value = box.value.replace("ni", "你");
  box.dispatchEvent(new InputEvent("input", { isComposing: true }));
  box.dispatchEvent(new CompositionEvent("compositionend"));
  if (order === "safari") box.dispatchEvent(keydown(false));
}"""
COMPOSE = """(box) => {
  box.dispatchEvent(new CompositionEvent("compositionstart"));
  box.value += "ni";
  box.dispatchEvent(new InputEvent("input", { isComposing: true }));
}"""


@pytest.mark.parametrize("order", ["chromium", "safari"])
def test_enter_and_an_input_method_stay_in_a_text_box(marker, course, start_server, order):
    course.folder.hand_in(records.record("dee", name="你好"))
    page = marker.page
    page.clock.install(time=0)
    marker.open(start_server())
    # So that the comment is saved only when the test lets time pass.
    page.clock.pause_at(3600)
    marker.press("c")
    page.keyboard.type("Only 1\nTry x")
    comment = page.locator("#comment")
    for key, saved in (("Enter", "Only 1\nTry x"), ("Escape", "Only 1\nTry x你10")):
        comment.evaluate(COMPOSE)
        with page.expect_response("**/api/edits"):
            page.clock.run_for(1000)
        assert course.marks("ann").comments == {"diagnosis_1": saved}
        comment.evaluate(CONFIRM, [key, order])
        page.keyboard.type("10")
    marker.press("Control+Enter")
    page.clock.resume()
    for box in (page.locator("#marker"), page.locator("#search")):
        box.focus()
        box.evaluate(COMPOSE)
        box.evaluate(CONFIRM, ["Enter", order])
        page.keyboard.type("10")
        assert box.input_value() == "你10"
    marker.saved()
    assert course.marks("ann").comments == {"diagnosis_1": "Only 1\nTry x你10你10"}
    assert course.credits() == {}


def test_typing_while_the_adjust_dialog_loads_marks_nothing(marker, course, start_server):
    marker.open(start_server())
    marker.page.route("**/api/adjustments?*", lambda route: None)
    marker.press("t", "e", *"x10", "Escape", "1")
    marker.saved()
    assert course.credits() == {"ann": {"oral_1": 1}}


def test_a_key_after_the_last_question_changes_nothing(marker, course, start_server):
    marker.open(start_server())
    marker.press("t", "j", "j", *"11111111", "0", "j", "0")
    marker.sees("#flash", "Not marked")
    marker.saved()
    assert course.credits() == {"cy": dict.fromkeys(records.ORAL, 1)}
    marker.press("ArrowUp", "0", "t", *"llll")
    marker.mark("10")
    marker.saved()
    assert course.credits()["cy"] == dict.fromkeys(records.ORAL, 1) | {
        "oral_8": 0,
        "diagnosis_5": 1,
    }


def test_a_regrade_in_mid_oral_keeps_the_question_and_the_comment_being_typed(
    marker, course, start_server
):
    marker.open(start_server())
    marker.press("t", "j", "1", "1", "c")
    marker.page.keyboard.type("Clear on ")
    marker.saved()
    oral = records.RUBRIC.sections["oral"].questions
    rubric = records.with_section("oral", questions=dict(reversed(oral.items())))
    course.folder.start(1, rubric)
    course.folder.hand_in(records.record("aa"))
    marker.sees(".oral > li:first-child", "oral_8")
    marker.page.keyboard.type("1 and x")
    marker.press("Escape")
    marker.sees(".oral > .current", "oral_3")
    marker.press("0")
    marker.saved()
    assert course.credits() == {"bo": {"oral_1": 1, "oral_2": 1, "oral_3": 0}}
    assert course.marks("bo").comments == {"": "Clear on 1 and x"}


def test_a_retake_in_mid_oral_is_not_marked_unasked(marker, course, start_server):
    marker.open(start_server())
    marker.press("t", "1")
    marker.saved()
    course.folder.start(2)
    course.folder.hand_in(STUDENTS[0], sitting=2)
    marker.sees("#pause", "sitting 2")
    marker.press("1")
    marker.click("Mark this attempt")
    marker.press("0")
    marker.saved()
    first, second = course.folder.standings()["ann"].attempts
    assert (first.marks.credits, second.marks.credits) == ({"oral_1": 1}, {"oral_1": 0})


def test_an_answer_that_arrives_under_another_id_is_not_marked_unseen(marker, course, start_server):
    marker.open(start_server())
    marker.add("20260104")
    marker.sees("#answer", "No written answer")
    course.folder.hand_in(records.record("dee"))
    adjust_student(course.results, "20260104", "One person", same_as="dee")
    marker.sees("#answer-notices", "just changed this answer")
    marker.press("0")
    marker.saved()
    assert (course.credits(), course.marks("dee").stale) == ({}, ("diagnosis_1",))


def test_a_mistyped_student_is_renamed_and_removed_and_nobody_takes_their_place(
    marker, new_marker, course, start_server
):
    server, other = start_server(), new_marker()
    marker.open(server)
    marker.press("t")
    marker.add("20260140")
    marker.press("1", "0")
    marker.saved()
    other.open(server)
    other.press("t")
    other.find("20260140")
    marker.click("Rename or remove")
    marker.page.locator("#add-identifier").fill("20260104")
    marker.press("Enter")
    marker.sees("#student", "20260104")
    other.sees("#work", "renamed or removed")
    other.press(*"11")
    other.saved()
    assert course.credits() == {"20260104": {"oral_1": 1, "oral_2": 0}}

    marker.click("Rename or remove")
    marker.page.locator("#add-remove").click()
    marker.sees("#work", "renamed or removed")
    assert list(course.entries()) == ["ann", "bo", "cy"]


def test_a_key_right_after_a_dialog_closes_is_not_lost(marker, course, start_server):
    marker.open(start_server())
    marker.press("t")
    marker.add("20260140")
    marker.page.locator("#add-identifier").dispatch_event("keydown", {"key": "1"})
    marker.press("0")
    marker.saved()
    assert course.credits() == {"20260140": {"oral_1": 1, "oral_2": 0}}


def test_half_marks_are_taken_only_where_the_rubric_allows_them(marker, course, start_server):
    course.folder.start(1, records.with_section("oral", half_marks=True))
    course.folder.hand_in(STUDENTS[0])
    marker.open(start_server())
    marker.mark("5")
    marker.sees("#flash", "no half marks")
    assert marker.page.locator("#give-half").is_hidden()
    marker.press("t", "5")
    marker.page.locator("#give-half").click()
    marker.sees("#total", "6.25")
    assert course.credits() == {"ann": {"oral_1": 0.5, "oral_2": 0.5}}
