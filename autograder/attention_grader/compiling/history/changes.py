"""What `dist` says of the papers: the items that it drew or kept, and what it replaced."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.course import BANK
from attention_grader.compiling.history.memory import BuildHistory, KeptPaper
from attention_grader.grading.bundle import Bundle
from attention_grader.judging.quiz import QuizItem
from attention_grader.numerals import counted, number_list, numbered

# Beyond so many, variants are counted and not listed.
_LISTED = 8
_DRAWN_AGAIN = (
    "drawn again, since the paper was not remembered. If the bank has changed, it may be another: "
    "compare its stamp with a notebook that was handed out."
)


def say_drawn(
    compiled: Compiled,
    before: Mapping[int, KeptPaper],
    history: BuildHistory,
    unknown: Collection[int],
) -> Iterator[str]:
    """`before` are the sitting's papers as they were. `unknown` ones were built, but not kept."""
    asked: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    notes: dict[str, list[int]] = defaultdict(list)
    for number, variant in compiled.variants.items():
        old = before.get(number)
        if old and old.draw != variant.draw:
            notes["redrawn. Notebooks from before are no longer graded."].append(number)
        if number and number in unknown:
            notes[_DRAWN_AGAIN].append(number)
        for note in variant.kept_as_built:
            notes[note].append(number)
        for name, item in variant.items.items():
            asked[name][item.id].append(number)
            was = old.items.get(name) if old and old.draw == variant.draw else None
            for note in _rulings(item, was):
                notes[note].append(number)
    if asked:
        yield "Quiz items:"
    for name, items in asked.items():
        several = len(compiled.variants) > 1
        listed = (f"{item} ({_some(own)})" if several else item for item, own in items.items())
        yield f"  {name}: {', '.join(listed)}"
    yield from (f"{_some(own).capitalize()}: {note}" for note, own in notes.items())
    yield from _rulings_not_built(compiled, history)


def replaced(old: Bundle, new: Bundle) -> Iterator[str]:
    was = numbered("variant", old.draws)
    if old.handout.name != new.handout.name:
        yield f"It replaces {was} of {old.handout.name} in dist/."
    elif old.draws.keys() != new.draws.keys():
        way_back = number_list(old.draws)
        yield f"It replaces {was} in dist/. `dist --variant {way_back}` builds that again."
    elif old.build.id != new.build.id:
        yield f"It replaces the earlier build of {was} in dist/."


def _some(variants: list[int]) -> str:
    listed = numbered("variant", variants)
    return listed if listed.count(",") < _LISTED else counted(len(variants), "variant")


def _rulings(item: QuizItem, was: QuizItem | None) -> Iterator[str]:
    if item.void:
        yield f"{item.id} is void, so everyone gets its points."
    elif was and was.void:
        yield f"{item.id} is no longer void."
    for letter, option in item.lettered.items():
        name = option.misconception or f'"{option.text.en}"'
        if letter in item.accepted:
            yield f"{item.id} also accepts {name}."
        elif was and letter in was.accepted and letter != item.key:
            yield f"{item.id} no longer accepts {name}."
    if was and was.key != item.key:
        yield f"the right option of {item.id} is now another, as in {BANK}."


def _rulings_not_built(compiled: Compiled, history: BuildHistory) -> Iterator[str]:
    for number, sitting in enumerate(history.sittings, start=1):
        waiting = {
            item.id
            for variant, paper in sitting.papers.items()
            if variant not in compiled.variants
            for item in paper.items.values()
            if not (item.void or item.accepted)
            for ruling in [compiled.bank.ruling(item.id)]
            if ruling.void or any(map(ruling.accepts, item.options))
        }
        if waiting:
            variants = number_list(sitting.variants)
            yield (
                f"Sitting {number} asked {', '.join(sorted(waiting))}. For `void` or `also_accept` "
                f"to count there, run `dist --variant {variants}`, and `grade` with that zip."
            )
