"""Sharing variants out, and finding a student's again without their name."""

import json
from collections import Counter

import pytest

from attention_grader.classroom.assigned import assigned_variant
from attention_grader.compiling.history.memory import BuiltSitting
from attention_grader.compiling.history.roster import papers_csv, share_out
from attention_grader.intake.models import Person

CLASS = [Person("", f"Student N{n}", f"0026{n:04}", f"s{n}@example.edu") for n in range(130)]


def shared(sitting, people, variants):
    said = share_out(sitting, people, variants, b"secret")
    return {person.student_id: variant for person, variant in sitting.roster}, said


@pytest.mark.parametrize(("students", "variants"), [(120, 120), (121, 4), (3, 5), (7, 1)])
def test_shares_differ_by_one_at_most(students, variants):
    papers, _ = shared(BuiltSitting((1,)), CLASS[:students], range(1, variants + 1))
    counts = [Counter(papers.values())[variant] for variant in range(1, variants + 1)]
    assert sum(counts) == students and max(counts) - min(counts) <= 1


def test_a_new_class_list_moves_nobody_and_fills_the_gaps():
    sitting = BuiltSitting((1,))
    before, _ = shared(sitting, CLASS[:120], range(1, 121))
    renamed = Person("", "Now married", CLASS[5].student_id)
    after, said = shared(sitting, [*CLASS[120:5:-1], renamed], range(1, 121))
    assert all(after[key] == variant for key, variant in before.items() if key in after)
    assert len(set(after.values())) == len(after) == 116
    assert said == ["New on the roster: 1 student.", "No longer on the roster: 5 students."]


def test_more_variants_move_as_few_as_make_the_shares_even_and_name_them():
    sitting = BuiltSitting((1,))
    before, _ = shared(sitting, CLASS[:12], [1, 2])
    after, said = shared(sitting, CLASS[:12], [1, 2, 3])
    moved = [key for key in before if before[key] != after[key]]
    assert set(Counter(after.values()).values()) == {4} and len(moved) == 4
    assert all(key in "".join(said) for key in moved)


def test_a_student_is_found_by_any_key_and_the_zip_names_nobody():
    sitting = BuiltSitting((1,))
    twins = [Person("", "Li Wei", "77001"), Person("", "Li Wei", "77002")]
    papers, _ = shared(sitting, [*CLASS[:3], *twins], [1, 2, 3, 4, 5])
    for known_as in (
        Person("260001"),
        Person("x", email="S1@example.edu"),
        Person("hw3_00260001"),
        Person("moodle-9", "Student N1", lms_ids={"moodle": "9"}),
    ):
        assert assigned_variant(sitting.assigned, [known_as]) == papers["00260001"]
    for unknown in (Person("Li Wei"), Person("stranger")):
        assert assigned_variant(sitting.assigned, [unknown]) is None
    assert not any(part in json.dumps(sitting.assigned) for part in ("example", "00260001", "wei"))


def test_a_name_stays_text_in_the_list_of_papers():
    sitting = BuiltSitting((1,))
    shared(sitting, [Person("", "=1+1", email="a@example.edu")], [1])
    lines = papers_csv(sitting).decode("utf-8-sig").splitlines()
    assert lines == ["student,name,variant", "a@example.edu,'=1+1,1"]
