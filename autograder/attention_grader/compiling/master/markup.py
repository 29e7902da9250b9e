"""What a master adds to Otter's format: two languages, and fields that the build fills in.

None of the three forms uses braces, so Markdown, LaTeX and Python pass through untouched.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches

from attention_grader.text import LANGUAGES, Language

_SWITCH = re.compile(r"^[ \t]*<!--\s*(en|zh|both)\s*-->[ \t]*$", re.MULTILINE | re.IGNORECASE)
_WORDS = r"(?=\S)(?:(?!>>|<<(?:en|zh):).)+?"
_PAIR = re.compile(rf"<<en:\s*(?P<en>{_WORDS})\s*\|\s*zh:\s*(?P<zh>{_WORDS})\s*>>", re.DOTALL)
_HALF_A_PAIR = re.compile(r"<<(?:en|zh):.*")
_FIELD = re.compile(r"\bFILL\.(\w+)", re.ASCII)


class MarkupError(Exception):
    """Says what is wrong and the fix. The caller knows the place."""


def in_language(source: str, language: Language, needed: Collection[Language] = LANGUAGES) -> str:
    """`needed` are the course's languages, each of which must have its text."""
    source = _PAIR.sub(lambda pair: pair[language], _keep_parts(source, language, needed))
    if half := _HALF_A_PAIR.search(source):
        raise MarkupError(
            f"`{half[0][:40]}` lacks a translation. Write `<<en: English | zh: Chinese>>`."
        )
    return source


def fill(source: str, fields: Mapping[str, str]) -> str:
    def value(field: re.Match[str]) -> str:
        try:
            return fields[field[1]]
        except KeyError:
            nearest = get_close_matches(field[1], fields, n=1, cutoff=0)[0]
            raise MarkupError(
                f"there is no field {field[0]}. Did you mean FILL.{nearest}?"
            ) from None

    return _FIELD.sub(value, source)


def field_names(source: str) -> list[str]:
    return _FIELD.findall(source)


def keys_in_context(source: str, fields: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each `FILL.key_NAME`, as its name and its value with the words on either side."""
    for line in source.splitlines():
        parts = _FIELD.split(line.partition("  #")[0])
        for before, name, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            if name.startswith("key_") and len(f"{before}{after}".strip()) > 2:
                yield name.removeprefix("key_"), f"{before}{fields[name]}{after}".strip()


def _keep_parts(source: str, language: Language, needed: Collection[Language]) -> str:
    opening, *rest = _SWITCH.split(source)
    if not rest:
        return source
    parts = [("both", opening), *zip(map(str.lower, rest[::2]), rest[1::2], strict=True)]
    parts = [(audience, text.strip("\n")) for audience, text in parts if text.strip()]
    counts = {each: sum(audience == each for audience, _ in parts) for each in LANGUAGES}
    missing = min(needed, key=counts.__getitem__)
    if counts[missing] < max(counts.values()):
        raise MarkupError(
            f"a translation is missing. Add it under a line `<!-- {missing} -->`, "
            "or remove the markers to show one text in both notebooks."
        )
    return "\n\n".join(text for audience, text in parts if audience in (language, "both"))
