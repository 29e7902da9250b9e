"""Calling one of the student's functions on hidden inputs, and reading what comes back."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import numpy as np

from attention_grader.judging.comparing import TOLERANCE, as_array, finite, matches
from attention_grader.sandbox.calls import (
    USUAL,
    Call,
    CallOptions,
    CommonReplies,
    Failure,
    LazyList,
    Reply,
    Student,
)

if TYPE_CHECKING:
    from attention_grader.judging.functions import GradedFunction

Function = Callable[..., Any]
STOPS = ("timeout", "memory", "crashed")


def run_version(version: Function, call: Call) -> Any:
    """On copies, since a course's version may write into its arguments."""
    args = [each if callable(each) else deepcopy(each) for each in call.args]
    kwargs = {key: each if callable(each) else deepcopy(each) for key, each in call.kwargs.items()}
    return version(*args, **kwargs)


def version_reply(version: Function, call: Call) -> Reply:
    """What the sandbox would reply if a student had written this version."""
    try:
        return Reply(run_version(version, call))
    except Exception as error:
        bases = tuple(kind.__name__ for kind in type(error).__mro__)
        return Reply(failure=Failure("raised", type(error).__name__, bases, str(error)))


@dataclass(frozen=True, eq=False)
class HiddenInput:
    function: str
    # What it has that the plain inputs lack, such as "batch".
    feature: str
    call: Call
    # The reference's result, or each part of it if that is a tuple. Numbers are arrays.
    expected: tuple[Any, ...]
    is_tuple: bool = False

    @classmethod
    def of(cls, function: str, feature: str, call: Call, result: Any) -> "HiddenInput":
        parts = result if isinstance(result, tuple) else (result,)
        expected = tuple(part if (array := as_array(part)) is None else array for part in parts)
        return cls(function, feature, call, expected, isinstance(result, tuple))

    def result_names(self, declared: Sequence[str]) -> Sequence[str]:
        if len(declared) == len(self.expected):
            return declared
        return (
            [f"result[{at}]" for at in range(len(self.expected))] if self.is_tuple else ["result"]
        )

    @cached_property
    def is_numeric(self) -> bool:
        return all(map(_is_numbers, self.expected))

    @cached_property
    def takes_and_gives_arrays(self) -> bool:
        containers = (isinstance(each, list | dict | set) for each in self.call.args)
        return self.is_numeric and not any(containers)


class Observation:
    """What a function did with one input."""

    def __init__(self, case: HiddenInput, reply: Reply, tolerance: float = TOLERANCE) -> None:
        self.case = case
        self.reply = reply
        self.failure = reply.failure
        # One for each expected part. Where numbers are expected: an array of any shape, or None.
        self.parts = _split(reply, case)
        self.parts_right = tuple(
            not self.failure and matches(*pair, tolerance)
            for pair in zip(self.parts, case.expected, strict=True)
        )
        self.right = not self.failure and all(self.parts_right)

    @property
    def usable(self) -> bool:
        """There is a result, and every array of it has the right shape."""
        return all(
            part is not None and (not _is_numbers(wanted) or part.shape == wanted.shape)
            for part, wanted in zip(self.parts, self.case.expected, strict=True)
        )

    @property
    def changed_input(self) -> bool:
        return bool(self.reply.arguments_after)

    @property
    def flawless(self) -> bool:
        return self.right and not self.changed_input and not self.reply.changed_later

    @property
    def is_blank(self) -> bool:
        """The function is missing, or gave nothing."""
        if self.failure:
            return self.failure.kind == "missing" or self.failure.exception == "NotImplementedError"
        value = self.reply.value
        parts = value if isinstance(value, tuple) and value else (value,)
        return all(part is None or part is ... for part in parts)

    @property
    def stopped(self) -> bool:
        return self.failure is not None and self.failure.kind in STOPS

    @property
    def overflowed(self) -> bool:
        """NaN or infinity in a wrong result, or the exception that `math` raises in their place."""
        if self.failure:
            return "ArithmeticError" in (self.failure.exception, *self.failure.bases)
        return not self.right and not all(map(finite, filter(_is_numbers, self.parts)))

    @property
    def symptom(self) -> tuple[object, ...]:
        """Equal for two inputs that go wrong in the same way."""
        error = self.failure and (self.failure.exception, self.failure.line)
        return error, self.usable, self.overflowed, self.parts_right


def _is_numbers(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def _split(reply: Reply, case: HiddenInput) -> tuple[Any, ...]:
    parts, count = reply.value if case.is_tuple else (reply.value,), len(case.expected)
    is_sequence = isinstance(parts, (tuple, list)) or (isinstance(parts, np.ndarray) and parts.ndim)
    if reply.failure or not is_sequence or len(parts) != count:
        return (None,) * count
    return tuple(
        as_array(part) if _is_numbers(wanted) else part
        for part, wanted in zip(parts, case.expected, strict=True)
    )


class Flawless(LazyList[Observation]):
    """The very results that an earlier student gave, and that few hooks will look into."""


def are_flawless(seen: Sequence[Observation]) -> bool:
    return isinstance(seen, Flawless) or all(one.flawless for one in seen)


Seen = TypeVar("Seen", bound=Observation)


@dataclass
class StudentFunction(Generic[Seen]):
    """One of the student's functions, perhaps with helpers replaced for diagnosis."""

    student: Student
    declared: "GradedFunction"
    # The variant's given values.
    given: Any
    replacing: Mapping[str, Function] = field(default_factory=dict)
    options: CallOptions = USUAL
    # Set once a call has had to be stopped. Each further one would cost seconds.
    stopped: bool = False

    def case(self, feature: str, /, *args: Any, **kwargs: Any) -> HiddenInput:
        return self.declared.case(feature, *args, **kwargs)

    def observe(self, cases: Sequence[HiddenInput]) -> list[Seen]:
        declared = self.declared
        replies: Sequence[Reply]
        if self.stopped or not cases:
            replies = [Reply(failure=Failure("skipped"))] * len(cases)
        else:
            is_hidden = cases is declared.hidden
            replies = self.student.call(
                declared.name,
                declared.hidden_calls if is_hidden else [case.call for case in cases],
                arrays=all(case.takes_and_gives_arrays for case in cases),
                replacing=self.replacing or None,
                options=self.options,
            )
        pairs = zip(cases, replies, strict=True)
        observed = (declared.observation(*pair, declared.tolerance) for pair in pairs)
        content = replies.content if isinstance(replies, CommonReplies) else None
        if content in declared.hidden_calls.flawless:
            return cast(list[Seen], Flawless(observed))
        seen = list(observed)
        if content and are_flawless(seen):
            declared.hidden_calls.flawless.appendleft(content)
        self.stopped = self.stopped or any(one.stopped for one in seen)
        return cast(list[Seen], seen)
