"""The report's catalogue, and numbers in words."""

from collections.abc import Collection
from pathlib import Path

from attention_grader.numerals import spans
from attention_grader.text import Catalogue, Text, listed

MESSAGES = Catalogue(Path(__file__).with_name("messages.yaml"))
_MOST_SPANS = 8


def numbered(noun: str, numbers: Collection[int]) -> Text:
    """`Variant 3`, `Variants 1–4, 9`, or `60 variants`. `noun` is a key of the catalogue."""
    parts = spans(numbers, "–")
    if len(parts) > _MOST_SPANS:
        return MESSAGES(f"{noun}_count", count=len(numbers))
    return MESSAGES(noun if len(numbers) == 1 else f"{noun}s", numbers=listed(parts))
