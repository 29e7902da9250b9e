"""Whether a process with a memory limit still has room to go on."""

import contextlib
import mmap
import os

from attention_grader.limits import MB
from attention_grader.sandbox.inside.failures import RestartError

_HEADROOM_BYTES = 64 * MB


class Headroom:
    def __init__(self) -> None:
        self._sizes: int | None = None
        self._size_with_room = b""

    def watch(self) -> None:
        """Before the walls go up. From then on, a process of unchanged size is not tried again."""
        with contextlib.suppress(OSError):
            self._sizes = os.open("/proc/self/statm", os.O_RDONLY)

    def require(self) -> None:
        """Blame the step that took the memory, not the next one that needs some."""
        try:
            size = os.pread(self._sizes, 16, 0).partition(b" ")[0] if self._sizes else b""
        except OSError:
            size = b""
        if size and size == self._size_with_room:
            return
        try:
            mmap.mmap(-1, _HEADROOM_BYTES, access=mmap.ACCESS_COPY).close()
        except (OSError, MemoryError):
            raise RestartError("memory") from None
        self._size_with_room = size
