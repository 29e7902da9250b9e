"""What the build itself writes for students."""

from pathlib import Path

from attention_grader.text import Catalogue

MESSAGES = Catalogue(Path(__file__).with_name("messages.yaml"))
