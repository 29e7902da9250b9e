"""Calls that a whole class gets are packed once, and replies that are known need not be read."""

from collections.abc import Callable, Sequence

from attention_grader.limits import MB
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Call, CommonCalls, CommonReplies, Reply
from attention_grader.sandbox.values import Packer, Unpacker

_KNOWN_BYTES = 1 * MB


def pack_calls(calls: Sequence[Call], packer: Packer) -> list[wire.Arguments]:
    """`packer` must be empty."""
    if not isinstance(calls, CommonCalls):
        return _packed(calls, packer)
    if not calls.packed:
        own = Packer(lends=True)
        calls.packed = _packed(calls, own), own
    arguments, earlier = calls.packed
    packer.go_on_from(earlier)
    return list(arguments)


def _packed(calls: Sequence[Call], packer: Packer) -> list[wire.Arguments]:
    return [wire.Arguments.pack(packer, call.args, call.kwargs) for call in calls]


def read_replies(
    calls: Sequence[Call], results: wire.Results, unpacker: Unpacker
) -> Sequence[Reply]:
    replies = (_reply(result, unpacker.unpack) for result in results.each)
    if not isinstance(calls, CommonCalls) or len(unpacker.arrays) > _KNOWN_BYTES:
        return list(replies)
    if len(content := wire.content(results, [unpacker.arrays])) > _KNOWN_BYTES:
        return list(replies)
    # Only bytes that have been read before are sure to be readable later.
    common = CommonReplies(replies if content in calls.flawless else list(replies))
    common.content = content
    return common


def _reply(result: wire.Result, unpack: Callable[..., object]) -> Reply:
    after = {key: unpack(node) for key, node in result.arguments_after.items()}
    return Reply(unpack(result.node), result.failure, result.printed, result.changed_later, after)
