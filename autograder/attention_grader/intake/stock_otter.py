"""An ordinary Otter assignment, whose notebook may have been handed out by Otter, with no stamp."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from attention_grader.intake.ipynb import without_inline_images
from attention_grader.intake.landmarks import words_in
from attention_grader.intake.models import Cell, Handout

_COMMENT = re.compile(r"<!--[^<>]*-->")
_CHECK = re.compile(r"^grader\.check\(", re.M)
_OPENED = re.compile(r'otter\.Notebook\("([^"]{1,200})\.ipynb"')
_NAME_PART = re.compile(r"\d{1,9}|[^\W\d_]+")
# Lines that differ between Otter's own notebook and ours, or between Otter's releases.
_SET_UP = re.compile(r"(?:import otter|grader\b|%pip\b)")
# Shares of the prompts' wording. Some of it may have been reworded since the handing out.
_MOST, _NEARLY_ALL = 0.6, 0.9


def is_assignment(cells: Sequence[Cell], handout: Handout) -> bool:
    """Whether it asks this assignment's questions. Names such as `q1` or `data` prove little."""
    blanks = (tuple(blank[at] for at in handout.prompts) for blank in handout.cells.values())
    own = _phrases(cells)
    asked = [phrases for phrases in map(_asked, blanks) if phrases]
    shown = max((len(phrases & own) / len(phrases) for phrases in asked), default=0)
    code, given = "\n".join(c.source for c in cells if c.kind == "code"), "\n".join(handout.code)
    words, names = _identifiers(code), set(handout.answer_names)
    other = other_name(cells, handout)
    # One week's master is often last week's with a few words changed.
    if other and shown < 1 and _is_renumbered(other, handout.name):
        return False
    # Prompts such as "Question 1" come every week, but the code around them does not.
    is_rewritten = names and names.isdisjoint(words) and count_edited(cells, handout)
    if is_rewritten and (other or not names.isdisjoint(_identifiers(given))):
        return False
    if shown >= _NEARLY_ALL or (shown >= _MOST and 2 * len(names & words) >= len(names)):
        return True
    # Without the prompts, it may have been retyped, unless it has others in their place.
    others = own - _phrases(cell for blank in handout.cells.values() for cell in blank)
    if _CHECK.search(code) and asked and 2 * len(others) >= min(map(len, asked)):
        return False
    return 2 * len(names & words) > len(names)


def other_name(cells: Sequence[Cell], handout: Handout) -> str:
    """The master's name in Otter's first cell, if that is not this assignment's.

    By itself it proves nothing: a student may edit it, and an instructor may rename the master.
    """
    opened = [
        name for cell in cells if cell.kind == "code" for name in _OPENED.findall(cell.source)
    ]
    is_ours = any(_is_same_name(name, handout.name) for name in opened)
    return "" if is_ours else next(iter(opened), "")


def count_edited(cells: Sequence[Cell], handout: Handout) -> int:
    """How many code cells have a line of the student's own. An answer need not define a name."""
    given = {line for source in handout.code for line in _statements(source)}
    sources = (cell.source for cell in cells if cell.kind == "code")
    return sum(not given.issuperset(_statements(source)) for source in sources)


def _name_parts(name: str) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in _NAME_PART.findall(name.casefold())]


def _is_same_name(name: str, ours: str) -> bool:
    """Words may have been added to either, as in `Copy of hw01`."""
    own, given = {*_name_parts(name)}, {*_name_parts(ours)}
    return (own <= given or own >= given) and not _is_renumbered(name, ours)


def _is_renumbered(name: str, ours: str) -> bool:
    """As `hw02` is beside `hw01`."""
    own, given = _name_parts(name), _name_parts(ours)
    words = [[part if isinstance(part, str) else 0 for part in parts] for parts in (own, given)]
    return words[0] == words[1] and own != given


def _statements(source: str) -> list[str]:
    lines = (line.partition("#")[0].strip() for line in source.split("\n"))
    return [line for line in lines if line and not _SET_UP.match(line)]


@lru_cache(maxsize=4)
def _asked(prompts: tuple[Cell, ...]) -> set[tuple[str, ...]]:
    return _phrases(prompts)


def _phrases(cells: Iterable[Cell]) -> set[tuple[str, ...]]:
    """Every run of three words in the Markdown, and each shorter cell."""
    prose = (cell.source for cell in cells if cell.kind != "code")
    texts = (words_in(_COMMENT.sub("", without_inline_images(text))) for text in prose)
    return {
        (*words[at : at + 3],) for words in texts if words for at in range(max(1, len(words) - 2))
    }


def _identifiers(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))
