"""The judge remembers what a version answered to a check, and no check can tell."""

from itertools import count

import numpy as np

from attention_grader.judging.versions import Suite, try_versions

TWICE = "def check(f):\n    print(f(1), f(1), f(2))"


def printed(sandbox, source, suite):
    with sandbox.run({1: source}) as student:
        trials = try_versions(student, "check", suite, (*suite.right, *suite.bugs), b"")
    assert all(trial.called for trial in trials)
    return [trial.reply.printed.strip() for trial in trials], trials


def suite_of(right, *bugs):
    return Suite(lambda x: (x,), (right,), bugs)


def test_a_second_student_gets_each_versions_own_answers_without_their_being_run(sandbox):
    runs = []

    def right(x):
        runs.append(x)
        return x

    suite = suite_of(right, lambda x: -x)
    for _ in range(2):
        assert printed(sandbox, TWICE, suite)[0] == ["1 1 2", "-1 -1 -2"]
    assert runs == [1, 1, 2]


def test_arrays_that_differ_in_numbers_shape_or_type_are_other_questions(sandbox):
    suite = suite_of(lambda x: repr(x))
    for array in "np.zeros(2)", "np.ones(2)", "np.zeros((2, 1))", "np.zeros(2, int)":
        source = f"def check(f):\n    print(f({array}) == repr({array}))"
        assert printed(sandbox, source, suite)[0] == ["True"]


def test_a_version_that_draws_numbers_answers_a_repeated_call_anew(sandbox):
    numbers = count()
    assert printed(sandbox, TWICE, suite_of(lambda x: next(numbers)))[0] == ["0 1 2"]


def test_a_remembered_nan_is_still_noticed(sandbox):
    suite = suite_of(np.atleast_1d, lambda x: np.array([np.nan]))
    for _ in range(2):
        assert [trial.gave_nan for trial in printed(sandbox, TWICE, suite)[1]] == [False, True]


def test_an_error_in_the_judge_is_not_passed_on_to_the_next_student(sandbox):
    errors = [MemoryError()]

    def right(x):
        if errors:
            raise errors.pop()
        return x

    suite = suite_of(right)
    assert [printed(sandbox, TWICE, suite)[0] for _ in range(2)] == [[""], ["1 1 2"]]


def test_what_is_remembered_is_bounded(sandbox):
    suite = suite_of(np.zeros)
    printed(sandbox, "def check(f):\n    for size in range(2000): f(size)", suite)
    assert 0 < sum(len(packed) for packed, _ in suite.answers.values()) < 2**21
