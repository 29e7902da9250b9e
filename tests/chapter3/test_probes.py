import pytest

from attention_grader.judging.judge import Judge
from tests.chapter3.corpus.entries import exam

PROBES = {
    "probe_scores": "f([[1, 2]], [[1, 2], [3, 4], [5, 6]]) * 2**0.5, [[5, 11, 17]]",
    "probe_weights": "f(scores=np.eye(2), mask=np.tri(2, dtype=bool)).sum(-1), [1, 1]",
    "probe_training_pairs": "np.concatenate(f([7, 8, 9]), None), [7, 8, 8, 9, 1, 0, 1, 1]",
    "probe_residual": "f([[[1, 2]]], [[[1]]], W_o=[[10, 20]]), [[[11, 22]]]",
    "probe_merge_heads": "f(np.arange(8).reshape(1, 2, 2, 2)), [[[0, 1, 4, 5], [2, 3, 6, 7]]]",
}


@pytest.fixture
def probed(sandbox):
    def run(name, body):
        with sandbox.run({1: "import numpy as np", 2: f"def {name}(f):\n    {body}"}) as student:
            return Judge(exam(), student, b"seed").probe(name)

    return run


@pytest.mark.parametrize("name", PROBES)
def test_a_minimal_probe_accepts_the_right_version_and_catches_every_bug(probed, name):
    body = (
        f"found, wanted = {PROBES[name]}; print(found); np.testing.assert_allclose(found, wanted)"
    )
    probe = probed(name, body)
    right, *bugs = probe.runs
    assert not right.buggy and not right.objected and right.printed
    assert len(bugs) >= 2
    assert all(run.buggy and run.objected and "AssertionError" in run.error for run in bugs)
    assert f"catches {len(bugs)} of {len(bugs)}" in probe.summary.en
    assert body in probe.code


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("...", "is not written"),
        ("print(1)", "does not call"),
        ("f(np.eye(2), np.eye(2))", "catches 0 of 3 planted bugs. It prints no"),
        ("f(np.eye(2), np.eye(3))", "last axes of Q and K"),
        ("f(np.ones((3000, 1, 1, 1)), np.ones((3000, 1, 1)))", "too large"),
    ],
)
def test_the_summary_says_what_a_probe_lacks(probed, body, said):
    assert said in probed("probe_scores", body).summary.en


def test_an_untouched_probe_shows_no_runs(probed):
    assert probed("probe_scores", "...").runs == ()


def test_a_missing_probe_is_named(sandbox):
    with sandbox.run({1: "pass"}) as student:
        probe = Judge(exam(), student, b"seed").probe("probe_residual")
    assert "probe_residual" in probe.summary.zh and probe.runs == ()
