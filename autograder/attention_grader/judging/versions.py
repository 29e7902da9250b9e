"""Handing a student's check or probe right and buggy versions of a function, one at a time."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any

from attention_grader.judging.functions import declared_at
from attention_grader.judging.observing import Function
from attention_grader.judging.wording import Wording, error_text
from attention_grader.sandbox.calls import Call, Reply, Student
from attention_grader.scoring.findings import Probe, ProbeRun
from attention_grader.text import Text, join

# With two right runs or more, and up to three bugs that must each have a turn, eight runs come
# in at least 210 equally likely patterns: a check that guesses has less than one chance in 200.
RUNS = 8
LEAST_RIGHT_RUNS = 2
USUAL_BUGS = 3


@dataclass(frozen=True)
class Suite:
    """The versions of one function that a student's check or probe is tried on.

    `read` has the signature that the student sees. It validates and bounds the arguments and
    returns them as the versions take them, so an error never tells one version from another.
    """

    read: Callable[..., tuple[Any, ...] | Call]
    right: tuple[Function, ...]
    # Each is described by the message `bug.<its name>`.
    bugs: tuple[Function, ...]
    place: str = field(default_factory=declared_at)

    def call(self, version: Function, /, *args: Any, **kwargs: Any) -> Any:
        read = self.read(*args, **kwargs)
        return version(*read.args, **read.kwargs) if isinstance(read, Call) else version(*read)


@dataclass
class Trial:
    """One version, handed over once."""

    suite: Suite
    version: Function
    called: bool = False
    reply: Reply = field(default_factory=Reply)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self.called = True
        return self.suite.call(self.version, *args, **kwargs)

    @property
    def buggy(self) -> bool:
        return self.version in self.suite.bugs

    @property
    def accepted(self) -> bool:
        return self.called and self.reply.failure is None

    @property
    def objected(self) -> bool:
        """A run that never called the function proves nothing, whatever it raised."""
        failure = self.reply.failure
        return self.called and failure is not None and failure.kind == "raised"


def unguessable_versions(suite: Suite, seed: bytes) -> list[Function]:
    """Every bug and several right versions, repeated. How many there are of each is secret too."""
    runs = RUNS + max(0, len(suite.bugs) - USUAL_BUGS)
    counts = range(len(suite.bugs), runs - LEAST_RIGHT_RUNS + 1)
    patterns = [math.comb(runs, count) for count in counts]
    [bugs] = random.Random(b"how many" + seed).choices(counts, patterns)
    return [*islice(cycle(suite.right), runs - bugs), *islice(cycle(suite.bugs), bugs)]


def try_versions(
    student: Student,
    name: str,
    suite: Suite,
    versions: Sequence[Function],
    shuffle_seed: bytes,
    replacing: Mapping[str, Function] | None = None,
) -> list[Trial]:
    """The trials come back in the order of `versions`; the student meets them in a secret one."""
    trials = [Trial(suite, version) for version in versions]
    shuffled = random.Random(shuffle_seed + name.encode()).sample(trials, len(trials))
    replies = student.call(name, [Call((trial,)) for trial in shuffled], replacing=replacing)
    for trial, reply in zip(shuffled, replies, strict=True):
        trial.reply = reply
    return trials


def try_probe(student: Student, name: str, suite: Suite, seed: bytes, say: Wording) -> Probe:
    """A probe earns no points by itself: its runs are for the marker to see."""
    trials = try_versions(student, name, suite, (*suite.right, *suite.bugs), seed)
    if any(trial.reply.failure and trial.reply.failure.kind == "missing" for trial in trials):
        return Probe(name, "", say.missing(student, name))
    # An untouched probe has accepted and missed nothing.
    runs = (_probe_run(trial, say) for trial in trials if trial.called or trial.reply.failure)
    return Probe(name, student.source(name), _probe_summary(name, trials, say), tuple(runs))


def _probe_run(trial: Trial, say: Wording) -> ProbeRun:
    failure = trial.reply.failure
    return ProbeRun(
        version=say(f"bug.{trial.version.__name__}" if trial.buggy else "probe.right"),
        buggy=trial.buggy,
        objected=trial.objected,
        printed=trial.reply.printed,
        error=error_text(failure) if failure else "",
    )


def _probe_summary(name: str, trials: Sequence[Trial], say: Wording) -> Text:
    for trial in trials:
        failure = trial.reply.failure
        if failure and failure.kind not in ("raised", "skipped"):
            return say.failure(name, failure)
    right = next(trial for trial in trials if not trial.buggy)
    if right.reply.failure:
        return join(say("check.rejects_right", name=name), say.failure(name, right.reply.failure))
    if not right.called:
        return say("check.never_calls", name=name)
    bugs = [trial for trial in trials if trial.buggy]
    caught = say("probe.caught", caught=sum(trial.objected for trial in bugs), planted=len(bugs))
    return caught if right.reply.printed.strip() else join(caught, say("probe.silent"))
