"""What the engine says to students."""

from pathlib import Path

from attention_grader.text import Catalogue

say = Catalogue(Path(__file__).with_suffix(".yaml"))
