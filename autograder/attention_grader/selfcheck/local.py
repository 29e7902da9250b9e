"""A `Student` in this very process, who is asked just as the one in the sandbox is."""

import _thread
import contextlib
import inspect
import random
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from attention_grader.limits import RunLimits
from attention_grader.sandbox.calls import (
    USUAL,
    Binding,
    Call,
    CallOptions,
    Failure,
    Opaque,
    Reply,
    last_failure,
)
from attention_grader.sandbox.handing import answer
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.invocation import invoke
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.inside.stand_ins import Imports
from attention_grader.sandbox.inside.statements import statements
from attention_grader.sandbox.plain import as_data
from attention_grader.sandbox.progress import CALLING, Step

LIMITS = RunLimits()
_LOOK_EVERY_S = 0.1
# Code that sleeps takes no processor time, and a busy computer stretches the time by the clock.
_BY_THE_CLOCK = 3


class Timer:
    """Interrupts a step that takes longer than the grader allows."""

    def __init__(self) -> None:
        self._step = 0.0, 0.0, float("inf")

    def mark(self, step: Step, *, is_answer: bool = False) -> None:
        allowed_s = LIMITS.call_s if step[0] == CALLING else LIMITS.statement_s
        self._step = time.process_time(), time.monotonic(), allowed_s

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        done = threading.Event()
        self._step = 0.0, 0.0, float("inf")
        if threading.current_thread() is threading.main_thread():
            threading.Thread(target=self._watch, args=(done,), daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _watch(self, done: threading.Event) -> None:
        while not done.wait(_LOOK_EVERY_S):
            cpu_s, clock_s, allowed_s = self._step
            used_s = max(time.process_time() - cpu_s, (time.monotonic() - clock_s) / _BY_THE_CLOCK)
            if used_s >= allowed_s:
                self._step = time.process_time(), time.monotonic(), allowed_s
                _thread.interrupt_main()


class LocalStudent:
    def __init__(self, notebook: NotebookRun, timer: Timer) -> None:
        self.namespace = notebook.namespace
        self._notebook, self._timer = notebook, timer
        notebook.interpreter.is_timed_by_interrupt = True

    def binding(self, name: str) -> Binding | None:
        if name not in self.namespace:
            return None
        value = self.namespace[name]
        try:
            data = as_data(value)
        except Exception:
            data = Opaque(type(value).__name__)
        return Binding(data, self._notebook.origin(name))

    def why_missing(self, name: str) -> Failure | None:
        return last_failure(self._notebook.failures, name)

    def call(
        self,
        name: str,
        calls: Sequence[Call],
        *,
        arrays: bool = False,
        replacing: Mapping[str, Callable[..., Any]] | None = None,
        options: CallOptions = USUAL,
    ) -> list[Reply]:
        if not callable(self.namespace.get(name)):
            return [Reply(failure=Failure("missing", missing_name=name))] * len(calls)
        copies = (
            ([*map(_given, call.args)], {k: _given(v) for k, v in call.kwargs.items()})
            for call in calls
        )
        with self._timer.watching():
            return invoke(
                self._notebook, name, copies, as_data, arrays, replacing or {}, options, Reply
            )


class KernelStudent(LocalStudent):
    """The names of a running notebook, whose cells were run by Jupyter."""

    def __init__(self, namespace: dict[str, Any], answer_names: Sequence[str]) -> None:
        timer = Timer()
        interpreter = Interpreter(namespace, Imports([], real_plots=True), timer, LIMITS)
        super().__init__(NotebookRun(interpreter, answer_names), timer)

    def binding(self, name: str) -> Binding | None:
        binding = super().binding(name)
        if binding and binding.is_function:
            with contextlib.suppress(OSError, TypeError, ValueError):
                [definition] = statements(inspect.getsource(self.namespace[name]))
                return replace(
                    binding, origin=replace(binding.origin, is_blank=definition.placeholder)
                )
        return binding


@contextlib.contextmanager
def settings_kept() -> Iterator[None]:
    """Checking seeds the generators and captures output. The student's kernel must not notice."""
    streams, states = (sys.stdout, sys.stderr), (random.getstate(), np.random.get_state())
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings():
            yield
    finally:
        sys.stdout, sys.stderr = streams
        random.setstate(states[0])
        np.random.set_state(states[1])


def _given(argument: Any) -> Any:
    return partial(_handed, argument) if callable(argument) else as_data(argument)


def _handed(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    return answer(function, as_data(args), as_data(kwargs)).deliver()
