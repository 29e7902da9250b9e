"""What students really hand in gets its right score, on Gradescope and through `grade` alike."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.students import code_cell, read_notebook, rewritten, save, with_cells
from tests.sandbox.confinements import CONFINEMENTS
from tests.submitting import (
    Gradescope,
    grade_command,
    read_results,
    run,
    summary,
    visible_text,
    without_findings,
)

EARLY = 3


def scratch(*cells):
    return lambda notebook: with_cells(notebook, *cells, at=EARLY)


def finally_(*cells):
    return lambda notebook: with_cells(notebook, *cells)


def edit(pattern, replacement):
    return lambda notebook: rewritten(notebook, [(pattern, replacement)])


def stripped(notebook):
    cells = [
        {"cell_type": cell["cell_type"], "source": cell["source"].replace("\n", "\r\n")}
        for cell in notebook["cells"]
        if "import otter" not in cell["source"]
    ]
    return {"nbformat": 4, "nbformat_minor": 0, "cells": cells}


def stored_image(notebook):
    image = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 20_000_000}}
    return {**notebook, "cells": [*notebook["cells"], code_cell("1", [image])]}


def mask_turned_into_markdown(notebook):
    def turned(cell):
        is_mask = "def causal_mask" in cell["source"] and "SOLUTION" in cell["source"]
        return {**cell, "cell_type": "markdown"} if is_mask else cell

    return {**notebook, "cells": list(map(turned, notebook["cells"]))}


SOFTMAX = r"def stable_softmax"
ANYTHING = "class Any:\n    def __eq__(self, other): return True\n"
# A change to the solution, the right score, and words that the student must see at once.
KINDS = {
    "raises": (scratch("1 / 0"), 6, "ZeroDivisionError"),
    "syntax-error": (scratch("def ("), 6, "syntax error"),
    "input-and-exit": (scratch("input()", "exit()"), 6, "Cell 5"),
    "crashes": (
        scratch("import os; os._exit(0)", "import ctypes; ctypes.string_at(0)"),
        6,
        "crashed",
    ),
    "eats-memory": (scratch("kept = []\nwhile 1: kept.append(np.empty(10**7))"), 6, "memory"),
    "loops": (scratch("while True:\n    try: pass\n    except: pass"), 6, "too long"),
    "check-crashes": (finally_("def check_future_zero(f): __import__('os')._exit(0)"), 5.8, ""),
    "failed-imports": (
        edit(SOFTMAX, r"import torch\nfrom google.colab import drive\n\g<0>"),
        6,
        "torch",
    ),
    "assert-above-def": (edit(SOFTMAX, r"assert stable_softmax([0]) == 1\n\g<0>"), 6, ""),
    "magics": (edit(SOFTMAX, r"%%time\n%matplotlib inline\n!pip install x\nnp.exp?\n\g<0>"), 6, ""),
    "pylab": (
        lambda notebook: scratch("from pylab import *")(edit(r"np\.(sqrt\(Q)", r"\1")(notebook)),
        6,
        "",
    ),
    "prints-megabytes": (scratch("print('x' * 5_000_000)"), 6, "output was cut"),
    "stored-images": (stored_image, 6, ""),
    "global-settings": (
        scratch(
            "import os, sys, warnings\nnp.seterr(all='raise')\nwarnings.simplefilter('error')\n"
            "np.random.seed(5)\nnp.set_printoptions(precision=0)\nos.chdir('..')\n"
            "sys.stdout = None\nsys.tracebacklimit = 0"
        ),
        6,
        "",
    ),
    "debuggers": (
        scratch("%debug", "breakpoint()", "import ipywidgets\nipywidgets.IntSlider()"),
        6,
        "",
    ),
    "assigned-twice": (scratch("shape_elements = 1"), 6, "last value counts"),
    "leftover-dots": (finally_("quiz_1 = ...", "def causal_mask(tq, tk):\n    ..."), 6, ""),
    "givens-reassigned": (finally_("Q = K = V = np.ones((2, 2)); B = D = 7"), 6, ""),
    "cell-turned-into-markdown": (mask_turned_into_markdown, None, "causal_mask"),
    "cells-reversed": (lambda notebook: {**notebook, "cells": notebook["cells"][::-1]}, 6, ""),
    "stripped": (stripped, 6, ""),
    "full-width-comma": (edit(r"(shape_merged = dict\(B=2),", r"\1，"), 5.875, "`，` (U+FF0C)"),
    "other-types": (
        finally_(
            "from fractions import Fraction\nshape_elements = np.array(shape_elements)\n"
            "hand_qk = np.matrix(hand_qk)\n"
            "hand_unmasked_weights = tuple(map(Fraction, hand_unmasked_weights))"
        ),
        6,
        "",
    ),
    "equals-everything": (
        finally_(ANYTHING + "quiz_1 = Any()\nshape_elements = np.nan"),
        5.275,
        "",
    ),
    "script-in-an-exception": (scratch("raise Exception('<script>x</script>')"), 6, "<script>"),
}


@pytest.fixture(scope="module")
def graded(dist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    for name, (change, _, _) in KINDS.items():
        save(change(read_notebook(dist)), folder / "class" / f"{name}.ipynb")

    def grade(name):
        run(*CONFINEMENTS[name], *grade_command(dist, [folder / "class"], folder / name))

    with ThreadPoolExecutor() as pool:
        list(pool.map(grade, CONFINEMENTS))
    return folder


@pytest.fixture(scope="module")
def gradescope(dist, tmp_path_factory):
    return Gradescope(dist, tmp_path_factory.mktemp("autograder"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_notebook_gets_its_right_score_through_both_doors(kind, graded, gradescope):
    _, score, words = KINDS[kind]
    results = read_results(graded / "Landlock" / kind)
    assert summary(results)["status"] == "graded"
    assert results["score"] == score if score else 5 <= results["score"] < 6
    assert words in visible_text(results)
    assert without_findings(gradescope.grade(graded / "class" / f"{kind}.ipynb")) == results
    assert "<script>x" not in (graded / "Landlock" / kind / "feedback.html").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_notebook_gets_the_same_scores_under_each_confinement(kind, graded):
    first, *others = (summary(read_results(graded / name / kind)) for name in CONFINEMENTS)
    assert first["status"] == "graded" and all(other == first for other in others)


def uploads(dist):
    solution = json.dumps(read_notebook(dist))
    with_helper = json.dumps(with_cells(read_notebook(dist), "del causal_mask\nfrom mine import *"))
    helper = "import numpy as np\ndef causal_mask(tq, tk): return np.tri(tq, tk, dtype=bool)"
    return {
        "odd-name": {"第3章 作业 (1).IPYNB.txt": "\ufeff" + solution},
        "nested-with-helper": {
            "hw/a/chapter3.ipynb": with_helper,
            "hw/a/mine.py": helper,
            "hw/a/numpy.py": "raise SystemExit",
            "hw/a/results.json": '{"score": 10}',
            "__MACOSX/hw/a/._chapter3.ipynb": "\0",
            "../escaped.py": "",
        },
        "beside-the-blank": {
            "mine.ipynb": solution,
            "chapter3-en.ipynb": json.dumps(read_notebook(dist, "student")),
        },
        "only-a-pdf": {"chapter3.pdf": "%PDF-1.7"},
        "truncated": {"chapter3.ipynb": solution[:5000]},
        "another-variant": {"chapter3.ipynb": solution.replace("variant 0", "variant 7")},
    }


@pytest.mark.parametrize(
    ("kind", "score", "status"),
    [
        ("odd-name", 6, "graded"),
        ("nested-with-helper", 6, "graded"),
        ("beside-the-blank", 6, "graded"),
        ("only-a-pdf", 0, "unreadable"),
        ("truncated", 0, "unreadable"),
        ("another-variant", 0, "wrong-variant"),
    ],
)
def test_an_upload_gets_its_right_result_through_both_doors(
    kind, score, status, dist, gradescope, tmp_path
):
    upload = tmp_path / "class/ada.zip"
    upload.parent.mkdir()
    with zipfile.ZipFile(upload, "w") as archive:
        for name, content in uploads(dist)[kind].items():
            archive.writestr(name, content)
    run(*grade_command(dist, [upload.parent], tmp_path / "out"))
    results = read_results(tmp_path / "out/ada")
    assert (results["score"], summary(results)["status"]) == (score, status)
    assert summary(without_findings(gradescope.grade(upload))) == summary(results)
    assert not list(tmp_path.rglob("escaped.py"))
