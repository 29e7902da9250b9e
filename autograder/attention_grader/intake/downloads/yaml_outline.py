"""Picks a few values out of a large YAML file by its indentation.

Gradescope's export holds every result of every attempt: slow to parse, and not always valid YAML.
A value here is the text after its key's colon, with all the lines that belong to it. What a
student's code printed is indented below its key, so it is never taken for a key itself.
"""

import re
from collections.abc import Iterable, Iterator

# Ruby writes a symbol as `:name`.
_KEY = re.compile(r"""["']?:?([\w-]+)["']?:(?=\s|$)""")
# A collection starts on the line after its key, which may have a tag or an anchor.
_COLLECTION = re.compile(r"(?: +[!&]\S*)*[ \r]*\n(?:[ \r]*\n)*( +)(?=\S)")
# Deeper than any key that is looked for.
_DEEP = " " * 40


def top_fields(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The keys at the margin with their values, one at a time."""
    key, value = "", []
    for line in lines:
        if line.startswith((" ", "\n", "\r")):
            value.append(line)
        elif found := _KEY.match(line):
            yield key, "".join(value)
            key, value = found[1], [line[found.end() :]]
        elif not line.startswith(("...", "---", "#")):
            # The quote that closes a text can stand at the margin.
            value.append(_DEEP + line)
    yield key, "".join(value)


def fields(value: str) -> dict[str, str]:
    """Empty unless the value is a mapping."""
    found: dict[str, str] = {}
    for part in _parts(value, r"(?![\s-])"):
        if key := _KEY.match(part):
            found.setdefault(key[1], part[key.end() :])
    return found


def items(value: str) -> list[str]:
    """Empty unless the value is a sequence. Each item is a value that `fields` can read."""
    start = _COLLECTION.match(value)
    indent = f"\n{start[1]}  " if start else ""
    parts = _parts(value, r"-(?: |(?=\s))")
    return [part if _COLLECTION.match(part) else indent + part for part in parts]


def parsed(value: str) -> object:
    """A small value as text, lists and dicts. None if it is not valid YAML."""
    import yaml  # Slow to import, and only an export needs it.

    # The base loaders keep every value as text, so an unquoted 00012345 is not read as octal.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return yaml.load(f"value:{value}", loader)["value"]
    except (yaml.YAMLError, RecursionError):
        return None


def _parts(value: str, marker: str) -> list[str]:
    start = _COLLECTION.match(value)
    return re.split(rf"\n{start[1]}{marker}", value)[1:] if start else []
