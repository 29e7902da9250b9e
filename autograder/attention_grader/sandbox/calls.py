"""What the judge can ask of a student's notebook, and what comes back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that cannot cross as data, or is too large to. It equals nothing."""

    type_name: str
    is_callable: bool = False

    def __eq__(self, other: object) -> bool:
        return False

    def __hash__(self) -> int:
        return id(self)


@dataclass(frozen=True)
class Binding:
    """A name's value when the notebook ends.

    `value` is None, `...`, a bool, int, float, complex, str, bytes, Fraction, list, tuple, set,
    dict or plain ndarray, or an `Opaque`; functions are `Opaque` with `is_callable`.
    """

    value: Any
    # The cell that last assigned it, counted from 1 over all cells.
    cell: int | None = None


@dataclass(frozen=True)
class Call:
    """Callables among the arguments stay with the judge; the student gets a proxy.

    A proxy works only during this call. An exception that the callable raises reaches the
    student as the nearest built-in type, with its message.
    """

    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = field(default_factory=dict)


FailureKind = Literal["missing", "raised", "timeout", "memory", "crashed", "too-large", "skipped"]


@dataclass(frozen=True)
class Failure:
    """Why a call gave no value. `skipped` follows a timeout or crash earlier in the same batch."""

    kind: FailureKind
    # For `raised`: the exception's class name, the names of its base classes too, and its text.
    exception: str = ""
    bases: tuple[str, ...] = ()
    message: str = ""
    # The innermost line of the student's own code, and the function that it is in.
    cell: int | None = None
    line: str = ""
    function: str = ""
    # True when that line is an `assert` or `raise`, or the exception is an AssertionError.
    deliberate: bool = False
    # The name that a NameError could not find, or the function that does not exist.
    missing_name: str = ""


@dataclass(frozen=True)
class Reply:
    value: Any = None
    failure: Failure | None = None
    printed: str = ""
    # Positions of array arguments that the call changed.
    changed_arguments: tuple[int, ...] = ()
    # True when a later call of the same batch changed this call's result.
    changed_later: bool = False
    # Without `arrays`: the new value of each argument that was changed, by position or keyword.
    arguments_after: Mapping[int | str, Any] = field(default_factory=dict)


class Student(Protocol):
    """A notebook that has run in the sandbox. Everything it returns is untrusted."""

    def binding(self, name: str) -> Binding | None:
        """The value of a top-level name, or None when the notebook never defines it."""

    def why_missing(self, name: str) -> Failure | None:
        """The failure of the statement that should have defined `name`, if there was one."""

    def source(self, name: str) -> str:
        """The code that defines a function, to show to a marker. Never to judge by."""

    def call(
        self,
        name: str,
        calls: Sequence[Call],
        *,
        arrays: bool = False,
        replacing: Mapping[str, Callable[..., Any]] | None = None,
    ) -> list[Reply]:
        """Call a function once for each `Call`, in order, in one round trip.

        With `arrays`, results go through `np.asarray` in the sandbox: a tuple part by part, a
        list part by part if it is a pair that is ragged or holds arrays, anything else whole. What
        does not convert to numbers crosses as it is. `replacing` rebinds top-level names to
        proxies for this batch, to tell a function's own faults from those of its helpers.
        """
