"""Grading a student's `check_*` function by what it accepts and what it rejects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from attention_grader.checks.lab.cases import MASK, SOFTMAX
from attention_grader.checks.lab.diagnosis.causes import EVIDENCE_RANK
from attention_grader.checks.lab.functions import Functions
from attention_grader.checks.lab.observe import STOPS
from attention_grader.checks.lab.properties import right_on_ordinary_scores
from attention_grader.checks.lab.solutions import Function, Suite
from attention_grader.checks.lab.trials import Run, try_versions, unguessable_versions
from attention_grader.checks.lab.wording import describe, describe_missing, say
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Mistake
from attention_grader.text import Text, join


@dataclass(frozen=True)
class Shortfall:
    """What keeps the student's own evidence from counting."""

    mistake: Mistake | None = None
    form_problem: Text | None = None
    # Set in place of a mistake when one of the student's functions is to blame.
    remark: Text | None = None


@dataclass(frozen=True)
class Check:
    student: Student
    name: str
    # The lab function whose versions it is given.
    checked: str
    suite: Suite
    shuffle_seed: bytes

    def shortfall(self, functions: Functions) -> Shortfall | None:
        runs = self._try()
        if _convincing(runs):
            return None
        failures = [run.reply.failure for run in runs if run.reply.failure]
        if failures and failures[0].kind == "missing":
            return Shortfall(form_problem=describe_missing(self.student, self.name))

        complaint = self._complaint(runs)
        if not any(run.called for run in runs) and len(functions.unwritten) > 1:
            return Shortfall(form_problem=complaint)
        if functions.faulty and self._is_echo(runs, functions):
            return Shortfall(remark=join(complaint, say("check.own_function")))
        return Shortfall(Mistake("weak-assertion", complaint, rank=EVIDENCE_RANK))

    def _try(self, replacing: Mapping[str, Function] | None = None) -> list[Run]:
        versions = unguessable_versions(self.suite, self.shuffle_seed + self.name.encode())
        return try_versions(
            self.student, self.name, self.suite, versions, self.shuffle_seed, replacing
        )

    def _is_echo(self, runs: Sequence[Run], functions: Functions) -> bool:
        """Whether the check fails only through the student's functions or what they computed."""
        if any(run.reply.failure and run.reply.failure.kind in STOPS for run in runs):
            return functions.stopped
        repaired = self._try(functions.repairs)
        if _convincing(repaired):
            return True
        if not _may_have_left_wrong_values(functions, self.checked):
            return False
        # A variable cannot be repaired, so the check has the benefit of the doubt, unless it
        # gives up on purpose before it has looked at its argument.
        return any(
            run.called or not run.reply.failure.deliberate
            for run in repaired
            if run.reply.failure and not run.buggy
        )

    def _complaint(self, runs: Sequence[Run]) -> Text:
        failures = [(run, run.reply.failure) for run in runs if run.reply.failure]
        for _, failure in failures:
            if failure.kind not in ("raised", "skipped"):
                return describe(self.name, failure)
        for run, failure in failures:
            if not run.buggy and (run.called or not failure.deliberate):
                return join(
                    say("check.rejects_right", name=self.name), describe(self.name, failure)
                )
        if not all(run.called for run in runs):
            return say("check.never_calls", name=self.name)

        slipped = dict.fromkeys(run.version.__name__ for run in runs if run.buggy and run.accepted)
        bugs = [say(f"bug.{bug}") for bug in slipped]
        listed = Text(en="; ".join(bug.en for bug in bugs), zh="；".join(bug.zh for bug in bugs))
        complaint = say("check.too_weak", name=self.name, bugs=listed)
        return complaint if failures else join(complaint, say("check.never_objects"))


def _may_have_left_wrong_values(functions: Functions, checked: str) -> bool:
    """Whether a check of this function could lean on a wrong result kept in a variable."""
    if checked == SOFTMAX:
        return SOFTMAX in functions.faulty
    return MASK in functions.faulty or not right_on_ordinary_scores(functions)


def _convincing(runs: Sequence[Run]) -> bool:
    return all(run.objected if run.buggy else run.accepted for run in runs)
