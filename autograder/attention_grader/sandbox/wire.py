"""The messages between the judge and a sandboxed process, and their frames.

A frame is two lengths, one MessagePack message, and the bytes of the arrays that it holds.
"""

import struct
from collections.abc import Callable, Iterable
from typing import Any, Literal

import msgspec

from attention_grader.limits import WIRE_ARRAY_BYTES, WIRE_MESSAGE_BYTES
from attention_grader.sandbox.calls import CallOptions, Failure, FailureKind, Origin
from attention_grader.sandbox.progress import Step
from attention_grader.sandbox.values import Node, Packer, Unpacker, WireError

# By a proxy's number, the range of the answers sent `Ahead` that it has used.
Used = dict[int, tuple[int, int]]


class Message(msgspec.Struct, tag=True, array_like=True, forbid_unknown_fields=True):
    pass


class CheckConfinement(Message):
    files: list[str]
    folders: list[str]
    judge_pid: int


class Breaches(Message):
    found: list[str]


class OtterPlan(msgspec.Struct, frozen=True, array_like=True):
    """How to run the notebook of an Otter course. See `grading.otter_course`."""

    tested: dict[str, tuple[str, ...]]
    # For a question that has no check cell: the cell before which it is checked.
    checked_before: dict[str, int] = {}
    seed: int | None = None
    seed_variable: str | None = None


class Run(Message):
    cells: dict[int, str]
    helpers: dict[str, bytes]
    # The names to read when the notebook ends.
    watched: list[str]
    # The steps that ended earlier attempts, and why. They are left out.
    stopped: dict[Step, FailureKind] = {}
    # Run only definitions, imports, assignments and what assigns a watched name.
    essentials_only: bool = False
    real_plots: bool = False
    # End the notebook before this step.
    until: Step | None = None
    otter: OtterPlan | None = None


class Read(Message):
    name: str


class Value(Message):
    name: str
    node: Node
    origin: Origin


class Report(Message):
    """The answer to `Run` and to `Read`. A name that is not defined has no value."""

    values: list[Value]
    # Each with the names that its statement would have bound.
    failures: list[tuple[tuple[str, ...], Failure]] = []
    noisy_cells: list[int] = []


class Arguments(Message):
    args: list[Node]
    kwargs: dict[str, Node]

    @classmethod
    def pack(cls, packer: Packer, args: Any, kwargs: Any) -> "Arguments":
        return cls([*map(packer.pack, args)], {key: packer.pack(kwargs[key]) for key in kwargs})

    def unpack(self, unpacker: Unpacker) -> tuple[list[Any], dict[str, Any]]:
        unpack = unpacker.unpack
        return [*map(unpack, self.args)], {key: unpack(node) for key, node in self.kwargs.items()}


class Invoke(Message):
    name: str
    calls: list[Arguments]
    arrays: bool
    replacing: dict[str, Node]
    options: CallOptions


class Result(Message):
    """The fields of a `Reply`, with each value as a checked node."""

    node: Node = None
    failure: Failure | None = None
    printed: str = ""
    changed_later: bool = False
    arguments_after: dict[int | str, Node] = {}


class Results(Message):
    each: list[Result]
    used: Used = {}


class Callback(Message):
    """Student code has called the proxy of this number."""

    number: int
    arguments: Arguments
    used: Used = {}


class Ahead(Message):
    """Before the answer to a `Callback`: the frames with which other proxies would answer it."""

    answers: dict[int, bytes]


class Returned(Message):
    """The answer to a `Callback`: a value, or the name of a built-in exception and its text."""

    node: Node
    exception: str = ""
    overflowed: bool = False


class Operation(Message):
    """A request of an ordinary Otter test, or the reply to it. See `objects.link`."""

    node: Node


class Restart(Message):
    reason: Literal["memory", "plots"]


_HEADER = struct.Struct("!II")
_encode = msgspec.msgpack.Encoder().encode
_from_judge = msgspec.msgpack.Decoder(
    CheckConfinement | Run | Read | Invoke | Ahead | Returned | Operation
)
_from_sandbox = msgspec.msgpack.Decoder(
    Breaches | Report | Results | Callback | Restart | Operation
)


def frame(message: Message, packer: Packer) -> bytes:
    return b"".join(frame_parts(message, packer))


def frame_parts(message: Message, packer: Packer) -> list[bytes]:
    body = _encode(message)
    return [_HEADER.pack(len(body), sum(map(len, packer.arrays))), body, *packer.arrays]


def content(message: Message, arrays: Iterable[bytes | memoryview]) -> bytes:
    """Equal exactly for messages that hold the same values of the same types."""
    return b"".join([_encode(message), *arrays])


def read_from_judge(
    read: Callable[[int], bytes], proxy: Callable[[int], Any]
) -> tuple[Any, Unpacker]:
    message_bytes, array_bytes = _HEADER.unpack(read(_HEADER.size))
    body = memoryview(read(message_bytes + array_bytes))
    return _from_judge.decode(body[:message_bytes]), Unpacker(body[message_bytes:], proxy)


def read_from_sandbox(read: Callable[[int], bytes]) -> tuple[Message, Unpacker]:
    """Whatever the bytes, this gives a well-typed message within the limits, or a WireError."""
    message_bytes, array_bytes = _HEADER.unpack(read(_HEADER.size))
    if message_bytes > WIRE_MESSAGE_BYTES or array_bytes > WIRE_ARRAY_BYTES:
        raise WireError("frame past the size limit")
    body = memoryview(read(message_bytes + array_bytes))
    try:
        return _from_sandbox.decode(body[:message_bytes]), Unpacker(body[message_bytes:])
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise WireError(type(error).__name__) from error
