"""Which step the sandbox is on, kept in a file so that it outlives a crash.

Student code could write here too. That buys it nothing beyond the submission's total time.
"""

import mmap
import os
import struct

# A cell's number and a statement's index in it, or one of the pairs below.
Step = tuple[int, int]

PARSING = -1  # (cell, PARSING)
READING = -1  # (READING, index of a name)
CALLING = -2  # (CALLING, index of a call)
STARTING: Step = (-3, 0)

_LAYOUT = struct.Struct("ii")


class Progress:
    """The sandbox's end. The file is mapped, so that a step costs no system call."""

    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, _LAYOUT.size)

    def mark(self, step: Step) -> None:
        _LAYOUT.pack_into(self._memory, 0, *step)


def reset_step(descriptor: int) -> None:
    os.pwrite(descriptor, _LAYOUT.pack(*STARTING), 0)


def read_step(descriptor: int) -> Step:
    cell, index = _LAYOUT.unpack(os.pread(descriptor, _LAYOUT.size, 0).ljust(_LAYOUT.size, b"\0"))
    return cell, index
