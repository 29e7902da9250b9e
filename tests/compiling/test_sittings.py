"""Which sitting a build is, and whether it is a new build at all."""

import copy
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from attention_grader.compiling.course import POINTS
from attention_grader.compiling.history.memory import BuildHistory, Memory, read_built, take_in
from attention_grader.compiling.history.sittings import (
    own_late_rule,
    place_build,
    say_which,
    with_lineage,
)
from attention_grader.errors import UserError
from attention_grader.scoring.rubric import LateRule

DUE = datetime.fromisoformat("2026-10-16T23:59:00+08:00")


@pytest.fixture
def history():
    return BuildHistory()


@pytest.fixture
def number(bundle, history):
    def numbered(*variants, due=None, code=b""):
        trial = copy.deepcopy(history)
        place = place_build(trial, variants)
        late, _ = own_late_rule(place, due and LateRule(due))
        made = replace(bundle, rubric=replace(bundle.rubric, late=late))
        made = with_lineage(place, made, {"grader.py": code})
        history.sittings = trial.sittings
        return SimpleNamespace(bundle=made, remark=say_which(place, variants))

    return numbered


def test_some_or_all_of_a_sittings_variants_are_that_sitting_and_more_extend_it(number):
    number(1, 2, 3)
    some = number(2)
    assert (
        "sitting 1 again" in some.remark and "not grade that sitting's variants 1,3" in some.remark
    )
    assert "extends sitting 1 by variants 4-5" in number(1, 2, 3, 4, 5).remark
    assert number(6, 7).bundle.build.earlier_variants == (1, 2, 3, 4, 5)
    assert number(5).bundle.build.sitting == 1


@pytest.mark.parametrize("mix", [(2, 5), (2, 3), (1, 2, 3, 4), (1, 2, 3, 4, 5)])
def test_any_other_mix_is_refused(number, mix):
    number(1, 2)
    number(3, 4)
    with pytest.raises(UserError, match="sitting 1 has variants 1-2"):
        number(*mix)


def test_a_new_variant_starts_the_next_sitting_and_an_earlier_one_is_its_own_again(number):
    builds = [number(variant) for variant in (3, 1, 3)]
    assert [built.bundle.build.sitting for built in builds] == [1, 2, 1]
    assert "starts sitting 2" in builds[1].remark and "sitting 1 again" in builds[2].remark
    assert builds[2].bundle == builds[0].bundle


def test_going_back_to_earlier_content_is_a_newer_build(number):
    first, changed, back = (number(0, code=code).bundle.build for code in (b"a", b"b", b"a"))
    assert first.id == back.id != changed.id
    assert back.revisions[:2] == changed.revisions and len(set(back.revisions)) == 3


def test_a_sitting_never_gets_another_ones_due_time(number):
    number(1, due=DUE)
    with pytest.raises(UserError, match="due time of sitting 1"):
        number(2, due=DUE)
    number(2, due=DUE + timedelta(days=7))
    assert number(1, due=DUE + timedelta(days=7)).bundle.rubric.late.due == DUE


def test_a_zip_that_was_built_before_counts_as_a_sitting(number, history, dist):
    take_in(Memory(assignments={"chapter3": history}), read_built(dist / "autograder.zip"))
    assert number(1).bundle.build.sitting == 2


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("late: {due: 2026-10-16T23:59:00, per_day: 1}", "late.due: it has no time zone"),
        ("late: {due: 2026-10-16, per_day: 1}", "such as 2026-10-16T23:59:00+08:00"),
        ("late: {due: 2026-10-16T23:59:00Z, per_day: -1}", "late.per_day"),
        ("late: {per_day: 1}", "`due`"),
        ("retakes: {count: first}", "`best` or `latest`"),
        ("retakes: {cap: 11}", "retakes.cap"),
    ],
)
def test_a_wrong_rule_names_its_field(course, line, said):
    course.edit(POINTS, "pass_mark: 8\n", f"pass_mark: 8\n{line}\n")
    assert said in course.refusal()
