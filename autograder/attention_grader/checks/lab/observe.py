"""Calling one of the student's functions on cases, and reading what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from attention_grader.checks.lab.arrays import Array, as_array, close, finite, shaped
from attention_grader.checks.lab.cases import Case, Oracle
from attention_grader.checks.lab.solutions import Function
from attention_grader.sandbox.calls import Failure, Reply, Student

STOPS = ("timeout", "memory", "crashed")


class Seen:
    """What a function did with one case."""

    def __init__(self, case: Case, reply: Reply) -> None:
        self.case = case
        self.reply = reply
        self.failure = reply.failure
        # One for each expected array: of any shape, or None if it is not numbers.
        self.parts = _split(reply, len(case.expected))
        self.right = all(map(_matches, self.parts, case.expected))

    @property
    def weights(self) -> Array | None:
        """The result of softmax, or attention's weights; None unless the shape is right."""
        return shaped(self.parts[-1], self.case.expected[-1])

    @property
    def output(self) -> Array | None:
        return shaped(self.parts[0], self.case.expected[0])

    @property
    def weights_right(self) -> bool:
        return close(self.weights, self.case.expected[-1])

    @property
    def usable(self) -> bool:
        """Every part has the right shape."""
        return self.weights is not None and self.output is not None

    @property
    def flawless(self) -> bool:
        return self.right and not self.reply.changed_arguments and not self.reply.changed_later

    @property
    def overflowed(self) -> bool:
        """NaN or infinity in the weights, or the exception that `math` raises in their place."""
        if self.failure:
            return "ArithmeticError" in (self.failure.exception, *self.failure.bases)
        return self.weights is not None and not finite(self.weights)

    @property
    def symptom(self) -> tuple[bool, ...]:
        """Equal for two cases that go wrong in the same way."""
        return self.right, self.failure is None, self.usable, self.overflowed, self.weights_right


def _split(reply: Reply, count: int) -> tuple[Array | None, ...]:
    value = reply.value
    if reply.failure:
        return (None,) * count
    if count == 1:
        return (as_array(value),)
    is_sequence = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim)
    if is_sequence and len(value) == count:
        return tuple(as_array(part) for part in value)
    return (None,) * count


def _matches(found: Array | None, wanted: Array) -> bool:
    if wanted.dtype == bool:
        return found is not None and found.dtype == bool and np.array_equal(found, wanted)
    return close(found, wanted)


@dataclass
class Subject:
    """One of the student's functions, perhaps with helpers replaced for diagnosis."""

    student: Student
    oracle: Oracle
    replacing: Mapping[str, Function] = field(default_factory=dict)
    # Set once a call has had to be stopped. Each further one would cost seconds.
    stopped: bool = False

    def observe(self, cases: Sequence[Case]) -> list[Seen]:
        if self.stopped or not cases:
            return [Seen(case, Reply(failure=Failure("skipped"))) for case in cases]
        calls = [case.call for case in cases]
        replies = self.student.call(
            self.oracle.name, calls, arrays=True, replacing=self.replacing or None
        )
        self.stopped = any(reply.failure and reply.failure.kind in STOPS for reply in replies)
        return [Seen(case, reply) for case, reply in zip(cases, replies, strict=True)]
