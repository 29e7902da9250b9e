"""The marking page in chromium, against a real server."""

from playwright.sync_api import expect

from attention_grader.marking.adjust import adjust_student
from tests import records
from tests.marking.classes import ALL_RIGHT, ANN, answering


def test_a_class_is_marked_by_keyboard_and_survives_a_reload(marker, course, start_server):
    marker.open(start_server())
    marker.mark("101" * 5)
    marker.sees("#progress-text", "15 of 15")
    marker.press("t")
    for name, keys in (("aster", "11111111"), ("李小波", "11111110"), ("20260103", "11111111")):
        marker.find(name)
        marker.press(*keys)
    marker.saved()
    assert course.credits() == {
        "ann": ALL_RIGHT,
        "bo": ALL_RIGHT | dict.fromkeys([*records.DIAGNOSIS, "oral_8"], 0),
        "cy": ALL_RIGHT,
    }
    marker.page.reload()
    marker.sees("#student", "Cy Cedar")
    marker.sees("#total", "9.6")
    marker.sees("#verdict", "Fail")
    marker.press("k", "k")
    marker.sees("#verdict", "Pass")


def test_undo_clear_comments_and_next_unmarked(marker, course, start_server):
    course.give("ann", diagnosis_2=1, diagnosis_3=1)
    marker.open(start_server())
    marker.press("o")
    marker.mark("10")
    marker.press("u", "n")
    marker.sees("#answer", "diagnosis_4")
    marker.press("c")
    marker.page.keyboard.type("Only 1 check")
    marker.press("Escape", "h")
    marker.mark(["Backspace"])
    marker.click("Use mine")
    marker.saved()
    assert course.credits() == {"ann": {"diagnosis_1": 1, "diagnosis_2": 1}}
    assert course.marks("ann").comments == {"diagnosis_4": "Only 1 check"}
    marker.press("u", "u", "u")
    marker.saved()
    assert (len(course.marks("ann").credits), course.marks("ann").comments) == (3, {})


def test_a_killed_server_loses_no_acknowledged_mark(marker, course, start_server):
    server = start_server()
    marker.open(server)
    marker.press("t", "ArrowDown", "ArrowUp", *"101")
    marker.saved()
    server.kill()
    marker.press("1")
    marker.sees("#save-state", "Not saved: 1")
    marker.sees("#alerts", "Ann Aster · Oral 4 · Complete")
    assert course.credits() == {"ann": {"oral_1": 1, "oral_2": 0, "oral_3": 1}}

    marker.open(start_server(server.port))
    marker.saved()
    assert course.marks("ann").credits["oral_4"] == 1


def test_a_mark_belongs_to_the_answer_that_was_on_screen(marker, course, start_server):
    marker.open(start_server())
    marker.sees("#answer", "My answer")
    course.folder.hand_in(answering(ANN, diagnosis_1="Rewritten"))
    marker.sees("#answer-notices", "just changed this answer")
    marker.mark("1")
    marker.saved()
    assert course.marks("ann").stale == ("diagnosis_1",)
    marker.press("k")
    marker.sees("#answer", "Rewritten")
    marker.sees("#answer-notices", "Mark it again")
    marker.mark("0")
    marker.saved()
    assert course.credits() == {"ann": {"diagnosis_1": 0}}


def test_a_disagreement_with_another_marker_is_put_to_the_marker(marker, course, start_server):
    marker.open(start_server())
    marker.page.route("**/api/students?*", lambda route: route.abort())
    marker.sees("#save-state", "Not connected")
    course.give("ann", oral_1=1)
    marker.press("t", "0")
    marker.sees("#alerts", "tester (given.csv) has marked this “Complete”")
    assert course.credits() == {"ann": {"oral_1": 1}}
    marker.page.unroute("**/api/students?*")
    marker.page.get_by_role("button", name="Use mine").click()
    marker.saved()
    assert course.credits() == {"ann": {"oral_1": 0}}


def test_what_a_student_wrote_stays_text_and_loads_nothing(marker, course, start_server):
    script = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"
    findings = records.findings(
        written={"diagnosis_1": f"{script} $\\sqrt D$ ![picture](picture.png)"},
        probes={"diagnosis_1": records.probe(printed=script)},
    )
    course.folder.hand_in(records.record("ann", findings, name=script))
    server = start_server()
    marker.open(server)
    marker.sees("#answer", "无法显示]<script>document.title='ran'</script>")
    for selector in ("#probe", "#student", "#students"):
        marker.sees(selector, script)
    expect(marker.page.locator("#answer math msqrt")).to_be_visible()
    assert marker.page.locator("body img, body script").count() == 0
    assert marker.page.title() != "ran"
    assert all(server.token in url for url in marker.requests)


def test_a_mark_for_a_picture_goes_to_that_student_alone(marker, course, start_server):
    findings = records.findings(written={"diagnosis_1": "![image.png](attachment:image.png)"})
    for student in ("ann", "bo"):
        course.folder.hand_in(records.record(student, findings))
    marker.open(start_server())
    marker.sees("#answer", "A picture")
    marker.press("1")
    marker.sees("body", "1 of 15 marked")


def test_a_student_who_submitted_nothing_is_marked_on_a_phone(marker, course, start_server):
    page = marker.page
    page.set_viewport_size({"width": 360, "height": 700})
    marker.open(start_server())
    page.locator("#language").click()
    page.get_by_role("button", name="添加").click()
    page.get_by_label("学号或邮箱").fill("20260104")
    marker.press("Enter")
    page.get_by_role("button", name="未作答的题记 0 分").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="中文 Oral").click()
    for _ in records.ORAL:
        page.locator("#give-1").click()
    marker.sees("#verdict", "不合格")
    marker.sees("#total", "2")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_names_can_be_hidden_and_the_oral_sheet_printed(marker, start_server):
    marker.open(start_server())
    marker.press("a")
    marker.sees("#student", "Student 1")
    shown = marker.page.locator("body").inner_text()
    assert not [word for word in ("Aster", "20260101", "李") if word in shown]
    marker.page.get_by_role("button", name="Oral sheet").click()
    marker.page.emulate_media(media="print")
    printed = marker.page.locator("body").inner_text()
    assert "Checkpoint of oral_8" in printed
    assert "00012345\t小波 李" in printed
    assert "Hide names" not in printed


def test_an_appeal_an_extension_and_a_join_are_made_and_taken_back(marker, course, start_server):
    course.give("cy", **ALL_RIGHT)
    marker.open(start_server())
    page = marker.page

    def open_dialog():
        # The page behind it shows a change before the dialog has closed.
        page.locator("#adjust").wait_for(state="hidden")
        marker.press("e")

    def adjust(reason, **fields):
        open_dialog()
        page.locator("#adjust-reason").fill(reason)
        for name, value in fields.items():
            field = page.locator(f"#adjust-{name.replace('_', '-')}")
            field.select_option(value) if name == "question" else field.fill(value)
        page.locator("#adjust .primary").click()

    marker.find("cy")
    adjust("Upheld", question="baseline", points="1")
    marker.sees("#adjust-problem", "from 0 to 0.2")
    marker.press("Escape")
    adjust("<b>Upheld</b> 1 0", question="baseline", points="0.2", due="2026-10-20T23:59")
    marker.sees("#student", "Adjusted: baseline")
    marker.sees("#total", "9.8")
    assert course.credits() == {"cy": ALL_RIGHT}
    assert course.entries()["cy"].extension.by == "tester"

    open_dialog()
    page.locator("#adjust-history summary").click()
    marker.sees("#adjust-log", "<b>Upheld</b> 1 0")
    page.locator("#adjust-reason").fill("A mistake")
    page.locator("#adjust-standing li", has_text="baseline").get_by_role("button").click()
    marker.sees("#total", "9.6")

    adjust("One person", same_as="bo")
    marker.sees("#student", "小波 李")
    assert list(course.entries()) == ["ann", "bo"]
    open_dialog()
    page.locator("#adjust-reason").fill("Two after all")
    page.locator("#adjust-standing li", has_text="joined").get_by_role("button").click()
    marker.sees("#students", "Cy Cedar")
    assert course.credits() == {"cy": ALL_RIGHT}


def test_the_page_stays_with_a_student_whose_entry_is_joined_during_the_oral(
    marker, course, start_server
):
    course.folder.hand_in(records.record("dee"))
    marker.open(start_server())
    marker.press("t")
    marker.find("dee")
    marker.press("1")
    marker.saved()
    adjust_student(course.results, "dee", "One person", same_as="cy")
    marker.sees("#student", "Cy Cedar")
    marker.press("0")
    marker.saved()
    assert course.credits() == {"cy": {"oral_1": 1, "oral_2": 0}}


def test_a_retake_shows_its_carried_marks_and_which_attempt_counts(marker, course, start_server):
    course.give("ann", **ALL_RIGHT)
    course.folder.start(2)
    course.folder.hand_in(ANN, sitting=2)
    marker.open(start_server())
    marker.sees("#answer-mark", "Carried from sitting 1")
    marker.mark("0")
    marker.press("u")
    marker.saved()
    marker.sees("#answer-mark", "Carried from sitting 1")
    marker.sees("#student", "Sitting 1 counts: 10, Pass")
