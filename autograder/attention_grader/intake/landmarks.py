"""The handout's own text, indexed to tell where in the handout a student's cell or line stands.

A place is the index of a cell in the blank notebook, which is the same in every language.
This file is also shipped in the student's notebook, so it needs only the standard library.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from attention_grader.intake.models import Cell, Handout

QUESTION_START = "<!-- BEGIN QUESTION -->"
QUESTION_END = "<!-- END QUESTION -->"
_HEADING = re.compile(r"^#{1,3} ", re.M)
# With fewer, a line such as `$$` or `x = 1` may as well be the student's.
_TELLING_LETTERS = 8


class Landmarks:
    def __init__(self, blanks: Sequence[Sequence["Cell"]], slots: dict[str, int]) -> None:
        placed = [(place, cell) for blank in blanks for place, cell in enumerate(blank)]
        lines = [(place, cell.kind, line) for place, cell in placed for line in _lines(cell)]
        telling = [(place, kind, line) for place, kind, line in lines if is_telling(line)]
        # The place of each question's answer cell, and the question that each place is part of.
        self.slots, self._blanks = slots, blanks
        self.questions = _questions(blanks[0], slots)
        self.sources = {cell.source for _, cell in placed}
        self.lines = {line for _, _, line in lines}
        self.telling_prose = {line for _, kind, line in telling if kind != "code"}
        self.by_source = _unique((cell.source, place) for place, cell in placed)
        self.by_id = _unique((cell.id, place) for place, cell in placed if cell.id)
        self.by_prose = _unique((line, place) for place, kind, line in telling if kind != "code")
        self.by_code = _unique((line, place) for place, kind, line in telling if kind == "code")
        self.lines_at: dict[int, list[str]] = defaultdict(list)
        for place, _, line in lines:
            self.lines_at[place].append(line)
        self.placeholders = {
            line for slot in slots.values() for line in self.lines_at[slot] if is_telling(line)
        }

    def editions_at(self, place: int) -> list[list[str]]:
        """That cell's lines in each language, if it has any."""
        return [lines for blank in self._blanks if (lines := _lines(blank[place]))]

    def may_answer(self, place: int | None) -> bool:
        """Whether text at this place, or in a cell that is not yet placed, could be an answer."""
        return place is None or place in self.questions


def landmarks(handout: "Handout") -> Landmarks:
    return _indexed(tuple(handout.cells.values()), tuple(handout.written_cells.items()))


@lru_cache(maxsize=4)
def _indexed(
    blanks: tuple[tuple["Cell", ...], ...], slots: tuple[tuple[str, int], ...]
) -> Landmarks:
    return Landmarks(blanks, dict(slots))


def heading(blank: Sequence["Cell"], slot: int) -> str | None:
    """The heading of the question whose answer cell is at `slot`, if its prompt has one."""
    lines = _lines(blank[slot - 1]) if slot and _starts_topic(blank[slot - 1]) else []
    return next((line.lstrip("# ") for line in reversed(lines) if _HEADING.match(line)), None)


def words_in(text: str) -> list[str]:
    """A Chinese character counts as a word."""
    return re.findall(r"[^\W\u4e00-\u9fff]+|\w", text)


def _questions(blank: Sequence["Cell"], slots: dict[str, int]) -> dict[int, str]:
    """A question runs from its prompt, past its answer cell, to the next prompt or heading."""
    questions = {}
    earliest = 0
    for question, slot in sorted(slots.items(), key=lambda item: item[1]):
        opened = (at for at in range(earliest, slot) if QUESTION_START in blank[at].source)
        start = max(opened, default=max(earliest, slot - 1))
        headings = (at for at in range(slot + 1, len(blank)) if _starts_topic(blank[at]))
        questions.update(dict.fromkeys(range(start, next(headings, len(blank))), question))
        earliest = slot + 1
    return questions


def _starts_topic(cell: "Cell") -> bool:
    return cell.kind == "markdown" and bool(_HEADING.search(cell.source))


def _lines(cell: "Cell") -> list[str]:
    return [line.strip() for line in cell.source.splitlines() if line.strip()]


# The papers of one sitting have most lines in common.
@lru_cache(maxsize=4096)
def is_telling(line: str) -> bool:
    # A Chinese character counts for three letters, as it does in bytes.
    letters = len(re.sub(r"[\W_]+", "", line).encode())
    return letters >= _TELLING_LETTERS or bool(_HEADING.match(line))


def _unique(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    """The keys that stand in one place only."""
    places = defaultdict(set)
    for key, place in pairs:
        places[key].add(place)
    return {key: found.pop() for key, found in places.items() if len(found) == 1}
