"""Grading a student's own check by what it accepts and what it rejects."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from attention_grader.judging.functions import GradedFunction, declared_at
from attention_grader.judging.observing import STOPS, Function
from attention_grader.judging.versions import Suite, Trial, try_versions, unguessable_versions
from attention_grader.judging.wording import Wording, or_else
from attention_grader.judging.work import StudentWork
from attention_grader.sandbox.calls import Call
from attention_grader.scoring.findings import Mistake, Rank
from attention_grader.text import Text, join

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

    @property
    def suite(self) -> Suite:
        right = tuple(self.right) or (self.of.reference,)
        return Suite(self.accepts or self.of.read_arguments, right, (*self.planted,), self.place)

    def shortfall(self, work: StudentWork, shuffle_seed: bytes) -> Shortfall | None:
        trials = self._try(work, shuffle_seed)
        if _convincing(trials):
            return None
        failures = [trial.reply.failure for trial in trials if trial.reply.failure]
        if failures and failures[0].kind == "missing":
            return Shortfall(form_problem=work.say.missing(work.student, self.name))

        complaint = self._complaint(trials, work.say)
        if not any(trial.called for trial in trials) and work.unfinished:
            return Shortfall(form_problem=complaint)
        if work.faulty and self._is_echo(trials, work, shuffle_seed):
            return Shortfall(remark=join(complaint, work.say("check.own_function")))
        return Shortfall(Mistake(WEAK_FAMILY, complaint, rank=Rank.LIKELY))

    def _try(
        self, work: StudentWork, seed: bytes, replacing: Mapping[str, Function] | None = None
    ) -> list[Trial]:
        suite = self.suite
        versions = unguessable_versions(suite, seed + self.name.encode())
        return try_versions(work.student, self.name, suite, versions, seed, replacing)

    def _is_echo(self, trials: Sequence[Trial], work: StudentWork, shuffle_seed: bytes) -> bool:
        """Whether the check fails only through the student's functions or what they computed."""
        if any(trial.reply.failure and trial.reply.failure.kind in STOPS for trial in trials):
            return work.stopped
        repaired = self._try(work, shuffle_seed, work.repairs)
        if _convincing(repaired):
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

    def _complaint(self, trials: Sequence[Trial], say: Wording) -> Text:
        failures = [(trial, trial.reply.failure) for trial in trials if trial.reply.failure]
        for _, failure in failures:
            if failure.kind not in ("raised", "skipped"):
                return say.failure(self.name, failure)
        for trial, failure in failures:
            if not trial.buggy and (trial.called or not failure.deliberate):
                rejects = say("check.rejects_right", name=self.name)
                return join(rejects, say.failure(self.name, failure))
        if not all(trial.called for trial in trials):
            return say("check.never_calls", name=self.name)

        slipped = (trial.version.__name__ for trial in trials if trial.buggy and trial.accepted)
        bugs = [say(f"bug.{bug}") for bug in dict.fromkeys(slipped)]
        listed = Text(en="; ".join(bug.en for bug in bugs), zh="；".join(bug.zh for bug in bugs))
        complaint = say("check.too_weak", name=self.name, bugs=listed)
        return complaint if failures else join(complaint, say("check.never_objects"))


def _convincing(trials: Sequence[Trial]) -> bool:
    return all(trial.objected if trial.buggy else trial.accepted for trial in trials)
