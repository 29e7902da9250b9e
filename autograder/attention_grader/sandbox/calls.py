"""What the judge can ask of a student's notebook, and what comes back."""

from collections import UserList, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol, TypeVar

_Item = TypeVar("_Item")
_FLAWLESS_KEPT = 12


class TooLargeError(Exception):
    """A value does not fit in one message."""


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
class Rebinding:
    """A statement that gave a name another value after a function that reads it was defined."""

    name: str
    cell: int
    line: str


@dataclass(frozen=True)
class Origin:
    """Where a name's value comes from."""

    # The cells that assigned it, in order, counted from 1 over all cells.
    cells: tuple[int, ...] = ()
    # The statement that last did: all of a function, else its first line. Never to judge by.
    source: str = ""
    # It is still the template's `...`, or a function with no other body.
    is_blank: bool = False
    rebound: tuple[Rebinding, ...] = ()


@dataclass(frozen=True)
class Binding:
    """A name's value when the notebook ends.

    `value` is None, `...`, a bool, int, float, complex, str, bytes, Fraction, list, tuple, set,
    dict or plain ndarray, or an `Opaque`; functions are `Opaque` with `is_callable`.
    """

    value: Any
    origin: Origin = Origin()

    @property
    def cell(self) -> int | None:
        """The one that last assigned it."""
        return self.origin.cells[-1] if self.origin.cells else None

    @property
    def is_function(self) -> bool:
        return isinstance(self.value, Opaque) and self.value.is_callable

    @property
    def is_written_function(self) -> bool:
        return self.is_function and not self.origin.is_blank


@dataclass(frozen=True)
class Call:
    """Callables among the arguments stay with the judge; the student gets a proxy.

    A proxy works only during this call. An exception that the callable raises reaches the
    student as the nearest built-in type, with its message.
    """

    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class CallOptions:
    """What a batch of calls needs beyond their arguments. Signatures are text, as after `def`."""

    # That of the function which is the one argument of a check.
    handed: str = ""
    # The student's own function whose last digits its results take. See `handing.handed_over`.
    digits_of: str = ""
    # That of each function in `replacing`.
    replaced: tuple[str, ...] = ()
    # Undo the function's `Origin.rebound`. For diagnosis, never for points.
    earlier_values: bool = False
    # Fill in `Failure.values`.
    with_values: bool = False
    # Say only that a call raised, and not what it printed. Words can take longer than the call.
    brief: bool = False


USUAL = CallOptions()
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
    # For a statement that failed in another cell's function: its own cell.
    called_from: int | None = None
    # True when that line is an `assert` or `raise`, or the exception is an AssertionError.
    deliberate: bool = False
    # The name that a NameError could not find, or the function that does not exist.
    missing_name: str = ""
    missing_module: str = ""
    # What either may be a misspelling of, and the cell that defines that at the top level.
    similar: str = ""
    similar_cell: int | None = None
    # The answers that the failing statement or function relies on.
    uses: tuple[str, ...] = ()
    # The numbers in the variables of that line, as text.
    values: str = ""
    # The course has libraries of its own, so advice cannot say which there are.
    has_libraries: bool = False


@dataclass(frozen=True)
class Reply:
    value: Any = None
    failure: Failure | None = None
    printed: str = ""
    # True when a later call of the same batch changed this call's result.
    changed_later: bool = False
    # The new value of each argument that was changed, by position or keyword.
    arguments_after: Mapping[int | str, Any] = field(default_factory=dict)

    @property
    def changed_arguments(self) -> tuple[int | str, ...]:
        return tuple(self.arguments_after)


class LazyList(UserList[_Item]):
    """Its items are made when it is first looked into."""

    def __init__(self, items: Iterable[_Item]) -> None:
        self._items = items

    @cached_property
    def data(self) -> list[_Item]:  # type: ignore[override]
        return list(self._items)

    def __copy__(self) -> Any:
        return list(self.data)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return deepcopy(self.data, memo)


class CommonCalls(list[Call]):
    """Calls that every student gets. They must not be changed."""

    def __init__(self, calls: Iterable[Call] = ()) -> None:
        super().__init__(calls)
        # For `repeats`.
        self.packed: Any = None
        # The `content` of the latest replies that the caller has found flawless.
        self.flawless: deque[bytes] = deque(maxlen=_FLAWLESS_KEPT)


class CommonReplies(LazyList[Reply]):
    """To `CommonCalls`."""

    # Equal exactly for equal replies.
    content: bytes


class Student(Protocol):
    """A notebook that has run in the sandbox. Everything it returns is untrusted."""

    def binding(self, name: str) -> Binding | None:
        """The value of a top-level name, or None when the notebook never defines it."""

    def why_missing(self, name: str) -> Failure | None:
        """The failure of the statement that should have defined `name`, if there was one.

        For an answer that no statement defines, its kind is `missing`.
        """

    def call(
        self,
        name: str,
        calls: Sequence[Call],
        *,
        arrays: bool = False,
        replacing: Mapping[str, Callable[..., Any]] | None = None,
        options: CallOptions = USUAL,
    ) -> Sequence[Reply]:
        """Call a function once for each `Call`, in order, in one round trip.

        With `arrays`, results go through `np.asarray` in the sandbox: a tuple part by part, a
        list part by part if it is a pair that is ragged or holds arrays, anything else whole. What
        does not convert to numbers crosses as it is. `replacing` rebinds top-level names to
        proxies for this batch, to tell a function's own faults from those of its helpers.
        """


def last_failure(failures: Sequence[tuple[Sequence[str], Failure]], name: str) -> Failure | None:
    """`failures` are those of statements, each with the names that it would have bound."""
    return next((failure for names, failure in reversed(failures) if name in names), None)


def encodable(text: str) -> str:
    """A plain `str` without lone surrogates, which UTF-8 cannot hold."""
    return str.encode(text, errors="replace").decode()
