"""The line that says which assignment, variant and language a notebook was built as.

The build writes it into several cells, so that it outlives stripped metadata and deleted cells.
"""

import re
from typing import NamedTuple, cast

from attention_grader.intake.models import Paper
from attention_grader.text import Language

_PATTERN = re.compile(r"\[([\w.-]{1,64}) variant (\d{1,9}) ([0-9a-f]{6}) (en|zh)\]")


class Stamp(NamedTuple):
    name: str
    variant: int
    draw: str
    language: Language

    @property
    def paper(self) -> Paper:
        return Paper(self.variant, self.draw)

    def __str__(self) -> str:
        return f"[{self.name} variant {self.variant} {self.draw} {self.language}]"


def find_stamps(source: str) -> list[Stamp]:
    return [
        Stamp(name, int(variant), draw, cast(Language, language))
        for name, variant, draw, language in _PATTERN.findall(source)
    ]
