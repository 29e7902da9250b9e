"""The report's catalogue, and lists in words."""

from collections.abc import Collection
from pathlib import Path

from attention_grader.text import Catalogue, Text, spans

MESSAGES = Catalogue(Path(__file__).with_name("messages.yaml"))


def listed(parts: Collection[Text]) -> Text:
    return Text(en=", ".join(part.en for part in parts), zh="、".join(part.zh for part in parts))


def numbered(noun: str, numbers: Collection[int]) -> Text:
    """`Variant 3`, or `Variants 1–4, 9`. `noun` and its plural are keys of the catalogue."""
    parts = [Text(span, span) for span in spans(numbers, "–")]
    return MESSAGES(noun if len(numbers) == 1 else f"{noun}s", numbers=listed(parts))
