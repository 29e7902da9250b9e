"""Answers that are sent ahead spare round trips, and change nothing that a check sees."""

import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attention_grader.judging.versions import Suite, Trial, try_versions
from attention_grader.sandbox import wire
from attention_grader.sandbox.callbacks import Callbacks
from attention_grader.sandbox.values import WireError

ARGUMENTS = ["0", "1", "True", "1.0", "-0.0", "0.0", "[1]", "(1,)", "np.ones(2)", "np.ones(2000)"]
# Each run of it makes the calls of its own line of the plan.
FOLLOWS_A_PLAN = """
plan = iter({plan})
def check(f):
    for argument in next(plan):
        try:
            print(f(eval(argument)), end=" ")
        except ValueError as error:
            print(error, end=" ")
"""


def version(name):
    def answer(x):
        if name == "refusing" and isinstance(x, float):
            raise ValueError("refused")
        return f"{name}:{x!r}"[:40]

    return answer


NAMES = "right", "other", "refusing"


def run_in_order(sandbox, source):
    """The trials in the order in which the check met them, each with its version's name."""
    right, *bugs = versions = [*map(version, NAMES)]
    suite = Suite(lambda x: (x,), (right,), tuple(bugs))
    counter = "\nturn = iter(range(9))\ndef counted(f): print(next(turn), end=' '); check(f)"
    with sandbox.run({1: source + counter}) as student:
        trials = try_versions(student, "counted", suite, versions * 2, b"")
    return sorted(trials, key=lambda trial: trial.reply.printed[0])


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_each_run_gets_its_own_versions_answers_whatever_the_others_asked(sandbox, data):
    calls = st.lists(st.sampled_from(ARGUMENTS), max_size=4)
    first = data.draw(calls)
    # Most runs start as the first did.
    plan = [first[: data.draw(st.integers(0, 4))] + data.draw(calls)[:2] for _ in range(5)]
    plan = [first, *plan]
    trials = run_in_order(sandbox, FOLLOWS_A_PLAN.format(plan=plan))
    for arguments, trial in zip(plan, trials, strict=True):
        answers = [direct(trial.version, argument) for argument in arguments]
        assert trial.reply.printed[2:] == "".join(f"{answer} " for answer in answers)
        assert trial.called == bool(arguments)


def direct(function, argument):
    try:
        return function(eval(argument, {"np": np}))
    except ValueError as error:
        return error


@pytest.mark.parametrize(("calls", "asked"), [(3, 3), (70, 70 + 5 * 6)])
def test_only_the_first_run_asks_the_judge_up_to_a_limit(sandbox, monkeypatch, calls, asked):
    monkeypatch.setattr("attention_grader.sandbox.callbacks._SECONDS_AHEAD", 60)
    seen, reply = [], Callbacks.reply
    monkeypatch.setattr(Callbacks, "reply", lambda *args: seen.append(1) or reply(*args))
    trials = run_in_order(sandbox, f"def check(f):\n    for x in range({calls}): f(x)")
    assert len(seen) == asked and all(trial.accepted for trial in trials)


def test_slow_versions_are_not_all_run_at_the_first_runs_cost():
    runs = []

    def slow(x):
        runs.append(x)
        until_s = time.thread_time() + 0.03
        while time.thread_time() < until_s:
            pass

    suite = Suite(lambda x: (x,), (slow,), (lambda x: slow(x),))
    callbacks = Callbacks([Trial(suite, version) for version in (*suite.right, *suite.bugs)])
    callbacks.reply(wire.Callback(0, wire.Arguments([1], {})), memoryview(b""))
    assert runs == [1]


@pytest.mark.parametrize("used", [{0: (0, 1)}, {-1: (0, 0)}, {5: (0, 0)}])
def test_a_claim_to_have_used_answers_that_were_never_sent_is_refused(used):
    with pytest.raises(WireError):
        Callbacks([print]).reply(wire.Callback(0, wire.Arguments([], {}), used), memoryview(b""))
