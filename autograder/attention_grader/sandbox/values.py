"""Values as plain data: numbers, strings, containers and arrays, within limits. Never a pickle.

A value becomes a `Node`. MessagePack's scalars stand for themselves, and anything else is an
extension that holds a list of nodes. The bytes of arrays travel beside the message.
"""

import math
from collections import deque
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec.msgpack import Ext
from numpy.typing import NDArray

from attention_grader.limits import (
    WIRE_ARRAY_BYTES,
    WIRE_KEYS,
    WIRE_NESTING,
    WIRE_TEXT_BYTES,
    WIRE_VALUES,
)
from attention_grader.sandbox.calls import Opaque, TooLargeError, encodable
from attention_grader.sandbox.plain import DTYPES, PORTABLE, simpler

Node = None | bool | int | float | str | Ext

_ARRAY, _TUPLE, _LIST, _DICT, _SET, _OBJECTS, _ELLIPSIS = range(7)
_INTEGER, _FRACTION, _COMPLEX, _BYTES, _OPAQUE, _PROXY = range(7, 13)
# An integer that a float can hold, so that no check overflows on it.
_INTEGER_BITS = 1000
# What a number takes in the judge, which computes in float64 even with bools.
_WORKING_BYTES = {code: max(dtype.itemsize, 8) for code, dtype in DTYPES.items()}

_Size = Annotated[int, msgspec.Meta(ge=0)]
_Shape = Annotated[tuple[_Size, ...], msgspec.Meta(max_length=WIRE_NESTING)]
_encode = msgspec.msgpack.Encoder().encode
_decode_layout = msgspec.msgpack.Decoder(tuple[str, _Size, _Shape]).decode
_decode_parts = msgspec.msgpack.Decoder(
    Annotated[list[Node], msgspec.Meta(max_length=WIRE_VALUES)]
).decode


class WireError(Exception):
    """The other side sent something that is not plain data within the limits."""


class Packer:
    """Packs the values of one message. If it `lends`, a callable crosses as its place in `lent`."""

    def __init__(self, *, lends: bool = False) -> None:
        self.arrays: list[bytes] = []
        self.lent: list[Callable[..., Any]] = []
        self._lends = lends
        self._values = self._text_bytes = self._array_bytes = self._offset = 0

    def go_on_from(self, other: "Packer") -> None:
        """As if it had packed what `other` has."""
        vars(self).update(vars(other), arrays=[*other.arrays], lent=[*other.lent])

    def pack(self, value: Any) -> Node:
        """A snapshot of the value. One that does not fit takes no room from the next."""
        count = len(self.arrays)
        before = self._values, self._text_bytes, self._array_bytes, self._offset
        try:
            return self._pack(value, 0)
        except BaseException:
            self._values, self._text_bytes, self._array_bytes, self._offset = before
            del self.arrays[count:]
            raise

    def _pack(self, value: Any, depth: int) -> Node:
        self._values += 1
        if self._values > WIRE_VALUES or depth > WIRE_NESTING:
            raise TooLargeError
        if isinstance(value, np.ndarray) and (dtype := PORTABLE.get(value.dtype.char)) is not None:
            return self._pack_array(value, dtype)
        if (kind := type(value)) is tuple or kind is list:
            return self._pack_parts(_TUPLE if kind is tuple else _LIST, value, depth)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, float):
            return float.__float__(value)
        if isinstance(value, int) and value.bit_length() < 64:
            return int.__int__(value)
        if isinstance(value, str):
            self._text_bytes += len(value) if value.isascii() else 4 * len(value)
            if self._text_bytes > WIRE_TEXT_BYTES:
                raise TooLargeError
            return encodable(value)
        if self._lends and callable(value):
            # A new number each time, so that repeats of one function do not show.
            self.lent.append(value)
            return self._pack_parts(_PROXY, [len(self.lent) - 1], depth)
        if (plain := simpler(value)) is not value:
            return self._pack(plain, depth + 1)
        return self._pack_parts(*self._parts(value), depth)

    def _pack_parts(self, code: int, parts: Any, depth: int) -> Ext:
        return Ext(code, _encode([self._pack(part, depth + 1) for part in parts]))

    def _parts(self, value: Any) -> tuple[int, Any]:
        match value:
            case tuple():
                return _TUPLE, value
            case list() | deque() | range():
                return _LIST, value
            case Mapping() | set() | frozenset() if len(value) > WIRE_KEYS:
                raise TooLargeError
            case Mapping():
                return _DICT, [part for pair in value.items() for part in pair]
            case set() | frozenset():
                return _SET, value
            case np.ndarray() if max(value.size, _extent(value.shape)) <= WIRE_VALUES:
                return _OBJECTS, [value.shape, *np.asarray(value).ravel().tolist()]
            case int() if value.bit_length() <= _INTEGER_BITS:
                return _INTEGER, [hex(value)]
            case np.ndarray() | int():
                raise TooLargeError
            case Fraction():
                return _FRACTION, [value.numerator, value.denominator]
            case complex():
                return _COMPLEX, [value.real, value.imag]
            case bytes():
                return _BYTES, [value.hex()]
            case Opaque():
                return _OPAQUE, [value.type_name, value.is_callable]
        if value is ...:
            return _ELLIPSIS, []
        return _OPAQUE, [type(value).__name__, callable(value)]

    def _pack_array(self, array: NDArray[Any], dtype: np.dtype[Any]) -> Ext:
        code, offset, size = dtype.char, self._offset, array.size
        self._offset += size * dtype.itemsize
        self._array_bytes += size * _WORKING_BYTES[code]
        if (self._array_bytes if size else _extent(array.shape)) > WIRE_ARRAY_BYTES:
            raise TooLargeError
        self.arrays.append(np.asarray(array, dtype).tobytes())
        return Ext(_ARRAY, _encode((code, offset, array.shape)))


def _extent(shape: tuple[int, ...]) -> int:
    """An empty array with a huge other axis takes no bytes, but is as costly to walk."""
    return math.prod(shape) or math.prod(size or 1 for size in shape)


class Unpacker:
    """Reads the values of one message. `proxy` makes the callable that a number stands for."""

    def __init__(self, arrays: memoryview, proxy: Callable[[int], Any] | None = None) -> None:
        self.arrays = arrays
        self._proxy = proxy
        self._values = self._array_bytes = self._used_bytes = 0

    def unpack(self, node: Node) -> Any:
        try:
            return self._unpack(node, 0)
        except (ValueError, TypeError, LookupError, ArithmeticError, msgspec.DecodeError) as error:
            raise WireError(type(error).__name__) from error

    def _unpack(self, node: Node, depth: int) -> Any:
        self._values += 1
        if self._values > WIRE_VALUES or depth > WIRE_NESTING:
            raise WireError("too many values, or nested too deep")
        if not isinstance(node, Ext):
            return node
        if node.code == _ARRAY:
            return self._array(*_decode_layout(node.data))
        parts = [self._unpack(part, depth + 1) for part in _decode_parts(node.data)]
        return tuple(parts) if node.code == _TUPLE else self._assembled(node.code, parts)

    def _array(self, code: str, offset: int, shape: tuple[int, ...]) -> NDArray[Any]:
        array: NDArray[Any] = np.ndarray(shape, DTYPES[code], self.arrays, offset)
        # Bytes count each time they are used, so a small message cannot become many large arrays.
        self._used_bytes += array.nbytes
        self._array_bytes += (size := array.size) * _WORKING_BYTES[code]
        too_large = (self._array_bytes if size else _extent(shape)) > WIRE_ARRAY_BYTES
        if too_large or self._used_bytes > len(self.arrays):
            raise WireError("arrays past the size limit")
        return array.copy()

    def _assembled(self, code: int, parts: list[Any]) -> Any:
        match parts:
            case _ if code == _LIST:
                return parts
            case [int(number)] if code == _PROXY and self._proxy:
                return self._proxy(number)
            # Keys made to collide take quadratic time, hence their own limit.
            case _ if code == _DICT and len(parts) <= 2 * WIRE_KEYS:
                return dict(zip(parts[::2], parts[1::2], strict=True))
            case _ if code == _SET and len(parts) <= WIRE_KEYS:
                return set(parts)
            case [shape, *items] if code == _OBJECTS:
                shape = msgspec.convert(shape, _Shape)
                if _extent(shape) <= WIRE_VALUES:
                    return np.fromiter(items, object, len(items)).reshape(shape)
            case [] if code == _ELLIPSIS:
                return ...
            case [str(digits)] if code == _INTEGER:
                if (number := int(digits, 16)).bit_length() <= _INTEGER_BITS:
                    return number
            case [int(numerator), int(denominator)] if code == _FRACTION:
                return Fraction(numerator, denominator)
            case [float(real), float(imaginary)] if code == _COMPLEX:
                return complex(real, imaginary)
            case [str(digits)] if code == _BYTES:
                return bytes.fromhex(digits)
            case [str(type_name), bool(is_callable)] if code == _OPAQUE:
                return Opaque(type_name[:100], is_callable)
        raise WireError("unknown kind of value")
