"""Identical answers and blank ones, which are marked many at a time."""

from tests import records


def test_identical_answers_are_marked_once_and_a_different_mark_stays(marker, course, start_server):
    other_evidence = records.findings(probes={"diagnosis_1": records.probe(printed="(3, 2)")})
    for student in ("a1", "a2", "a3", "a5"):
        course.folder.hand_in(records.record(student))
    course.folder.hand_in(records.record("a4", other_evidence))
    course.give("a5", diagnosis_1=0)
    marker.open(start_server())
    marker.sees("#answer-notices", "identical answers of (2): a2, a3")
    marker.mark("1")
    marker.sees("#student", "a4")
    marker.saved()

    def first_marks():
        return {student: own["diagnosis_1"] for student, own in course.credits().items()}

    assert first_marks() == {"a1": 1, "a2": 1, "a3": 1, "a5": 0}
    marker.press("u")
    marker.saved()
    assert first_marks() == {"a5": 0}

    marker.mark("1k0")
    marker.saved()
    assert first_marks() == {"a1": 1, "a2": 1, "a3": 0, "a5": 0}
    marker.find("a1")
    marker.click("Give this mark to those who lack it (2)")
    marker.sees("#alerts", "a5 · Diagnosis 1 · Complete")
    assert first_marks() == {"a1": 1, "a2": 1, "a3": 1, "a5": 0}


def test_one_act_gives_0_to_every_blank_answer_that_is_known_to_be_blank(
    marker, course, start_server
):
    course.folder.hand_in(records.record("a1", records.findings(written={}, probes={})))
    # It has a probe for the first question, and words for the second.
    course.folder.hand_in(records.record("a2", records.findings(written={"diagnosis_2": "Words"})))
    for status in ("grader-fault", "unreadable"):
        course.folder.hand_in(records.record(status, records.refused(status)))
    course.give("a2", diagnosis_5=1)
    marker.open(start_server())
    marker.click("Give 0 to all 7 blank answers")
    marker.saved()
    assert course.credits() == {
        "a1": dict.fromkeys(records.DIAGNOSIS, 0),
        "a2": {"diagnosis_3": 0, "diagnosis_4": 0, "diagnosis_5": 1},
    }
    marker.press("u")
    marker.saved()
    assert course.credits() == {"a2": {"diagnosis_5": 1}}
