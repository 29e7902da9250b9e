"""Telling a student what happened while their notebook ran: which cell, why, and what to do."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from attention_grader.sandbox.calls import Failure
from attention_grader.sandbox.session import Session
from attention_grader.text import Catalogue, Text

say = Catalogue(Path(__file__).with_name("messages.yaml"))

_SHOWN = 12
_CHARS = 200
_STRING_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|#.*""")
_WIDE_CHARACTER = re.compile(r"[^\w\x00-\x7f]")


def run_notes(session: Session, answer_names: Iterable[str]) -> Iterator[Text]:
    failures = list(dict.fromkeys(map(_failure_note, session.failures)))
    yield from failures[:_SHOWN]
    if len(failures) > _SHOWN:
        yield say("more-failures", count=len(failures) - _SHOWN)
    for cell in session.noisy_cells[:_SHOWN]:
        yield say("noisy", cell=cell)
    reassigned: dict[int, list[str]] = {}
    for name in answer_names:
        if len(cells := session.assigning_cells(name)) > 1:
            reassigned.setdefault(cells[-1], []).append(f"`{name}`")
    for cell, names in reassigned.items():
        yield say("reassigned", names=", ".join(names), cell=cell)
    if session.gave_up or session.ran_essentials_only:
        yield say("gave-up" if session.gave_up else "hurried")


def was_stopped(session: Session) -> bool:
    stopped_cell = any(failure.kind != "raised" for failure in session.failures)
    return stopped_cell or session.gave_up or session.a_call_was_stopped


def _failure_note(failure: Failure) -> Text:
    # From the line, since Python 3.10 blames the number before it: "invalid decimal literal".
    wide = _WIDE_CHARACTER.search(_STRING_OR_COMMENT.sub("", failure.line))
    if failure.kind in ("timeout", "memory", "too-large", "crashed"):
        key: str = failure.kind
    elif "SyntaxError" in failure.bases:
        key = (
            "wide-character" if wide else "f-string" if "f-string" in failure.message else "syntax"
        )
    elif failure.missing_name:
        key = "undefined"
    else:
        key = "no-module" if "ModuleNotFoundError" in failure.bases else "raised"
    return say(
        key,
        cell=failure.cell,
        line=failure.line[:_CHARS],
        exception=failure.exception[:_CHARS],
        message=failure.message[:_CHARS].rstrip("."),
        name=failure.missing_name[:_CHARS],
        character=wide and f"“{wide[0]}” (U+{ord(wide[0]):04X})",
    )
