"""Values with their exact types, written in the plain data that the wire carries.

A value's form is the value itself for a small scalar, and else a tuple that starts with a tag.
Each list, dict, set, array, table and random generator gets a number when it first crosses. From
then on both sides have it, and every message tells the other side of those that have changed.
"""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import msgspec
import numpy as np

from attention_grader.limits import WIRE_ARRAY_BYTES, WIRE_ITEMS, WIRE_NESTING, WIRE_VALUES
from attention_grader.sandbox.calls import TooLargeError
from attention_grader.sandbox.objects import parts
from attention_grader.sandbox.objects.contents import contents_of, is_table, refill, still_holds
from attention_grader.sandbox.objects.generators import (
    GENERATORS,
    is_generator,
    new_generator,
    state_of,
)
from attention_grader.sandbox.objects.tables import build_table, table_parts

Form = Any

_MUTABLE_TYPES: set[type] = {list, dict, set, deque, Counter, OrderedDict, defaultdict}
MUTABLE = {kind.__name__: kind for kind in _MUTABLE_TYPES}
_SCALARS = frozenset({type(None), bool, int, float, str})
_NUMPY_SCALARS = frozenset({np.float64, np.float32, np.int64, np.int32, np.bool_, np.str_})
_SHORT_TEXT_CHARS = 200
# From this length on, scalars cross in one piece.
_MANY = 16
# The message around a value, and an array's own parts, take the rest.
_DEEPEST = WIRE_NESTING - 6
_NOT_SHARED = 0
_decode_scalars = msgspec.msgpack.Decoder(list[bool | int | float | str | None]).decode


class Exchange:
    """One side. A subclass says what stands for the values that are not data."""

    def __init__(self, first_number: int) -> None:
        """The two sides count away from each other, from 1 and from -1."""
        self._numbers = count(first_number, first_number)
        # By number: each shared value, with its contents as the other side knows them.
        self._shared: dict[int, tuple[Any, Any]] = {}
        self._number_by_id: dict[int, int] = {}
        self._written: list[int] = []
        self._values = self._items = self._reading = 0
        # About how many items each message looks through for changes.
        self.shared_items = 0

    def foreign_form(self, value: Any) -> Form:
        raise NotImplementedError

    def foreign_value(self, form: tuple[Any, ...]) -> Any:
        raise NotImplementedError

    def forget(self) -> None:
        """Stop sharing. Both sides must, between the same two messages."""
        self._shared.clear()
        self._number_by_id.clear()
        self.shared_items = 0

    def write(self, values: Sequence[Any]) -> tuple[list[Form], list[Form]]:
        """The forms of what has changed, and of the values. Call `sent` once they are sent."""
        for number in self._written:
            if number in self._shared and self._shared[number][1] is None:
                del self._number_by_id[id(self._shared.pop(number)[0])]
        self._written, self._values = [], 0
        # Filling a dict asks for its keys' hashes. A dict that is half filled has not changed.
        shared = () if self._reading else self._shared.items()
        changed = [(n, value) for n, (value, held) in shared if not still_holds(value, held)]
        changes = [self._contents_form(value, number, 0) for number, value in changed]
        return changes, [self.form(value) for value in values]

    def sent(self) -> None:
        for number in self._written:
            self._remember(number, self._shared[number][0])
        self._written = []

    def read(self, changes: Sequence[Form], forms: Sequence[Form]) -> list[Any]:
        self._items *= bool(self._reading)
        self._reading += 1
        try:
            return [*map(self.value, (*changes, *forms))][len(changes) :]
        finally:
            self._reading -= 1

    def form(self, value: Any, depth: int = 0, *, shares: bool = True) -> Form:
        kind = type(value)
        self._values += 1
        if self._values > WIRE_VALUES:
            raise TooLargeError
        if kind in _SCALARS and _is_small(value):
            return value
        if kind is bytes:
            return "bytes", parts.as_words(value)
        if kind in parts.KINDS:
            return "parts", kind.__name__, *self._forms(parts.KINDS[kind].parts(value), depth)
        if shares and (number := self._number_by_id.get(id(value))):
            return "same", number
        if depth > _DEEPEST:
            return self.foreign_form(value)
        if kind in (tuple, frozenset):
            return kind.__name__, *self._item_forms([*value], depth, shares=shares)
        if issubclass(kind, np.generic) and kind.__module__ == "numpy" and _is_plain(value):
            return "scalar", self.form(np.asarray(value), depth + 1, shares=False)
        if issubclass(kind, np.dtype) and parts.is_plain_dtype(value):
            return "dtype", value.str
        is_pandas = kind.__module__.startswith("pandas")
        is_array = kind is np.ndarray and _is_plain(value)
        if (
            kind in _MUTABLE_TYPES
            or is_array
            or (is_pandas and is_table(value))
            or is_generator(value)
        ):
            number = next(self._numbers) if shares else _NOT_SHARED
            if shares:
                self._shared[number], self._number_by_id[id(value)] = (value, None), number
            return self._contents_form(value, number, depth)
        if is_pandas and (own := table_parts(value)):
            return "table", _NOT_SHARED, *self._forms(own, depth)
        return self.foreign_form(value)

    def _contents_form(self, value: Any, number: int, depth: int) -> Form:
        kind, shares = type(value), number != _NOT_SHARED
        if shares:
            self._written.append(number)
        if kind is np.ndarray:
            if value.nbytes > WIRE_ARRAY_BYTES:
                raise TooLargeError
            if value.dtype != object:
                return (
                    "array",
                    number,
                    value.dtype.str,
                    value.shape,
                    parts.as_words(value.tobytes()),
                )
            items = self._item_forms(value.ravel().tolist(), depth, shares=shares)
            return "objects", number, value.shape, *items
        if kind in GENERATORS:
            return "generator", number, kind.__name__, *self._forms([state_of(value)], depth)
        if kind not in _MUTABLE_TYPES:
            return "table", number, *self._forms(table_parts(value) or (), depth)
        option = getattr(value, "maxlen" if kind is deque else "default_factory", None)
        items = self._item_forms(contents_of(value), depth, shares=shares)
        return "container", number, kind.__name__, self.form(option, depth + 1), *items

    def _forms(self, values: Sequence[Any], depth: int) -> Iterator[Form]:
        return (self.form(value, depth + 1, shares=False) for value in values)

    def _item_forms(self, items: list[Any], depth: int, *, shares: bool) -> list[Form]:
        if len(items) > WIRE_ITEMS:
            raise TooLargeError
        kinds = {*map(type, items)} if len(items) >= _MANY else None
        if kinds and kinds <= _SCALARS:
            try:
                return [parts.as_words(msgspec.msgpack.encode(items))]
            except (OverflowError, UnicodeError):
                pass
        if kinds and len(kinds) == 1 and kinds <= _NUMPY_SCALARS:
            return [("each", self.form(np.array(items), depth + 2, shares=False))]
        return [self.form(item, depth + 1, shares=shares) for item in items]

    def value(self, form: Form) -> Any:
        """The form may be anything. One that is not valid raises some `Exception`."""
        if type(form) in _SCALARS:
            return form
        match form:
            case ("same", int(number)):
                return self._shared[number][0]
            case ("bytes", np.ndarray() as words):
                return parts.from_words(words)
            case ("parts", str(name), *own):
                return parts.build(name, [*map(self.value, own)])
            case ("tuple", *items):
                return tuple(self._items_of(items))
            case ("frozenset", *items):
                return frozenset(item for item in self._items_of(items))
            case ("scalar", ("array", 0, _, (), _) as array):
                return self.value(array)[()]
            case ("dtype", str(name)):
                return parts.dtype_named(name)
            case ("array", int(number), str(dtype), tuple(shape), np.ndarray() as words):
                return self._shared_as(
                    number, parts.array_from(dtype, shape, parts.from_words(words))
                )
            case ("objects", int(number), tuple(shape), *items):
                return self._shared_as(number, parts.array_from("", shape, self._items_of(items)))
            case ("table", int(number), *own):
                return self._shared_as(number, build_table([*map(self.value, own)]))
            case ("generator", int(number), str(name), state):
                return self._shared_as(number, new_generator(name, self.value(state)))
            case ("container", int(number), str(name), option, *items):
                return self._container(number, MUTABLE[name], self.value(option), items)
        return self.foreign_value(form)

    def _items_of(self, forms: list[Form]) -> list[Any]:
        match forms:
            case [np.ndarray() as words]:
                data = parts.from_words(words)
                self._count(_declared_length(data))
                return _decode_scalars(data)
            case [("each", ("array", *_) as form)]:
                self._count((array := self.value(form)).size)
                return [*array.ravel()]
        return [*map(self.value, forms)]

    def _count(self, items: int) -> None:
        self._items += items
        if self._items > WIRE_ITEMS:
            raise TooLargeError

    def _container(self, number: int, kind: type, option: Any, items: list[Form]) -> Any:
        if number in self._shared:
            value = self._shared[number][0]
        else:
            value = deque(maxlen=option) if kind is deque else kind(*filter(None, [option]))
            if number:
                # Before its items, which may refer to it.
                self._remember(number, value)
        if type(value) is not kind:
            raise TypeError("not the kind of value that has this number")
        refill(value, self._items_of(items))
        if number in self._shared:
            self._remember(number, value)
        return value

    def _shared_as(self, number: int, value: Any) -> Any:
        if number == _NOT_SHARED:
            return value
        if not (type(value) is np.ndarray or is_table(value) or type(value) in GENERATORS):
            raise TypeError("only what can change is shared")
        if number in self._shared:
            value, contents = self._shared[number][0], value
            if type(value) is not type(contents):
                raise TypeError("not the kind of value that has this number")
            refill(value, contents_of(contents))
        self._remember(number, value)
        return value

    def _remember(self, number: int, value: Any) -> None:
        contents = contents_of(value)
        if self._shared.get(number, (None, None))[1] is None:
            self.shared_items += _cost(contents)
        self._shared[number], self._number_by_id[id(value)] = (value, contents), number


def _is_small(scalar: Any) -> bool:
    if type(scalar) is str:
        return len(scalar) <= _SHORT_TEXT_CHARS and (scalar.isascii() or scalar.isprintable())
    return type(scalar) is not int or scalar.bit_length() < 64


def _is_plain(array: Any) -> bool:
    return parts.is_plain_dtype(np.asarray(array).dtype)


def _declared_length(packed_list: bytes) -> int:
    """Read from MessagePack's header, so that a list past the limit is never made."""
    return int.from_bytes(packed_list[1:5], "big") if packed_list[0] == 0xDD else len(packed_list)


def _cost(contents: Any) -> int:
    """Of looking for a change, in the time that one item of a list takes."""
    if isinstance(contents, list | tuple | dict):
        return 20 + len(contents)
    return int(
        20 + contents.size // 50 if isinstance(contents, np.ndarray) else 2000 + contents.size
    )
