"""Which sitting a build is, and whether it is a new build at all."""

from datetime import datetime, timedelta

import pytest
from msgspec.structs import replace

from attention_grader.compiling.course import BUILDS, POINTS
from attention_grader.compiling.sittings import number_build
from attention_grader.errors import UserError
from attention_grader.scoring.rubric import LateRule

DUE = datetime.fromisoformat("2026-10-16T23:59:00+08:00")


@pytest.fixture
def number(bundle, tmp_path):
    def numbered(variant, due=None, code=b"", last_zip=tmp_path / "none.zip"):
        handout = replace(bundle.handout, variant=variant)
        rubric = replace(bundle.rubric, late=due and LateRule(due))
        made = replace(bundle, handout=handout, rubric=rubric)
        built = number_build(tmp_path, last_zip, made, {"grader.py": code})
        (tmp_path / BUILDS).write_bytes(built.remembered)
        return built

    return numbered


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
    number(1, DUE)
    with pytest.raises(UserError, match="due time of sitting 1"):
        number(2, DUE)
    number(2, DUE + timedelta(days=7))
    assert number(1, DUE + timedelta(days=7)).bundle.rubric.late.due == DUE


def test_a_zip_that_was_built_before_counts_as_a_sitting(number, dist):
    assert number(1, last_zip=dist / "autograder.zip").bundle.build.sitting == 2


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
