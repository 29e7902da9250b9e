"""Ordinary Otter tests in the judge, and faults of the grader."""

import inspect
import math
import textwrap
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from attention_grader.grading.bundle import ScoredCase, ScoredQuestion
from attention_grader.grading.engine import Engine
from attention_grader.grading.otter_tests.running import OtterTests
from attention_grader.grading.questions import Questions
from attention_grader.intake.collect import single
from attention_grader.judging.wording import Wording
from attention_grader.sandbox.calls import Call
from attention_grader.sandbox.host import Sandbox
from attention_grader.scoring.marks import Marks
from tests.records import results_of
from tests.sandbox.fake_clock import FakeClock
from tests.submitting import grade_upload, summary

CASE = ScoredCase("test_it", hidden=True, weight=1)


def outcome_of(test, student):
    """`test` is a function, or the source of one that is called `test_it`."""
    source, name = test, "test_it"
    if callable(test):
        source, name = textwrap.dedent(inspect.getsource(test)), test.__name__
    question = ScoredQuestion("extra", source, (replace(CASE, function=name),))
    bundle = SimpleNamespace(questions=[question], otter=None, handed_over={}, seed="0")
    tests = OtterTests(Questions(bundle, "en").otter_tests, bundle, student, Wording({}))
    tests.run_shown()
    tests.run_rest()
    return tests.outcomes["extra", name]


def doubles(np, double):
    assert np.array_equal(double(np.arange(3)), [0, 2, 4])


def applies(twice):
    assert twice(lambda number: number + 1, 0) == 2


def rejects(root):
    try:
        root(-1)
    except ValueError:
        return
    raise AssertionError("no error")


def raises_anything(root):
    try:
        root(-1)
    except Exception:
        return
    raise AssertionError("no error")


def looks_up(env):
    assert "size" in env and env["size"] == 12345 and env.get("absent") is None


def leaves_its_input_alone(np, total):
    array, rows = np.ones(2), [[1], [2]]
    total(array, rows=rows)
    assert array.tolist() == [1, 1] and rows == [[1], [2]]


def is_not_zero(size):
    assert size != 0


@pytest.mark.parametrize(
    ("test", "source", "credit"),
    [
        (doubles, "def double(x): return 2 * x", 1),
        (doubles, "def double(x): return x", 0),
        (doubles, "np.array_equal = lambda *a: True\ndef double(x): return x", 0),
        (doubles, "def double(x): exit()", 0),
        (applies, "def twice(f, x): return f(f(x))", 1),
        (rejects, "class Bad(ValueError): pass\ndef root(x): raise Bad", 1),
        (rejects, "def root(x): raise KeyError", 0),
        (raises_anything, "def root(x): __import__('os')._exit(0)", 0),
        (leaves_its_input_alone, "def total(a, rows): return a.sum()", 1),
        (leaves_its_input_alone, "def total(a, rows): a *= 2", 0),
        (leaves_its_input_alone, "def total(a, rows): rows[0].append(3)", 0),
        (looks_up, "size = 12345", 1),
        (is_not_zero, "size = 1", 1),
        (is_not_zero, "size = ...", 0),
        (is_not_zero, "size = object()", 0),
        (is_not_zero, "", 0),
    ],
)
def test_an_ordinary_test_needs_positive_evidence(sandbox, test, source, credit):
    with sandbox.run({1: source}) as student:
        assert outcome_of(test, student).credit == credit


@pytest.mark.parametrize(("hand", "blames_machine"), [("judge_s", False), ("elapsed_s", True)])
def test_a_test_that_a_students_value_keeps_looping_is_stopped(hand, blames_machine, monkeypatch):
    clock = FakeClock()
    monkeypatch.setattr(math, "pass_time", lambda: setattr(clock, hand, 1000), raising=False)

    def test_it(math, step):
        math.pass_time()
        while step() == 0:
            pass

    with Sandbox(clock=clock) as sandbox, sandbox.run({1: "step = lambda: 0"}) as student:
        outcome = outcome_of(test_it, student)
        assert outcome.credit == 0 and "ran out of time" in outcome.mistakes[0].message.en
        assert bool(student.machine_fault) == blames_machine
        assert blames_machine or student.call("step", [Call()])[0].value == 0


def test_a_failed_test_does_not_quote_its_answer(sandbox):
    with sandbox.run({1: "size = 1"}) as student:
        outcome = outcome_of("def test_it(size):\n    assert size == 12345", student)
    assert outcome.mistakes and "12345" not in repr(outcome)


def test_a_fault_in_a_check_is_the_graders_and_its_text_stays_with_staff(bundle, dist):
    broken = ScoredQuestion(
        "quiz_1", "def test_it(chapter): raise KeyError('the key is C')", (CASE,)
    )
    with Engine(replace(bundle, questions=(broken,))) as engine:
        findings = grade_upload(engine, single(dist / "solution/chapter3-en.ipynb"))
    marks = Marks(dict.fromkeys(bundle.rubric.manual, 1))
    results = results_of(bundle.rubric, findings, marks)
    assert (summary(results)["status"], summary(results)["verdict"]) == ("grader-fault", "pending")
    assert "the key is C" in findings.fault and "the key is C" not in str(results)


def test_how_far_a_test_gets_is_not_shown_at_once(sandbox):
    def test_it(env):
        assert env["first"] == 1
        assert env["second"] == 2

    for source in ("first = 1", "first = 0"):
        with sandbox.run({1: source}) as student:
            assert outcome_of(test_it, student).form_problem is None
