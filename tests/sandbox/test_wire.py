"""Plain data crosses unchanged, and no bytes can do more than raise WireError."""

import contextlib
import io
import json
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

from attention_grader.limits import MB, WIRE_ARRAY_BYTES, WIRE_STRUCTURE_BYTES
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Opaque

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def decode(frame):
    stream = io.BytesIO(frame)
    return wire.receive(lambda size: stream.read(size).ljust(size, b"\0"))


def framed(structure, blob=b""):
    text = structure if isinstance(structure, bytes) else json.dumps(structure).encode()
    return struct.pack("!II", len(text), len(blob)) + text + blob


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
    crossed = decode(wire.encode(value))
    assert crossed == value and type(crossed) is type(value)


@seeded
@given(
    arrays.arrays(
        arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes(),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_arrays_cross_with_shape_kind_and_values(array):
    crossed = decode(wire.encode(array))
    assert (crossed.shape, crossed.dtype.kind) == (array.shape, array.dtype.kind)
    np.testing.assert_array_equal(crossed, array)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.int32(3), 3),
        (np.longdouble(0.5), 0.5),
        (np.True_, True),
        (np.str_("B"), "B"),
        (Decimal("0.25"), 0.25),
        (Fraction(1, 3), Fraction(1, 3)),
        (range(2), [0, 1]),
        ("\ud800", "?"),
    ],
)
def test_other_types_are_read_by_value(value, expected):
    crossed = decode(wire.encode(value))
    assert crossed == expected and type(crossed) is type(expected)


def test_an_object_that_equals_everything_equals_nothing_on_arrival():
    class Agreeable:
        def __eq__(self, other):
            return True

    class AgreeableText(str):
        __eq__ = Agreeable.__eq__

    thing, text = decode(wire.encode([Agreeable(), AgreeableText("Z")]))
    assert isinstance(thing, Opaque) and thing != "A" and text != "A"


def cycle():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    "make", [cycle, lambda: 10**400, lambda: range(10**12), lambda: np.broadcast_to(0.0, 10**12)]
)
def test_a_value_past_the_limits_is_refused_by_the_sender(make):
    with pytest.raises(wire.TooLargeError):
        wire.encode(make())


HOSTILE = {
    "a huge length": struct.pack("!II", 2**32 - 1, 0),
    "a pickle": framed(pickle.dumps(print)),
    "deep nesting": framed(b"[" * 100_000 + b"]" * 100_000),
    "nesting that JSON allows": framed(b"[" * 200 + b"]" * 200),
    "a huge empty array": framed({"array": [[10**12, 0], "d"]}),
    "a negative size": framed({"array": [[-1], "d"]}, bytes(8)),
    "an array of pointers": framed({"array": [[1], "O"]}, bytes(8)),
    "bytes used twice": framed([{"array": [[1], "d"]}] * 2, bytes(8)),
    "a huge integer": framed(b"9" * 4000),
    "a zero denominator": framed({"fraction": [1, 0]}),
    "an unhashable key": framed({"dict": [[], 1]}),
    "too many keys": framed({"set": list(range(5000))}),
    "a million empty lists": framed([[]] * 10**6),
    "a proxy": framed({"proxy": 0}),
}


@pytest.mark.parametrize("frame", HOSTILE.values(), ids=HOSTILE)
def test_a_hostile_frame_is_refused(frame):
    with pytest.raises(wire.WireError):
        decode(frame)


def test_fuzzed_frames_give_a_value_or_a_wire_error():
    sample = [np.eye(2), {"a": (1, 2.5)}, Fraction(1, 2), np.array(["x"]), b"z", {1}, 1j, ...]
    original = wire.encode(sample)
    chance = random.Random(0)
    decoded = 0
    for _ in range(20_000):
        frame = bytearray(original)
        for _ in range(chance.randint(1, 3)):
            frame[chance.randrange(8, len(frame))] = chance.choice(b'[]{}",:-019edO?\xff')
        with contextlib.suppress(wire.WireError):
            decode(bytes(frame))
            decoded += 1
    assert 0 < decoded < 20_000


def test_the_costliest_frame_stays_within_the_judges_memory():
    structure = b"[" + b"[]," * (WIRE_STRUCTURE_BYTES // 16 - 2) + b"[]]"
    frame = framed(structure, bytes(WIRE_ARRAY_BYTES))
    tracemalloc.start()
    try:
        decode(frame)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 150 * MB
