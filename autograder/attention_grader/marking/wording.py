"""What students and markers read, in both languages."""

import re
from pathlib import Path

from attention_grader.intake.written import replace_pictures
from attention_grader.text import Catalogue

MESSAGES = Catalogue(Path(__file__).with_name("messages.yaml"))
PAGE_WORDS = Catalogue(Path(__file__).parent / "page" / "messages.yaml")

_WEB_ADDRESS = re.compile(r"https?://[^\s\"'<>()]+")


def without_pictures(text: str) -> str:
    """Each picture as a notice in both languages, with its address if it is on the web."""

    def notice(picture: str) -> str:
        words = MESSAGES("picture")
        return " ".join([f"[{words.en} / {words.zh}]", *_WEB_ADDRESS.findall(picture)[:1]])

    return replace_pictures(text, notice)
