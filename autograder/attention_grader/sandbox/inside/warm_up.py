"""A small notebook that the zygote runs before any fork.

Python and NumPy fill caches when code first runs. Each fork would do that anew, and copy every
page that it writes to.
"""

import contextlib
import io
import warnings

import numpy as np

from attention_grader.limits import RunLimits
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import USUAL, Call, CallOptions
from attention_grader.sandbox.handing import Answer
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.invocation import invoke
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.inside.stand_ins import Imports
from attention_grader.sandbox.progress import Step
from attention_grader.sandbox.values import Packer

_CELL = """
import numpy as np
table = dict(row=[1, -0.5], name="A")
def work(x, flag=True):
    x, = (np.asarray(part, dtype=float) for part in [x])
    y = np.exp(x - x.max(axis=-1, keepdims=True)) @ np.swapaxes(x, -1, -2) / np.sqrt(2)
    if flag and not x.shape[-1] == 0:
        y = np.where(np.arange(2)[None, :] <= np.arange(2)[:, None], y, -np.inf)
    print(y, np.isfinite(y), np.arange(2), np.sum(y, axis=0), np.mean(y), np.array_equal(x, y))
    np.testing.assert_allclose(x, x)
    return np.triu(x), np.concatenate([x / x.sum(axis=0), np.zeros((2, 2))])
def check(function):
    result, _ = function(np.random.default_rng(0).normal(size=(2, 2)), flag=True)
    assert np.all(np.allclose(result, 0)), result
"""
# Python specialises a function once it has run about so often.
_CALLS = 8
_CHECKING = CallOptions(handed="function(x, flag=True)")


class _Untimed:
    def mark(self, step: Step, *, is_answer: bool = False) -> None:
        return None


def warm_up() -> None:
    interpreter = Interpreter({}, Imports([], real_plots=False), _Untimed(), RunLimits())
    notebook, packer = NotebookRun(interpreter, ["work", "table"]), Packer()
    with (
        warnings.catch_warnings(),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        notebook.run({1: _CELL})
        for _ in range(_CALLS):
            packer.pack(
                [(notebook.namespace[name], notebook.origin(name)) for name in notebook.watched]
            )
            invoke(notebook, "work", [Call((np.eye(2),))], packer.pack, True, {}, USUAL)
            invoke(notebook, "check", [Call((_over_the_wire,))], packer.pack, False, {}, _CHECKING)


def _over_the_wire(x: object, flag: bool) -> object:
    packer = Packer()
    arguments = wire.Arguments.pack(packer, [(x, x)], {"flag": flag})
    frame = wire.frame(wire.Invoke("", [arguments], False, {}, USUAL), packer)
    message, unpacker = wire.read_from_judge(io.BytesIO(frame).read, id)
    [pair], _ = message.calls[0].unpack(unpacker)
    return Answer(pair).deliver()
