"""Text in both languages, its catalogues, and numbers and times as text."""

import contextlib
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from importlib.util import cache_from_source, source_hash
from itertools import groupby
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


def figure(points: Fraction | Decimal | float | None) -> str:
    """Points to six digits, as they are typed; a dash for points that are not known."""
    return "–" if points is None else f"{float(points):g}"


def rounded(points: Fraction | Decimal | float | None) -> str:
    """Points as a person reads them: 2.17 for thirds, but 0.125 and 0.0625 as they are.

    Rounding never gives a multiple of 0.05, so 7.997 cannot pass for a pass mark of 8.
    """
    if points is None or math.isclose(number := float(points), round(number * 2000) / 2000):
        return figure(points)
    shorter = (round(number, places) for places in range(2, 6))
    return figure(next((n for n in shorter if not math.isclose(n * 20, round(n * 20))), number))


def moment(time: datetime) -> str:
    """2026-10-16 23:59+08:00, without the zone where none is known."""
    return time.isoformat(sep=" ", timespec="minutes")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def spans(numbers: Iterable[int], dash: str = "-") -> list[str]:
    """`1-4` and `9`."""
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    ends = ([number for _, number in run] for _, run in runs)
    return [f"{first}{dash}{rest[-1]}" if rest else str(first) for first, *rest in ends]


def number_list(numbers: Iterable[int]) -> str:
    """`1-4,9`, as `--variant` takes them."""
    return ",".join(spans(numbers))


def numbered(noun: str, numbers: Collection[int]) -> str:
    """`variant 3`, or `variants 1-4,9`."""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {number_list(numbers)}"


def headed(heading: str, entries: Sequence[str]) -> list[str]:
    """Lines to print: the heading with a count, and the entries indented below it."""
    return [f"{heading}: {len(entries)}", *(f"  {entry}" for entry in entries)]


def for_terminal(text: str) -> str:
    """Names come from students and sheets, and must not steer the terminal."""
    if text.isprintable():
        return text
    return "".join(
        each if each.isprintable() or each == "\n" else " " if each.isspace() else "?"
        for each in text
    )


def tell(*lines: str) -> bool:
    """Print at once. False if nobody reads any more, as after `| head`, which stops no command."""
    try:
        print("".join(f"{for_terminal(line)}\n" for line in lines), end="", flush=True)
    except BrokenPipeError:
        return False
    return True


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
