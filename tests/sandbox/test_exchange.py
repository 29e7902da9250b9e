"""Exact values, tables and handles on the wire: honest ones cross, forged ones do no harm."""

import contextlib
import io
import random
import subprocess
import sys
import tracemalloc
from collections import Counter, OrderedDict, defaultdict, deque
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from hypothesis.extra import pandas as tables

from attention_grader.limits import MB, WIRE_ITEMS
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Reply
from attention_grader.sandbox.launch import SandboxError
from attention_grader.sandbox.objects.exchange import Exchange
from attention_grader.sandbox.objects.handles import is_handle
from attention_grader.sandbox.objects.link import Link, NoEvidence
from attention_grader.sandbox.objects.parts import as_words
from attention_grader.sandbox.values import Packer

SEEDED = settings(derandomize=True, max_examples=120, deadline=None, database=None)
SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(st.characters(), max_size=300),
    st.binary(),
    st.complex_numbers(),
    st.fractions(),
    st.dates(),
    st.datetimes(),
    st.timedeltas(),
)
DAYS = pd.date_range("2026-01-01", periods=3, name="day")
FRAME = pd.DataFrame({"k": ["a", "b", None], "n": [1, 2, 3], "day": DAYS, "o": [[1], {}, 2]})
TABLES = [
    FRAME,
    FRAME.set_index(["k", "n"]),
    FRAME[["n", "n"]],
    FRAME[[]],
    FRAME.iloc[:0],
    FRAME.T,
    FRAME.groupby("k").agg({"n": ["sum", "max"]}),
    pd.Series([1, None, 2], DAYS, "Int64", name=("a", 1)),
    pd.Series(["a", None], dtype="string"),
    pd.Series([True, None], dtype="boolean"),
    pd.Series([None], dtype="Float64"),
    pd.Series(DAYS.tz_localize("Asia/Shanghai")),
    pd.Series(DAYS - DAYS[0], DAYS.to_period("D")),
    pd.cut(FRAME["n"], 2).value_counts(),
    pd.Series(["x", "y"] * 100, dtype=object),
]


def over_the_wire(message):
    packer = Packer()
    frame = wire.frame(wire.Operation(packer.pack(message)), packer)
    received, unpacker = wire.read_from_sandbox(io.BytesIO(frame).read)
    return unpacker.unpack(received.node)


def crossed(value):
    return Exchange(-1).read(*over_the_wire(Exchange(1).write([value])))[0]


class Forger:
    """In place of a session: it gives this reply to every request."""

    def __init__(self, *form, reply=None):
        self.reply = reply or ("value", "", [], [], [form])

    def operate(self, request):
        return Reply(over_the_wire(self.reply))

    def close(self):
        pass


@SEEDED
@given(
    st.recursive(
        SCALARS,
        lambda inner: (
            st.lists(inner, max_size=20)
            | st.tuples(inner, inner)
            | st.dictionaries(st.text(), inner)
        ),
    )
)
def test_data_keeps_its_exact_type(value):
    assert repr(crossed(value)) == repr(value)


@SEEDED
@given(
    arrays.arrays(
        arrays.scalar_dtypes() | arrays.unicode_string_dtypes(),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_arrays_and_their_items_keep_their_dtype(array):
    copy = crossed(array)
    assert (copy.dtype, copy.shape, copy.tobytes()) == (array.dtype, array.shape, array.tobytes())
    if array.dtype.kind != "U":
        assert repr(crossed([*array.flat])) == repr([*array.flat])


@pytest.mark.parametrize(
    "value",
    [
        Counter("aab"),
        OrderedDict(b=1, a=2),
        defaultdict(None, a=1),
        deque([1], 3),
        frozenset({1}),
        range(1, 9, 2),
        Decimal("1.10"),
        "\ud800",
        10**4000,
        datetime(2026, 1, 1, tzinfo=ZoneInfo("Europe/Oslo")),
        timezone(timedelta(hours=8)),
        np.dtype("int32"),
        np.array([[1, "a"]], object),
        [pd.NA, pd.NaT, DAYS[0], DAYS[1] - DAYS[0], pd.Interval(0, 1), pd.Period("2026-01")],
        DAYS,
        FRAME.dtypes.tolist(),
        FRAME["k"].unique(),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_values_print_as_they_did(value):
    assert repr(crossed(value)) == repr(value)


@pytest.mark.parametrize("table", TABLES)
def test_tables_cross_whole(table):
    same = pd.testing.assert_series_equal if table.ndim == 1 else pd.testing.assert_frame_equal
    same(crossed(table), table, check_exact=True, check_index_type=True)


@SEEDED
@given(tables.data_frames([tables.column(k, dtype=k) for k in ("int8", "float64", "bool", "str")]))
def test_drawn_tables_cross_whole(frame):
    pd.testing.assert_frame_equal(crossed(frame), frame, check_exact=True)


def test_a_list_that_holds_itself_still_does():
    value = []
    value.append(value)
    copy = crossed(value)
    assert copy[0] is copy


def state_form(state):
    return Exchange(1).form(state, shares=False)


HUGE = ("parts", "range", 0, WIRE_ITEMS + 1, 1)


@pytest.mark.parametrize(
    "form",
    [
        ("array", 0, "|O", (1,), as_words(bytes(8))),
        ("array", 0, "O,O", (1,), as_words(bytes(16))),
        ("array", 0, "<f8", (0, 2**40), as_words(b"")),
        ("parts", "Fraction", "1e999999999", 1),
        ("parts", "Decimal", "1e999999999"),
        ("parts", "ZoneInfo", "../../etc/passwd"),
        ("parts", "int", ("bytes", as_words(b"\1" * 100_000))),
        HUGE,
        ("tuple", as_words(b"\xdd\x7f\xff\xff\xff")),
        ("table", 0, "range", HUGE, None),
        ("table", 0, "dtype", "datetime64[ns, dateutil//etc/passwd]"),
        ("table", 0, "series", ("table", 0, "range", ("parts", "range", 0, 1, 1), None), None, 5),
        ("table", 0, "read_pickle", "model.pkl"),
        (
            "generator",
            1,
            "RandomState",
            state_form({"bit_generator": "MT19937", "state": {"key": [1] * 624, "pos": 10**6}}),
        ),
        ("named", "os", "system"),
        ("yours", -1),
        ("same", 1),
        ("object", 1, ("error class", 2, "builtins", "ValueError")),
    ],
    ids=lambda form: f"{form[0]}-{form[1] if isinstance(form[1], str) else ''}",
)
def test_a_forged_value_fails_the_test_within_the_judges_memory(form):
    tracemalloc.start()
    try:
        with pytest.raises(NoEvidence):
            Link(Forger(*form), ()).do("name", "x")
        assert tracemalloc.get_traced_memory()[1] < 20 * MB
    finally:
        tracemalloc.stop()


def test_only_a_file_that_the_test_names_is_written_in_the_judge(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reply = ("value", "", [("out.txt", as_words(b"1")), ("numpy.py", as_words(b"2"))], [], [None])
    with pytest.raises(NoEvidence):
        Link(Forger(reply=reply), ()).begin("", ["out.txt"])
    assert [file.name for file in tmp_path.iterdir()] == ["out.txt"]


@pytest.mark.parametrize("kind", [("class", 1, "bait", "A", []), ("error class", 1, "bait", "A")])
def test_naming_a_module_does_not_make_the_judge_import_it(kind, tmp_path, monkeypatch):
    (tmp_path / "bait.py").write_text("class A(Exception): pass", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert Link(Forger(*kind), ()).do("name", "x").__name__ == "A"
    assert "bait" not in sys.modules


def test_a_class_that_borrows_a_name_is_never_the_judges_own():
    kind = Link(Forger("class", 1, "subprocess", "Popen", []), ()).do("name", "x")
    assert is_handle(kind) and kind is not subprocess.Popen


@pytest.mark.parametrize("real", [SandboxError, SystemExit, KeyboardInterrupt, NoEvidence])
def test_a_student_cannot_raise_what_would_stop_the_judge(real):
    error = (
        "error",
        ("error class", 1, real.__module__, real.__name__),
        "",
        ("tuple",),
        ("container", 0, "dict", None),
    )
    with pytest.raises(Exception, match=r"^$") as raised:
        Link(Forger(reply=("raised", "", [], [], [error])), ()).do("name", "x")
    assert not isinstance(raised.value, real)


@contextlib.contextmanager
def answer_of(sandbox, source):
    with sandbox.run({1: source}) as student:
        link = Link(student, ())
        link.begin("")
        yield link.named("x")


def test_a_handle_cannot_point_numpy_at_the_judges_memory(sandbox):
    source = """
class Pointer:
    def __getattr__(self, name):
        return {"shape": (8,), "typestr": "|u1", "version": 3, "data": (8, True)}
x = Pointer()
"""
    with answer_of(sandbox, source) as handle:
        assert np.asarray(handle).shape == ()


def test_the_sandbox_cannot_reach_into_a_tests_function(sandbox):
    def of_the_test(secret="the key"):
        return 1

    with answer_of(sandbox, "def x(f): return f(), f.__defaults__, 'pytest' in f.__globals__") as x:
        assert x(of_the_test) == (1, None, False)


def mutated(form, draw, pool):
    if draw.random() < 0.04:
        return draw.choice(pool)
    if isinstance(form, tuple | list):
        return type(form)(mutated(part, draw, pool) for part in form if draw.random() > 0.01)
    if isinstance(form, np.ndarray) and form.size and draw.random() < 0.1:
        form = form.copy()
        form[draw.randrange(form.size)] = draw.getrandbits(draw.choice((4, 64)))
    return form


def parts_of(form):
    yield form
    for part in form if isinstance(form, tuple | list) else ():
        yield from parts_of(part)


@pytest.mark.filterwarnings("ignore")
def test_fuzzed_tables_and_handles_give_a_value_or_fail_the_test():
    draw = random.Random(0)
    kind = ("class", 2, "__main__", "Own", ["len", "call"], ("class", 3, "__main__", "Base", []))
    forms = [Exchange(1).write([table])[1][0] for table in TABLES]
    forms += [("tuple", ("object", 1, kind), ("class", 2), ("container", 4, "deque", 2, 1))] * 5
    pool = [*parts_of(forms), -1, 2**62, float("nan")]
    outcomes = Counter()
    for _ in range(1500):
        reply = ("value", "", [], [], [mutated(draw.choice(forms), draw, pool)])
        try:
            Link(Forger(reply=reply), ()).do("name", "x")
            outcomes["value"] += 1
        except NoEvidence:
            outcomes["refused"] += 1
    assert min(outcomes["value"], outcomes["refused"]) > 100
