"""What students and markers read, in both languages."""

import re
from pathlib import Path

from attention_grader.scoring.answer_text import figure_names
from attention_grader.text import Catalogue

MESSAGES = Catalogue(Path(__file__).with_name("messages.yaml"))
PAGE_WORDS = Catalogue(Path(__file__).parent / "page" / "messages.yaml")

_WEB_ADDRESS = re.compile(r"https?://[^\s\"'<>()]+")


def picture_notice(picture: str) -> str:
    """What stands in its place, in both languages, with its address if it is on the web."""
    words = MESSAGES("figure" if figure_names(picture) else "picture")
    return " ".join([f"[{words.en} / {words.zh}]", *_WEB_ADDRESS.findall(picture)[:1]])
