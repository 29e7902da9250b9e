"""The judge remembers what versions and students have answered, and nobody can tell."""

from copy import copy, deepcopy
from itertools import count

import numpy as np

from attention_grader.authoring import Chapter, Input
from attention_grader.judging.judge import Exam, Judge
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


def judged(sandbox, exam, source):
    with sandbox.run({1: source}, watched=["half"]) as student:
        return Judge(exam, student, b"").evidence("half").credit


def exam_with(**hooks):
    def half(x):
        return x / 2

    chapter = Chapter()
    function = chapter.function(half)
    function.inputs(lambda _: [Input(np.array([2.0, 4.0])), Input(2)])
    chapter.evidence("half", function, **hooks)
    return Exam(chapter, {}, {}, {}, "seed")


def test_the_same_results_get_the_same_credit_and_no_others_do(sandbox):
    exam, right = exam_with(), "def half(x): return x * 0.5"
    changes_its_input = "def half(x):\n    y = x / 2\n    x *= 3\n    return y"
    sources = right, "def half(x): return x", right, changes_its_input, "half = 1", right
    assert [judged(sandbox, exam, source) for source in sources] == [1, 0, 1, 0, 0, 1]


def test_a_hook_that_writes_into_results_does_not_change_the_next_students(sandbox):
    found = []

    def scribble(work):
        assert len(copy(work.seen["half"]) + deepcopy(work.seen["half"])) == 4
        [first] = work.seen["half"][:1]
        found.append(first.parts[0].tolist())
        first.parts[0][:] = 0

    exam = exam_with(values=scribble)
    assert [judged(sandbox, exam, "def half(x): return x / 2") for _ in range(3)] == [1, 1, 1]
    assert found == [[1, 2]] * 3
