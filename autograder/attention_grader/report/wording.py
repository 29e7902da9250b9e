"""The report's catalogue, and lists in words."""

from collections.abc import Collection, Iterable
from itertools import groupby
from pathlib import Path

from attention_grader.text import Catalogue, Text

MESSAGES = Catalogue(Path(__file__).with_name("messages.yaml"))


def listed(parts: Collection[Text]) -> Text:
    return Text(en=", ".join(part.en for part in parts), zh="、".join(part.zh for part in parts))


def numbered(noun: str, numbers: Iterable[int]) -> Text:
    """`Variant 3`, or `Variants 1–4, 9`. `noun` and its plural are keys of the catalogue."""
    ordered = sorted(numbers)
    spans = []
    for _, pairs in groupby(enumerate(ordered), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in pairs)
        span = f"{first}–{rest[-1]}" if rest else str(first)
        spans.append(Text(span, span))
    return MESSAGES(noun if len(ordered) == 1 else f"{noun}s", numbers=listed(spans))
