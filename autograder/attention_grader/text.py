"""Text in both languages, and its catalogues."""

import contextlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from importlib.util import cache_from_source, source_hash
from pathlib import Path
from typing import Literal

import msgspec

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("zh", "en")


class Text(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Plain text, never markup, unless the field that holds it says so."""

    en: str
    zh: str

    def __getitem__(self, language: Language) -> str:
        return self.en if language == "en" else self.zh


def join(*parts: Text) -> Text:
    """Sentences one after another, spaced as each language spaces them."""
    return Text(en=" ".join(part.en for part in parts), zh="".join(part.zh for part in parts))


def listed(parts: Iterable[Text | str], between: str = ", ") -> Text:
    """A list in each language. A string is the same in both, and `between` is for English."""
    texts = [Text(part, part) if isinstance(part, str) else part for part in parts]
    return Text(between.join(text.en for text in texts), "、".join(text.zh for text in texts))


def as_lines(parts: Iterable[Text]) -> Text | None:
    """Each distinct line of the parts once. None if there are no parts."""
    lines = dict.fromkeys(line for part in parts for line in lines_of(part))
    en, zh = ("\n".join(line[language] for line in lines) for language in ("en", "zh"))
    return Text(en, zh) if lines else None


def lines_of(text: Text) -> list[Text]:
    """A text whose languages differ in their number of lines stays whole."""
    en, zh = text.en.split("\n"), text.zh.split("\n")
    return list(map(Text, en, zh)) if len(en) == len(zh) else [text]


class Catalogue:
    """A YAML file of `key: {en: ..., zh: ...}` entries with `{name}` placeholders."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def entries(self) -> dict[str, Text]:
        """YAML is slow to import and parse, so a copy in JSON is kept beside Python's bytecode."""
        source = self.path.read_bytes()
        copy = Path(cache_from_source(self.path)).with_suffix(f".{source_hash(source).hex()}.json")
        with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
            return msgspec.json.decode(copy.read_bytes(), type=dict[str, Text])
        entries = msgspec.yaml.decode(source, type=dict[str, Text])
        with contextlib.suppress(OSError):
            # A copy that is cut short is no JSON, and is written again.
            copy.write_bytes(msgspec.json.encode(entries))
        return entries

    def __call__(self, key: str, /, **values: object) -> Text:
        return fill_in(self.entries[key], values)


def fill_in(entry: Text, values: Mapping[str, object]) -> Text:
    """Fill the `{name}` placeholders. A `Text` value is put in in the matching language."""

    def fill(language: Language) -> str:
        local = {k: v[language] if isinstance(v, Text) else v for k, v in values.items()}
        return entry[language].format_map(local)

    return Text(en=fill("en"), zh=fill("zh"))
