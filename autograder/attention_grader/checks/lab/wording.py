"""The lab's catalogue, and its words for a call that gave no value."""

from pathlib import Path

from attention_grader.sandbox.calls import Failure, Student
from attention_grader.text import Catalogue, Text, join

say = Catalogue(Path(__file__).with_name("messages.yaml"))
MESSAGE_CHARS = 300


def error_text(failure: Failure) -> str:
    """The exception as Python ends a traceback, after the line that raised it."""
    return f"{failure.line.strip()[:MESSAGE_CHARS]}\n{_error(failure)}".lstrip()


def _error(failure: Failure) -> str:
    parts = failure.exception or failure.kind, failure.message.strip()
    return ": ".join(filter(None, parts))[:MESSAGE_CHARS]


def describe(name: str, failure: Failure) -> Text:
    """A sentence on why a call of `name` failed."""
    if failure.kind != "raised":
        return say(f"failure.{failure.kind}", name=name)
    return join(say("failure.raised", name=name, error=_error(failure)), *whereabouts(failure))


def describe_missing(student: Student, name: str) -> Text:
    failure = student.why_missing(name)
    if failure is None:
        return say("missing.name", name=name)
    return join(say("missing.failed", name=name, error=_error(failure)), *whereabouts(failure))


def whereabouts(failure: Failure) -> list[Text]:
    sentences = []
    if failure.cell is not None:
        sentences.append(say("failure.cell", cell=failure.cell))
    if failure.missing_name:
        sentences.append(say("missing.name", name=failure.missing_name))
    return sentences
