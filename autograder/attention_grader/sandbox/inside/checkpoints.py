"""The notebook as it stood at each question's check, put back when that question is tested.

Otter runs a question's tests at its check. Here all run after the last cell, so that no cell can
repeat what a hidden test gave to a function. Values are put back in place, and not copied, so
that `node.next is EMPTY` still holds.
"""

import contextlib
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any, Literal

import numpy as np

from attention_grader.limits import WIRE_ITEMS
from attention_grader.sandbox.inside.names import reached
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.objects.contents import (
    CONTAINERS,
    contents_of,
    is_table,
    refill,
    still_holds,
)
from attention_grader.sandbox.objects.generators import is_generator

_IMMUTABLE = frozenset({type(None), bool, int, float, complex, str, bytes, np.float64, np.int64})
# Of one checkpoint. What lies beyond is left as the notebook's end has it.
_MOST_VALUES = 200_000
_END = ""

_Undo = Callable[[], object]


def state_of(notebook: NotebookRun, name: str) -> Literal["missing", "blank", "defined"]:
    if name not in notebook.namespace:
        return "missing"
    value = notebook.namespace[name]
    parts = value[-1:] if type(value) in (list, tuple) else [value]
    is_blank = any(part is ... for part in parts) or notebook.origin(name).is_blank
    return "blank" if is_blank else "defined"


class Checkpoints:
    def __init__(self, notebook: NotebookRun, tested: Mapping[str, Sequence[str]]) -> None:
        """`tested` has, by question, the names that its tests read."""
        self._notebook, self._namespace, self._tested = notebook, notebook.namespace, tested
        self._states: dict[tuple[str, str], str] = {}
        self._kept: dict[str, list[_Undo]] = {}
        self._current = _END
        # The latest contents of each value, so that one that does not change is held once.
        self._latest: dict[int, tuple[Any, Any]] = {}

    def state(self, question: str, name: str) -> str:
        return self._states.get((question, name)) or state_of(self._notebook, name)

    def check(self, question: str) -> None:
        for name in self._tested[question]:
            self._states[question, name] = state_of(self._notebook, name)
        self._keep(question)

    def _keep(self, question: str) -> None:
        namespace, unchecked = self._namespace, self._tested.keys() - self._kept.keys()
        questions = unchecked if question == _END else [question]
        names = [name for each in questions for name in self._tested[each]]
        undo: list[_Undo] = [
            partial(refill, namespace, contents_of(namespace)),
            partial(random.setstate, random.getstate()),
            partial(np.random.set_state, np.random.get_state()),
        ]
        waiting, seen = [namespace.get(name) for name in names], {id(namespace)}
        while waiting and len(seen) < _MOST_VALUES:
            value = waiting.pop()
            if type(value) not in _IMMUTABLE and id(value) not in seen:
                seen.add(id(value))
                # A value of the student's own class may fail in any way.
                with contextlib.suppress(Exception):
                    waiting += self._keep_value(value, undo)
        self._kept[question] = undo

    def enter(self, question: str) -> None:
        """A question that was never checked is tested on the notebook's end."""
        question = question if question in self._kept else _END
        if question != self._current:
            # With what its tests have done so far, which its later tests may rely on.
            self._keep(self._current)
            self._current = question
            for undo in self._kept[question]:
                with contextlib.suppress(Exception):
                    undo()

    def _keep_value(self, value: Any, undo: list[_Undo]) -> Iterable[Any]:
        """Returns the values that it refers to."""
        if isinstance(value, ModuleType):
            return ()
        if isinstance(value, FunctionType):
            return self._keep_function(value, undo)
        if isinstance(value, type):
            return _keep_class(value, undo)
        if isinstance(value, MethodType):
            return value.__self__, value.__func__
        if isinstance(value, classmethod | staticmethod | property):
            return [value.fget if isinstance(value, property) else value.__func__]
        if isinstance(value, np.ndarray) or is_table(value) or is_generator(value):
            self._keep_contents(value, undo)
            return ()
        inside = [type(value), getattr(value, "__dict__", None)]
        if isinstance(value, CONTAINERS) and len(value) <= WIRE_ITEMS:
            return _mutable(self._keep_contents(value, undo)) + inside
        return _mutable([*value]) + inside if isinstance(value, tuple | frozenset) else inside

    def _keep_contents(self, value: Any, undo: list[_Undo]) -> Any:
        _, contents = self._latest.get(id(value), (None, None))
        if contents is None or not still_holds(value, contents):
            contents = contents_of(value)
            self._latest[id(value)] = value, contents
        undo.append(partial(_refill_if_changed, value, contents))
        return contents

    def _keep_function(self, function: FunctionType, undo: list[_Undo]) -> list[Any]:
        cells = function.__closure__ or ()
        if function.__globals__ is not self._namespace:
            return []
        undo += (partial(setattr, cell, "cell_contents", cell.cell_contents) for cell in cells)
        read = map(self._namespace.get, reached(function, self._namespace))
        return [
            *read,
            *(cell.cell_contents for cell in cells),
            function.__defaults__,
            vars(function),
        ]


def _keep_class(kind: type, undo: list[_Undo]) -> list[Any]:
    if kind.__module__ != "__main__":
        return []
    attributes = dict(vars(kind))
    undo += (partial(_put_back, kind, name, value) for name, value in attributes.items())
    return [*attributes.values(), *kind.__bases__]


def _refill_if_changed(value: Any, contents: Any) -> None:
    if not still_holds(value, contents):
        refill(value, contents)


def _put_back(kind: type, name: str, value: Any) -> None:
    if name not in vars(kind) or vars(kind)[name] is not value:
        setattr(kind, name, value)


def _mutable(items: list[Any]) -> list[Any]:
    return [] if {*map(type, items)} <= _IMMUTABLE else items
