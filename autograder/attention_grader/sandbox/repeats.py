"""Calls that a whole class gets are packed once, and the same replies to them are read once."""

from collections import deque
from collections.abc import Callable, Sequence

from attention_grader.limits import MB
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Call, CommonCalls, CommonReplies, Reply
from attention_grader.sandbox.values import Packer, Unpacker

_KNOWN_REPLIES, _KNOWN_BYTES = 12, 1 * MB


class _Known:
    def __init__(self, calls: Sequence[Call]) -> None:
        self.packer = Packer(lends=True)
        self.arguments = _packed(calls, self.packer)
        # With the bytes that they came in, the latest used first.
        self.replies: deque[tuple[bytes, CommonReplies]] = deque(maxlen=_KNOWN_REPLIES)


def pack_calls(calls: Sequence[Call], packer: Packer) -> list[wire.Arguments]:
    """`packer` must be empty."""
    if not isinstance(calls, CommonCalls):
        return _packed(calls, packer)
    known: _Known = calls.known or _Known(calls)
    calls.known = known
    packer.go_on_from(known.packer)
    return known.arguments


def _packed(calls: Sequence[Call], packer: Packer) -> list[wire.Arguments]:
    return [wire.Arguments.pack(packer, call.args, call.kwargs) for call in calls]


def read_replies(calls: Sequence[Call], results: wire.Results, unpacker: Unpacker) -> list[Reply]:
    """To calls that `pack_calls` has packed."""
    replies = (_reply(result, unpacker.unpack) for result in results.each)
    if not isinstance(calls, CommonCalls) or len(unpacker.arrays) > _KNOWN_BYTES:
        return list(replies)
    content, known = wire.content(results, [unpacker.arrays]), calls.known.replies
    if known and not known[0][1].observed:
        known.popleft()
    if pair := next((pair for pair in known if pair[0] == content), None):
        known.remove(pair)
    else:
        pair = content, CommonReplies(replies)
    if len(content) <= _KNOWN_BYTES:
        known.appendleft(pair)
    return pair[1]


def _reply(result: wire.Result, unpack: Callable[..., object]) -> Reply:
    after = {key: unpack(node) for key, node in result.arguments_after.items()}
    return Reply(unpack(result.node), result.failure, result.printed, result.changed_later, after)
