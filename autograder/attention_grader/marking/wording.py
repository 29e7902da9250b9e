"""What students and markers read, in both languages."""

from pathlib import Path

from attention_grader.text import Catalogue

MESSAGES = Catalogue(Path(__file__).with_name("messages.yaml"))
PAGE_WORDS = Catalogue(Path(__file__).parent / "page" / "messages.yaml")
