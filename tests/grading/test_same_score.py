"""A score depends on the notebook alone. Where the machine forces a stop, nobody is blamed."""

import os
import signal
from fractions import Fraction
from pathlib import Path

import pytest

from attention_grader.grading.engine import Engine
from attention_grader.intake.collect import single
from attention_grader.intake.models import Cell, Notebook
from attention_grader.limits import RunLimits
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from benchmarks.students import read_notebook, rewritten, save, with_cells
from tests.sandbox.fake_clock import PRELUDE, FakeClock
from tests.submitting import grade_upload

GRADESCOPE_TIMEOUT_S = 600
LOOP = "forever() or work(1e9)"
SLOW_ANSWER = "shape_elements = work(8) or 180"


class KillingClock(FakeClock):
    """Kills a process that asks for it, as the kernel does when the machine is out of memory."""

    def usage(self, pid):
        if Path(f"/proc/{pid}/cwd/kill me").exists():
            os.kill(pid, signal.SIGKILL)
        return super().usage(pid)


@pytest.fixture(scope="module")
def clock():
    return KillingClock()


@pytest.fixture(scope="module")
def grade(bundle, dist, clock, tmp_path_factory):
    """Grades the solution, with `first` in a function's body and `cells` at the end."""
    path = tmp_path_factory.mktemp("notebook") / "ada.ipynb"
    marks = Marks(dict.fromkeys(bundle.rubric.manual, 1))
    with Engine(bundle, clock=clock) as engine:

        def grade(*cells, slowness=1, **first):
            edits = [(rf"(def {name}\(.*\n)", rf"\1    {line}\n") for name, line in first.items()]
            notebook = with_cells(rewritten(read_notebook(dist), edits), *cells)
            clock.slowness, clock.elapsed_s = slowness, 0
            findings = grade_upload(engine, single(save(with_cells(notebook, PRELUDE, at=1), path)))
            return findings, score(bundle.rubric, findings, marks)

        yield grade


@pytest.mark.parametrize("slowness", [1, 2], ids=["a whole CPU", "half a CPU"])
@pytest.mark.parametrize(
    "cells",
    [
        pytest.param([SLOW_ANSWER, "work(12)"], id="before a stopped cell"),
        pytest.param(["work(12)", SLOW_ANSWER], id="after a stopped cell"),
        pytest.param(["kept = work(3) or 180", "shape_elements = kept", LOOP], id="in a helper"),
        pytest.param([*[LOOP] * 25, SLOW_ANSWER], id="after the time for cells is used up"),
    ],
)
def test_a_slow_answer_counts_whatever_else_is_stopped(grade, cells, slowness):
    findings, scored = grade("shape_elements = 0", *cells, slowness=slowness)
    assert (findings.status, scored.total) == ("graded", 10)


@pytest.mark.parametrize(
    ("function", "lab"),
    [
        ("causal_mask", "1/5"),
        ("stable_softmax", "0"),
        ("single_head_attention", "1/5"),
        ("check_future_zero", "4/5"),
    ],
)
def test_an_endless_function_is_waited_for_once(grade, clock, function, lab):
    findings, scored = grade(**{function: "work(1e9, share=0.05)"})
    assert (findings.status, scored.total) == ("graded", 9 + Fraction(lab))
    assert RunLimits().call_s <= clock.elapsed_s < 10


def test_an_endless_function_does_not_hurry_a_slow_one(grade):
    slow_answer = "shape_elements = (check_stable_softmax(stable_softmax), 180)[1]"
    _, scored = grade(
        "shape_elements = 0", slow_answer, causal_mask="work(1e9)", check_stable_softmax="work(1)"
    )
    assert scored.total == Fraction("9.2")


def test_a_slow_function_that_ends_is_not_taken_for_an_endless_one(grade):
    findings, scored = grade(single_head_attention="work(0.25, share=0.125)")
    assert (scored.total, findings.notes, findings.needs_a_look) == (10, (), False)


def test_a_function_that_is_endless_only_in_an_experiment_loses_nothing(grade):
    findings, scored = grade("causal_mask(999, 999)", causal_mask="work(1e9 if tq > 256 else 0)")
    assert scored.total == 10 and len(findings.notes) == 1


def test_half_a_cpu_is_enough_for_a_notebook_that_uses_all_its_time(grade, clock):
    findings, scored = grade(*["quiz_1 = forever() or work(1e9)"] * 30, slowness=2)
    assert findings.status == "graded" and scored.sections["derivation"].score == 2
    assert 2 * RunLimits().total_s <= clock.elapsed_s < RunLimits().deadline_s


@pytest.mark.parametrize(
    ("cells", "first", "lab"),
    [
        pytest.param(["trial = work(9.5)"], {}, "1", id="in the cells"),
        pytest.param([], {"check_stable_softmax": "work(2)"}, "4/5", id="in a check"),
    ],
)
def test_a_machine_too_slow_for_the_deadline_keeps_what_was_earned(grade, clock, cells, first, lab):
    findings, scored = grade(*cells, slowness=50, **first)
    assert (findings.status, scored.verdict) == ("grader-fault", "pending")
    assert scored.total == 9 + Fraction(lab) and clock.elapsed_s < GRADESCOPE_TIMEOUT_S
    assert "too slow" in findings.fault and not (scored.mistakes or findings.notes)


def test_a_process_that_the_system_kills_is_not_the_students_crash(grade):
    findings, scored = grade("while not os.makedirs('kill me', exist_ok=True): pass")
    assert (findings.status, scored.verdict, scored.total) == ("grader-fault", "pending", 10)
    assert "killed" in findings.fault


def test_the_order_of_versions_changes_with_all_that_a_notebook_can_read(engine):
    """A check that told the order could otherwise be given it in the next upload."""
    tells = """
seen = ""
def check_stable_softmax(softmax):
    global seen
    seen += str(int(np.isfinite(softmax([1000.0, 0.0])).all()))
def check_future_zero(attention):
    global seen
    seen += str(int(attention(np.eye(2), np.eye(2), np.eye(2))[1][0, 1] == 0))
def check_rows_sum_to_one(attention):
    global seen
    seen += str(int(np.allclose(attention(np.eye(2), np.eye(2), np.eye(2))[1].sum(-1), 1)))
def probe_scores(function):
    function(np.eye(2), np.eye(2))
    print(seen)
"""
    code, text = Cell("code", tells), Cell("markdown", "")

    def order(*cells, **helpers):
        findings = engine.grade(Notebook("ada", "en", cells, helpers))
        return next(probe for probe in findings.probes.values() if probe.runs).runs[0].printed

    orders = [
        order(code),
        order(text, code),
        order(code, Cell("code", "")),
        order(code, guess=b"1"),
        order(code, guess=b"2"),
        order(code, other=b"1"),
    ]
    assert len(set(orders)) == len(orders)
    assert order(code, a=b"", b=b"") == order(code, b=b"", a=b"")
