"""A test's own object in the student's hands: an open file, an iterator, or one of its own class.

It stays with the judge. The sandbox gets a stand-in that asks for each attribute.
"""

import io
from collections.abc import Callable, Iterator
from typing import Any

_OF_A_FILE = frozenset(
    "read readline readlines write writelines seek tell flush close closed getvalue".split()  # noqa: SIM905
)


def is_stub(value: object) -> bool:
    return isinstance(value, Iterator) or type(value).__module__ == "__main__"


def attribute_of(stub: Any, name: object) -> Any:
    """In the judge. Any other attribute could lead to its names, as a generator's frame does."""
    if name == "__next__" and isinstance(stub, Iterator):
        return next(stub)
    is_public = type(name) is str and not name.startswith("_")
    is_own = is_public and type(stub).__module__ == "__main__"
    if not (is_own or (isinstance(stub, io.IOBase) and is_public and name in _OF_A_FILE)):
        raise AttributeError(name)
    return getattr(stub, str(name))


class Stub:
    """In the sandbox."""

    def __init__(self, attribute: Callable[[str], Any]) -> None:
        self._attribute = attribute

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._attribute(name)


class IteratorStub(Stub, Iterator[Any]):
    def __next__(self) -> Any:
        return self._attribute("__next__")

    def __enter__(self) -> "IteratorStub":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
