"""The judge's end of one test's use of a student's values."""

import contextlib
import functools
import os
import random
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from attention_grader.limits import SHARED_ITEMS
from attention_grader.sandbox.calls import TooLargeError
from attention_grader.sandbox.objects.errors import error_class, known_class, new_error
from attention_grader.sandbox.objects.exchange import MUTABLE, Exchange, Form
from attention_grader.sandbox.objects.files import SharedFiles
from attention_grader.sandbox.objects.handles import (
    HandleClass,
    handle_class,
    is_handle,
    new_handle,
    remote,
)
from attention_grader.sandbox.objects.stubs import attribute_of, is_stub
from attention_grader.sandbox.session import Session

# The only classes that a student can name to the judge. A test may call what it is given.
_HARMLESS = {
    kind.__name__: kind
    for kind in (bool, int, float, complex, str, tuple, frozenset, type(None), *MUTABLE.values())
}
_EVERYWHERE = frozenset({*sys.stdlib_module_names, "numpy", "pandas"})
_NAME_CHARS = 100


class NoEvidence(BaseException):
    """Not an Exception, so that a test which expects an error is not passed by a crash."""

    def __init__(self, reason: str, name: str = "") -> None:
        # A `FailureKind`, or `not-data`, `equals-everything`, `cannot-send` or `restarted`.
        self.reason = reason
        # Of the student's function or type that it is about.
        self.name = name[:_NAME_CHARS]


class Link(Exchange):
    """`handed_over` names the operators and methods that may get a test's values; see `handles`.

    Without it, all may, and the link learns which do. That is for the solution alone.
    """

    def __init__(self, session: Session, handed_over: Collection[str] | None) -> None:
        super().__init__(-1)
        self._session = session
        self.is_learning = handed_over is None
        self.handed_over = set(handed_over or ())
        # The student's objects and classes, and the judge's functions and objects, by number.
        self._theirs: dict[int, Any] = {}
        self._ours: dict[int, Any] = {}
        self._numbers_of_ours: dict[int, int] = {}
        self._random_state = _random_state()
        self._depth = 0
        self._files = SharedFiles()
        self._temporary: Path | None = None
        self._names: dict[int, str] = {}
        # Once set, the test has failed, even if it catches everything.
        self.failure: NoEvidence | None = None

    def hands_over(self, operation: str) -> bool:
        return operation in self.handed_over

    def may_hand_over(self, operation: str) -> bool:
        if self.is_learning:
            self.handed_over.add(operation)
        return self.hands_over(operation)

    def can_send(self, value: Any) -> bool:
        """Not so for `pytest.approx(3)`, which is there to do the comparing itself."""
        return not type(value).__module__.startswith(("_pytest", "unittest"))

    def begin(
        self,
        question: str,
        files: Sequence[str] = (),
        temporary: Path | None = None,
        replaced: Mapping[str, Any] | None = None,
    ) -> None:
        """Go back to the question's check.

        `files` are shared, and so is each file under `temporary` once its path is handed over.
        `replaced` are functions for the student's code to call in place of Python's own.
        """
        self._files, self._temporary = SharedFiles(files), temporary
        self.do("begin", question, *(replaced or {}).items())

    def named(self, name: str) -> Any:
        value = self.do("name", name)
        if is_handle(value):
            self._names[id(value)] = name
        return value

    def data_of(self, handle: Any) -> Any:
        """The list that a subclass of list is, and so on; or else the handle itself."""
        return self.do("data", handle)

    def refuse(self, reason: str, about: Any = "") -> NoReturn:
        name = about if type(about) is str else type(about).__name__
        self.failure = self.failure or NoEvidence(reason, name)
        raise self.failure

    def finish(self) -> None:
        """What the test did last to the student's lists and files is there for the next test."""
        if not self.failure and (self._files.names or self.write(())[0]):
            self.do("bool", None)

    def do(self, operation: str, *operands: Any) -> Any:
        """Have the sandbox do it, and return or raise what it did."""
        forgets = not self._depth and self.shared_items > SHARED_ITEMS
        self._depth += 1
        try:
            if forgets:
                self._ask("forget", ())
                self.forget()
            kind, values = self._ask(operation, operands)
            while kind == "callback":
                kind, values = self._ask(*self._called_back(values))
        except BaseException:
            # The process may be in the middle of a call.
            self._session.close()
            raise
        finally:
            self._depth -= 1
        match kind, values:
            case "value", [value]:
                return value
            case "raised", [error] if issubclass(type(error), Exception):
                raise error
            case "failed", ["too-large" | "raised" | "missing" | "restarted" as reason, str(name)]:
                self.refuse(reason, name)
        self.refuse("crashed")

    def _ask(self, operation: str, operands: tuple[Any, ...]) -> tuple[Any, list[Any]]:
        if self.failure:
            raise self.failure
        before, now = self._random_state, _random_state()
        # A test that seeds, and then calls the student's function, means to seed that function.
        self._random_state, seeds = now, None if now == before else now
        try:
            values = self.write(operands)
            files = [*self._files.names], self._files.changes()
            reply = self._session.operate((operation, seeds, files, *values))
        except TooLargeError:
            self.refuse("too-large")
        self.sent()
        if reply.failure:
            name = self._names.get(id(operands[0]), "") if operation == "call" else ""
            if name and reply.failure.kind == "timeout":
                # Its other tests then wait for it only briefly.
                self._session.endless.add(name)
            self.refuse(reply.failure.kind, name)
        try:
            kind, printed, files, changes, forms = reply.value
            self._files.take(files)
            sys.stdout.write(printed)
            return str(kind), self.read(changes, forms)
        except Exception:
            self.refuse("crashed")

    def _called_back(self, values: list[Any]) -> tuple[str, tuple[Any, ...]]:
        """The student's code has called a test's function."""
        match values:
            case [int(number), tuple(args), tuple(names), tuple(named)] if number in self._ours:
                ours = self._ours[number]
            case _:
                self.refuse("crashed")
        try:
            if not _is_function(ours):
                self.refuse("crashed")
            return "returned", (ours(*args, **dict(zip(names, named, strict=True))),)
        except Exception as error:
            return "raised", (error,)

    def form(self, value: Any, depth: int = 0, *, shares: bool = True) -> Form:
        if is_handle(value):
            link, number = remote(value)
            return ("yours", number) if link is self else self.refuse("cannot-send", value)
        if self._temporary and isinstance(value, str | Path):
            value = self._as_shared_file(value, self._temporary)
        if isinstance(value, Path):
            return "path", str(value)
        return super().form(value, depth, shares=shares)

    def _as_shared_file(self, path: str | Path, temporary: Path) -> str | Path:
        """The sandbox has a temporary file under the same name in its own folder."""
        if not str(path).startswith(f"{temporary}{os.sep}"):
            return path
        files = [*Path(path).rglob("*")] if Path(path).is_dir() else [path]
        self._files.add(os.path.relpath(f, temporary.parent) for f in files if not Path(f).is_dir())
        return type(path)(os.path.relpath(path, temporary.parent))

    def foreign_form(self, value: Any) -> Form:
        if isinstance(value, type):
            theirs = (number for number, kind in self._theirs.items() if kind is value)
            if number := next(theirs, 0):
                return "yours", number
        if isinstance(value, Exception):
            kind = next(
                k for k in type(value).__mro__ if k in self._error_classes or is_importable(k)
            )
            return "error", self.foreign_form(kind), str(value)
        if is_importable(value):
            return "named", value.__module__, value.__qualname__
        if id(value) in self._numbers_of_ours:
            number, is_new = self._numbers_of_ours[id(value)], False
        else:
            number, is_new = next(self._numbers), True
            self._ours[number], self._numbers_of_ours[id(value)] = value, number
        if _is_function(value):
            return "function", number, str(getattr(value, "__name__", "function"))
        if is_stub(value):
            getter = self.foreign_form(functools.partial(attribute_of, value)) if is_new else None
            return "stub", number, isinstance(value, Iterator), getter
        if type(value) is object:
            return "instance", number, self.foreign_form(object), None
        if is_importable(type(value)) and hasattr(value, "__dict__") and self.can_send(value):
            # The sandbox makes an instance of its own, which shares the attributes.
            attributes = self.form(vars(value), 2) if is_new else None
            return "instance", number, self.foreign_form(type(value)), attributes
        self.refuse("cannot-send", value)

    @property
    def _error_classes(self) -> list[Any]:
        return [kind for kind in self._theirs.values() if type(kind) is type]

    def foreign_value(self, form: tuple[Any, ...]) -> Any:
        match form:
            case ("yours", int(number)):
                return self._ours[number]
            case ("object", int(number), kind):
                kind = self._class(kind)
                if type(kind) is not HandleClass:
                    raise TypeError("not a class of handles")
                return self._theirs.setdefault(number, new_handle(self, number, kind))
            case ("error", kind, str(text), args, attributes):
                return new_error(
                    self._class(kind), (*self.value(args),), text, self.value(attributes)
                )
        kind = self._class(form)
        if kind.__module__ in ("builtins", "collections"):
            return _HARMLESS.get(kind.__name__, kind)
        return kind

    def _class(self, form: Form) -> Any:
        match form:
            case ("class", int(number)) if issubclass(type(self._theirs[number]), type):
                return self._theirs[number]
            case ("class", int(number), str(module), str(name), list(optional), *bases):
                kind = handle_class(
                    self, number, module, name, optional, [*map(self._class, bases)]
                )
            case ("error class", int(number), str(module), str(name), *bases):
                kind = error_class(module, name, [*map(self._class, bases)])
            case _:
                raise TypeError("not a class")
        return self._theirs.setdefault(number, kind)


def _is_function(value: Any) -> bool:
    return callable(value) and not isinstance(value, type)


def is_importable(value: Any) -> bool:
    """Whether the sandbox can import its own: any library's class, or a common function."""
    module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", None)
    if not (isinstance(module, str) and isinstance(name, str)) or module == "__main__":
        return False
    is_there = isinstance(value, type) or module.partition(".")[0] in _EVERYWHERE
    with contextlib.suppress(Exception):
        return is_there and known_class(module, name) is value
    return False


def _random_state() -> tuple[Any, ...]:
    name, keys, *rest = np.random.get_state()
    return random.getstate(), (name, keys.tobytes(), *rest)  # type: ignore[attr-defined]
