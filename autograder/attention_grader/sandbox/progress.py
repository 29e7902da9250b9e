"""Where the sandbox is, kept in a file so that it outlives a crash.

Student code could write here too. That buys it nothing beyond the submission's total time.
"""

import mmap
import os
import struct
from collections.abc import Iterable

# A cell's number and a statement's index in it, or one of the pairs below.
Step = tuple[int, int]

PARSING = -1  # (cell, PARSING)
READING = -1  # (READING, index of a name)
CALLING = -2  # (CALLING, index of a call)
STARTING: Step = (-3, 0)

# The step, and whether it gives an answer its value. The names of running functions follow.
_STEP = struct.Struct("ii?")
_NAMES = struct.Struct("256p")


class Progress:
    """The sandbox's end. The file is mapped, so that a step costs no system call."""

    def __init__(self) -> None:
        # Until it is opened, the judge is told nothing.
        self._memory: bytearray | mmap.mmap = bytearray(_STEP.size + _NAMES.size)

    def open(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, len(self._memory))

    def mark(self, step: Step, *, is_answer: bool = False) -> None:
        # Not `pack_into`, which shows the judge zeros for a moment.
        self._memory[: _STEP.size] = _STEP.pack(*step, is_answer)

    def report_running(self, functions: Iterable[str]) -> None:
        # The space tells a report of no functions from no report.
        self._memory[_STEP.size :] = _NAMES.pack(" ".join(functions).encode() + b" ")


def reset(descriptor: int) -> None:
    os.pwrite(descriptor, _STEP.pack(*STARTING, False) + _NAMES.pack(b""), 0)


def read_step(descriptor: int) -> tuple[Step, bool]:
    """The step, and whether it gives an answer its value."""
    cell, index, is_answer = _STEP.unpack(_read(descriptor, _STEP.size, 0))
    return (cell, index), is_answer


def take_running(descriptor: int) -> set[str] | None:
    """The functions reported as running, or None without a new report."""
    (names,) = _NAMES.unpack(_read(descriptor, _NAMES.size, _STEP.size))
    os.pwrite(descriptor, _NAMES.pack(b""), _STEP.size)
    return set(names.decode(errors="replace").split()) if names else None


def _read(descriptor: int, size: int, offset: int) -> bytes:
    return os.pread(descriptor, size, offset).ljust(size, b"\0")
