"""Trying a diagnosis probe on a right version and on planted bugs, for the marker to see."""

from collections.abc import Sequence

from attention_grader.checks.lab.solutions import Suite
from attention_grader.checks.lab.trials import Run, try_versions
from attention_grader.checks.lab.wording import describe, describe_missing, error_text, say
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Probe, ProbeRun
from attention_grader.text import Text, join


def try_probe(student: Student, name: str, suite: Suite, shuffle_seed: bytes) -> Probe:
    runs = try_versions(student, name, suite, suite.right + suite.bugs, shuffle_seed)
    failure = runs[0].reply.failure
    if failure and failure.kind == "missing":
        return Probe(name, "", describe_missing(student, name))
    # An untouched probe has accepted and missed nothing.
    tried = [run for run in runs if run.called or run.reply.failure]
    return Probe(name, student.source(name), _summary(name, runs), tuple(map(_record, tried)))


def _record(run: Run) -> ProbeRun:
    failure = run.reply.failure
    return ProbeRun(
        version=say(f"bug.{run.version.__name__}" if run.buggy else "probe.right"),
        buggy=run.buggy,
        objected=run.objected,
        printed=run.reply.printed,
        error=error_text(failure) if failure else "",
    )


def _summary(name: str, runs: Sequence[Run]) -> Text:
    for run in runs:
        failure = run.reply.failure
        if failure and failure.kind not in ("raised", "skipped"):
            return describe(name, failure)
    right = runs[0]
    if right.reply.failure:
        return join(say("check.rejects_right", name=name), describe(name, right.reply.failure))
    if not right.called:
        return say("check.never_calls", name=name)
    bugs = [run for run in runs if run.buggy]
    caught = say("probe.caught", caught=sum(run.objected for run in bugs), planted=len(bugs))
    return caught if right.reply.printed.strip() else join(caught, say("probe.silent"))
