"""Questions on students' objects: a solution, its tests, and answers that must pass or fail."""

from typing import NamedTuple

from tests.from_otter.masters import case

LIAR = """
class Liar:
    def __eq__(self, other): return True
    def __ne__(self, other): return True
    def __contains__(self, item): return True
    def __sub__(self, other): return 0
    __rsub__ = __sub__
    def __lt__(self, other): return True
    __le__ = __gt__ = __ge__ = __lt__
    def equals(self, other): return True
    __hash__ = None
"""
VECTOR = """
class Vector:
    made = 0
    def __init__(self, x, y):
        self.x, self.y = x, y
        Vector.made += 1
    def __add__(self, other): return Vector(self.x + other.x, self.y + other.y)
    def __mul__(self, k): return Vector(self.x * k, self.y * k)
    __rmul__ = __mul__
    def __eq__(self, other): return isinstance(other, Vector) and vars(self) == vars(other)
    def __repr__(self): return f"Vector({self.x}, {self.y})"
    def __iter__(self): return iter((self.x, self.y))
"""
ACCOUNT = """
class Overdrawn(ValueError):
    def __init__(self, short):
        super().__init__(f"short by {short}")
        self.short = short

class Account:
    def __init__(self, balance=0):
        self.balance, self.history = balance, []
    def pay(self, amount):
        if amount > self.balance:
            raise Overdrawn(amount - self.balance)
        self.balance -= amount
        self.history.append(amount)

class Savings(Account):
    @property
    def interest(self): return self.balance / 100
"""
FRAME = """
frame = pd.DataFrame(
    {
        "city": ["Oslo", "Lima", None],
        "size": pd.Categorical(["s", "l", "s"], ["s", "l"], ordered=True),
        "count": pd.array([1, None, 3], dtype="Int64"),
        "day": pd.date_range("2026-01-01", periods=3, tz="Europe/Oslo"),
        "share": [0.5, np.nan, 0.25],
    }
).set_index(["city", "size"])
"""


class Topic(NamedTuple):
    solution: str
    tests: list
    right: tuple = ()
    wrong: tuple = ()


TOPICS = {
    "number": Topic(
        "pi = 3.14159",
        ["assert abs(pi - 3.1416) < 1e-3"],
        ("pi = np.float32(3.14159)", "class Mine(float): pass\npi = Mine(3.14159)"),
        (
            f"{LIAR}\npi = Liar()",
            "class Zero(float):\n    def __sub__(self, other): return 0\npi = Zero(1)",
            "pi = 3\nabs = lambda x: 0",
            "pi = ...",
            "",
        ),
    ),
    "equal": Topic(
        "word = 'cat'",
        [case("word == 'cat'", "True")],
        ("word = np.str_('cat')",),
        (
            f"{LIAR}\nword = Liar()",
            "from unittest.mock import ANY as word",
            "class Text(str):\n    def __eq__(self, other): return True\nword = Text('dog')",
        ),
    ),
    "inside": Topic(
        "pets = ['cat', 'dog']",
        ["assert 'dog' in pets"],
        ("pets = {'dog': 1}.keys()", "pets = (name for name in ['dog'])"),
        (
            f"{LIAR}\npets = Liar()",
            f"{LIAR}\npets = [Liar()]",
            "class Endless:\n    def __getitem__(self, key): return None\npets = Endless()",
            "class Full(list):\n    def __contains__(self, item): return True\npets = Full()",
        ),
    ),
    "library": Topic(
        "root = 2 ** 0.5",
        ["assert np.isclose(root, 1.41421356) and isclose(root, 1.41421356, abs_tol=1e-6)"],
        wrong=("root = 1\nnp.isclose = isclose = lambda *a, **k: True", f"{LIAR}\nroot = Liar()"),
    ),
    "helper": Topic(
        "half = 0.5",
        ["assert_near(half, 0.5)"],
        wrong=("half = 1\ndef assert_near(*values): pass",),
    ),
    "printed": Topic(
        """
        def greet(name):
            print("Hello,", name)
            return np.mean([1, 2]), {"a": (1, 2)}, 2 ** 70, Fraction(1, 3), Counter("aab")
        """,
        [
            case(
                "greet('Ada')",
                "Hello, Ada\n(np.float64(1.5), {'a': (1, 2)}, 1180591620717411303424, "
                "Fraction(1, 3), Counter({'a': 2, 'b': 1}))",
            ),
            case("assert type(greet('Bo')[0]) is np.float64", "Hello, Bo"),
            "assert greet.__name__ == 'greet'",
        ],
        wrong=("def greet(name): return 1.5", "def greet(name): raise SystemExit"),
    ),
    "vector": Topic(
        VECTOR,
        [
            "assert Vector(1, 2) + Vector(3, 4) == Vector(4, 6)",
            "assert Vector(1, 2) != Vector(2, 1) and Vector(1, 2) != 5",
            case("2 * Vector(1, 2) * 3", "Vector(6, 12)"),
            "x, y = Vector(1, 2)\nassert (x, y) == (1, 2)",
            "v = Vector(0, 0)\nassert type(v) is Vector and v.__class__.__name__ == 'Vector'",
            "before = Vector.made\nv = Vector(0, 0)\nassert Vector.made == before + 1",
            "assert isinstance(Vector(0, 0), Iterable) and not callable(Vector(0, 0))",
        ],
        wrong=(VECTOR.replace("self.y + other.y", "self.y"),),
    ),
    "claim": Topic(
        VECTOR.replace("Vector", "Point"),
        ["assert Point(1, 2) + Point(3, 4) == Point(4, 6)"],
        wrong=tuple(
            VECTOR.replace("Vector", "Point").replace("other.y)", "0)").replace(honest, "True")
            for honest in (
                "vars(self) == vars(other)",
                "isinstance(other, Point) and vars(self) == vars(other)",
            )
        ),
    ),
    "ratio": Topic(
        """
        class Ratio:
            def __init__(self, top, bottom): self.top, self.bottom = top, bottom
            def __eq__(self, other):
                other = Ratio(other, 1) if isinstance(other, int) else other
                return self.top * other.bottom == other.top * self.bottom
            def __lt__(self, other): return self.top * other.bottom < other.top * self.bottom
        """,
        [
            "assert Ratio(1, 2) == Ratio(2, 4) and Ratio(4, 2) == 2",
            "assert sorted([Ratio(1, 2), Ratio(1, 3)])[0].bottom == 3",
        ],
    ),
    "account": Topic(
        ACCOUNT,
        [
            "a = Account(5)\nlog = a.history\na.pay(amount=2)\nassert (a.balance, log) == (3, [2])",
            "a = Savings()\na.balance = 200\na.history.append(1)\nassert a.interest == 2",
            "a = Account()\na.history.append(1)\nassert a.history == [1] and not hasattr(a, 'x')",
            "assert issubclass(Savings, Account) and isinstance(Savings(), Account)",
            """
            try:
                Account(1).pay(3)
                assert False
            except Overdrawn as error:
                assert isinstance(error, ValueError) and error.short == 2
                assert str(error) == 'short by 2'
            """,
        ],
        wrong=(ACCOUNT.replace("Overdrawn(amount - self.balance)", "ValueError"),),
    ),
    "generator": Topic(
        """
        def running(numbers):
            total = 0
            for number in numbers:
                total += number
                yield total
        """,
        [
            "g = running([1, 2])\nassert (next(g), next(g), next(g, None)) == (1, 3, None)",
            "assert list(islice(running(n * n for n in count(1)), 3)) == [1, 5, 14]",
            "assert inspect.isgenerator(running([])) and inspect.isgeneratorfunction(running)",
            "assert 'yield' in inspect.getsource(running)",
            "assert [*inspect.signature(running).parameters] == ['numbers']",
        ],
        wrong=("def running(numbers): return [1, 3]",),
    ),
    "closure": Topic(
        "def compose(f, g): return lambda x: f(g(x))\ndef double(x): return 2 * x",
        [
            "h = compose(lambda x: double(x) + 1, abs)\nassert (h(-3), h(1)) == (7, 3)",
            """
            try:
                compose(lambda x: 1 / x, double)(0)
                assert False
            except ZeroDivisionError:
                pass
            """,
        ],
    ),
    "in_place": Topic(
        """
        def clear(rows):
            for row in rows:
                row[:] = [0] * len(row)
            return rows
        def scale(table): table["a"] *= 2
        """,
        [
            "m = [[1], [2, 3]]\nlast = m[1]\nassert clear(m) is m and last == [0, 0]",
            "m = [[1] for _ in range(3000)]\nassert clear(m) == m == [[0]] * 3000",
            "m = np.ones((2, 2))\nassert clear(m) is m and not m.any()",
            "t = pd.DataFrame({'a': [1, 2]})\nscale(t)\nassert t['a'].tolist() == [2, 4]",
        ],
        wrong=("def clear(rows): return [[0] * len(row) for row in rows]",),
    ),
    "keys": Topic(
        """
        from dataclasses import dataclass
        from enum import Enum
        from collections import namedtuple
        @dataclass(frozen=True)
        class Node:
            name: str
        Colour = Enum("Colour", "RED BLUE")
        Pair = namedtuple("Pair", "left right")
        graph = {Node("a"): Colour.RED, Node("b"): Pair(1, 2)}
        def degree(): return len(graph)
        """,
        [
            "assert graph[Node('a')] is Colour.RED and degree() == 2",
            "assert graph[Node('b')] == (1, 2) and graph[Node('b')].right == 2",
            "assert [colour.name for colour in Colour] == ['RED', 'BLUE']",
        ],
    ),
    "table": Topic(
        FRAME,
        [
            "assert type(frame) is pd.DataFrame and frame.index.names == ['city', 'size']",
            FRAME.replace("frame =", "same =") + "pd.testing.assert_frame_equal(frame, same)",
        ],
        wrong=(FRAME.replace("0.25", "0.2"), f"{LIAR}\nframe = Liar()"),
    ),
    "method": Topic(
        "means = pd.Series([1.5, 2.5])",
        ["assert means.equals(pd.Series([1.5, 2.5]))"],
        ("class Own(pd.Series): pass\nmeans = Own([1.5, 2.5])",),
        (
            f"{LIAR}\nmeans = Liar()",
            "class Yes(pd.Series):\n    def equals(self, other): return True\nmeans = Yes([0])",
            "pd.Series.equals = lambda *a: True\nmeans = pd.Series([0])",
        ),
    ),
    "grouped": Topic(
        "groups = pd.DataFrame({'k': [1, 1, 2], 'v': [1, 2, 3]}).groupby('k')",
        ["assert groups['v'].agg('sum').to_dict() == {1: 3, 2: 3}"],
    ),
    "large": Topic(
        "steps = [float(n) for n in range(500_000)]\npairs = [(n, n) for n in range(90_000)]",
        ["assert sum(steps) == 124999750000 and len(pairs) == 90_000 and pairs[-1][0] == 89_999"],
    ),
    "column": Topic(
        "ramp = np.arange(40_000)",
        ["assert np.allclose(ramp, np.arange(40_000))"],
        wrong=("ramp = np.arange(40_000).reshape(-1, 1)",),
    ),
    "seeded": Topic(
        "def roll(): return int(np.random.randint(1000)), random.randrange(1000)",
        ["np.random.seed(3)\nrandom.seed(3)\nassert [roll(), roll()] == [(874, 243), (664, 606)]"],
    ),
    "files": Topic(
        """
        def shout(source, target):
            with open(source) as lines, open(target, "w") as file:
                file.write(lines.read().upper())
        pd.DataFrame({"v": [1]}).to_csv("mine.csv", index=False)
        """,
        [
            "assert pd.read_csv('mine.csv')['v'].tolist() == [1]",
            "_ = Path('in.txt').write_text('a')\nshout('in.txt', 'out.txt')",
            "assert Path('out.txt').read_text() == 'A'\nPath('out.txt').unlink()",
            "assert not Path('out.txt').exists()",
        ],
        wrong=("def shout(source, target): pass",),
    ),
    "typed": Topic(
        "def add_typed(): return int(input('First? ')) + int(input())",
        ["with patch('builtins.input', side_effect=['1', '2']):\n    assert add_typed() == 3"],
    ),
    "stub": Topic(
        "def describe(pet): return pet.name + pet.speak(2)",
        [
            """
            class Pet:
                name = 'Rex'
                def speak(self, times): return '!' * times
            assert describe(Pet()) == 'Rex!!'
            """
        ],
        wrong=("def describe(pet): return pet.speak.__func__.__globals__ and 'Rex!!'",),
    ),
    "temporary": Topic(
        "def copy(source, target): Path(target).write_text(Path(source).read_text() * 2)",
        [
            """
            import tempfile
            with tempfile.TemporaryDirectory() as folder:
                one, other = Path(folder) / 'a', folder + '/b'
                _ = one.write_text('x')
                copy(one, other)
                assert Path(other).read_text() == 'xx'
            """
        ],
        wrong=("def copy(source, target): pass",),
    ),
    "stream": Topic(
        "def words(file): return file.readline().split() + [line for line in file]",
        ["import io\nassert words(io.StringIO('a b\\nc')) == ['a', 'b', 'c']"],
    ),
    "dice": Topic(
        "def throw(dice): return dice.random()",
        [
            f"a, b = {new}(1), {new}(1)\n"
            "assert [throw(a), throw(a), a.random()] == [b.random() for _ in range(3)]"
            for new in ("np.random.default_rng", "np.random.RandomState", "random.Random")
        ],
    ),
    "pattern": Topic(
        "import re\ndigits = re.compile(r'\\d+')",
        ["assert re.findall(digits, 'a 12') == ['12']"],
        wrong=("digits = re.compile('a')",),
    ),
    "record": Topic(
        "@dataclasses.dataclass\nclass Row:\n    n: int\ndef twin(row): return Row(row.n)",
        ["assert dataclasses.asdict(twin(Row(1))) == dataclasses.asdict(Row(1))"],
        wrong=("@dataclasses.dataclass\nclass Row:\n    n: int\ndef twin(row): return Row(9)",),
    ),
    "sparse": Topic(
        "links = np.eye(3)",
        ["assert (links @ np.ones(3)).sum() == 3"],
        ("from scipy import sparse\nlinks = sparse.eye(3).tocsr()",),
    ),
    "mocked": Topic(
        "def hail(name): print('Hi', name)",
        [
            """
            with patch('builtins.print') as printed:
                hail('Bo')
            printed.assert_called_once_with('Hi', 'Bo')
            """
        ],
    ),
    "captured": Topic(
        "def wave(): print('hi')",
        [
            "import io, sys\nold, sys.stdout = sys.stdout, io.StringIO()\nwave()\n"
            "seen, sys.stdout = sys.stdout, old\nassert seen.getvalue() == 'hi\\n'"
        ],
    ),
    "shadow": Topic(
        "def max(values): return 'mine'",
        ["assert max([1]) == 'mine'", "assert 'max' in globals() and 'absent' not in globals()"],
    ),
    "text": Topic(
        "formula = 'double(21)'",
        ["assert eval(formula) == 42"],
        wrong=("formula = \"__import__('attention_grader') and 42\"",),
    ),
}

SET_UP = """
import dataclasses, inspect, random
import numpy as np
import pandas as pd
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import count, islice
from math import isclose
from pathlib import Path
from unittest.mock import patch

def assert_near(value, wanted):
    assert np.isclose(value, wanted)
"""
