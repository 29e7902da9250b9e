"""One variant's given values, items and keys: drawing them, and how the notebooks print them."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import msgspec
import numpy as np

from attention_grader.compiling.bank import Bank, draw_items, read_bank
from attention_grader.compiling.course_code import read_sources, running
from attention_grader.compiling.fields import packed
from attention_grader.compiling.rubric_files import yaml_files_of
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.draw import Draw
from attention_grader.judging.judge import as_given
from attention_grader.judging.loading import ENTRY, CourseModules
from attention_grader.judging.quiz import QuizItem
from attention_grader.text import Language, Text

_KEY_DECIMALS = 4
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]#|~]")
# Jupyter looks for maths and HTML before it reads backslash escapes.
_INERT = str.maketrans({"&": "&amp;", "<": "&lt;", "$": "<span>$</span>"})


@dataclass(frozen=True)
class Variant:
    number: int
    # As plain data, for the zip.
    given: dict[str, Any]
    items: dict[str, QuizItem]
    # The right answer to each item, shape and step.
    keys: dict[str, Any]
    # The given values, and the course's further fields.
    values: dict[str, Any]
    # Six hex digits for the stamp. They name what a student can see; rewording changes nothing.
    draw: str

    def fields(self, language: Language) -> dict[str, str]:
        """The master's `FILL.name` fields that depend on the variant."""
        values = {k: v[language] if isinstance(v, Text) else v for k, v in self.values.items()}
        return {
            **{name: v if isinstance(v, str) else _source(v) for name, v in values.items()},
            **{name: _markdown(item, language) for name, item in self.items.items()},
            **{name: _source(key, _KEY_DECIMALS) for name, key in self._answer_fields().items()},
        }

    def giveaways(self) -> Iterator[tuple[str, str]]:
        """An answer's name, and text by which a student would recognise its key."""
        for name, key in self.keys.items():
            source = _source(key, _KEY_DECIMALS)
            yield name, f"{name} = {source}"
            # These are recognisable without their name. Small whole numbers and letters are not.
            if isinstance(key, dict) or len(set(re.findall(r"\d\.\d{3}", source))) > 1:
                yield name, source

    def _answer_fields(self) -> dict[str, Any]:
        letters = {f"letters_{name}": list(item.lettered) for name, item in self.items.items()}
        return letters | {f"key_{name}": key for name, key in self.keys.items()}


def draw_given(chapter: Chapter, number: int, secret: bytes) -> dict[str, Any]:
    """Variant 0 is open to all. Any other depends on the secret."""
    given = chapter.given(Draw(str(number), secret if number else b""), number)
    if not isinstance(given, Mapping):
        raise TypeError("`given` must return a dict of values")
    stored: dict[str, Any] = json.loads(json.dumps(_plain(given), allow_nan=False))
    return stored


def draw_variant(chapter: Chapter, bank: Bank, number: int, secret: bytes) -> Variant:
    items = draw_items(bank, number, secret, chapter.fixed_items)
    with running(ENTRY):
        given = draw_given(chapter, number, secret)
        if given != draw_given(chapter, number, secret):
            raise ValueError("`given` differs each time. Take every random choice from `draw`")
        keys = {name: item.key for name, item in items.items()} | chapter.keys(as_given(given))
        values = given | _plain(chapter.fields(as_given(given)))
    # An option is known by its place in the bank, and never by being the right one.
    orders = []
    for name, item in items.items():
        written = next(each for each in bank.questions[name] if each.id == item.id)
        orders.append((name, item.id, [written.options.index(shown) for shown in item.options]))
    draw = hashlib.sha256(msgspec.json.encode((*given.values(), orders))).hexdigest()[:6]
    return Variant(number, given, items, keys, values, draw)


def preview(course: Path = Path("..")) -> SimpleNamespace:
    """Variant 0's fields as Python values, with which the master itself runs in Jupyter."""
    chapter = CourseModules(read_sources(course, "solutions")).chapter()
    variant = draw_variant(chapter, read_bank(yaml_files_of(course), None), 0, b"")
    return SimpleNamespace(**variant.values, **variant._answer_fields(), public_tests=packed({}))


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _source(value: object, decimals: int | None = None) -> str:
    """A value as a student would type it."""
    match value:
        case float() if decimals:
            return f"{round(value, decimals):.10g}".replace("inf", "np.inf")
        case dict():
            entries = (f"{name}={_source(part, decimals)}" for name, part in value.items())
            return (
                f"dict({', '.join(entries)})" if all(map(str.isidentifier, value)) else str(value)
            )
        case list():
            return f"[{', '.join(_source(part, decimals) for part in value)}]"
        case str():
            return json.dumps(value, ensure_ascii=False)
    return repr(value)


def _markdown(item: QuizItem, language: Language) -> str:
    options = (
        f"- **{letter}.** {_escape(option.text[language])}"
        for letter, option in item.lettered.items()
    )
    return "\n".join((_escape(item.prompt[language]), "", *options))


def _escape(text: str) -> str:
    """The bank holds plain text. Jupyter reads `\\[` as maths, so signs become entities."""
    return _MARKDOWN_SIGN.sub(lambda sign: f"&#{ord(sign[0])};", text.translate(_INERT))
