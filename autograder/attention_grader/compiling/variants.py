"""One variant's given values, items and keys: drawing them, and how the notebooks print them."""

import contextlib
import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import msgspec

from attention_grader.compiling.history.memory import KeptPaper
from attention_grader.compiling.master.fields import packed
from attention_grader.compiling.quiz.bank import Bank, read_bank
from attention_grader.compiling.quiz.drawing import draw_as_format_1, draw_item
from attention_grader.compiling.quiz.keeping import kept_item
from attention_grader.compiling.sources.code import read_sources, running
from attention_grader.compiling.sources.messages import read_messages
from attention_grader.compiling.sources.rubric_files import yaml_files_of
from attention_grader.errors import Problems, UserError
from attention_grader.intake.packed_checks import NO_CHECKS
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.draw import Draw
from attention_grader.judging.given import as_given, plain, stored
from attention_grader.judging.loading import ENTRY, CourseModules
from attention_grader.judging.quiz import QuizItem
from attention_grader.judging.wording import Wording
from attention_grader.text import Language, Text

_KEY_DECIMALS = 4
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]#|~]")
_REDRAW = "If it was never handed out, add --redraw."
# Jupyter looks for maths and HTML before it reads backslash escapes.
_INERT = str.maketrans({"&": "&amp;", "<": "&lt;", "$": "<span>$</span>"})


@dataclass(frozen=True)
class Remembered:
    """What a build takes over from earlier ones."""

    seed: str = ""
    # By variant.
    papers: Mapping[int, KeptPaper] = field(default_factory=dict)
    # Variants that were built when papers were not remembered.
    of_format_1: Collection[int] = ()
    # Whether a later sitting has been built.
    is_past: bool = False
    # The items of every paper so far.
    asked: Sequence[QuizItem] = ()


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
    # Where it stays as it was built, though the course has changed. For the instructor.
    kept_as_built: Sequence[str] = ()

    @property
    def paper(self) -> KeptPaper:
        return KeptPaper(self.draw, self.given, self.items)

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
    return stored(chapter.given(Draw(str(number), secret if number else b""), number), "given")


def draw_variant(
    chapter: Chapter, bank: Bank, number: int, secret: bytes, kept: Remembered | None = None
) -> Variant:
    """A variant that was built before keeps all that was drawn for it."""
    kept = kept or Remembered()
    paper, notes = kept.papers.get(number), []
    items, problems = {}, Problems()
    for name in bank.questions:
        with problems.noting():
            asked = paper and paper.items.get(name)
            if number in kept.of_format_1:
                asked = draw_as_format_1(bank, name, number, secret)
            asked = asked or draw_item(chapter, bank, name, number, secret)
            items[name], is_as_in_bank = kept_item(asked, bank, is_past=kept.is_past)
            if not is_as_in_bank:
                notes.append(f"{asked.id} stays as it was asked, though the bank has changed it.")
            elif paper and not number and asked.id != draw_item(chapter, bank, name, 0, b"").id:
                notes.append(f"{name} stays {asked.id}, though that is no longer its first item.")
    problems.stop_if_any()
    with running(ENTRY):
        given = drawn = draw_given(chapter, number, secret)
        if paper and (given := _kept_given(paper.given, drawn, number)) != drawn:
            notes.append("the given values stay as they were, though the course now draws others.")
        keys = {name: item.key for name, item in items.items()} | chapter.keys(as_given(given))
        values = given | plain(chapter.fields(as_given(given)))
    draw = paper.draw if paper else _name_of_draw(given, items, bank)
    return Variant(number, given, items, keys, values, draw, [f"{n} {_REDRAW}" for n in notes])


@contextlib.contextmanager
def naming_variant(number: int) -> Iterator[None]:
    """For a mistake that the first variant of a build does not have."""
    try:
        yield
    except UserError as error:
        raise UserError(f"In variant {number}: {error}") from None


def preview(course: Path = Path("..")) -> SimpleNamespace:
    """Variant 0's fields as Python values, with which the master itself runs in Jupyter.

    Instructors' masters import it from this module, so it must stay here.
    """
    chapter = CourseModules(read_sources(course, "solutions")).chapter()
    files = yaml_files_of(course)
    say = Wording(read_messages(files))
    bank = read_bank(files, None).with_computed(chapter.computed_items(), say)
    variant = draw_variant(chapter, bank, 0, b"")
    set_up = {"public_tests": packed({}), "public_checks": NO_CHECKS}
    return SimpleNamespace(**variant.values, **variant._answer_fields(), **set_up)


def _kept_given(old: Any, new: Any, number: int) -> Any:
    """The values that were handed out, and any that the course has gained since."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return old
    if gone := [name for name in old if name not in new]:
        raise UserError(
            f"Variant {number} was built with the given value `{gone[0]}`, which {ENTRY} no longer "
            f"draws, so its paper cannot be kept. Restore that. {_REDRAW}"
        )
    return {k: _kept_given(old[k], v, number) if k in old else v for k, v in new.items()}


def _name_of_draw(given: Mapping[str, Any], items: Mapping[str, QuizItem], bank: Bank) -> str:
    """Students see it, so an option is known by its place or text, never by being the right one."""
    orders: list[object] = []
    for name, item in items.items():
        if item.numbers is None:
            written = next(each for each in bank.questions[name] if each.id == item.id)
            orders.append((name, item.id, [written.options.index(each) for each in item.options]))
        else:
            orders.append((name, item.id, item.prompt, [each.text for each in item.options]))
    return hashlib.sha256(msgspec.json.encode((*given.values(), orders))).hexdigest()[:6]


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
