"""What the page's server lets one marker's edit do to another's."""

import pytest

from attention_grader.scoring.facts import Change


def test_only_the_mark_that_was_put_to_the_marker_is_replaced(client, course):
    assert client.save(credit=1, marker="Mei").json["theirs"] is None
    theirs = client.save(credit=0, previous=1, marker="Raj").json["theirs"]
    assert (theirs["marker"], theirs["credit"]) == ("Mei", 1)
    course.folder.add(Change("ann", 1, "oral_1", 1, by="Sam", time="2030-01-01T00:00:00.000+00:00"))
    theirs = client.save(credit=0, marker="Raj", replacing=theirs["time"]).json["theirs"]
    assert (theirs["marker"], course.credits()) == ("Sam", {"ann": {"oral_1": 1}})

    student = client.save(credit=0, marker="Raj", replacing=theirs["time"]).json["student"]
    assert course.credits() == {"ann": {"oral_1": 0}}
    told = [(each["was"]["marker"], each["now"]["marker"]) for each in student["replaced"]]
    assert told == [("Mei", "Raj"), ("Sam", "Raj")]


def test_a_marker_changes_their_own_mark_from_any_browser_once_they_have_seen_it(client, course):
    client.save(credit=1, marker="Mei", browser="laptop")
    assert client.save(credit=0, marker="Mei", browser="phone").json["theirs"]
    client.save(credit=0, previous=1, marker="Mei", browser="phone")
    assert course.credits() == {"ann": {"oral_1": 0}}


def test_a_mark_that_two_have_given_is_not_either_ones_to_change(client):
    for marker in ("Mei", "Raj"):
        client.save(credit=1, marker=marker)
    assert client.save(credit=0, previous=1, marker="Raj").json["theirs"]["marker"] == "Mei"


@pytest.mark.parametrize("order", [("Mei", "Raj"), ("Raj", "Mei")])
def test_undo_takes_back_only_the_markers_own_mark(client, course, order):
    for marker in ("Mei", "Raj"):
        client.save(credit=1, marker=marker, id=marker)
    first, second = order
    reply = client.save(takesBack=first, marker=first, id="undo 1").json
    assert reply["student"]["marks"]["oral_1"]["marker"] == second
    client.save(takesBack="never saved", id="undo 2")
    assert course.credits() == {"ann": {"oral_1": 1}}
    client.save(takesBack=second, marker=second, id="undo 3")
    assert course.credits() == {}


def test_undo_brings_back_partial_points_as_gradescopes(client, course):
    course.folder.add(Change("ann", 1, "oral_1", 0.25, source="gradescope", by="Sam"))
    theirs = client.save(credit=1).json["theirs"]
    client.save(credit=1, replacing=theirs["time"], id="mine")
    client.save(takesBack="mine", id="undo")
    mark = course.entries()["ann"].history.mark("oral_1", "")
    assert (mark.credit, mark.source, mark.by) == (0.25, "gradescope", "Sam")


def test_an_edit_that_is_sent_again_is_saved_once(client, course):
    client.save(credit=1, id="first")
    client.save(credit=0, previous=1, id="second")
    assert client.save(credit=1, id="first").json["theirs"] is None
    assert course.credits() == {"ann": {"oral_1": 0}}


@pytest.mark.parametrize(
    ("seen", "first", "second", "merged"),
    [
        ("", "Fluent.", "Late.", "Fluent.\nLate."),
        ("A\nB", "A!\nB", "A\nB?", "A!\nB?"),
        ("A\nB", "A\nB\nC", "A\nB\nD", "A\nB\nC\nD"),
        ("A\nB", "A\nB\nC", "A\nB\nC", "A\nB\nC"),
        ("A\nB", "A\nC\nB", "B", "C\nB"),
        ("A\nB", "A\nB!", "A\nB?", "A\nB!\nB?"),
        ("A", "A\nB", "A\n\nC", "A\nB\n\nC"),
    ],
)
def test_two_markers_changes_to_a_comment_are_both_kept(
    client, course, seen, first, second, merged
):
    client.save(question="", comment=seen)
    for comment in (first, second):
        client.save(question="", comment=comment, previous=seen)
    assert course.marks("ann").comments == {"": merged}
