"""The page's server, through its routes."""

import http.client
import signal

import pytest

from attention_grader.errors import UserError
from attention_grader.marking.adjust import adjust_student
from attention_grader.marking.page import state as state_module
from attention_grader.marking.page.edits import Edit
from attention_grader.marking.page.state import MarkingState
from attention_grader.marking.server import serve
from tests import records
from tests.marking.classes import ANN, answering
from tests.marking.client import Client


@pytest.mark.parametrize(
    "edit",
    [
        {"credit": 2},
        {"credit": 0.5},
        {"question": "oral_9", "credit": 1},
        {"question": "diagnosis_1", "credit": 1},
        {"student": "../结果 folder/ann", "credit": 1},
        {"student": "nobody", "credit": 1},
    ],
)
def test_an_impossible_edit_is_refused(client, course, edit):
    assert client.save(**edit).status_code == 400
    assert course.credits() == {}


def test_regrades_and_imports_show_up_without_a_restart(client, course, monkeypatch):
    monkeypatch.setattr(state_module, "FEED_SLICE", 2)
    course.give("ann", diagnosis_1=1)
    client.http.post("/secret/api/students", json={"identifier": "20260104"})
    client.save("20260104", credit=1)
    client.state.refresh()
    assert list(client.students()) == ["ann", "bo", "cy", "20260104"]
    assert client.students()["ann"]["total"] == 6.4

    course.folder.hand_in(answering(ANN, diagnosis_1="changed"))
    course.folder.hand_in(records.record("dee"))
    adjust_student(course.results, "20260104", "One person", same_as="dee")
    client.state.refresh()
    students = client.students()
    assert list(students) == ["ann", "bo", "cy", "dee"]
    assert students["ann"]["marks"]["diagnosis_1"]["stale"]
    assert students["dee"]["total"] == 6.25


def test_marks_that_a_killed_server_left_unpublished_are_published_by_the_next(client, course):
    client.state.save(Edit("ann", "oral_1", 1))
    assert not (course.results / "ann" / "results.json").exists()
    MarkingState(course.results, "tester").close()
    assert course.summary("ann")["total"] == 6.25


def test_strangers_are_refused_and_stopping_publishes(course, start_server):
    server = start_server()

    def status(path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        connection.request("POST" if body else "GET", path, body, headers)
        with connection.getresponse() as response:
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]
            connection.close()
            return response.status

    edits, edit = f"/{server.token}/api/edits", '{"student":"ann","question":"oral_1","credit":1}'
    for path in ("/", "/?token=wrong", "/?token=%E6%9D%8E", "/api/students", "/x/static/main.js"):
        assert status(path) == 403
    assert status(f"/?token={server.token}", Host=f"example.org:{server.port}") == 403
    for origin in ("http://example.org", "null", "http://127.0.0.1:1"):
        assert status(edits, edit, Origin=origin) == 403
    assert course.credits() == {}

    assert status(edits, edit, Origin=f"http://127.0.0.1:{server.port}") == 200
    with pytest.raises(UserError, match="Choose another --port"):
        serve(course.results, server.port)
    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait() == 0
    assert course.summary("ann")["total"] == 6.25


def test_an_edit_under_an_id_that_has_been_joined_reaches_the_student(client, course):
    course.folder.hand_in(records.record("dee"))
    adjust_student(course.results, "dee", "One person", same_as="bo")
    reply = client.save("dee", credit=1).json["student"]
    assert (reply["id"], reply["formerIds"]) == ("bo", ["dee"])
    assert course.credits() == {"bo": {"oral_1": 1}}


def test_a_mark_goes_to_the_attempt_on_screen_though_a_retake_has_come(client, course):
    course.folder.start(2)
    course.folder.hand_in(ANN, sitting=2)
    client.save(credit=1, sitting=1)
    first, second = course.folder.standings()["ann"].attempts
    assert (first.marks.credits, second.marks.credits) == ({"oral_1": 1}, {})


def test_an_oral_can_be_retaken_before_the_notebook_is_handed_in(course):
    course.give("ann", oral_1=0)
    course.folder.start(2)
    client = Client(course.results, sitting=2)
    assert client.students() == {}
    client.http.post("/secret/api/students", json={"identifier": "ann@example.edu"})
    client.save(credit=1)
    client.state.close()
    first, second = course.folder.standings()["ann"].attempts
    assert (first.marks.credits, second.marks.credits) == ({"oral_1": 0}, {"oral_1": 1})


def test_an_impossible_adjustment_is_refused_whole(client, course):
    request = {"student": "cy", "reason": "Appeal", "points": {"baseline": "0.2", "quiz_1": "7"}}
    reply = client.http.post("/secret/api/adjustments", json=request)
    assert (reply.status_code, "from 0 to 0.6" in reply.text) == (400, True)
    assert course.entries()["cy"].adjustments == {}
