"""A small notebook that the zygote grades for itself, so that its forks need not warm up.

Python and NumPy fill caches when code first runs. Each fork would do that anew, and copy every
page that it writes to. It uses NumPy's common calls to no purpose, since student code can read it.
"""

import builtins
import contextlib
import io
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from attention_grader.limits import RunLimits
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import USUAL, CallOptions
from attention_grader.sandbox.inside.connection import Connection
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.server import Server
from attention_grader.sandbox.inside.stand_ins import Imports
from attention_grader.sandbox.progress import Progress
from attention_grader.sandbox.values import Packer

_CELL = """
import numpy as np
letter = "A"
table = dict(rows=[[1, -0.5], [-np.inf, 2]], size=3)
def work(x, flag=True):
    x, = (np.asarray(part, dtype=float) for part in [x])
    y = np.swapaxes(x, -1, -2) @ x.max(axis=-1, keepdims=True) - np.exp(x) / np.sqrt(x.shape[-1])
    some = (np.arange(2)[:, None] <= np.arange(2)[[1, 0]]) & np.tril(np.ones((2, 2), dtype=bool))
    if flag and not np.any(np.isnan(y)):
        x = np.where(some, np.max(y, axis=-1, keepdims=True), 3) * np.mean(x) ** 0.5
    x = x + np.zeros_like(y)[:, [0]]
    return np.triu(x, k=1) / x.sum(axis=0), np.concatenate([x.T.reshape(-1), np.eye(2)[~some]])
def check(function):
    result, _ = function(np.array([[1, 0], [0, 1]], dtype=float), flag=True)
    print("sums", np.sum(result, axis=-1), np.isfinite(result), np.arange(2), result.shape)
    assert np.all(np.abs(result) >= 0) and not np.array_equal(result, np.tri(2, dtype=bool))
    np.testing.assert_allclose(result, result)
    assert np.allclose(result, 0), result
trial, _ = work(np.random.default_rng(0).normal(size=(2, 2)).copy() ** 2)
print(trial, np.log(np.arange(2.0)), sep="")
"""
_ANSWERS = ["letter", "table", "work", "check"]
# Python specialises a function once it has run about so often.
_ROUNDS = 9


def warm_up() -> None:
    """After `Interpreter.fresh`, since a new name in a module undoes what Python has cached."""
    own_print = print
    with (
        # It only saves time, so it must cost no notebook its result.
        contextlib.suppress(Exception),
        Path(os.devnull).open("wb") as nowhere,
        warnings.catch_warnings(),
        contextlib.redirect_stdout(None),
        contextlib.redirect_stderr(None),
    ):
        for _ in range(_ROUNDS):
            serve_own_notebook(nowhere.fileno())
    vars(builtins)["print"] = own_print


def serve_own_notebook(replies_to: int) -> None:
    frames, progress = b"".join(_from_the_judge()), Progress()
    interpreter = Interpreter({}, Imports([], real_plots=False), progress, RunLimits())
    server, incoming = Server(interpreter, progress), io.BytesIO(frames)
    server.connect(Connection(incoming.read, replies_to), None)
    while incoming.tell() < len(frames):
        server.answer_next()


def _from_the_judge() -> Iterator[bytes]:
    yield wire.frame(wire.Run({1: _CELL}, {}, _ANSWERS), Packer())
    yield _request("work", [np.eye(2)] * 2, USUAL, arrays=True)
    # Any callable crosses as a proxy. The second one's answer goes ahead of the first's.
    yield _request("check", [abs, abs], CallOptions(handed="function(x, flag=True)"))
    packer = Packer()
    answer = wire.frame(wire.Returned(packer.pack((np.eye(2) / 3, np.eye(2)))), packer)
    yield wire.frame(wire.Ahead({1: answer}), Packer()) + answer


def _request(name: str, values: list[Any], options: CallOptions, *, arrays: bool = False) -> bytes:
    packer = Packer(lends=True)
    calls = [wire.Arguments.pack(packer, [value], {}) for value in values]
    return wire.frame(wire.Invoke(name, calls, arrays, {}, options), packer)
