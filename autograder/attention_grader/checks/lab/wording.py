"""The lab's catalogue, and its words for a call that gave no value."""

from pathlib import Path

from attention_grader.sandbox.calls import Failure, Student
from attention_grader.text import Catalogue, Text, join

say = Catalogue(Path(__file__).with_name("messages.yaml"))
MESSAGE_CHARS = 300


def error_text(failure: Failure) -> str:
    """The exception as Python ends a traceback, after the line that raised it."""
    error = ": ".join(part for part in (failure.exception or failure.kind, failure.message) if part)
    return "\n".join(line[:MESSAGE_CHARS] for line in (failure.line.strip(), error) if line)


def describe(name: str, failure: Failure) -> Text:
    """A sentence on why a call of `name` failed."""
    if failure.kind != "raised":
        return say(f"failure.{failure.kind}", name=name)
    error = failure.message[:MESSAGE_CHARS].strip()
    text = say("failure.raised", name=name, error=f"{failure.exception} {error}".strip())
    return join(text, *_whereabouts(failure))


def describe_missing(student: Student, name: str) -> Text:
    failure = student.why_missing(name)
    if failure is None:
        return say("missing.name", name=name)
    error = error_text(failure).rpartition("\n")[2]
    return join(say("missing.failed", name=name, error=error), *_whereabouts(failure))


def _whereabouts(failure: Failure) -> list[Text]:
    sentences = []
    if failure.cell is not None:
        sentences.append(say("failure.cell", cell=failure.cell))
    if failure.missing_name:
        sentences.append(say("missing.name", name=failure.missing_name))
    return sentences
