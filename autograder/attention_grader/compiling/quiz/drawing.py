"""The quiz items that a new variant asks, and the proof that each computed one can be asked."""

from collections.abc import Collection, Iterator
from string import ascii_uppercase

from msgspec.structs import replace

from attention_grader.compiling.course import BANK, REMEDIATION
from attention_grader.compiling.quiz.bank import Bank
from attention_grader.compiling.sources.code import running
from attention_grader.compiling.sources.messages import MESSAGES_FILE
from attention_grader.errors import Problems, UserError
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.computed import ComputedItem
from attention_grader.judging.draw import Draw
from attention_grader.judging.loading import ENTRY
from attention_grader.judging.quiz import QuizItem

# Even a key that is one of two values is the same in so many draws only once in 2,000 items.
_DRAWS_TRIED = 12


def draw_item(chapter: Chapter, bank: Bank, name: str, variant: int, secret: bytes) -> QuizItem:
    fixed = bank.questions[name]
    computed = [item for item in bank.computed.values() if item.question == name]
    if variant == 0 and fixed:
        return fixed[0]
    if variant == 0 and computed:
        return _asked(computed[0], bank, variant, b"")
    everything: list[QuizItem | ComputedItem] = [*fixed, *computed]
    usable = [item for item in everything if not bank.ruling(item.id).is_in_force]
    known = {*chapter.published_items, *(item.id for item in fixed[:1])}
    pool = (
        [item for item in usable if item.id in bank.pinned]
        or [item for item in usable if item.id not in known]
        or (usable if name in chapter.fixed_items else [])
    )
    if not pool:
        raise UserError(
            _nothing_to_ask(name, variant, [i.id for i in everything if i not in usable])
        )
    return _in_turn(pool, bank, name, variant, secret)


def draw_as_format_1(bank: Bank, name: str, variant: int, secret: bytes) -> QuizItem | None:
    """What a variant asked while the course folder remembered its number, but not its paper."""
    fixed = bank.questions[name]
    if not (fixed and variant):
        return None
    return _in_turn([*fixed[1:]] or [*fixed], bank, name, variant, secret)


def prove_computed(bank: Bank, families: Collection[str] | None, problems: Problems) -> None:
    """Every one, asked or not, so that a mistake does not wait for the night before a retake."""
    for item in bank.computed.values():
        faults = [*_declaration_faults(item, bank, families)]
        with problems.noting(), running(f"the computed item {item.id}"):
            faults = faults or [*_drawing_faults(item, bank)]
        problems.add(*(f"{ENTRY}: the computed item {item.id} {fault}" for fault in faults))


def _in_turn(
    pool: list[QuizItem | ComputedItem], bank: Bank, name: str, variant: int, secret: bytes
) -> QuizItem:
    # Taking the items in turn keeps one retake from repeating the one before it.
    item = Draw(f"items/{name}", secret).shuffled(pool)[variant % len(pool)]
    if isinstance(item, ComputedItem):
        return _asked(item, bank, variant, secret)
    options = Draw(f"options/{name}/{variant}", secret).shuffled(item.options)
    return replace(item, options=tuple(options))


def _asked(item: ComputedItem, bank: Bank, variant: int, secret: bytes) -> QuizItem:
    with running(f"the computed item {item.id}"):
        try:
            return item.drawn(Draw(f"item/{item.id}/{variant}", secret), bank.say)
        except KeyError as error:
            if not any(
                f"{{{error.args[0]}}}" in text.en + text.zh for text in bank.say.entries.values()
            ):
                raise
            raise ValueError(f"nothing fills in `{{{error.args[0]}}}` in its messages") from None


def _nothing_to_ask(name: str, variant: int, ruled: list[str]) -> str:
    if ruled:
        return (
            f"{BANK}: questions.{name} has nothing for variant {variant} to ask, since no new "
            f"paper gets an item with `void` or `also_accept` ({', '.join(ruled)}). Mend the "
            "item and remove that line, or add another."
        )
    return (
        f"{BANK}: questions.{name} has only the item that variant 0 asks, or published ones. Add "
        f"another for variant {variant}, or give one `pinned: true` to ask it again."
    )


def _declaration_faults(
    item: ComputedItem, bank: Bank, families: Collection[str] | None
) -> Iterator[str]:
    if not item.wrong or not 2 <= item.options <= len(ascii_uppercase):
        yield f"needs 2 to {len(ascii_uppercase)} options. Mend `wrong` or `options`."
    for key in (key for key in item.message_keys if key not in bank.say.entries):
        yield f"has no message `{key}`. Add it to a {MESSAGES_FILE} under solutions/."
    for family, _, name in (key.partition(".") for key in item.wrong):
        if not (family and name):
            yield f"has the misconception `{family}`. Write it as FAMILY.NAME."
        elif families is not None and family not in families:
            yield f"names the family `{family}`, which {REMEDIATION} does not have. Add it there."


def _drawing_faults(item: ComputedItem, bank: Bank) -> Iterator[str]:
    asked = [_asked(item, bank, variant, b"") for variant in range(_DRAWS_TRIED)]
    # Each explanation is filled in, also those that these draws left out.
    _ = item.asking(asked[0].numbers or {}, ["", *item.wrong], bank.say)
    if asked[0] != _asked(item, bank, 0, b""):
        yield "differs each time. Take every random choice from `draw`."
    elif len({each.lettered[each.key].text for each in asked}) == 1:
        yield "always has the same answer, which could be looked up. Draw numbers that change it."
