"""A small notebook that the zygote runs before any fork.

Python and NumPy fill caches when code first runs. Each fork would do that anew, and copy every
page that it writes to.
"""

import contextlib
import io
import warnings

import numpy as np

from attention_grader.limits import RunLimits
from attention_grader.sandbox.calls import USUAL, Call
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.invocation import invoke
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.inside.stand_ins import Imports
from attention_grader.sandbox.progress import Step
from attention_grader.sandbox.values import Packer

_CELL = """
import numpy as np
table = dict(row=[1, 0.5], name="A")
def work(x):
    y = np.exp(x - x.max(axis=-1, keepdims=True)) @ np.swapaxes(x, -1, -2) / np.sqrt(2)
    y = np.where(np.arange(2)[None, :] <= np.arange(2)[:, None], y, np.zeros((2, 2)))
    print(y, np.isfinite(y), np.arange(2), np.sum(y, axis=0), np.mean(y), np.array_equal(x, y))
    np.testing.assert_allclose(x, x)
    assert np.all(np.allclose(x, x.T)), x
    return x, y
"""
# Python specialises a function once it has run about so often.
_CALLS = 8


class _Untimed:
    def mark(self, step: Step, *, is_answer: bool = False) -> None:
        return None


def warm_up() -> None:
    interpreter = Interpreter({}, Imports([], real_plots=False), _Untimed(), RunLimits())
    notebook, packer = NotebookRun(interpreter, ["work"]), Packer()
    inputs = [np.eye(2), np.random.default_rng(0).normal(size=(2, 2))] * (_CALLS // 2)
    with (
        warnings.catch_warnings(),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        notebook.run({1: _CELL})
        packer.pack(notebook.namespace["table"])
        invoke(notebook, "work", (Call((x,)) for x in inputs), packer.pack, True, {}, USUAL)
