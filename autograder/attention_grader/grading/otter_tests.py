"""An ordinary Otter test, run by the judge on a student's data and proxies for their functions."""

import builtins
import contextlib
import inspect
import io
import math
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from attention_grader.grading.bundle import ScoredCase
from attention_grader.grading.notes import say
from attention_grader.judging.wording import DEFAULTS, Wording
from attention_grader.sandbox.calls import Call, Opaque, Student
from attention_grader.sandbox.launch import SandboxError
from attention_grader.sandbox.session import Session
from attention_grader.scoring.findings import UNKNOWN_FAMILY, Mistake, Outcome, Rank
from attention_grader.text import Text

# Tests name these as parameters. They get the judge's own, which a student cannot replace.
_MODULES = {"np": np, "numpy": np, "math": math}
_LOOK_EVERY_S = 0.1
_REASON_CHARS = 500


class _NoEvidence(BaseException):
    """Not an Exception, so that a test which expects an error is not passed by a crash."""

    def __init__(self, reason: Text) -> None:
        self.reason = reason


class _Environment(dict[str, Any]):
    """The student's names, fetched as a test asks for them."""

    def __init__(self, student: Student) -> None:
        super().__init__(_MODULES)
        self._student = student

    def __contains__(self, name: object) -> bool:
        return name in _MODULES or self._student.binding(str(name)) is not None

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def __missing__(self, name: str) -> Any:
        binding = self._student.binding(name)
        if binding is None or binding.value is ...:
            raise _NoEvidence(Wording({}).missing(self._student, name))
        if binding.is_function:
            return lambda *args, **kwargs: self._call(name, Call(args, kwargs))
        return _data(name, binding.value)

    def _call(self, name: str, call: Call) -> Any:
        (reply,) = self._student.call(name, [call])
        print(reply.printed, end="")
        arguments: dict[Any, Any] = dict(enumerate(call.args))
        arguments.update(call.kwargs)
        for key, changed in reply.arguments_after.items():
            _overwrite(arguments.get(key), changed)
        if not reply.failure:
            return _data(f"{name}(...)", reply.value)
        if reply.failure.kind != "raised":
            raise _NoEvidence(DEFAULTS(f"failure.{reply.failure.kind}", name=name))
        kinds = (getattr(builtins, base, None) for base in reply.failure.bases)
        known = (kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Exception))
        raise next(known, RuntimeError)(reply.failure.message)


def _overwrite(argument: Any, changed: Any) -> None:
    """The student's function worked on a copy. Let the test see what it did to it."""
    if isinstance(argument, (dict, set)):
        argument.clear()
        argument.update(changed)
    elif isinstance(argument, list):
        argument[:] = changed
    elif isinstance(argument, np.ndarray):
        argument[...] = changed
    elif isinstance(argument, tuple):
        for part, changed_part in zip(argument, changed, strict=True):
            _overwrite(part, changed_part)


def _data(name: str, value: Any) -> Any:
    if isinstance(value, Opaque):
        raise _NoEvidence(say("not-data", name=name, type_name=value.type_name))
    return value


def run_ordinary_test(
    test: Callable[..., Any], question: str, case: ScoredCase, student: Session
) -> Outcome:
    label = case.title or case.function
    title = say("test-title", question=question, test=label)
    environment = _Environment(student)
    try:
        parameters = inspect.signature(test).parameters
        arguments = {
            name: environment if name == "env" else environment[name] for name in parameters
        }
    except _NoEvidence as failure:
        # Only this is shown at once: how far a test gets may depend on the key.
        return Outcome(0, title, form_problem=failure.reason)
    try:
        with (
            _time_limit(label, student),
            contextlib.redirect_stdout(io.StringIO()),
            np.errstate(all="ignore"),
        ):
            test(**arguments)
    except SandboxError:
        raise
    except _NoEvidence as failure:
        reason: Text | str = failure.reason
    except Exception as error:
        # Never the failing line, as Otter shows it: that may hold the answer.
        detail = str(error) if isinstance(error, AssertionError) else repr(error)
        reason = case.failure_message or detail[:_REASON_CHARS]
    else:
        praise = (Text(case.success_message, case.success_message),)
        return Outcome(1, title, remarks=praise if case.success_message else ())
    message = say("test-failed", question=question, test=label, reason=reason)
    return Outcome(0, title, (Mistake(UNKNOWN_FAMILY, message, rank=Rank.FAILED_TEST),))


@contextlib.contextmanager
def _time_limit(label: str, session: Session) -> Iterator[None]:
    """A student's value can send a test into an endless loop, outside the sandbox's watch.

    Only a signal reaches such a loop, also inside `2 ** n` or a regular expression.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    is_out_of_time = session.time_a_test()

    def look(*_: object) -> None:
        if is_out_of_time():
            raise _NoEvidence(DEFAULTS("failure.timeout", name=label))

    previous = signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, _LOOK_EVERY_S, _LOOK_EVERY_S)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
