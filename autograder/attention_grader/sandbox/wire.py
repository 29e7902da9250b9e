"""The only thing that crosses the sandbox's wall: size-limited plain data, never a pickle.

A frame is two lengths, a JSON structure, and the bytes of its arrays in order. JSON's own
types stand for themselves; any other value is an object `{tag: content}`.
"""

import json
import math
import struct
from collections import deque
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attention_grader.limits import (
    WIRE_ARRAY_BYTES,
    WIRE_KEYS,
    WIRE_NESTING,
    WIRE_STRUCTURE_BYTES,
)
from attention_grader.sandbox.calls import Opaque

_HEADER = struct.Struct("!II")
_DTYPES = {code: np.dtype(code) for code in "?bhilqBHILQefdFD"}
# An integer that a float can hold, so that no check overflows on it.
_INTEGER_BITS = 1000
_BYTES_PER_NODE = 26
# A bracket or comma can cost the reader a hundred bytes, so each counts as several.
_BYTES_PER_MARK = 8


class WireError(Exception):
    """The other side sent something that is not a frame within the limits."""


class TooLargeError(Exception):
    """A value does not fit in one frame."""


class Packer:
    """Builds one frame. `export` gives the number that stands for a callable."""

    def __init__(self, export: Callable[[Any], int] | None = None) -> None:
        self._export = export
        self._arrays: list[bytes] = []
        self._array_bytes = 0
        self._structure_bytes = 0

    def pack(self, value: Any) -> Any:
        """Snapshot a value for `frame`. If it does not fit, the frame is left as it was."""
        count, array_bytes, structure = len(self._arrays), self._array_bytes, self._structure_bytes
        try:
            return self._pack(value, 0)
        except BaseException:
            del self._arrays[count:]
            self._array_bytes, self._structure_bytes = array_bytes, structure
            raise

    def frame(self, packed: Any) -> bytes:
        structure = json.dumps(packed, separators=(",", ":")).encode()
        return b"".join([_HEADER.pack(len(structure), self._array_bytes), structure, *self._arrays])

    def _pack(self, value: Any, depth: int) -> Any:
        self._spend(_BYTES_PER_NODE)
        if depth > WIRE_NESTING:
            raise TooLargeError
        if isinstance(value, np.ndarray):
            return self._pack_array(np.asarray(value), depth)
        if isinstance(value, str):
            self._spend(_cost(json.dumps(value)))
            return value
        if isinstance(value, int):
            if value.bit_length() > _INTEGER_BITS:
                raise TooLargeError
            self._spend(value.bit_length() // 3)
            return value
        if value is None or isinstance(value, float):
            return value
        if isinstance(value, (list, deque, range)):
            return [self._pack(item, depth + 1) for item in value]
        if isinstance(value, np.generic) and value.dtype.kind in "biufc":
            return self._pack(_portable(np.asarray(value)).item(), depth)
        if isinstance(value, Decimal):
            return float(value)
        tag, content = self._tagged(value)
        return {tag: self._pack(content, depth + 1)}

    def _tagged(self, value: Any) -> tuple[str, Any]:
        if isinstance(value, tuple):
            return "tuple", list(value)
        if isinstance(value, (Mapping, set, frozenset)) and len(value) > WIRE_KEYS:
            raise TooLargeError
        if isinstance(value, Mapping):
            return "dict", [part for pair in value.items() for part in pair]
        if isinstance(value, (set, frozenset)):
            return "set", list(value)
        if value is ...:
            return "ellipsis", None
        if isinstance(value, Fraction):
            return "fraction", [value.numerator, value.denominator]
        if isinstance(value, complex):
            return "complex", [value.real, value.imag]
        if isinstance(value, bytes):
            return "bytes", value.hex()
        if isinstance(value, Opaque):
            return "opaque", [value.type_name, value.is_callable]
        if self._export and callable(value):
            return "proxy", self._export(value)
        if hasattr(type(value), "__array__") and not isinstance(value, np.generic):
            return "converted", np.asarray(value)
        return "opaque", [type(value).__name__, callable(value)]

    def _pack_array(self, array: NDArray[Any], depth: int) -> Any:
        self._spend(_BYTES_PER_NODE * array.ndim)
        if array.dtype.kind not in "biufc":
            self._spend(array.size)
            return {"objects": [array.shape, self._pack(array.ravel().tolist(), depth + 1)]}
        self._array_bytes += array.nbytes
        if self._array_bytes > WIRE_ARRAY_BYTES or _extent(array.shape) > WIRE_ARRAY_BYTES:
            raise TooLargeError
        portable = _portable(array)
        self._array_bytes -= array.nbytes - portable.nbytes
        self._arrays.append(portable.tobytes())
        return {"array": [array.shape, portable.dtype.char]}

    def _spend(self, size: int) -> None:
        self._structure_bytes += size
        # The rest is room for the envelope around packed values.
        if self._structure_bytes > WIRE_STRUCTURE_BYTES * 0.8:
            raise TooLargeError


def _portable(array: NDArray[Any]) -> NDArray[Any]:
    """Native byte order, and extended precision cut to double."""
    code = {"g": "d", "G": "D"}.get(array.dtype.char, array.dtype.char)
    return array.astype(_DTYPES[code], copy=False)


def _cost(text: str) -> int:
    return max(len(text), _BYTES_PER_MARK * (text.count(",") + text.count("[") + text.count("{")))


def _extent(shape: Any) -> int:
    """An empty array with a huge other axis takes no bytes, but is as costly to walk."""
    return math.prod([size or 1 for size in shape])


def encode(value: Any, export: Callable[[Any], int] | None = None) -> bytes:
    packer = Packer(export)
    return packer.frame(packer.pack(value))


def receive(read: Callable[[int], bytes], proxy: Callable[[int], Any] | None = None) -> Any:
    """Read one frame with `read(size)`. `proxy` makes the callable that a number stands for."""
    structure_bytes, array_bytes = _HEADER.unpack(read(_HEADER.size))
    if structure_bytes > WIRE_STRUCTURE_BYTES or array_bytes > WIRE_ARRAY_BYTES:
        raise WireError("frame past the size limit")
    body = read(structure_bytes + array_bytes)
    try:
        text = body[:structure_bytes].decode("ascii")
        if _cost(text) > WIRE_STRUCTURE_BYTES:
            raise WireError("too many values")
        structure = json.loads(text)
        return _Unpacker(memoryview(body)[structure_bytes:], proxy).unpack(structure, 0)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise WireError(type(error).__name__) from error


class _Unpacker:
    def __init__(self, arrays: memoryview, proxy: Callable[[int], Any] | None) -> None:
        self._arrays = arrays
        self._proxy = proxy

    def unpack(self, node: Any, depth: int) -> Any:
        # Twice the sender's limit leaves room for envelopes.
        if depth > 2 * WIRE_NESTING:
            raise WireError("nesting past the limit")
        kind = type(node)
        if kind is list:
            return [self.unpack(item, depth + 1) for item in node]
        if kind is dict:
            ((tag, content),) = node.items()
            if tag == "array":
                return self._array(*content)
            return self._untagged(tag, self.unpack(content, depth + 1))
        if kind is str and not node.isascii():
            # A lone surrogate could not be written to any output file.
            return node.encode(errors="replace").decode()
        if kind is int and node.bit_length() > _INTEGER_BITS:
            raise WireError("integer past the limit")
        return node

    def _array(self, shape: Any, code: Any) -> NDArray[Any]:
        dtype = _DTYPES[code]
        size = math.prod(_checked(shape)) * dtype.itemsize
        # Bytes are used up as they are read, so a small frame cannot become many large arrays.
        data, self._arrays = self._arrays[:size], self._arrays[size:]
        return np.frombuffer(data, dtype).reshape(shape).copy()

    def _untagged(self, tag: str, content: Any) -> Any:
        match tag, content:
            case "tuple", list():
                return tuple(content)
            # Keys made to collide take quadratic time, hence their own limit.
            case "dict", list() if len(content) <= 2 * WIRE_KEYS:
                return dict(zip(content[::2], content[1::2], strict=True))
            case "set", list() if len(content) <= WIRE_KEYS:
                return set(content)
            case "objects", [shape, list(items)]:
                return np.fromiter(items, object, len(items)).reshape(_checked(shape))
            case "converted", np.ndarray():
                return content
            case "ellipsis", None:
                return ...
            case "fraction", [int(numerator), int(denominator)]:
                return Fraction(numerator, denominator)
            case "complex", [float(real), float(imaginary)]:
                return complex(real, imaginary)
            case "bytes", str():
                return bytes.fromhex(content)
            case "opaque", [str(type_name), bool(is_callable)]:
                return Opaque(type_name[:100], is_callable)
            case "proxy", int() if self._proxy:
                return self._proxy(content)
        raise WireError("unknown kind of value")


def _checked(shape: Any) -> list[int]:
    if type(shape) is not list or len(shape) > WIRE_NESTING:
        raise WireError("bad shape")
    if not all(type(size) is int and size >= 0 for size in shape):
        raise WireError("bad shape")
    if _extent(shape) > WIRE_ARRAY_BYTES:
        raise WireError("array past the size limit")
    return shape
