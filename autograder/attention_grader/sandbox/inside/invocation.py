"""Calling a student's function for the judge, and watching what it does to its arguments."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from attention_grader.sandbox.inside.failures import describe
from attention_grader.sandbox.inside.interpreter import RestartError
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.progress import CALLING
from attention_grader.sandbox.wire import Packer, TooLargeError


def call_each(
    run: NotebookRun,
    packer: Packer,
    name: str,
    calls: list[tuple[list[Any], dict[str, Any]]],
    arrays: bool,
    replacing: dict[str, Callable[..., Any]],
) -> list[list[Any]]:
    """The fields of a `Reply` for each call, packed."""
    interpreter = run.interpreter
    function = interpreter.namespace.get(name)
    replies = []
    results = []
    interpreter.reseed()
    with _replaced(interpreter.namespace, replacing):
        for index, (args, kwargs) in enumerate(calls):
            before = [_contents(argument) for argument in args]
            output = interpreter.begin((CALLING, index))
            result = snapshot = packed = failure = None
            try:
                result = function(*args, **kwargs)  # type: ignore[misc]
                value = _as_arrays(result) if arrays else result
                packed = packer.pack(value)
                snapshot = _contents(value) if arrays else None
            except MemoryError:
                raise RestartError("memory") from None
            except TooLargeError:
                failure = {"kind": "too-large"}
            except BaseException as error:
                failure = describe(error, run.cell_by_file)
            interpreter.require_no_plot_values()
            changed = [at for at, argument in enumerate(args) if _contents(argument) != before[at]]
            replies.append([packed, pack_failure(failure), output.text, changed])
            results.append((result, snapshot))
    interpreter.require_memory()
    for reply, (result, snapshot) in zip(replies, results, strict=True):
        reply.append(snapshot is not None and _contents(_as_arrays(result)) != snapshot)
    return replies


def pack_failure(failure: dict[str, Any] | None) -> Any:
    """Outside the packer's budget, which a large result may have used up."""
    return failure and Packer().pack(failure)


@contextlib.contextmanager
def _replaced(namespace: dict[str, Any], replacing: dict[str, Any]) -> Iterator[None]:
    own = {name: namespace[name] for name in replacing if name in namespace}
    namespace.update(replacing)
    try:
        yield
    finally:
        for name in replacing:
            namespace.pop(name, None)
        namespace.update(own)


def _as_arrays(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_as_array, result))
    if isinstance(result, list) and len(result) == 2:
        holds_arrays = any(isinstance(part, np.ndarray) for part in result)
        if holds_arrays or _as_array(result) is result:
            return list(map(_as_array, result))
    return _as_array(result)


def _as_array(value: Any) -> Any:
    try:
        array = np.asarray(value)
        if array.dtype == object and array.ndim and not np.equal(array, None).any():  # type: ignore[call-overload]
            # Fractions, Decimals and Python's own numbers.
            array = np.asarray(array.tolist())
            array = array.astype(float) if array.dtype == object else array
    except (ValueError, TypeError, OverflowError):
        return value
    return array if array.dtype.kind in "biufc" else value


def _contents(value: Any) -> Any:
    """Something that compares equal exactly while the arrays in `value` are unchanged."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    if isinstance(value, (tuple, list)):
        return [_contents(part) for part in value if isinstance(part, np.ndarray)]
    return None
