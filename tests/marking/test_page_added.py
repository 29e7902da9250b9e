"""Renaming and removing a student who was added by hand."""

import pytest

from attention_grader.marking.adjust import adjust_student
from tests import records

TYPO = "20260140"


@pytest.fixture(autouse=True)
def added(client, course):
    client.post("students", identifier=TYPO, name="Dee")
    client.save(TYPO, credit=1, marker="Mei")
    client.state.refresh()


def test_a_removal_is_printed_and_only_adds_to_the_record(client, course, capsys):
    def stored():
        with course.folder.open() as folder:
            return list(folder.record.store.facts_after(0))

    before = stored()
    client.post("removals", student=TYPO)
    client.state.refresh()
    assert stored()[:-1] == before
    assert capsys.readouterr().out == f"Changed: {TYPO}: from 0.25 pending to removed.\n"
    assert list(client.students()) == list(course.exported()) == ["ann", "bo", "cy"]
    assert not (course.results / TYPO).exists()


def test_a_rename_moves_everything_and_frees_the_id_for_its_real_owner(client, course, capsys):
    client.save(TYPO, question="", comment="Fluent.")
    adjust_student(course.results, TYPO, "Ill", due="2026-10-20")
    client.post("renamings", student=TYPO, identifier="20260104", name="Dee")
    assert f"{TYPO}: from 0.25 pending to renamed as 20260104." in capsys.readouterr().out
    course.folder.hand_in(records.record(TYPO, name="Eve"))
    assert course.credits() == {"20260104": {"oral_1": 1}}
    dee = course.entries()["20260104"]
    assert (dee.history.latest("oral_1").by, dee.extension.reason) == ("Mei", "Ill")
    assert dee.marks.comments == {"": "Fluent."}
    assert [course.folder.person(key).name for key in ("20260104", TYPO)] == ["Dee", "Eve"]


def test_a_name_alone_is_corrected(client, course):
    client.post("renamings", student=TYPO, identifier=TYPO, name="Dee Dale")
    assert (client.students()[TYPO]["name"], list(course.credits())) == ("Dee Dale", [TYPO])


def test_a_rename_to_a_classmates_id_never_replaces_their_marks(client, course):
    course.give("cy", oral_1=0)
    client.save(TYPO, "oral_2", credit=1)
    reply = client.post("renamings", student=TYPO, identifier="20260103")
    assert (reply.status_code, "oral_1" in reply.text) == (400, True)
    client.save(TYPO, credit=None, previous=1, marker="Mei")
    client.post("renamings", student=TYPO, identifier="20260103")
    assert course.credits() == {"cy": {"oral_1": 0, "oral_2": 1}}


def test_a_rename_finds_the_attempt_of_a_classmate_who_sat_no_retake(client, course):
    course.give("cy", oral_1=0)
    course.folder.start(2)
    client.post("students", identifier="20260130")
    client.save("20260130", credit=1)
    assert client.post("renamings", student="20260130", identifier="cy").status_code == 400
    client.save("20260130", credit=0, previous=1)
    client.save("20260130", "oral_2", credit=1)
    client.post("renamings", student="20260130", identifier="cy")
    [attempt] = course.folder.standings()["cy"].attempts
    assert (attempt.sitting, attempt.marks.credits) == (1, {"oral_1": 0, "oral_2": 1})


@pytest.mark.parametrize(
    ("path", "fields", "reason"),
    [
        ("removals", {"student": "ann"}, "has handed something in"),
        ("renamings", {"student": "ann", "identifier": "20260109"}, "has handed something in"),
        ("renamings", {"student": TYPO, "identifier": "../x"}, "not a student id"),
    ],
)
def test_an_impossible_correction_changes_nothing(client, course, path, fields, reason):
    reply = client.post(path, **fields)
    assert (reply.status_code, reason in reply.text) == (400, True)
    assert list(course.entries()) == [TYPO, "ann", "bo", "cy"]
