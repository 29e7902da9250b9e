"""A function that is handed to a student's check: how it looks, runs and answers."""

import builtins
import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

Function = Callable[..., Any]

_MESSAGE_CHARS = 1000
_OVERFLOWING_EXPONENT = 1000.0
# Two right results may each be off by the tolerance.
_SAME_RESULT = 2e-6


class Answer(NamedTuple):
    """A value; or the name of a built-in exception, with its text as the value."""

    value: Any
    exception: str = ""
    overflowed: bool = False

    def deliver(self) -> Any:
        if self.exception:
            raise getattr(builtins, self.exception)(self.value)
        if self.overflowed:
            # So that a student's `with np.errstate(over="raise")` sees the overflow.
            np.exp(_OVERFLOWING_EXPONENT)
        return self.value


class Repeatable(ABC):
    """A callable that may know what it answered to the same calls before."""

    @abstractmethod
    def copy(self) -> "Repeatable":
        """It answers as this one would, and leaves this one as it is."""

    @abstractmethod
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any: ...

    @abstractmethod
    def packed_answer(self, question: bytes, work_out: Callable[[], bytes]) -> bytes:
        """`question` is a call's packed arguments. `work_out` makes that call, and packs."""


def answer(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Answer:
    """Run it apart from the caller's NumPy settings."""
    overflows: list[str] = []
    try:
        with np.errstate(all="ignore", over="call", call=lambda kind, _: overflows.append(kind)):
            value = function(*args, **kwargs)
    except Exception as error:
        nearest = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
        return Answer(str(error)[:_MESSAGE_CHARS], nearest.__name__)
    return Answer(value, overflowed=bool(overflows))


@lru_cache
def declared(signature: str) -> Function:
    """An empty function from text such as `centre(x, axis=-1)`."""
    names: dict[str, Any] = {"np": np}
    exec(f"def {signature}: pass", names)
    function: Function = names[signature.partition("(")[0]]
    return function


def handed_over(function: Function, signature: str, own: Function | None) -> Function:
    """`function` under this signature. A result that agrees with `own`'s gets its last digits.

    A check may then compare it exactly with the student's own right function.
    """

    def handed(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if own:
            with contextlib.suppress(Exception), np.errstate(all="ignore"):
                return _own_digits(result, own(*deepcopy(args), **deepcopy(kwargs)))
        return result

    model = declared(signature)
    handed.__name__ = handed.__qualname__ = model.__name__
    handed.__defaults__ = model.__defaults__
    # `inspect.signature` follows this.
    vars(handed)["__wrapped__"] = model
    return handed


def _own_digits(result: Any, own: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(_own_digits(*pair) for pair in zip(result, own, strict=True))
    own = np.array(own, dtype=result.dtype)
    agree = own.shape == result.shape and np.allclose(own, result, _SAME_RESULT, _SAME_RESULT)
    return own if agree else result
