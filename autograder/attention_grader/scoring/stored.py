"""Records stored as JSON, each with the number of its format."""

import hashlib
import json

import msgspec
from msgspec import Struct

from attention_grader.errors import UserError


class _Versioned(Struct):
    format: int


def encode_stored(record: object) -> bytes:
    try:
        return msgspec.json.encode(record)
    except UnicodeEncodeError:
        # A notebook can hold lone surrogates, which UTF-8 cannot. Each becomes a question mark.
        text = json.dumps(msgspec.to_builtins(record), ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="replace")


def stored_format(content: bytes, *, newest: int, name: object) -> int:
    """The number is read by itself, since another format may share nothing else with ours."""
    number = msgspec.json.decode(content, type=_Versioned).format
    if number > newest:
        raise UserError(f"{name} was written by a newer attention-grader. Upgrade to read it.")
    return number


def digest(content: bytes) -> str:
    """The name under which content is stored and compared."""
    return hashlib.sha256(content).hexdigest()[:32]
