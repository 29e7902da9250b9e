"""Cells run as a student expects, and a failing statement costs only itself."""

from pathlib import Path

import numpy as np
import pytest

from attention_grader.sandbox.calls import Call
from attention_grader.sandbox.confinement.readable import LIBRARIES, standard_paths
from tests.sandbox.confinements import CONFINEMENTS


@pytest.fixture(params=CONFINEMENTS)
def sandbox(request, sandboxes):
    return sandboxes[request.param]


# Each notebook should end with `answer == 1`.
NOTEBOOKS = {
    "a failed import above it": ["import torch\nanswer = 1"],
    "a failed import beside another": ["import torch, math as m\nanswer = m.floor(1.5)"],
    "Colab's drive": ["from google.colab import drive\ndrive.mount('/x')\nanswer = 1"],
    "an annotation from a failed import": ["def f(x: torch.Tensor): return 1\nanswer = f(0)"],
    "a failing assert above a def": ["assert False\ndef f(): return 1\nanswer = f()"],
    "exit": ["exit()\nraise SystemExit\nraise KeyboardInterrupt\nanswer = 1"],
    "input": ["name = input()\nanswer = 1"],
    "a helper in a later cell": ["def f(): return g()", "def g(): return 1", "answer = f()"],
    "cells run from the bottom up": [
        "answer = f(size)",
        "size = g()",
        "def f(x): return x",
        "g = lambda: 1",
    ],
    "a call above the finished function": [
        "def f(): ...",
        "answer = f()[0]",
        "def f(): return [1]",
    ],
    "a retry replaces nothing": ["answer = late", "answer = 1", "late = 2"],
    "a seed assigned by mistake": [
        "import random\nnp.random.seed = random.seed = np.seterr = 42",
        "answer = 1",
    ],
    "an odd escape under warnings as errors": [
        "import warnings\nwarnings.simplefilter('error')",
        "answer = len('\\d') - 1",
    ],
    "a stub after a star import": [
        "%%writefile mine.py\ndef f(): return 1",
        "from mine import *",
        "def f(): ...",
        "answer = f()",
    ],
    "a loop over panels": [
        "from matplotlib import pyplot as p\nseen = []\nfor _ in p.subplots(1, 2)[1]: seen += [1]",
        "answer = seen[1]",
    ],
    "a figure's own subplots": [
        "import matplotlib.pyplot as p\nanswer = (p.figure().subplots(1, 2)[1].grid(), 1)[1]"
    ],
    "line magics and shell lines": ["%matplotlib inline\n!pip install x\nnp.exp?\nanswer = 1"],
    "a shell line does not run": ["!touch made\nimport os\nanswer = 1 + len(os.listdir())"],
    "%time": ["%time answer = 1"],
    "%time as a value": ["answer = %time 1"],
    "%time in a function": ["def f(x):\n    y = %time x\n    return y\nanswer = f(1)"],
    "%%time": ["\n%%time\nassert False\nanswer = 1"],
    "%%capture": ["%%capture out\n%pip install x\nanswer = 1"],
    "%%timeit defines nothing": ["answer = 1", "%%timeit\nanswer = 2"],
    "%%bash": ["answer = 1", "%%bash\nanswer=2"],
    "%%writefile": ["import os", "%%writefile mine.py\nanswer = 1", "from mine import answer"],
    "%run": ["%%writefile mine.py\nanswer = 1", "%run mine.py"],
    "an indented cell": ["   answer = 1"],
    "a pasted prompt": [">>> answer = 1"],
    "top-level await": ["import asyncio\nanswer = await asyncio.sleep(0, 1)"],
    "debuggers": [
        "%debug\ndef f():\n    breakpoint()\n"
        "    import pdb; pdb.set_trace()\n    return 1\nanswer = f()"
    ],
    "widgets and display": [
        "from ipywidgets import interact, IntSlider\nfrom IPython.display import display, HTML\n"
        "def f():\n    display(HTML('x'), IntSlider(3))\n    return 1\ninteract(f)\nanswer = f()"
    ],
    "a progress bar": ["from tqdm.auto import tqdm\nanswer = sum(tqdm([1]))"],
    "a progress bar as a context": [
        "import tqdm\nwith tqdm.trange(2) as bar:\n  for answer in bar: bar.update()"
    ],
    "names from NumPy 1": ["answer = 1 + np.exp(np.NINF) + np.exp(-np.Inf) * np.float_(2)"],
    "names from NumPy 2.2": ["answer = np.trapz(np.row_stack([1, 1])[:, 0]) * np.in1d(1, [1])[0]"],
    "a time zone": ["import zoneinfo\nanswer = len([zoneinfo.ZoneInfo('Asia/Shanghai')])"],
    "a saved figure": [
        "from pylab import *\nimshow(eye(2))\ntitle('$x^2$')",
        "answer = savefig('a.png') or savefig('a.pdf') or savefig('a.jpg') or 1",
    ],
    "pylab": ["from pylab import *", "one = exp(0)", "answer = one"],
    "a dataclass": [
        "import dataclasses\n@dataclasses.dataclass\nclass A:\n    x: int\nanswer = A(1).x"
    ],
    "shadowed built-ins": ["sum = list = print = len = type = 5\nanswer = 1"],
    "raised errors for underflow": ["np.seterr(all='raise')\nanswer = 1 + np.exp(-1e9)"],
    "warnings as errors": [
        "import warnings as w\nw.simplefilter('error')\nanswer = w.warn('x') or 1"
    ],
    "a closed stdout": ["import sys\nsys.stdout.close()\nsys.stdout = None\nanswer = print() or 1"],
    "a low recursion limit": [
        "import sys\nsys.setrecursionlimit(40)\n"
        "def f(n): return f(n - 1) if n else 1\nanswer = f(200)"
    ],
    "an alarm": ["import signal, time\nsignal.setitimer(0, 0.01)\nanswer = time.sleep(0.05) or 1"],
    "the last value": ["answer = 2", "answer = 1"],
    "leftover dots": ["answer = 1", "answer = ..."],
    "leftover dots in a template": ["answer = 1", "answer = dict(B=..., C=[[..., ...]])"],
    "leftover dots for two names": ["answer = 1", "answer = other = ..."],
    "dots through another name": ["answer = 1", "todo = ...\nanswer = todo"],
    "a leftover stub": ["def f(): return 1", "def f():\n    'Doc.'\n    ...", "answer = f()"],
    "a typo in a neighbour": ["before = 2\nbroken = (1，2)\nanswer = 1"],
    "an unclosed bracket in a neighbour": ["broken = [1, 2\nanswer = 1"],
    "a broken cell replaces nothing": ["answer = 1", "answer = 2\nthis is not Python at all"],
    "a null byte": ["x = '\0'", "answer = 1"],
    "absurd nesting": ["x = " + "(" * 5000 + ")" * 5000, "y = " + "-" * 50000 + "1", "answer = 1"],
    "a return outside a function": ["return 5\nanswer = 1"],
    "an exception that cannot be printed": [
        "class E(Exception):\n    def __str__(self): raise self\nraise E()\nanswer = 1"
    ],
    "plots": [
        "import matplotlib.pyplot as plt, seaborn as sns\ndef f():\n"
        "    figure, ((a, b), (c, d)) = plt.subplots(2, 2)\n    line, = a.plot([1])\n"
        "    with plt.style.context('x'): sns.heatmap([[1]], ax=b)\n"
        "    plt.rcParams['font.size'] = 9\n    return 1\nanswer = f()"
    ],
    "a value that only real matplotlib gives": [
        "import matplotlib.pyplot as plt\nanswer = int(plt.hist([5], bins=1)[0][0])"
    ],
}


@pytest.mark.parametrize("cells", NOTEBOOKS.values(), ids=NOTEBOOKS)
def test_the_answer_counts_despite(sandbox, cells):
    with sandbox.run(
        {0: "def works(): return 2", **dict(enumerate(cells, 1))}, watched=["answer"]
    ) as student:
        assert student.binding("answer").value == 1, student.failures
        assert student.call("works", [Call()])[0].value == 2


def test_each_sandbox_has_the_confinement_of_its_name(sandboxes):
    source = "import os\nexists = os.path.exists('/proc/1')\nlisted = bool(os.listdir('/proc/1'))"
    expected = {"Landlock": (True, None), "chroot": (False, None), "file modes": (True, True)}
    for name, sandbox in sandboxes.items():
        with sandbox.run({1: source}) as student:
            exists, listed = student.binding("exists"), student.binding("listed")
        assert (exists.value, listed and listed.value) == expected[name]


def test_every_module_that_links_to_a_library_imports_alike_under_each_confinement(sandboxes):
    site = Path(np.__file__).parents[1]
    files = [file for name in LIBRARIES for file in (site / name).rglob("*.so")]
    names = [".".join(file.relative_to(site).parts).split(".cpython")[0] for file in files]
    names += [
        file.name.split(".")[0] for path in standard_paths() for file in Path(path).glob("*.so")
    ]
    cells = {0: "from pylab import *\nimported = []"}
    cells |= {
        n: f"imported += [__import__({name!r}) and {name!r}]" for n, name in enumerate(names, 1)
    }
    imported = []
    for sandbox in sandboxes.values():
        with sandbox.run(cells) as student:
            imported.append(set(student.binding("imported").value))
    assert {"PIL._imaging", "matplotlib.ft2font"} < imported[0]
    assert all(others == imported[0] for others in imported)


def test_a_helper_file_imports_but_shadows_no_library(sandbox):
    helpers = {"mine.py": b"one = 1", "numpy.py": b"raise SystemExit", "fractions.py": b"x ="}
    source = (
        "import numpy, fractions\nfrom mine import one\nanswer = numpy.abs(fractions.Fraction(one))"
    )
    with sandbox.run({1: source}, helpers) as student:
        assert student.binding("answer").value == 1


def test_packages_beyond_the_gradescope_image_do_not_import(sandbox):
    with sandbox.run({1: "import yaml", 2: "import attention_grader.judging"}) as student:
        assert [failure.exception for failure in student.failures] == ["ModuleNotFoundError"] * 2


def test_unseeded_randomness_is_the_same_on_a_regrade(sandbox):
    source = (
        "import random\nx = (np.random.default_rng().random(), np.random.rand(), random.random())"
    )
    values = []
    for _ in range(2):
        with sandbox.run({1: source}) as student:
            values.append(student.binding("x").value)
    assert values[0] == values[1]


def test_a_failure_names_the_innermost_line_of_the_students_code(sandbox):
    with sandbox.run({3: "def f():\n    return np.sqrt(gone)", 7: "answer = f()"}) as student:
        failure = student.why_missing("answer")
    assert (failure.cell, failure.function, failure.missing_name) == (3, "f", "gone")
    assert failure.line == "return np.sqrt(gone)" and not failure.deliberate


def test_changed_arguments_and_reused_buffers_are_seen(sandbox):
    source = "kept = np.zeros(2)\ndef f(a, b):\n    b += 1\n    kept[:] = a\n    return kept"
    calls = [Call((np.full(2, value), np.zeros(2))) for value in (1.0, 2.0)]
    with sandbox.run({1: source}) as student:
        first, second = student.call("f", calls, arrays=True)
    assert first.value.tolist() == [1, 1] and first.changed_arguments == (1,)
    assert first.changed_later and not second.changed_later


def test_proxies_look_alike_and_die_with_their_call(sandbox):
    source = """
def look(f):
    global kept
    kept = f
    return f.__name__, f.__doc__, f.__code__.co_code, f(2)
def reuse(): return kept(2)
"""
    with sandbox.run({1: source}) as student:
        first, second = student.call("look", [Call((abs,)), Call((lambda number: -number,))])
        assert first.value[:3] == second.value[:3] and (first.value[3], second.value[3]) == (2, -2)
        assert student.call("reuse", [Call()])[0].failure.exception == "RuntimeError"


def test_a_replaced_helper_is_put_back(sandbox):
    with sandbox.run({1: "def helper(): return 1\ndef f(): return helper()"}) as student:
        assert student.call("f", [Call()], replacing={"helper": lambda: 2})[0].value == 2
        assert student.call("f", [Call()])[0].value == 1


def test_a_result_too_large_to_cross_fails_only_its_call(sandbox):
    with sandbox.run({1: "def f(n): return np.zeros(n)"}) as student:
        huge, small = student.call("f", [Call((10**7,)), Call((1,))], arrays=True)
    assert huge.failure.kind == "too-large" and small.value.tolist() == [0]
