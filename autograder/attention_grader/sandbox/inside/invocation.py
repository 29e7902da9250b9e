"""Calling a student's function for the judge, and watching what it does to its arguments."""

import contextlib
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from attention_grader.limits import WIRE_NESTING
from attention_grader.sandbox.calls import CallOptions, Failure, TooLargeError, encodable
from attention_grader.sandbox.handing import Function, declared, handed_over
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.progress import CALLING

_RAISED = Failure("raised")
_SCALARS, _CONTAINERS = (bool, int, float, str), (tuple, list, set, dict)

_Reply = TypeVar("_Reply")


def invoke(
    notebook: NotebookRun,
    name: str,
    calls: Iterable[tuple[Sequence[Any], Mapping[str, Any]]],
    keep: Callable[[Any], Any],
    arrays: bool,
    replacing: Mapping[str, Function],
    options: CallOptions,
    reply: Callable[..., _Reply],
) -> list[_Reply]:
    """As `Student.call`, with each call as its `args` and `kwargs`.

    `reply` takes the fields of a `Reply`. They hold what `keep` makes of each value at that moment.
    """
    interpreter, namespace = notebook.interpreter, notebook.namespace
    function: Any = namespace.get(name)
    bound = notebook.earlier_values(name) if options.earlier_values else {}
    bound |= replacing
    for model in map(declared, options.replaced):
        helper = model.__name__
        bound[helper] = _fitted(replacing[helper], model, namespace.get(helper))
    interpreter.restore_settings()
    interpreter.reseed()
    made: list[_Made] = []
    with _bound(namespace, bound):
        for index, (args, kwargs) in enumerate(calls):
            if made and (last := made[-1].failure) and last.kind in ("timeout", "skipped"):
                made.append(_Made(None, Failure("skipped"), "", {}, None, None))
                continue
            if options.handed:
                # A check's random input is the same for every version, in whatever order.
                interpreter.reseed()
                args = [handed_over(args[0], options.handed, namespace.get(options.digits_of))]
            made.append(_call(notebook, function, index, args, kwargs, keep, arrays, options))
    interpreter.headroom.require()
    return [
        reply(kept, failure, printed, _has_changed(value, snapshot), after)
        for kept, failure, printed, after, value, snapshot in made
    ]


class _Made(NamedTuple):
    kept: Any
    failure: Failure | None
    printed: str
    arguments_after: dict[int | str, Any]
    # With `arrays`: what was returned, and its contents at that time.
    value: Any
    snapshot: Any


def _call(
    notebook: NotebookRun,
    function: Any,
    index: int,
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    keep: Callable[[Any], Any],
    arrays: bool,
    options: CallOptions,
) -> _Made:
    arguments = (*args, *kwargs.values())
    before = _contents(arguments)
    kept = value = snapshot = failure = None
    after = {}
    output = notebook.interpreter.begin((CALLING, index), is_read=not options.brief)
    try:
        value = function(*args, **kwargs)
        converted = _as_arrays(value) if arrays else value
        kept = keep(converted)
        snapshot = _contents([converted]) if arrays else None
        if (now := _contents(arguments)) != before:
            keys: list[int | str] = [*range(len(args)), *kwargs]
            after = {k: keep(arguments[at]) for at, k in enumerate(keys) if now[at] != before[at]}
    except TooLargeError:
        failure = Failure("too-large")
    except BaseException as error:
        if options.brief and isinstance(error, Exception) and not isinstance(error, MemoryError):
            failure = _RAISED
        else:
            failure = notebook.describe(error, function, with_values=options.with_values)
    notebook.interpreter.require_no_plot_values()
    return _Made(kept, failure, output.text and encodable(output.text), after, value, snapshot)


def _has_changed(value: Any, snapshot: Any) -> bool:
    return snapshot is not None and _contents([_as_arrays(value)]) != snapshot


def _fitted(right: Function, model: Function, own: Any) -> Function:
    """`right` for callers of `own`, whose parameters may have other names, or be more."""
    try:
        theirs = inspect.signature(own)
    except (TypeError, ValueError):
        return right
    names = list(inspect.signature(model).parameters)
    plain = [p for p in theirs.parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
    if list(theirs.parameters) == names or len(plain) < len(names):
        return right
    if set(names) <= theirs.parameters.keys():
        plain = [theirs.parameters[name] for name in names]
    renamed = {parameter.name: name for parameter, name in zip(plain, names, strict=False)}

    def fitted(*args: Any, **kwargs: Any) -> Any:
        given = theirs.bind(*args, **kwargs).arguments
        extra = (name for name in given if name not in renamed)
        if all(np.array_equal(given[name], theirs.parameters[name].default) for name in extra):
            return right(**{renamed[name]: given[name] for name in given if name in renamed})
        # Only their own function knows what such an argument does.
        return own(*args, **kwargs)

    return fitted


@contextlib.contextmanager
def _bound(namespace: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    own = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values:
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
        if array.dtype.kind == "O" and array.ndim and not np.equal(array, np.array(None)).any():
            # Fractions, Decimals and Python's own numbers.
            array = np.asarray(array.tolist())
            array = array.astype(float) if array.dtype == object else array
    except (ValueError, TypeError, OverflowError):
        return value
    return array if array.dtype.kind in "biufc" else value


def _contents(values: Iterable[Any], depth: int = 0) -> list[Any]:
    """For each value, something that compares equal exactly while its data is unchanged."""
    found: list[Any] = []
    for value in values:
        if isinstance(value, np.ndarray):
            found.append((value.shape, value.dtype, value.tobytes()))
        elif type(value) in _SCALARS:
            found.append(value)
        elif isinstance(value, _CONTAINERS) and depth < WIRE_NESTING:
            found.append(_contents(value.items() if isinstance(value, dict) else value, depth + 1))
        else:
            found.append(id(value))
    return found
