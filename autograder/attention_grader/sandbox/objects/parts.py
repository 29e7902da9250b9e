"""Immutable values of Python's library and of NumPy, taken apart and put together again."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from attention_grader.limits import WIRE_INTEGER_BITS, WIRE_ITEMS
from attention_grader.sandbox.calls import TooLargeError

# Never a structured type, whose fields could be pointers to objects.
_DTYPE = re.compile(r"\|O|[<>|][biufcUSMm]\d{1,5}(\[\w{1,8}\])?")
_WORD_BYTES = 8
_ZONE = (tzinfo, type(None))


class _Kind(NamedTuple):
    parts: Callable[[Any], Sequence[Any]]
    # The type of each part. They come from a student, and `Fraction("1e999999999")` never ends.
    types: Sequence[Any]
    build: Callable[..., Any]


def as_words(data: bytes) -> NDArray[np.uint64]:
    """Its length, then the bytes. As `uint8`, each would count for eight against the limit."""
    padding = bytes(-len(data) % _WORD_BYTES)
    return np.frombuffer(np.uint64(len(data)).tobytes() + data + padding, np.uint64)


def from_words(words: NDArray[Any]) -> bytes:
    return words[1:].tobytes()[: int(words[0])]


def is_plain_dtype(dtype: np.dtype[Any]) -> bool:
    return bool(_DTYPE.fullmatch(dtype.str))


def dtype_named(name: str) -> np.dtype[Any]:
    if not _DTYPE.fullmatch(name):
        raise ValueError("not a plain dtype")
    return np.dtype(name)


def array_from(dtype: str, shape: tuple[int, ...], content: bytes | list[Any]) -> NDArray[Any]:
    """`content` is the items of an array of objects, or else the bytes."""
    if math.prod(size or 1 for size in shape) > max(len(content), WIRE_ITEMS):
        raise ValueError("an empty array with a huge axis")
    if isinstance(content, list):
        return np.fromiter(content, object, len(content)).reshape(shape)
    return np.frombuffer(content, dtype_named(dtype)).reshape(shape).copy()


def _integer_parts(number: int) -> tuple[bytes]:
    if number.bit_length() > WIRE_INTEGER_BITS:
        raise TooLargeError
    return (number.to_bytes(number.bit_length() // 8 + 1, "big", signed=True),)


def _integer(digits: bytes) -> int:
    number = int.from_bytes(digits, "big", signed=True)
    _integer_parts(number)
    return number


def _range_parts(numbers: range) -> tuple[int, int, int]:
    if numbers[WIRE_ITEMS:]:
        raise TooLargeError
    return numbers.start, numbers.stop, numbers.step


def _range(*bounds: int) -> range:
    return range(*_range_parts(range(*bounds)))


def _decimal(digits: str) -> Decimal:
    if abs((number := Decimal(digits)).adjusted()) > WIRE_INTEGER_BITS:
        raise TooLargeError
    return number


def _with_fold(kind: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *parts: kind(*parts[:-1], fold=parts[-1])


def _fields(build: Callable[..., Any], names: str, *types: Any) -> _Kind:
    return _Kind(attrgetter(*names.split()), types, build)


_CLOCK = "hour minute second microsecond tzinfo fold"
# By exact type: a subclass may behave in any way, and so is a handle.
KINDS: dict[type, _Kind] = {
    int: _Kind(_integer_parts, [bytes], _integer),
    str: _Kind(
        lambda text: [text.encode(errors="surrogatepass")],
        [bytes],
        lambda data: data.decode(errors="surrogatepass"),
    ),
    complex: _fields(complex, "real imag", float, float),
    Fraction: _fields(Fraction, "numerator denominator", int, int),
    Decimal: _Kind(lambda number: [str(_decimal(str(number)))], [str], _decimal),
    range: _Kind(_range_parts, [int] * 3, _range),
    slice: _fields(slice, "start stop step", object, object, object),
    type(...): _Kind(lambda _: (), (), lambda: ...),
    date: _fields(date, "year month day", int, int, int),
    time: _fields(_with_fold(time), _CLOCK, *[int] * 4, _ZONE, int),
    datetime: _fields(_with_fold(datetime), f"year month day {_CLOCK}", *[int] * 7, _ZONE, int),
    timedelta: _fields(timedelta, "days seconds microseconds", int, int, int),
    timezone: _Kind(lambda zone: [zone.utcoffset(None)], [timedelta], timezone),
    re.Pattern: _fields(re.compile, "pattern flags", str | bytes, int),
    ZoneInfo: _Kind(lambda zone: [zone.key], [str], ZoneInfo),
}
_BY_NAME = {kind.__name__: how for kind, how in KINDS.items()}


def build(name: str, parts: Sequence[Any]) -> Any:
    kind = _BY_NAME[name]
    if not all(isinstance(*pair) for pair in zip(parts, kind.types, strict=True)):
        raise TypeError(f"not the parts of {name}")
    return kind.build(*parts)
