"""How one piece of plain data differs from another, so that a zip holds what papers share once.

A difference is `[new value]`, or a dict of the differences of those parts that have changed. The
parts of a text are its lines.
"""

from typing import Any


def difference(old: Any, new: Any) -> Any:
    ours, theirs = _parts(old), _parts(new)
    if type(old) is not type(new) or not ours or [*ours] != [*theirs]:
        return [new]
    return {key: difference(ours[key], theirs[key]) for key in ours if ours[key] != theirs[key]}


def with_difference(old: Any, change: Any) -> Any:
    """`old` stays as it is."""
    if isinstance(change, list):
        return change[0]
    parts = _parts(old)
    parts |= {key: with_difference(parts[key], inner) for key, inner in change.items()}
    if isinstance(old, str):
        return "\n".join(parts.values())
    return parts if isinstance(old, dict) else [*parts.values()]


def _parts(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        value = value.split("\n") if "\n" in value else ()
    if isinstance(value, dict):
        return {str(key): part for key, part in value.items()}
    is_sequence = isinstance(value, list | tuple)
    return {str(at): part for at, part in enumerate(value)} if is_sequence else {}
