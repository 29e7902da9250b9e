"""The quiz bank: its fixed and computed items, and what was ruled on them after an exam."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Literal

from msgspec import Struct

from attention_grader.compiling.course import BANK, REMEDIATION
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.errors import refuse
from attention_grader.judging.computed import ComputedItem
from attention_grader.judging.quiz import QuizItem, QuizOption
from attention_grader.judging.wording import Wording
from attention_grader.text import LANGUAGES, Text

_Fault = tuple[str, str]


class _Option(Struct, frozen=True):
    text: Text | None = None
    explanation: Text | None = None
    family: str | None = None
    misconception: str = ""
    also_accept: bool | None = None


class _Entry(Struct, frozen=True):
    """A fixed item; or, without its wording, what is said of an item that is defined elsewhere."""

    id: str
    prompt: Text | None = None
    options: tuple[_Option, ...] = ()
    pinned: bool = False
    void: bool | None = None

    @property
    def is_fixed(self) -> bool:
        return bool(self.prompt or any(each.text or each.explanation for each in self.options))


class _File(Struct, frozen=True):
    format: Literal[1]
    questions: dict[str, tuple[_Entry, ...]]


@dataclass(frozen=True)
class Ruling:
    """What an instructor decided after an exam. False takes a decision back; None says nothing."""

    void: bool | None = None
    # By a fixed option's text, or a computed one's misconception.
    accepted: Mapping[Text | str, bool] = field(default_factory=dict)

    @property
    def is_in_force(self) -> bool:
        return bool(self.void) or any(self.accepted.values())

    def accepts(self, option: QuizOption) -> bool | None:
        return self.accepted.get(option.misconception or option.text)


@dataclass(frozen=True)
class Bank:
    # The fixed items for each answer name. Variant 0 asks the first.
    questions: dict[str, tuple[QuizItem, ...]] = field(default_factory=dict)
    # The rest is by the item's id.
    pinned: Collection[str] = ()
    rulings: Mapping[str, Ruling] = field(default_factory=dict)
    # The field of each entry that has no wording.
    mentions: Mapping[str, str] = field(default_factory=dict)
    computed: Mapping[str, ComputedItem] = field(default_factory=dict)
    # For the computed items.
    say: Wording = field(default_factory=lambda: Wording({}))

    def ruling(self, item: str) -> Ruling:
        return self.rulings.get(item) or Ruling()

    def with_computed(self, items: Iterable[ComputedItem], say: Wording) -> "Bank":
        questions, computed = dict(self.questions), {}
        taken = {item.id for fixed in questions.values() for item in fixed}
        for item in items:
            if not isinstance(item, ComputedItem):
                raise TypeError("`computed_items` must return a list of `ComputedItem`")
            if item.id in computed or item.id in taken:
                raise ValueError(f"two quiz items have the id `{item.id}`")
            computed[item.id] = item
            questions.setdefault(item.question, ())
        return replace(self, questions=questions, computed=computed, say=say)


def read_bank(files: YamlFiles, families: Collection[str] | None) -> Bank:
    """`families` is None if the rubric could not be read."""
    if not files.exists(BANK):
        return Bank()
    lists = files.read(BANK, _File).questions
    entries = {
        f"questions.{name}[{position}]": entry
        for name, listed in lists.items()
        for position, entry in enumerate(listed)
    }
    faults = [(f"questions.{n}", "it has no items. Add one.") for n in lists if not lists[n]]
    faults += _repeated_ids({place: entry.id for place, entry in entries.items()})
    for place, entry in entries.items():
        faults += ((place + inner, problem) for inner, problem in _entry_faults(entry, families))
    refuse(files.error(BANK, *fault) for fault in faults)
    return Bank(
        {name: tuple(_item(e) for e in listed if e.is_fixed) for name, listed in lists.items()},
        {entry.id for entry in entries.values() if entry.pinned},
        {entry.id: _ruling(entry) for entry in entries.values()},
        {entry.id: place for place, entry in entries.items() if not entry.is_fixed},
    )


def mention_faults(bank: Bank, asked: Iterable[QuizItem]) -> Iterator[_Fault]:
    """An entry without wording must be about a computed item, or one that was `asked`."""
    known = {item.id: set(item.wrong) for item in bank.computed.values()}
    for item in asked:
        known.setdefault(item.id, set()).update(each.misconception for each in item.options)
    for item_id, place in bank.mentions.items():
        if item_id not in known:
            yield (
                place,
                f"`{item_id}` has no `prompt`, and is none of the computed items "
                f"({', '.join(bank.computed) or 'there are none'}). Add it, or correct the id.",
            )
            continue
        for name in (key for key in bank.ruling(item_id).accepted if key not in known[item_id]):
            listed = ", ".join(sorted(filter(None, known[item_id]))) or "none"
            yield (
                f"{place}.options",
                f"`{item_id}` has no misconception `{name}`. It has: {listed}.",
            )


def item_faults(
    lists: Iterable[tuple[str, Sequence[QuizItem]]], families: Collection[str] | None
) -> Iterator[_Fault]:
    """Each unusable field of these lists of items, and what is wrong with it."""
    placed = {f"{name}[{at}]": item for name, items in lists for at, item in enumerate(items)}
    yield from _repeated_ids({place: item.id for place, item in placed.items()})
    for place, item in placed.items():
        yield from ((place + inner, problem) for inner, problem in _option_faults(item, families))


def _item(entry: _Entry) -> QuizItem:
    assert entry.prompt
    options = (
        QuizOption(o.text, o.explanation, o.family)
        for o in entry.options
        if o.text and o.explanation
    )
    return QuizItem(entry.id, entry.prompt, (*options,))


def _ruling(entry: _Entry) -> Ruling:
    accepted = {
        option.text or option.misconception: option.also_accept
        for option in entry.options
        if option.also_accept is not None
    }
    return Ruling(entry.void, accepted)


def _repeated_ids(ids: Mapping[str, str]) -> Iterator[_Fault]:
    seen = set()
    for place, item_id in ids.items():
        if item_id in seen:
            yield f"{place}.id", f"`{item_id}` is used twice. Rename one."
        seen.add(item_id)


def _entry_faults(entry: _Entry, families: Collection[str] | None) -> Iterator[_Fault]:
    options = {f".options[{at}]": option for at, option in enumerate(entry.options)}
    if not entry.is_fixed:
        for place in (place for place, option in options.items() if not option.misconception):
            yield place, "`misconception` is missing. Add it, to say which option is meant."
        return
    missing = [("", "prompt")] * (entry.prompt is None) + [
        (place, name)
        for place, option in options.items()
        for name in ("text", "explanation")
        if getattr(option, name) is None
    ]
    yield from ((place, f"`{name}` is missing. Add it.") for place, name in missing)
    if not missing:
        yield from _option_faults(_item(entry), families)
    for place, option in options.items():
        if option.also_accept and option.family is None:
            yield place, "this is the right option. Put `also_accept` on one that has a `family`."
        if option.misconception:
            yield place, "only a computed item's options have a `misconception`. Remove it."


def _option_faults(item: QuizItem, families: Collection[str] | None) -> Iterator[_Fault]:
    options = item.options
    if not 2 <= len(options) <= len(ascii_uppercase):
        yield ".options", f"there are {len(options)}. Give 2 to {len(ascii_uppercase)}."
    if (right := sum(option.family is None for option in options)) != 1:
        yield ".options", f"{right} have no `family`. Give one to all but the right option."
    if any(len({option.text[each] for option in options}) < len(options) for each in LANGUAGES):
        yield ".options", "two have the same `text`. Reword one."
    for index, option in enumerate(options):
        if families is not None and option.family is not None and option.family not in families:
            problem = f"{REMEDIATION} has no family `{option.family}`. Correct it or add it."
            yield f".options[{index}].family", problem
