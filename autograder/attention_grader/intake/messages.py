"""What students are told about their upload."""

from pathlib import Path

from attention_grader.intake.models import RefusalError
from attention_grader.text import Catalogue

say = Catalogue(Path(__file__).with_name("messages.yaml"))


def unreadable(key: str, /, **values: object) -> RefusalError:
    return RefusalError("unreadable", say(key, **values))
