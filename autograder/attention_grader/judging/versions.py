"""Handing a student's check or probe right and buggy versions of a function, one at a time."""

import hashlib
import math
import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, update_wrapper
from itertools import cycle, islice
from typing import Any

import numpy as np

from attention_grader.judging.declaring import declared_at
from attention_grader.judging.observing import STOPS, Function
from attention_grader.judging.slips import Slips, failed
from attention_grader.phrases import Phrase, sentences
from attention_grader.sandbox.calls import USUAL, Call, CallOptions, Failure, Reply, Student
from attention_grader.sandbox.handing import Repeatable

# With two right runs or more, and up to three bugs that must each have a turn, eight runs come
# in at least 210 equally likely patterns: a check that guesses has less than one chance in 200.
RUNS = 8
LEAST_RIGHT_RUNS = 2
USUAL_BUGS = 3

_KNOWN_ANSWERS = 512
_KNOWN_ANSWER_BYTES = 4096
_NO_REPLY = Reply()


class _KnownAnswers(dict[tuple[int, bytes], tuple[bytes, bool]]):
    """By version and calls: the packed answer, and whether a NaN had been given by then."""

    def add(self, key: tuple[int, bytes], packed: bytes, gave_nan: bool) -> None:
        if len(packed) <= _KNOWN_ANSWER_BYTES:
            if len(self) >= _KNOWN_ANSWERS:
                self.clear()
            self[key] = packed, gave_nan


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
    # Most calls are repeats, since a check has several runs and a class uses the same examples.
    answers: _KnownAnswers = field(default_factory=_KnownAnswers, init=False, compare=False)

    def call(self, version: Function, /, *args: Any, **kwargs: Any) -> Any:
        read = self.read(*args, **kwargs)
        return version(*read.args, **read.kwargs) if isinstance(read, Call) else version(*read)


def wraps_right(version: Function) -> bool:
    """Whether it is built on a right function, which it takes as its first parameter, `right`."""
    code = getattr(version, "__code__", None)
    return code is not None and code.co_varnames[: code.co_argcount][:1] == ("right",)


def built_on(right: Function, versions: Iterable[Function]) -> tuple[Function, ...]:
    return tuple(
        update_wrapper(partial(each, right), each) if wraps_right(each) else each
        for each in versions
    )


@dataclass
class Trial(Repeatable):
    """One version, handed over once."""

    suite: Suite
    version: Function
    called: bool = False
    gave_nan: bool = False
    was_miscalled: bool = False
    reply: Reply = _NO_REPLY
    # A digest of all its calls so far, since a version that draws numbers may answer a second call
    # otherwise. None once one has raised, which the machine may have caused.
    _asked: bytes | None = b""

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self.called = True
        try:
            result = self.suite.call(self.version, *args, **kwargs)
        except Exception as error:
            self._asked = None
            if isinstance(error, TypeError):
                self.was_miscalled = "argument" in str(error)
            raise
        if isinstance(result, np.ndarray) and result.dtype.kind == "f" and self.buggy:
            self.gave_nan |= bool(np.isnan(result).any())
        return result

    def copy(self) -> "Trial":
        return Trial(self.suite, self.version, gave_nan=self.gave_nan, _asked=self._asked)

    def packed_answer(self, question: bytes, work_out: Callable[[], bytes]) -> bytes:
        if self._asked is None:
            return work_out()
        self._asked = hashlib.sha256(self._asked + question).digest()
        key = id(self.version), self._asked
        if known := self.suite.answers.get(key):
            self.called, (packed, self.gave_nan) = True, known
            return packed
        packed = work_out()
        if self._asked is not None:
            self.suite.answers.add(key, packed, self.gave_nan)
        return packed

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
    options: CallOptions = USUAL,
) -> list[Trial]:
    """The trials come back in the order of `versions`; the student meets them in a secret one."""
    trials = [Trial(suite, version) for version in versions]
    shuffled = random.Random(shuffle_seed + name.encode()).sample(trials, len(trials))
    calls = [Call((trial,)) for trial in shuffled]
    replies = student.call(name, calls, replacing=replacing, options=options)
    for trial, reply in zip(shuffled, replies, strict=True):
        trial.reply = reply
    return trials


def convincing(trials: Sequence[Trial]) -> bool:
    return all(trial.objected if trial.buggy else trial.accepted for trial in trials)


def was_stopped(trials: Sequence[Trial]) -> bool:
    return any(trial.reply.failure and trial.reply.failure.kind in STOPS for trial in trials)


def rejection(trials: Sequence[Trial]) -> Failure | None:
    """What the check raised on a right version."""
    failures = (trial.reply.failure for trial in trials if not trial.buggy)
    return next((each for each in failures if each and each.kind != "skipped"), None)


@dataclass(frozen=True)
class CheckRun:
    """One student's check on one suite: the rule by which it counts, here and in the notebook."""

    student: Student
    name: str
    suite: Suite
    # Of the function that it is handed, as text.
    signature: str
    seed: bytes

    def trials(
        self, options: CallOptions = USUAL, replacing: Mapping[str, Function] | None = None
    ) -> list[Trial]:
        versions = unguessable_versions(self.suite, self.seed + self.name.encode())
        options = replace(options, handed=self.signature)
        return try_versions(
            self.student, self.name, self.suite, versions, self.seed, replacing, options
        )

    def deciding_trials(self, own_is_right: bool) -> list[Trial]:
        """A check that rejects a right version is tried again, with its own function's digits."""
        # What it raises is only ever shown for a right version, and so comes from the next try.
        trials = self.trials(CallOptions(brief=True))
        if not (failure := rejection(trials)) or failure.kind != "raised" or was_stopped(trials):
            return trials
        own = self.signature.partition("(")[0] if own_is_right else ""
        options = CallOptions(digits_of=own, with_values=True)
        # Twice, in other orders, so that a check which guesses gains next to nothing by it.
        for turn in b"2", b"3":
            trials = replace(self, seed=self.seed + turn).trials(options)
            if not convincing(trials):
                break
        return trials

    def slip(self, trials: Sequence[Trial], slips: Slips, from_calls: bool = True) -> Phrase | None:
        """What keeps it from running as it was meant to. Only `from_calls` may depend on a key."""
        binding = self.student.binding(self.name)
        if not (binding and binding.is_written_function):
            return slips.of_name(self.name)
        if not from_calls or was_stopped(trials):
            return None
        if slip := slips.rebound(self.name, lambda options: convincing(self.trials(options))):
            return slip
        failure = rejection(trials)
        if failure and any(trial.was_miscalled for trial in trials):
            stated = Phrase("check.signature", signature=self.signature)
            return sentences(failed(self.name, replace(failure, values="")), stated)
        return slips.behind(failure)

    def complaint(self, trials: Sequence[Trial]) -> Phrase:
        name = self.name
        failures = [(trial, trial.reply.failure) for trial in trials if trial.reply.failure]
        for _, failure in failures:
            if failure.kind not in ("raised", "skipped"):
                return failed(name, failure)
        for trial, failure in failures:
            if not trial.buggy and (trial.called or not failure.deliberate):
                key = "check.rejects_right" if trial.called else "check.fails_first"
                rejects = Phrase(key, name=name)
                return sentences(rejects, failed(name, failure), _rule_broken(failure))
        if not all(trial.called for trial in trials):
            return Phrase("check.never_calls", name=name)

        slipped = [trial for trial in trials if trial.buggy and trial.accepted]
        bugs = tuple(dict.fromkeys(Phrase(f"bug.{trial.version.__name__}") for trial in slipped))
        advice = None if failures else Phrase("check.never_objects")
        if any(trial.gave_nan for trial in slipped):
            advice = Phrase("check.nan")
        return sentences(Phrase("check.too_weak", name=name, bugs=bugs), advice)


def _rule_broken(failure: Failure) -> Phrase | None:
    is_about_type = re.search(r"dtype|float32|float16", failure.line)
    return Phrase("check.dtype") if failure.deliberate and is_about_type else None
