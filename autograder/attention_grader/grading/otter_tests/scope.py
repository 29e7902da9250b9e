"""The names that one test sees: the judge's libraries and helpers, and the student's answers."""

import builtins
import importlib
import importlib.util
import sys
from collections.abc import Collection
from functools import lru_cache
from types import CodeType
from typing import Any, get_args

from attention_grader.grading.otter_course import OtterCourse
from attention_grader.sandbox.objects.handles import is_handle, remote
from attention_grader.sandbox.objects.link import Link, is_importable

# Tests name these as parameters in any course.
COMMON = {"np": "import numpy as np", "numpy": "import numpy", "math": "import math"}


class Scope(dict[str, Any]):
    """A name is fetched when it is first read.

    `answers` are the student's, even if Python or a starred module has one of that name.
    """

    def __init__(
        self, link: Link, source: str, course: OtterCourse, answers: Collection[str]
    ) -> None:
        self.link, self._source, self._course, self._answers = link, source, course, answers
        self.builtins = {
            **vars(builtins),
            "__import__": self._import,
            "isinstance": _isinstance,
            "eval": lambda text, *scopes: self._run("eval", text, *scopes),
            "exec": lambda text, *scopes: self._run("exec", text, *scopes),
        }
        super().__init__(__builtins__=self.builtins, __name__="__main__")

    def __contains__(self, name: object) -> bool:
        if super().__contains__(name) or name in self._course.given:
            return True
        return bool(self.link.do("states", ("", str(name))) != ("missing",))

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def __missing__(self, name: str) -> Any:
        if name in self._course.given:
            exec(compiled(self._course.given[name], "exec"), self)
            return self[name]
        if name not in self._answers:
            for module in map(importlib.import_module, reversed(self._course.starred)):
                if name in getattr(module, "__all__", vars(module)):
                    return getattr(module, name)
            if name in self.builtins:
                return self.builtins[name]
        value = self[name] = self.link.named(name)
        return value

    def _import(
        self, name: str, outer: Any = None, inner: Any = None, parts: Any = (), level: int = 0
    ) -> Any:
        """A module that the student writes, or that holds their figures, is the sandbox's."""
        top = name.partition(".")[0]
        is_here = top in sys.modules or importlib.util.find_spec(top)
        if is_here and top not in self._course.in_sandbox:
            return builtins.__import__(name, outer, inner, parts, level)
        return self.link.do("import", name, parts)

    def _run(self, how: str, text: Any, *scopes: Any) -> Any:
        """Text that the test does not hold itself may be a student's, and runs in the sandbox."""
        if type(text) is str and repr(text) in self._source:
            return vars(builtins)[how](text, *(scopes or [self]))
        return self.link.do(how, text)


class Environment:
    """A function test's `env`, which shows the notebook's names as they are at each moment."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def __contains__(self, name: object) -> bool:
        return name in self._scope

    def __getitem__(self, name: str) -> Any:
        self._scope.pop(name, None)
        return self._scope[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self._scope.link.do("assign", name, value)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401


@lru_cache(maxsize=4096)
def compiled(source: str, mode: str) -> CodeType:
    return compile(source, "<test>", mode, dont_inherit=True)


def _isinstance(value: Any, kinds: Any) -> bool:
    """Only the sandbox knows whether a student's object is of a library's class."""
    if isinstance(value, kinds):
        return True
    if not is_handle(value):
        return False
    if not isinstance(kinds, type):
        parts = kinds if isinstance(kinds, tuple) else get_args(kinds) or [kinds.__origin__]
        return any(_isinstance(value, part) for part in parts)
    is_known = is_handle(kinds) or is_importable(kinds)
    return is_known and bool(remote(value)[0].do("isinstance", value, kinds))
