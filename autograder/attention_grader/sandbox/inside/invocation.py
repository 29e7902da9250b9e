"""Calling a student's function for the judge, and watching what it does to its arguments."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from attention_grader.limits import WIRE_NESTING
from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Failure
from attention_grader.sandbox.inside.failures import describe
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.progress import CALLING
from attention_grader.sandbox.values import Packer, TooLargeError, Unpacker, encodable


def invoke(
    notebook: NotebookRun, request: wire.Invoke, unpacker: Unpacker, packer: Packer
) -> wire.Results:
    interpreter = notebook.interpreter
    function: Any = interpreter.namespace.get(request.name)
    proxies = {name: unpacker.unpack(node) for name, node in request.replacing.items()}
    interpreter.restore_settings()
    interpreter.reseed()
    with _replaced(interpreter.namespace, proxies):
        made = [
            _call(notebook, function, index, *arguments.unpack(unpacker), packer, request.arrays)
            for index, arguments in enumerate(request.calls)
        ]
    interpreter.require_memory()
    for result, value, snapshot in made:
        result.changed_later = snapshot is not None and _contents(_as_arrays(value)) != snapshot
    return wire.Results([result for result, _, _ in made])


def _call(
    notebook: NotebookRun,
    function: Any,
    index: int,
    args: list[Any],
    kwargs: dict[str, Any],
    packer: Packer,
    arrays: bool,
) -> tuple[wire.Result, Any, Any]:
    """The result; and with `arrays`, what was returned and its contents at that time."""
    arguments: dict[Any, Any] = dict(enumerate(args)) | kwargs
    before = {key: _contents(argument) for key, argument in arguments.items()}
    result, value, snapshot = wire.Result(), None, None
    output = notebook.interpreter.begin((CALLING, index))
    try:
        value = function(*args, **kwargs)
        converted = _as_arrays(value) if arrays else value
        result.node = packer.pack(converted)
        snapshot = _contents(converted) if arrays else None
        changed = [key for key, was in before.items() if _contents(arguments[key]) != was]
        result.changed_arguments = tuple(key for key in changed if isinstance(key, int))
        if not arrays:
            result.arguments_after = {key: packer.pack(arguments[key]) for key in changed}
    except TooLargeError:
        result.failure = Failure("too-large")
    except BaseException as error:
        result.failure = describe(error, notebook.cell_by_file)
    notebook.interpreter.require_no_plot_values()
    result.printed = encodable(output.text)
    return result, value, snapshot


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
        if array.dtype == object and array.ndim and not np.equal(array, np.array(None)).any():
            # Fractions, Decimals and Python's own numbers.
            array = np.asarray(array.tolist())
            array = array.astype(float) if array.dtype == object else array
    except (ValueError, TypeError, OverflowError):
        return value
    return array if array.dtype.kind in "biufc" else value


def _contents(value: Any, depth: int = 0) -> Any:
    """Something that compares equal exactly while the data in `value` is unchanged."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    if isinstance(value, (tuple, list, set, dict)) and depth < WIRE_NESTING:
        parts = value.items() if isinstance(value, dict) else value
        return [_contents(part, depth + 1) for part in parts]
    return value if type(value) in (bool, int, float, str) else id(value)
