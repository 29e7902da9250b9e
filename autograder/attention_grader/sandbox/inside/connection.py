"""The sandbox's end of the wire, and the proxies through which student code calls the judge."""

import os
import threading
from collections.abc import Callable
from io import BytesIO
from typing import Any

from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import TooLargeError
from attention_grader.sandbox.handing import Answer
from attention_grader.sandbox.values import Packer, Unpacker

# What Linux and macOS take in one call.
_PARTS_AT_ONCE = 1024


class Connection:
    def __init__(self, read: Callable[[int], bytes], descriptor: int) -> None:
        """`read` gives the judge's messages, and replies are written to `descriptor`."""
        self._read, self._descriptor = read, descriptor
        # A student's threads may share a proxy.
        self._turn = threading.Lock()
        self.begin_request()

    def begin_request(self) -> None:
        # Calls of the first version, each with the other versions' answers. See `callbacks`.
        self._ahead: list[tuple[bytes, dict[int, bytes]]] = []
        # By proxy: how far its own calls have repeated those, or None once one has not.
        self._positions: dict[int, int | None] = {}
        self._used: dict[int, tuple[int, int]] = {}

    def take_used(self) -> dict[int, tuple[int, int]]:
        """By proxy, the range of those answers that it has used since the judge last heard."""
        used, self._used = self._used, {}
        return used

    def receive(self) -> tuple[Any, Unpacker]:
        return wire.read_from_judge(self._read, self._proxy)

    def send(self, message: wire.Message, packer: Packer) -> None:
        # Not joined, since memory that a fork has not used before is slow to get.
        parts = wire.frame_parts(message, packer)
        sent = os.writev(self._descriptor, parts[:_PARTS_AT_ONCE])
        if sent < sum(map(len, parts)):
            rest = memoryview(b"".join(parts))[sent:]
            while rest:
                rest = rest[os.write(self._descriptor, rest) :]

    def _proxy(self, number: int) -> Callable[..., Any]:
        def function(*args: Any, **kwargs: Any) -> Any:
            packer = Packer()
            try:
                arguments = wire.Arguments.pack(packer, args, kwargs)
            except TooLargeError:
                raise ValueError("this input is too large for the grader") from None
            with self._turn:
                returned, unpacker = self._ask(number, arguments, packer)
            value = unpacker.unpack(returned.node)
            return Answer(value, returned.exception, returned.overflowed).deliver()

        return function

    def _ask(self, number: int, arguments: wire.Arguments, packer: Packer) -> tuple[Any, Unpacker]:
        position = self._positions.get(number, 0)
        if position is not None and position < len(self._ahead):
            question, answers = self._ahead[position]
            if number in answers and question == wire.content(arguments, packer.arrays):
                self._positions[number] = position + 1
                self._used[number] = self._used.get(number, (position,))[0], position + 1
                return wire.read_from_judge(BytesIO(answers[number]).read, self._proxy)
        self._positions[number] = None
        self.send(wire.Callback(number, arguments, self.take_used()), packer)
        message, unpacker = self.receive()
        if not isinstance(message, wire.Ahead):
            return message, unpacker
        self._ahead.append((wire.content(arguments, packer.arrays), message.answers))
        return self.receive()
