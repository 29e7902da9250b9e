"""The judge's end of one sandboxed process: requests out, callbacks served, replies checked."""

import contextlib
import os
import select
import socket
import tempfile
from collections.abc import Callable
from typing import IO, TypeVar

from attention_grader.limits import RunLimits
from attention_grader.sandbox import wire
from attention_grader.sandbox.callbacks import Callbacks
from attention_grader.sandbox.clock import Clock
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.sandbox.values import Packer, Unpacker, WireError
from attention_grader.sandbox.watchdog import Allowance, StoppedError, Watchdog

_CHUNK_BYTES = 1 << 16

_Answer = TypeVar("_Answer")


class Child:
    def __init__(self, zygote: ZygoteProcess, limits: RunLimits, clock: Clock) -> None:
        # Known once it is closed: something other than the grader ended it.
        self.was_killed = False
        with contextlib.ExitStack() as resources:
            progress = resources.enter_context(_nameless_file()).fileno()
            self._socket, theirs = socket.socketpair()
            resources.enter_context(self._socket)
            with theirs:
                pid = zygote.start_child(theirs.fileno(), progress)
            resources.callback(self._end, zygote)
            self._resources = resources.pop_all()
        self._socket.setblocking(False)
        self._received = bytearray()
        self._poll = select.poll()
        self._watchdog = Watchdog(pid, zygote.scratch, progress, limits, clock)

    @property
    def spent_s(self) -> float:
        """The time charged for the latest request."""
        return self._watchdog.spent_s

    def close(self) -> None:
        self._resources.close()

    def _end(self, zygote: ZygoteProcess) -> None:
        self.was_killed = zygote.end_child()

    def ask(
        self,
        request: Callable[[Packer], wire.Message],
        read: Callable[[wire.Message, Unpacker], _Answer],
        allowance: Allowance,
    ) -> _Answer:
        """Raises StoppedError, after which this process is of no more use."""
        self._watchdog.begin_request(allowance)
        packer = Packer(lends=True)
        frame = wire.frame(request(packer), packer)
        callbacks = Callbacks(packer.lent)
        try:
            while True:
                self._write(frame)
                message, unpacker = wire.read_from_sandbox(self._read)
                if isinstance(message, wire.Restart):
                    wants_plots = message.reason == "plots"
                    raise StoppedError("memory", self._watchdog.step, wants_plots=wants_plots)
                if isinstance(message, wire.Results):
                    callbacks.note_used(message.used)
                if not isinstance(message, wire.Callback):
                    return read(message, unpacker)
                frame = callbacks.reply(message, unpacker.arrays)
        except (WireError, ConnectionError):
            raise StoppedError("crashed", self._watchdog.step) from None

    def _write(self, frame: bytes) -> None:
        unsent = memoryview(frame)
        while unsent:
            try:
                unsent = unsent[self._socket.send(unsent) :]
            except BlockingIOError:
                self._wait(select.POLLOUT)

    def _read(self, size: int) -> bytes:
        while len(self._received) < size:
            self._wait(select.POLLIN)
            if not (chunk := self._socket.recv(_CHUNK_BYTES)):
                raise ConnectionResetError
            self._received += chunk
        data = bytes(memoryview(self._received)[:size])
        del self._received[:size]
        return data

    def _wait(self, event: int) -> None:
        self._poll.register(self._socket, event)
        while not ((left_s := self._watchdog.until_tick_s()) and self._poll.poll(left_s * 1000)):
            self._watchdog.tick(self._is_waiting)

    def _is_waiting(self) -> bool:
        return not self._poll.poll(0)


def _nameless_file() -> IO[bytes]:
    """In memory where the system can do that, since a disk's journal is slow."""
    with contextlib.suppress(AttributeError, OSError):
        return os.fdopen(os.memfd_create("progress"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)
