"""Otter's two kinds of test: a function, and an OK-format case, which is a doctest."""

import contextlib
import inspect
import io
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from attention_grader.grading.otter_tests.scope import Scope, compiled
from attention_grader.sandbox.objects.handles import is_handle, remote

_PRINTED_CHARS = 1_000_000


class WrongOutputError(Exception):
    def __init__(self, expected: str, got: str) -> None:
        self.expected, self.got = expected, got


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < _PRINTED_CHARS else len(text)


class TestRun:
    """One run of a test. `line` is the example that is running, for a doctest."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.line = ""

    def call(self, source: str, function: str) -> None:
        defined: dict[str, Any] = {"__builtins__": self._scope.builtins, "__name__": "__main__"}
        exec(compiled(source, "exec"), defined)
        names = inspect.signature(defined[function]).parameters
        with _as_in_a_notebook():
            defined[function](**{n: self._scope if n == "env" else self._scope[n] for n in names})

    def replay(self, doctest_text: str) -> None:
        """Not with doctest's own runner, which would also catch a stop and the time limit."""
        import doctest  # Slow to import, and only OK-format tests need it.

        for example in examples_in(doctest_text):
            self.line = example.source.rstrip()
            with _as_in_a_notebook() as printed:
                exec(compiled(example.source, "single"), self._scope)
            got = printed.getvalue()
            got += "\n" * (got[-1:] not in ("", "\n"))
            if not doctest.OutputChecker().check_output(example.want, got, 0):
                raise WrongOutputError(example.want, got)


@lru_cache(maxsize=4096)
def examples_in(doctest_text: str) -> list[Any]:
    import doctest

    return doctest.DocTestParser().get_examples(doctest_text)


@contextlib.contextmanager
def _as_in_a_notebook() -> Iterator[io.StringIO]:
    printed, before = _Printed(), (sys.displayhook, inspect.getsourcelines)

    def show(value: object) -> None:
        if value is not None:
            print(repr(value))

    def source_lines(value: Any) -> Any:
        """Python would read whichever of the judge's files the student's function names."""
        return remote(value)[0].do("source", value) if is_handle(value) else before[1](value)

    sys.displayhook, inspect.getsourcelines = show, source_lines  # type: ignore[assignment]
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(_Printed()):
            yield printed
    finally:
        sys.displayhook, inspect.getsourcelines = before
