"""Otter's two kinds of test: a function, and an OK-format case, which is a doctest."""

import contextlib
import dataclasses
import inspect
import io
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from attention_grader.grading.otter_tests.scope import Environment, Scope, compiled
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
            defined[function](
                **{n: Environment(self._scope) if n == "env" else self._scope[n] for n in names}
            )

    def replay(self, doctest_text: str, needs: Sequence[str]) -> None:
        """Not with doctest's own runner, which would also catch a stop and the time limit."""
        import doctest  # Slow to import, and only OK-format tests need it.

        # As in Otter, a case keeps the values that it started with.
        self._scope.update({name: self._scope[name] for name in needs})
        with _as_in_a_notebook() as printed:
            for example in examples_in(doctest_text):
                self.line = example.source.rstrip()
                exec(compiled(example.source, "single"), self._scope)
                got = printed.getvalue()
                got += "\n" * (got[-1:] not in ("", "\n"))
                if not doctest.OutputChecker().check_output(example.want, got, 0):
                    raise WrongOutputError(example.want, got)
                printed.truncate(printed.seek(0))


def prepare(source: str, doctest_text: str) -> None:
    """Compile a test once, and not in each submission's fork. A broken one fails when it runs."""
    compiled(source, "exec")
    for example in examples_in(doctest_text) if doctest_text else ():
        with contextlib.suppress(SyntaxError):
            compiled(example.source, "single")


@lru_cache(maxsize=4096)
def examples_in(doctest_text: str) -> list[Any]:
    import doctest

    return doctest.DocTestParser().get_examples(doctest_text)


@contextlib.contextmanager
def _as_in_a_notebook() -> Iterator[io.StringIO]:
    printed, before = _Printed(), sys.displayhook
    sys.displayhook = _show
    try:
        with (
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(_Printed()),
            # It would read whichever of the judge's files the student's function names.
            _done_in_the_sandbox(inspect, "getsourcelines"),
            # It would find none, and `asdict` would make any two objects alike.
            _done_in_the_sandbox(dataclasses, "fields"),
        ):
            yield printed
    finally:
        sys.displayhook = before


def _show(value: object) -> None:
    if value is not None:
        sys.stdout.write(f"{value!r}\n")


@contextlib.contextmanager
def _done_in_the_sandbox(module: Any, name: str) -> Iterator[None]:
    real = getattr(module, name)
    setattr(module, name, lambda x: remote(x)[0].do(name, x) if is_handle(x) else real(x))
    try:
        yield
    finally:
        setattr(module, name, real)
