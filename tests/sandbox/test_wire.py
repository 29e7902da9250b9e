"""Plain data crosses unchanged, and no bytes can do more than raise WireError."""

import contextlib
import io
import pickle
import random
import struct
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from msgspec.msgpack import Ext, encode

from attention_grader.limits import MB, WIRE_ARRAY_BYTES, WIRE_MESSAGE_BYTES
from attention_grader.sandbox import values, wire
from attention_grader.sandbox.calls import Opaque
from attention_grader.sandbox.values import Packer, TooLargeError, WireError

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def sent(value, lends=False):
    packer = Packer(lends=lends)
    return wire.frame(wire.Results([wire.Result(packer.pack(value))]), packer)


def received(frame):
    stream = io.BytesIO(frame)
    message, unpacker = wire.read_from_sandbox(lambda size: stream.read(size).ljust(size, b"\0"))
    return [unpacker.unpack(result.node) for result in message.each][-1]


def framed(body, blob=b""):
    return struct.pack("!II", len(body), len(blob)) + body + blob


def forged(node, blob=b""):
    return framed(encode(wire.Results([wire.Result(node)])), blob)


def part(code, *parts):
    return Ext(code, encode(parts))


hashable = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), st.text(), st.binary()
)
plain = st.recursive(
    hashable | st.fractions() | st.just(...) | st.sets(hashable, max_size=3),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(hashable, inner),
    max_leaves=12,
)


@seeded
@given(plain)
def test_plain_data_crosses_unchanged(value):
    crossed = received(sent(value))
    assert crossed == value and type(crossed) is type(value)


@seeded
@given(
    arrays.arrays(
        arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes(),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_arrays_cross_with_shape_kind_and_values(array):
    crossed = received(sent(array.T))
    assert (crossed.shape, crossed.dtype.kind) == (array.T.shape, array.dtype.kind)
    np.testing.assert_array_equal(crossed, array.T)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.int32(3), 3),
        (np.float64(0.5), 0.5),
        (np.longdouble(0.5), 0.5),
        (np.True_, True),
        (np.str_("B"), "B"),
        (Decimal("0.25"), 0.25),
        (Fraction(1, 3), Fraction(1, 3)),
        (-(10**30), -(10**30)),
        (range(2), [0, 1]),
        ("\ud800", "?"),
    ],
)
def test_other_types_are_read_by_value(value, expected):
    crossed = received(sent(value))
    assert crossed == expected and type(crossed) is type(expected)


def test_an_array_of_text_keeps_its_shape():
    assert received(sent(np.array([["1", "-inf"]]))).tolist() == [["1", "-inf"]]


def test_an_object_that_equals_everything_equals_nothing_on_arrival():
    class Agreeable:
        def __eq__(self, other):
            return True

    class AgreeableText(str):
        __eq__ = Agreeable.__eq__

    thing, text = received(sent([Agreeable(), AgreeableText("Z")]))
    assert isinstance(thing, Opaque) and thing != "A" and text != "A"


def cycle():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    "make",
    [
        cycle,
        lambda: 10**400,
        lambda: range(10**12),
        lambda: "x" * 2 * MB,
        lambda: np.broadcast_to(0.0, 10**12),
        lambda: np.broadcast_to("x", 10**12),
    ],
)
def test_a_value_past_the_limits_is_refused_by_the_sender(make):
    with pytest.raises(TooLargeError):
        sent(make())


def nested(depth):
    return part(values._LIST, nested(depth - 1)) if depth else None


ONE_NUMBER = part(values._ARRAY, "d", 0, [1])
HOSTILE = {
    "a huge length": struct.pack("!II", 2**32 - 1, 0),
    "a pickle": framed(pickle.dumps(print)),
    "a message that only the judge sends": framed(encode(wire.Read("x"))),
    "deep lists": framed(b"\x91" * 100_000),
    "deep values": forged(nested(100)),
    "a huge empty array": forged(part(values._ARRAY, "d", 0, [10**12, 0])),
    "a negative size": forged(part(values._ARRAY, "d", 0, [-1]), bytes(8)),
    "an array past its bytes": forged(part(values._ARRAY, "d", 4, [1]), bytes(8)),
    "an array without bytes": forged(ONE_NUMBER),
    "an array of pointers": forged(part(values._ARRAY, "O", 0, [1]), bytes(8)),
    "bytes used twice": forged(part(values._LIST, ONE_NUMBER, ONE_NUMBER), bytes(8)),
    "a huge integer": forged(part(values._INTEGER, "f" * 4000)),
    "a zero denominator": forged(part(values._FRACTION, 1, 0)),
    "an unhashable key": forged(part(values._DICT, part(values._LIST), 1)),
    "too many keys": forged(part(values._SET, *range(5000))),
    "a million empty lists": forged(part(values._LIST, *[part(values._LIST)] * 10**6)),
    "a proxy": sent(print, lends=True),
}


@pytest.mark.parametrize("frame", HOSTILE.values(), ids=HOSTILE)
def test_a_hostile_frame_is_refused(frame):
    with pytest.raises(WireError):
        received(frame)


def test_fuzzed_frames_give_a_value_or_a_wire_error():
    sample = [np.eye(2), {"a": (1, 2.5)}, Fraction(1, 2), np.array(["x"]), b"z", {1}, 1j, 10**30]
    original = sent(sample)
    first_value = original.index(b"Result", 17)
    chance = random.Random(0)
    decoded = 0
    for _ in range(30_000):
        frame = bytearray(original)
        for _ in range(chance.randint(1, 3)):
            frame[chance.randrange(first_value, len(frame))] = chance.randrange(256)
        with contextlib.suppress(WireError):
            received(bytes(frame))
            decoded += 1
    assert 0 < decoded < 30_000


@pytest.mark.parametrize(
    ("head", "item"),
    [
        (b"\x92\xa7Results\xdd", encode(["Result"])),
        (b"\x93\xa8Callback\x00\x93\xa9Arguments\xdd", encode(Ext(0, b"ab"))),
        (b"\x92\xa8Breaches\xdd", encode("ab")),
    ],
)
@pytest.mark.parametrize("claimed", [None, 2**32 - 1])
def test_the_costliest_frames_stay_within_the_judges_memory(head, item, claimed):
    count = WIRE_MESSAGE_BYTES // len(item) - 20
    stream = io.BytesIO(
        framed(head + struct.pack("!I", claimed or count) + item * count, bytes(WIRE_ARRAY_BYTES))
    )
    tracemalloc.start()
    try:
        with contextlib.suppress(WireError):
            wire.read_from_sandbox(stream.read)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 200 * MB
