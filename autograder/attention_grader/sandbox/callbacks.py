"""The judge's side of the functions that one request hands to student code.

A check makes the same calls of each version that it is handed, and turning from one process to the
other costs more than a small call. So while the first version is called, the answers of all the
others go along. The sandbox uses those whose calls do repeat, and says later how many it used.
It learns nothing that it could not have asked.
"""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import TooLargeError
from attention_grader.sandbox.handing import Function, Repeatable, answer
from attention_grader.sandbox.values import Packer, Unpacker, WireError

# These bound the work that is lost on a check whose calls do not repeat.
_CALLS_AHEAD = 64
_BYTES_AHEAD = 8192
# The first run is charged for all of that work, and must not run out of time by it.
_SECONDS_AHEAD = 0.02


class _Question(NamedTuple):
    arguments: wire.Arguments
    arrays: memoryview
    packed: bytes


class Callbacks:
    def __init__(self, functions: Sequence[Function]) -> None:
        self._functions = functions
        # The version that was called first, and those of its calls that were answered for all.
        self._first: int | None = None
        self._questions: list[_Question] = []
        # Copies of the other versions, which answer in their place until one of them is called.
        self._others: dict[int, Function] = {}
        self._until_s = 0.0

    def reply(self, callback: wire.Callback, arrays: memoryview) -> bytes:
        self.note_used(callback.used)
        number, arguments = callback.number, callback.arguments
        if not 0 <= number < len(self._functions):
            refusal = "this function can be called only by the check that received it"
            return wire.frame(wire.Returned(refusal, "RuntimeError"), Packer())
        function = self._functions[number]
        if not isinstance(function, Repeatable):
            return _worked_out(function, arguments, arrays)
        question = _Question(arguments, arrays, wire.content(arguments, [arrays]))
        if self._first is None:
            self._first, self._until_s = number, time.thread_time() + _SECONDS_AHEAD
            self._others = {
                other: each.copy()
                for other, each in enumerate(self._functions)
                if other != number and isinstance(each, Repeatable)
            }
        own = _frame(function, question)
        is_small = len(question.packed) + len(own) <= _BYTES_AHEAD
        if number != self._first or not is_small or len(self._questions) == _CALLS_AHEAD:
            self._others = {}
        ahead = {
            other: _frame(each, question)
            for other, each in self._others.items()
            if time.thread_time() < self._until_s
        }
        if not ahead:
            return own
        self._questions.append(question)
        return wire.frame(wire.Ahead(ahead), Packer()) + own

    def note_used(self, used: Mapping[int, tuple[int, int]]) -> None:
        """Each version is now asked what its copy answered, so that it knows of the calls."""
        for number, (start, end) in used.items():
            if number not in range(len(self._functions)) or end > len(self._questions):
                raise WireError("no such answers were given")
            self._others = {}
            for question in self._questions[start:end]:
                _frame(self._functions[number], question)


def _frame(function: Function, question: _Question) -> bytes:
    work_out = partial(_worked_out, function, question.arguments, question.arrays)
    if isinstance(function, Repeatable):
        return function.packed_answer(question.packed, work_out)
    return work_out()


def _worked_out(function: Function, arguments: wire.Arguments, arrays: memoryview) -> bytes:
    packer = Packer()
    args, kwargs = arguments.unpack(Unpacker(arrays))
    value, exception, overflowed = answer(function, args, kwargs)
    try:
        returned = wire.Returned(packer.pack(value), exception, overflowed)
    except TooLargeError:
        returned = wire.Returned("this input is too large for the grader", "ValueError")
    return wire.frame(returned, packer)
