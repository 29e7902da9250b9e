"""Several markers at once, and a server that is restarted under them."""

from tests.marking.marker import WAIT_MS


def test_a_mark_that_is_on_screen_is_replaced_only_on_purpose_and_its_marker_is_told(
    new_marker, course, start_server
):
    server, first, second = start_server(), new_marker(), new_marker()
    first.open(server, "Mei")
    second.open(server, "Raj")
    first.mark("1")
    second.sees("#answer-mark", "Mei")
    second.mark("0")
    second.sees("#alerts", "Mei has marked this “Complete”")
    second.sees("#save-state", "Not saved: 1")
    assert course.credits() == {"ann": {"diagnosis_1": 1}}

    second.click("Use mine")
    told = "Raj has replaced your mark (Ann Aster · Diagnosis 1 · Complete) with “Incomplete”"
    first.sees("#alerts", told)
    assert course.credits() == {"ann": {"diagnosis_1": 0}}
    first.open(server)
    first.sees("#alerts", told)
    first.click("Close")
    first.open(server)
    first.has_no_alert()
    second.has_no_alert()

    second.press("u")
    second.sees("#answer-mark", "Mei")
    assert course.credits() == {"ann": {"diagnosis_1": 1}}


def test_markers_without_names_neither_undo_nor_replace_each_others_marks(
    new_marker, course, start_server
):
    server, first, second = start_server(), new_marker(), new_marker()
    for marker in (first, second):
        marker.open(server)
        marker.press("t", "1", "1")
        marker.saved()
    first.press("u")
    first.saved()
    assert course.credits() == {"ann": {"oral_1": 1, "oral_2": 1}}

    # The bar is left open while its marker tries again, and goes on.
    first.press("0")
    first.sees("#alerts", "Oral 2 · Incomplete")
    first.press("ArrowUp", "Backspace")
    first.sees("#alerts", "Oral 2 · Unmarked")
    first.press("ArrowDown", "0")
    first.click("Keep theirs")
    first.saved()
    assert course.credits() == {"ann": {"oral_1": 1, "oral_2": 1, "oral_3": 0}}


def test_a_comment_whose_reply_was_lost_is_saved_once(marker, course, start_server):
    course.give("ann", diagnosis_1_comment="Shapes?")
    marker.open(start_server())

    def lose_the_reply(route):
        route.fetch()
        course.give("ann", diagnosis_1_comment="Seen.")
        route.abort()

    marker.page.route("**/api/edits", lose_the_reply, times=1)
    marker.page.locator("#comment").fill("Shapes?\nAnd the mask?")
    marker.press("Escape")
    marker.saved()
    changes = course.entries()["ann"].history.changes
    assert [change.source for change in changes] == ["sheet", "page", "sheet"]


def test_after_a_restart_a_new_tab_saves_what_the_old_one_could_not(
    marker, new_marker, course, start_server
):
    server = start_server()
    marker.open(server, "Mei")
    marker.press("t", "1")
    marker.saved()
    server.kill()
    marker.press("0", "1")
    marker.sees("#alerts", "does not answer")
    server = start_server(server.port)
    marker.sees("#alerts", "The server was restarted")
    marker.sees("#save-state", "Not saved: 2")

    new_tab = new_marker(marker.page.context)
    new_tab.open(server)
    new_tab.saved()
    assert course.credits() == {"ann": {"oral_1": 1, "oral_2": 0, "oral_3": 1}}
    marker.page.wait_for_url(server.address, timeout=WAIT_MS)
    marker.saved()
    marker.press("0")
    marker.saved()
    changes = course.entries()["ann"].history.changes
    assert [(change.credit, change.by) for change in changes] == [(n, "Mei") for n in (1, 0, 1, 0)]

    marker.open(start_server())
    assert marker.page.locator("#marker").input_value() == "Mei"
