"""The sandbox's end of a test's use of a student's values. See `sandbox/objects/`."""

import builtins
import dataclasses
import functools
import importlib
import inspect
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from attention_grader.limits import WIRE_PRINTED_CHARS
from attention_grader.sandbox.calls import TooLargeError, encodable
from attention_grader.sandbox.inside.checkpoints import Checkpoints, state_of
from attention_grader.sandbox.inside.failures import RestartError
from attention_grader.sandbox.inside.likeness import data_of, decoy
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.inside.output import Output
from attention_grader.sandbox.inside.stand_ins import Ghost
from attention_grader.sandbox.objects import operations
from attention_grader.sandbox.objects.exchange import Exchange, Form
from attention_grader.sandbox.objects.files import SharedFiles
from attention_grader.sandbox.objects.stubs import IteratorStub, Stub
from attention_grader.sandbox.progress import CALLING

_TEXT_CHARS = 2000
_REPLACEABLE = {"input": input, "print": print}
_OPERATIONS: operations.Operations = {
    **operations.ALWAYS,
    **operations.OPTIONAL,
    **operations.ARITHMETIC,
    **operations.IN_PLACE,
    **operations.ORDER,
    **operations.OTHER,
    "data": data_of,
    "decoy": decoy,
    "import": lambda name, parts: __import__(name, fromlist=parts or ()),
    "fields": dataclasses.fields,
    "getsourcelines": inspect.getsourcelines,
}

Message = tuple[Any, ...]


class _StandInError(Exception):
    pass


class Objects(Exchange):
    """For one test. `send` takes a reply to the judge, and `receive` gives its next request."""

    def __init__(
        self,
        notebook: NotebookRun,
        checkpoints: Checkpoints,
        send: Callable[[Message], None],
        receive: Callable[[], Message],
    ) -> None:
        super().__init__(1)
        self._notebook, self._send, self._receive = notebook, send, receive
        self._output = Output(WIRE_PRINTED_CHARS)
        # The student's objects and classes, and what stands for the judge's, by number.
        self._objects: dict[int, Any] = {}
        self._number_of: dict[int, int] = {}
        self._checkpoints, self._files = checkpoints, SharedFiles()
        self._unsent_files: list[tuple[str, Any]] = []
        self._described: set[int] = set()
        namespace = notebook.namespace
        self._operations: operations.Operations = _OPERATIONS | {
            "begin": self._begin,
            "forget": lambda: None,
            "name": namespace.__getitem__,
            "assign": namespace.__setitem__,
            "states": lambda *asked: tuple(checkpoints.state(*each) for each in asked),
            "eval": lambda text: eval(text, namespace),
            "exec": lambda text: exec(text, namespace),
        }

    def answer(self, request: Message) -> None:
        self._notebook.interpreter.begin((CALLING, 0))
        sys.stdout = self._output
        operation, operands = self._read(request)
        if operation == "name" and state_of(self._notebook, operands[0]) != "defined":
            self._fail("missing", operands[0])
        else:
            self._do(operation, operands)

    def _begin(self, question: str, *replaced: tuple[str, Any]) -> None:
        self._checkpoints.enter(question)
        vars(builtins).update(_REPLACEABLE, **dict(replaced))

    def _read(self, request: Message) -> tuple[str, list[Any]]:
        operation, seeds, (names, files), changes, forms = request
        self._files.add(names)
        self._files.take(files)
        if seeds:
            python, (name, keys, position, has_spare, spare) = seeds
            random.setstate(python)
            np.random.set_state((name, np.frombuffer(keys, np.uint32), position, has_spare, spare))
        return operation, self.read(changes, forms)

    def _do(self, operation: str, operands: list[Any]) -> None:
        interpreter = self._notebook.interpreter
        try:
            kind, value = "value", self._operations[operation](*operands)
        except MemoryError:
            raise RestartError("memory") from None
        except Exception as error:
            kind, value = "raised", error
        except (SystemExit, KeyboardInterrupt, GeneratorExit) as error:
            return self._fail("raised", type(error).__name__)
        interpreter.headroom.require()
        interpreter.require_no_plot_values()
        try:
            try:
                self._reply(kind, [value])
            except TooLargeError:
                if operation == "data":
                    raise
                # A test can still ask for its length, or for a part of it.
                self._reply(kind, [_AsHandle(value)])
        except TooLargeError:
            self._fail("too-large", "")
        except _StandInError:
            interpreter.require_no_plot_values()
            self._fail("raised", "ModuleNotFoundError")
        if operation == "forget":
            self.forget()
        return None

    def _fail(self, reason: str, name: str) -> None:
        self._send(("failed", "", [], [], [reason, name]))

    def _reply(self, kind: str, values: list[Any]) -> None:
        output, described = self._output, set(self._described)
        files = self._unsent_files = self._unsent_files + self._files.changes()
        try:
            self._send((kind, output.text, files, *self.write(values)))
        except TooLargeError:
            self._described = described
            raise
        self.sent()
        self._unsent_files = []
        output.text, output.chars = "", 0

    def _call_back(self, number: int, /, *args: Any, **kwargs: Any) -> Any:
        """The test's function may use the student's objects in turn, before it returns."""
        self._reply("callback", [number, args, (*kwargs,), (*kwargs.values(),)])
        while True:
            operation, operands = self._read(self._receive())
            self._notebook.interpreter.progress.mark((CALLING, 0))
            if operation == "returned":
                return operands[0]
            if operation == "raised":
                raise operands[0]
            self._do(operation, operands)

    def foreign_form(self, value: Any) -> Form:
        value = value.value if type(value) is _AsHandle else value
        if isinstance(value, Ghost):
            # This asks for the real library, if there is one.
            bool(value)
            raise _StandInError
        if issubclass(type(value), type):
            return self._class_form(value)
        if (number := self._number(value)) < 0:
            return "yours", number
        kind = self._class_form(type(value))
        if issubclass(type(value), Exception):
            return "error", kind, _text(value), self.form(value.args, 8), self.form(vars(value), 8)
        return "object", number, kind

    def _number(self, value: Any) -> int:
        if id(value) not in self._number_of:
            self._keep(next(self._numbers), value)
        return self._number_of[id(value)]

    def _keep(self, number: int, value: Any) -> Any:
        self._objects[number], self._number_of[id(value)] = value, number
        return value

    def _class_form(self, kind: type) -> Form:
        if (number := self._number(kind)) in self._described:
            return "class", number
        self._described.add(number)
        names = str(kind.__module__), kind.__qualname__
        if issubclass(kind, Exception):
            bases = (base for base in kind.__bases__ if issubclass(base, Exception))
            return "error class", number, *names, *map(self._class_form, bases)
        has = {
            name
            for base in kind.__mro__
            for name, method in vars(base).items()
            if method is not None
        }
        optional = [name for name in operations.OPTIONAL if f"__{name}__" in has]
        # Only the notebook's own classes have their family tree. A library's can be very deep.
        own = kind.__bases__ if kind.__module__ == "__main__" else ()
        return (
            "class",
            number,
            *names,
            optional,
            *(self._class_form(b) for b in own if b is not object),
        )

    def foreign_value(self, form: tuple[Any, ...]) -> Any:
        match form:
            case ("yours" | "function" | "instance" | "stub", number, *_) if (
                number in self._objects
            ):
                return self._objects[number]
            case ("named", module, name):
                return functools.reduce(getattr, name.split("."), importlib.import_module(module))
            case ("error", kind, text):
                error_class = self.value(kind)
                return error_class.__new__(error_class, text)
            case ("function", number, name):

                def function(*args: Any, **kwargs: Any) -> Any:
                    return self._call_back(number, *args, **kwargs)

                function.__name__ = function.__qualname__ = name
                return self._keep(number, function)
            case ("stub", number, is_iterator, getter):
                stub = (IteratorStub if is_iterator else Stub)(self.value(getter))
                return self._keep(number, stub)
            case ("path", name):
                return Path(name)
            case ("instance", number, kind, attributes):
                instance = self._keep(number, object.__new__(self.value(kind)))
                if attributes:
                    object.__setattr__(instance, "__dict__", self.value(attributes))
                return instance
        raise ValueError(form)


class _AsHandle:
    def __init__(self, value: Any) -> None:
        self.value = value


def _text(error: Exception) -> str:
    try:
        return encodable(str(error)[:_TEXT_CHARS])
    except Exception:
        return ""
