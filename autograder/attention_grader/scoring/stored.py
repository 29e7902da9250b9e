"""Records stored as JSON, each with the number of its format."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from attention_grader.errors import UserError

_Record = TypeVar("_Record")


class _Versioned(Struct):
    format: int


def decode_stored(content: bytes, kind: type[_Record], *, newest: int, name: object) -> _Record:
    """The number is read first, since a later format may not fit `kind` at all."""
    if msgspec.json.decode(content, type=_Versioned).format > newest:
        raise UserError(f"{name} was written by a newer attention-grader. Upgrade to read it.")
    return msgspec.json.decode(content, type=kind)
