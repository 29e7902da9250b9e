"""Calling a student's function for the judge, and watching what it does to its arguments."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Failure
from attention_grader.sandbox.inside.failures import describe
from attention_grader.sandbox.inside.interpreter import RestartError
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.progress import CALLING
from attention_grader.sandbox.values import Packer, TooLargeError, Unpacker, encodable


def invoke(
    notebook: NotebookRun, request: wire.Invoke, unpacker: Unpacker, packer: Packer
) -> wire.Results:
    interpreter = notebook.interpreter
    function: Any = interpreter.namespace.get(request.name)
    proxies = {name: unpacker.unpack(node) for name, node in request.replacing.items()}
    results = []
    returned = []
    interpreter.restore_settings()
    interpreter.reseed()
    with _replaced(interpreter.namespace, proxies):
        for index, arguments in enumerate(request.calls):
            args, kwargs = arguments.unpack(unpacker)
            before = [*map(_contents, args)]
            results.append(result := wire.Result())
            output = interpreter.begin((CALLING, index))
            try:
                value = function(*args, **kwargs)
                converted = _as_arrays(value) if request.arrays else value
                result.node = packer.pack(converted)
                if request.arrays:
                    returned.append((result, value, _contents(converted)))
            except MemoryError:
                raise RestartError("memory") from None
            except TooLargeError:
                result.failure = Failure("too-large")
            except BaseException as error:
                result.failure = describe(error, notebook.cell_by_file)
            interpreter.require_no_plot_values()
            result.printed = encodable(output.text)
            if (after := [*map(_contents, args)]) != before:
                result.changed_arguments = tuple(
                    at for at, was in enumerate(before) if after[at] != was
                )
    interpreter.require_memory()
    for result, value, snapshot in returned:
        result.changed_later = _contents(_as_arrays(value)) != snapshot
    return wire.Results(results)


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
