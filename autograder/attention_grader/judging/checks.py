"""Grading a student's own check by what it accepts and what it rejects."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from attention_grader.judging.declaring import declared_at
from attention_grader.judging.functions import GradedFunction
from attention_grader.judging.observing import Function
from attention_grader.judging.versions import (
    CheckRun,
    Suite,
    Trial,
    built_on,
    convincing,
    was_stopped,
)
from attention_grader.judging.wording import or_else
from attention_grader.judging.work import StudentWork
from attention_grader.sandbox.calls import Call, CallOptions
from attention_grader.scoring.findings import Mistake, Rank
from attention_grader.text import Text

WEAK_FAMILY = "weak-assertion"


@dataclass(frozen=True)
class Shortfall:
    """What keeps the student's own evidence from counting."""

    mistake: Mistake | None = None
    form_problem: Text | None = None
    # Set in place of a mistake when one of the student's functions is to blame.
    remark: Text | None = None


@dataclass(frozen=True)
class Check:
    """Students write `name(function)`, which must pass right versions and raise on planted ones."""

    name: str
    of: GradedFunction
    planted: Sequence[Function]
    _: KW_ONLY
    # By default, the reference alone.
    right: Sequence[Function] = ()
    # By default, that of the function.
    accepts: Callable[..., tuple[Any, ...] | Call] | None = None
    # Whether results that the student keeps in variables may be wrong. By default, they may be
    # if the function or one of its helpers is.
    kept_wrong_results: Callable[[StudentWork], bool] | None = None
    place: str = field(default_factory=declared_at)

    def __post_init__(self) -> None:
        if not isinstance(self.of, GradedFunction):
            raise TypeError("a check is of what `chapter.function` returns")
        if not all(getattr(bug, "__name__", "").isidentifier() for bug in self.planted):
            raise TypeError("define each planted bug with `def`: its name is its message's key")

    @cached_property
    def suite(self) -> Suite:
        reference = self.of.reference
        right, bugs = built_on(reference, self.right), built_on(reference, self.planted)
        return Suite(
            self.accepts or self.of.read_arguments, right or (reference,), bugs, self.place
        )

    def shortfall(self, work: StudentWork, shuffle_seed: bytes) -> Shortfall | None:
        run = CheckRun(work.student, self.name, self.suite, self.of.signature_text, shuffle_seed)
        trials = run.deciding_trials(own_is_right=self.of.name not in work.faulty)
        if convincing(trials):
            return None
        work.weak_checks.append(self.name)
        if slip := run.slip(trials, work.slips, from_calls=work.shows_calls):
            return Shortfall(form_problem=work.say.phrase(slip))
        if work.faulty and self._is_echo(run, trials, work):
            return Shortfall(remark=work.say("check.own_function", name=self.name))
        complaint = work.say.phrase(run.complaint(trials))
        return Shortfall(Mistake(WEAK_FAMILY, complaint, rank=Rank.LIKELY))

    def _is_echo(self, run: CheckRun, trials: Sequence[Trial], work: StudentWork) -> bool:
        """Whether the check fails only through the student's functions or what they computed."""
        if was_stopped(trials):
            return work.stopped
        repaired = run.trials(CallOptions(replaced=work.signatures(work.faulty)), work.repairs)
        if convincing(repaired):
            return True
        kept_wrong_results = self.kept_wrong_results or self._rests_on_a_faulty_function
        if not or_else(lambda: kept_wrong_results(work), True):
            return False
        # The check may compare with `expected = my_function(x)` from an earlier cell, which no
        # repair reaches. So it is not blamed, unless it raised before calling its argument.
        return any(
            trial.called or not trial.reply.failure.deliberate
            for trial in repaired
            if trial.reply.failure and not trial.buggy
        )

    def _rests_on_a_faulty_function(self, work: StudentWork) -> bool:
        return self.of.name in work.faulty or bool(work.faulty_helpers(self.of.name))
