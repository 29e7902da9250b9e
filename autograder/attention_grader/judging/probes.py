"""A student's probe earns no points by itself: its runs are for the marker to see."""

from collections.abc import Sequence

from attention_grader.judging.slips import Slips, failed
from attention_grader.judging.versions import Suite, Trial, rejection, try_versions
from attention_grader.judging.wording import Wording, error_text
from attention_grader.phrases import Phrase, sentences
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Probe, ProbeRun


def try_probe(
    student: Student, slips: Slips, name: str, suite: Suite, seed: bytes, say: Wording
) -> Probe:
    trials = try_versions(student, name, suite, (*suite.right, *suite.bugs), seed)
    binding, failure = student.binding(name), rejection(trials)
    code = binding.origin.source if binding and binding.is_function else ""
    if binding and binding.origin.is_blank:
        unwritten = say.phrase(slips.of_name(name))
        return Probe(name, code, say("probe.unwritten", name=name), form_problem=unwritten)
    is_missing = failure and failure.kind == "missing"
    if slip := slips.of_name(name) if is_missing else slips.behind(failure):
        return Probe(name, code, say("probe.not_run", name=name), form_problem=say.phrase(slip))
    # A probe that never calls its argument has accepted and missed nothing.
    runs = (_probe_run(trial, say) for trial in trials if trial.called or trial.reply.failure)
    return Probe(name, code, say.phrase(_summary(name, trials)), tuple(runs))


def _probe_run(trial: Trial, say: Wording) -> ProbeRun:
    failure = trial.reply.failure
    return ProbeRun(
        version=say(f"bug.{trial.version.__name__}" if trial.buggy else "probe.right"),
        buggy=trial.buggy,
        objected=trial.objected,
        printed=trial.reply.printed,
        error=error_text(failure) if failure else "",
    )


def _summary(name: str, trials: Sequence[Trial]) -> Phrase:
    for trial in trials:
        failure = trial.reply.failure
        if failure and failure.kind not in ("raised", "skipped"):
            return failed(name, failure)
    right = next(trial for trial in trials if not trial.buggy)
    if right.reply.failure:
        return sentences(
            Phrase("check.rejects_right", name=name), failed(name, right.reply.failure)
        )
    if not right.called:
        return Phrase("check.never_calls", name=name)
    bugs = [trial for trial in trials if trial.buggy]
    caught = Phrase("probe.caught", caught=sum(each.objected for each in bugs), planted=len(bugs))
    return sentences(caught, None if right.reply.printed.strip() else Phrase("probe.silent"))
