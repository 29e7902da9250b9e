"""From facts to a standing: which attempt counts, what is carried, and what lateness costs."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal

import pytest
from msgspec.structs import replace

from attention_grader.scoring.facts import Adjustment, Change, SittingFacts
from attention_grader.scoring.lateness import lateness
from attention_grader.scoring.rubric import LateRule, RetakeRule
from attention_grader.scoring.standing import standing
from tests.records import RUBRIC, SCALE, findings, marks, refused, work

DUE = datetime(2026, 10, 16, 23, 59, tzinfo=timezone(timedelta(hours=8)))
LATE = LateRule(DUE, Decimal("1.5"), 15)
PASSES, FAILS = findings(), findings(lab=SCALE)


def sitting(number, *works, diagnosis=5, oral=8, **fields):
    given = marks(diagnosis, oral).credits.items()
    changes = tuple(Change("a", number, question, credit) for question, credit in given)
    return SittingFacts(number, number, "rubric", works, changes, **fields)


def words(*sittings, **rules):
    return standing(sittings, {"rubric": replace(RUBRIC, **rules)}).in_words


def test_a_pass_beats_pending_and_pending_beats_a_fail_whatever_their_totals():
    failed, unmarked = sitting(1, work(FAILS), oral=5), sitting(2, work(), oral=None)
    assert words(failed, unmarked) == "8 pending (sitting 2; sitting 1: 8.85 fail)"
    passed = sitting(1, work(), diagnosis=3, oral=4)
    assert words(passed, sitting(2, work(FAILS))).startswith("8.2 pass (sitting 1")


def test_the_latest_attempt_counts_where_the_rubric_says_so():
    both = sitting(1, work()), sitting(2, work(FAILS))
    assert words(*both, retakes=RetakeRule("latest")).startswith("9.6 fail (sitting 2")


def test_the_cap_applies_from_the_second_attempt_and_after_the_verdict():
    rule = RetakeRule(cap=Decimal(6))
    assert words(sitting(2, work()), retakes=rule) == "10 pass"
    assert words(sitting(1, work(FAILS)), sitting(2, work()), retakes=rule).startswith("6 pass")


def test_marks_that_met_their_minimum_carry_past_a_sitting_that_missed_it():
    first = sitting(1, work(FAILS), oral=6)
    second = sitting(2, work(FAILS), diagnosis=None, oral=2)
    third = sitting(3, work(), diagnosis=None, oral=None)
    assert words(first, second, third).startswith("9.5 pass (sitting 3")


@pytest.mark.parametrize(
    ("after", "days"),
    [
        (timedelta(minutes=15), 0),
        (timedelta(minutes=15, seconds=1), 1),
        (timedelta(days=1), 1),
        (timedelta(days=1, seconds=1), 2),
    ],
)
def test_each_started_day_counts_in_any_zone_or_none(after, days):
    time = DUE + after
    for told in (time, time.astimezone(timezone.utc), time.replace(tzinfo=None)):
        assert lateness(work(time=told), LATE, None).penalty == days * LATE.per_day


def test_lateness_stops_at_zero_and_costs_nothing_without_a_rule():
    very_late = sitting(1, work(time=DUE + timedelta(days=30)))
    assert (words(very_late, late=LATE), words(very_late)) == ("0 fail", "10 pass")


def test_a_fault_of_the_grader_is_pending_until_a_person_gives_every_automatic_point():
    failed = work(refused("grader-fault"))
    points = RUBRIC.points_scored_by("autograder").items()
    given = [Adjustment("a", 1, q, p, "By hand", "rubric", failed.code) for q, p in points]
    assert words(sitting(1, work(), failed, adjustments=tuple(given[1:]))) == "pending"
    assert words(sitting(1, work(), failed, adjustments=tuple(given))) == "10 pass"
