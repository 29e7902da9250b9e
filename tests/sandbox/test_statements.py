"""Compiling a cell piece by piece gives what its syntax tree gives."""

import ast
import random
import warnings
from types import CodeType

import pytest

from attention_grader.sandbox.inside.statements import statements
from tests.chapter3.corpus.entries import BATCHES, entries

LINES = [
    *("def f(x):", "def g(", "def h(): return 1", "def é():", "def ﬁ():", "def  k():", "):"),
    *("    return x", "    y = [1,", "2]", "  z = 1", "\treturn 2", "    ...", "    pass # ..."),
    *(
        '    """',
        '"""',
        '    # """',
        't = """',
        "    # note",
        "# note",
        "",
        "   ",
        "    w = 1 + \\",
    ),
    *("@staticmethod", "class C:", "if f:", "else:", "a = 1; b = 2", "import os, re", "f(1)"),
    *(
        "    nonlocal q",
        "await f()",
        "%time f(1)",
        "\fa = 1",
        "  \fb = 1",
        "    c = 1\rd = 2",
        "\0",
    ),
]
# Most random lines are no Python, so whole statements are mixed in.
WHOLE = [
    "def f(x):\n    return x\n    # the end",
    "def g(\n    x,\n):\n\n# far left\n    return x",
    'def f():\n    """\ndef g():\n    pass\n    """',
    't = """\ndef g():\n    pass\n"""',
    'def f():\n    return """\n    # kept"""',
    "def f(x):\n    ...",
    "@staticmethod\ndef f():\n    pass",
    "x = 1",
]


def outline(code):
    if isinstance(code, SyntaxError):
        return code.msg, code.lineno
    if not isinstance(code, CodeType):
        return code
    places = [line for _, _, line in code.co_lines()]
    return code.co_code, code.co_names, code.co_flags, places, [*map(outline, code.co_consts)]


def assert_as_from_the_tree(source):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        ways = statements(source), statements(source, lambda *given: ast.parse(*given))
    quick, whole = ([{**vars(each), "code": outline(each.code)} for each in way] for way in ways)
    assert quick == whole, source


@pytest.mark.parametrize("batch", BATCHES)
def test_on_what_students_write(batch):
    for entry in entries(batch):
        assert_as_from_the_tree(entry.source)


def test_on_lines_that_hide_where_a_function_ends():
    chance = random.Random(0)
    for _ in range(4000):
        parts = [chance.choice(chance.choice([LINES, WHOLE])) for _ in range(chance.randint(1, 4))]
        assert_as_from_the_tree("\n".join(parts))


def test_a_function_too_deep_to_compile_costs_only_itself(sandbox):
    deep = f"a = 1\ndef f(x):\n    return x[...] + {' + '.join('x' * 3500)}"
    with sandbox.run({1: deep, 2: "b = 2"}) as student:
        assert all(failure.kind == "raised" for failure in student.failures)
        assert (student.binding("a").value, student.binding("b").value) == (1, 2)
