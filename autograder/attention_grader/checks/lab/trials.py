"""Handing a student's check or probe right and buggy versions of a function, one at a time."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any

from attention_grader.checks.lab.solutions import Function, Suite
from attention_grader.sandbox.calls import Call, Reply, Student

# With two right runs or more, and up to three bugs that must each have a turn, eight runs come
# in at least 210 equally likely patterns: a check that guesses has less than one chance in 200.
RUNS = 8
LEAST_RIGHT_RUNS = 2
USUAL_BUGS = 3


@dataclass
class Run:
    """One version, handed over once."""

    suite: Suite
    version: Function
    called: bool = False
    reply: Reply = field(default_factory=Reply)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.called = True
        return self.version(*self.suite.read(*args, **kwargs))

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
) -> list[Run]:
    """The runs come back in the order of `versions`; the student meets them in a secret one."""
    runs = [Run(suite, version) for version in versions]
    shuffled = random.Random(shuffle_seed + name.encode()).sample(runs, len(runs))
    replies = student.call(name, [Call((run,)) for run in shuffled], replacing=replacing)
    for run, reply in zip(shuffled, replies, strict=True):
        run.reply = reply
    return runs
