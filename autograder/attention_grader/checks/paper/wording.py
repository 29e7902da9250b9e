"""What students read about their paper answers."""

from collections.abc import Iterable
from pathlib import Path

from attention_grader.scoring.findings import Exhibit
from attention_grader.text import Catalogue, Text

say = Catalogue(Path(__file__).with_name("messages.yaml"))

# `Mistake.rank` for a cause that was recognised, one that is only likely, and an unknown one.
NAMED, LIKELY, UNEXPLAINED = 0, 1, 2


def listed(words: Iterable[str]) -> Text:
    words = list(words)
    return Text(en=", ".join(words), zh="、".join(words))


def side_by_side(name: str, yours: str, right: str) -> tuple[Exhibit, Exhibit]:
    return Exhibit(say("yours", name=name), yours), Exhibit(say("right", name=name), right)
