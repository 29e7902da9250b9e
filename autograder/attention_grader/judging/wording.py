"""What students read about their answers: causes, and the words for a call that gave no value."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from attention_grader.judging.slips import Slips, error_line
from attention_grader.phrases import Phrase
from attention_grader.sandbox.calls import Failure, Student
from attention_grader.sandbox.launch import SandboxError
from attention_grader.scoring.findings import UNKNOWN_FAMILY, Exhibit, Mistake, Rank
from attention_grader.text import LANGUAGES, Catalogue, Text, as_lines, fill_in, listed

T = TypeVar("T")
U = TypeVar("U")

DEFAULTS = Catalogue(Path(__file__).with_name("messages.yaml"))
_MESSAGE_CHARS = 300


@dataclass(frozen=True)
class Cause:
    """Why an answer is wrong."""

    # The key of its message: the family, a full stop, and the particular mistake.
    key: str
    # For a function: the observation that shows it.
    seen: Any = None
    # For the message's placeholders. A `Cause` among them stands for its own message.
    values: Mapping[str, object] = field(default_factory=dict)
    # Whether another observation shows this very cause. By default, the same symptom does.
    shows: Callable[[Any], bool] | None = None
    # False for a guess, which is listed after the causes that were recognised.
    certain: bool = True

    @property
    def family(self) -> str:
        return self.key.partition(".")[0]

    def as_mistake(self, message: Text, exhibits: Iterable[Exhibit] = ()) -> Mistake:
        known = Rank.NAMED if self.certain else Rank.LIKELY
        rank = Rank.UNKNOWN if self.family == UNKNOWN_FAMILY else known
        return Mistake(self.family, message, tuple(exhibits), rank)


class Wording:
    """The engine's messages, with a course's own added and in place of those of the same key."""

    def __init__(self, own: Mapping[str, Text]) -> None:
        self.entries = {**DEFAULTS.entries, **own}
        self.of = {each: {k: text[each] for k, text in self.entries.items()} for each in LANGUAGES}
        self._without_values = cache(lambda key: fill_in(self.entries[key], {}))

    def __call__(self, key: str, /, **values: object) -> Text:
        if not values:
            return self._without_values(key)
        filled = {k: self.cause(v) if isinstance(v, Cause) else v for k, v in values.items()}
        return fill_in(self.entries[key], filled)

    def cause(self, cause: Cause, /, **values: object) -> Text:
        return self(cause.key, **{**values, **cause.values})

    def from_hook(self, hook: Callable[..., Cause | None] | None, *args: object) -> Cause | None:
        """The hook's cause, provided that it can be put into words."""
        cause = or_else(lambda: hook(*args), None) if hook else None
        return cause if cause and or_else(lambda: self.cause(cause), None) else None

    def optional(self, key: str) -> Text | None:
        return self(key) if key in self.entries else None

    def title(self, name: str) -> Text:
        return self.optional(f"title.{name}") or Text(name, name)

    def phrase(self, phrase: Phrase) -> Text:
        return Text(en=phrase.worded(self.of["en"]), zh=phrase.worded(self.of["zh"]))

    def lines(self, phrases: Iterable[Phrase]) -> Text | None:
        """A `form_problem`, with a line for each."""
        return as_lines(map(self.phrase, phrases))

    def missing(self, student: Student, name: str) -> Text:
        """Why an answer has no value."""
        return self.phrase(Slips(student).of_name(name))

    def shared_mistake(self, cause: Cause, shown: Mapping[str, tuple[str, str]]) -> Mistake:
        """One mistake for all the answers with this cause, each shown beside its key."""
        exhibits = (
            Exhibit(self(label, name=name), value)
            for name, pair in shown.items()
            for label, value in zip(("yours", "right"), pair, strict=True)
        )
        return cause.as_mistake(self("at", names=listed(shown), cause=cause), exhibits)


def or_else(hook: Callable[[], T], otherwise: U) -> T | U:
    """Run a course's hook. An answer that its author did not foresee is no fault of the grader."""
    try:
        return hook()
    except SandboxError:
        raise
    except Exception:
        return otherwise


def error_text(failure: Failure) -> str:
    """The exception, after the line that raised it."""
    return f"{failure.line.strip()[:_MESSAGE_CHARS]}\n{error_line(failure)}".lstrip()
