"""Which top-level names a piece of a student's code relies on, and which it may have meant."""

import dis
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

# As `difflib` measures it. One wrong letter in four is still a typo.
_ALIKE = 0.74


def reached(start: object, namespace: Mapping[str, Any], *, exact: bool = False) -> list[str]:
    """The names in a function or a statement, and in the notebook's functions that it names.

    Unless `exact`, which is slower, the names of attributes are among them.
    """
    found: dict[str, None] = {}
    waiting = [start]
    while waiting:
        code = waiting.pop()
        if isinstance(code, FunctionType) and code.__globals__ is namespace:
            code = code.__code__
        for name in _names(code, exact) if isinstance(code, CodeType) else ():
            if name not in found:
                found[name] = None
                waiting.append(namespace.get(name))
    return list(found)


def _names(code: CodeType, exact: bool) -> Iterator[str]:
    if exact:
        loads = ("LOAD_GLOBAL", "LOAD_NAME")
        yield from (each.argval for each in dis.get_instructions(code) if each.opname in loads)
    else:
        yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner, exact)


def lookalike(name: str, known: Iterable[str]) -> str:
    """The known name of which this may be a misspelling, or nothing."""
    import difflib  # Few notebooks need it.

    by_spelling = {each.lower(): each for each in known if each != name}
    close = difflib.get_close_matches(name.lower(), by_spelling, 1, _ALIKE)
    return by_spelling[close[0]] if close else ""
