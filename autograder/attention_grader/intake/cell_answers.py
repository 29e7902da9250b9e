"""Answers that are whole cells: all the Markdown, code and figures inside a manual question.

A place is the index of a cell in the blank notebook. A student's cell is placed by its id, by its
text, or by the markers that Otter puts around a manual question. Stock Otter's notebooks have other
ids, and an earlier edition's have other words, so no one of the three is enough.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from attention_grader.intake.ipynb import without_inline_images
from attention_grader.intake.landmarks import QUESTION_END, QUESTION_START, is_telling, words_in
from attention_grader.intake.models import Cell, Handout, QuestionCells
from attention_grader.scoring.answer_text import code_cell

_OTTERS_PLACEHOLDER = "_Type your answer here, replacing this text._"
_MARKER = re.compile(f"{QUESTION_START}|{QUESTION_END}")
# The Markdown above these is Otter's own, whose words change from release to release.
_OTTERS_LAST_CELLS = re.compile(r"^grader\.(?:check_all|export)\(", re.M)
# Text that has this share of its words left was reworded, and is no answer.
_REWORDED = 0.75
_COMPARED_LINES = 50
# How many of the next missing cells a reworded one may be.
_LOOK_AHEAD = 3


class _Blank:
    """The handout in all its languages, indexed."""

    def __init__(
        self, blanks: Sequence[Sequence[Cell]], questions: dict[str, QuestionCells]
    ) -> None:
        self.questions = questions
        self.owners = {at: name for name, own in questions.items() for at in own.places}
        self.answers = {at for own in questions.values() for at in own.answers}
        self.starts = [at for at, cell in enumerate(blanks[0]) if QUESTION_START in cell.source]
        prose = (at for at, cell in enumerate(blanks[0]) if cell.kind != "code")
        self.prose = [at for at in prose if at not in self.answers]
        self.texts: dict[int, set[str]] = defaultdict(set)
        self.lines_at: dict[int, set[str]] = defaultdict(set)
        self.by_id: dict[str, int] = {}
        self.by_text: dict[str, set[int]] = defaultdict(set)
        self.by_line: dict[str, set[int]] = defaultdict(set)
        for place, cell in (pair for blank in blanks for pair in enumerate(blank)):
            if not (text := _text(without_inline_images(cell.source))):
                continue
            self.texts[place].add(text)
            self.lines_at[place].update(lines := [*map(str.strip, text.split("\n"))])
            self.by_id[cell.id] = place
            # A placeholder or a `...` may have been copied anywhere.
            if place not in self.answers:
                self.by_text[text].add(place)
                for line in filter(is_telling, lines if cell.kind != "code" else ()):
                    self.by_line[line].add(place)
        self.by_id.pop("", None)
        self.lines = {line for lines in self.lines_at.values() for line in lines}


class _Part(NamedTuple):
    # In the student's notebook.
    at: int
    place: int | None
    # The question that it stands in, and the last place that was passed.
    question: str | None
    after: int
    # Text above the end marker of a cell belongs to the question before it.
    above_marker: bool = False


class CellAnswers:
    def __init__(self, cells: Sequence[Cell], handout: Handout) -> None:
        self._cells = cells
        self._blank = _indexed(tuple(handout.cells.values()), tuple(handout.question_cells.items()))
        self._parts = [*self._walk()] if handout.question_cells else []
        self._by_question = {name: self._inside(name) for name in handout.question_cells}

    @property
    def handed_out_lines(self) -> set[str]:
        return self._blank.lines

    @property
    def code_indices(self) -> set[int]:
        """The code cells whose figures belong to an answer."""
        parts = (part for own in self._by_question.values() for part in own)
        return {part.at for part in parts if self._cells[part.at].kind == "code"}

    @property
    def guessed(self) -> set[str]:
        """The questions whose own cells are gone, so that only their position is known."""
        return self._by_question.keys() - {part.question for part in self._parts}

    def answers(
        self, cells: Sequence[Cell] = (), figures: Callable[[int], list[str]] = lambda _: []
    ) -> dict[str, str]:
        """As Markdown. `cells` are the same ones, with their figures marked."""
        answers = {
            name: "\n\n".join(
                filter(None, (self._shown(name, p, cells or self._cells, figures) for p in parts))
            )
            for name, parts in self._by_question.items()
        }
        return {name: text for name, text in answers.items() if text}

    def elsewhere(self, cells: Sequence[Cell]) -> str:
        """The student's own Markdown cells that stand in no question."""
        own = [
            _text(cells[at].source)
            for at, place, question, *_ in self._parts
            if place is None and question is None and cells[at].kind != "code"
            if not any(_OTTERS_LAST_CELLS.search(cell.source) for cell in cells[at + 1 : at + 2])
        ]
        known = {"", _OTTERS_PLACEHOLDER, *self._blank.lines}
        return "\n\n".join(text for text in own if not known.issuperset(text.split("\n")))

    def _walk(self) -> Iterator[_Part]:
        blank, found = self._blank, self._places()
        taken = {place for places in found.values() if len(places) == 1 for place in places}
        missing = sorted({*blank.prose}.difference(*found.values()))
        question, after = None, -1
        for at, cell in enumerate(self._cells):
            is_prose = cell.kind != "code"
            places = found.get(at, [])
            if not places and is_prose and QUESTION_START in cell.source:
                following = next((start for start in blank.starts if start > after), None)
                places = [] if following is None or following in taken else [following]
            elif not places and is_prose:
                places = self._reworded(cell, missing[bisect(missing, after) :][:_LOOK_AHEAD])
            # Of several cells with the same text, this is the next.
            later = [place for place in places if place > after or len(places) == 1]
            if later:
                if question and is_prose and QUESTION_END in cell.source:
                    yield _Part(at, None, question, after, above_marker=True)
                after = min(later)
                question = blank.owners.get(after)
                yield _Part(at, after, question, after)
            else:
                yield _Part(at, None, question, after)
                question = None if is_prose and QUESTION_END in cell.source else question

    def _places(self) -> dict[int, list[int]]:
        """Where cells may stand. A place goes to its surest claim: a copy or a quote has none."""
        blank, cells = self._blank, self._cells
        ids, texts = Counter(cell.id for cell in cells), [_text(cell.source) for cell in cells]
        uses = Counter(texts)
        found: dict[int, list[int]] = {}
        claims: dict[int, tuple[int, int]] = {}
        for at, (cell, text) in enumerate(zip(cells, texts, strict=True)):
            alike = blank.by_text.get(text, set())
            lines = (blank.by_line.get(line.strip(), ()) for line in text.split("\n"))
            if ids[cell.id] == 1 and cell.id in blank.by_id:
                sureness, place = 3, blank.by_id[cell.id]
            elif cell.kind == "code":
                if len(alike) != 1 or uses[text] != 1:
                    continue
                sureness, place = 2, min(alike)
            elif len(alike) > 1:
                found[at] = sorted(alike)
                continue
            elif alike:
                sureness, place = 2, min(alike)
            elif (line := next((own for own in lines if len(own) == 1), None)) is not None:
                sureness, place = 1, min(line)
            else:
                continue
            claims[place] = max(claims.get(place, (0, 0)), (sureness, -at))
        return found | {-at: [place] for place, (_, at) in claims.items()}

    def _reworded(self, cell: Cell, places: Sequence[int]) -> list[int]:
        text, given = _text(cell.source), self._blank.texts
        return [at for at in places if any(_is_reworded(old, text) for old in given.get(at, ()))]

    def _inside(self, question: str) -> list[_Part]:
        if own := [part for part in self._parts if part.question == question]:
            return own
        start = self._blank.questions[question].start
        before = max((part.after for part in self._parts if part.after < start), default=-1)
        return [part for part in self._parts if part.after == before and part.place is None]

    def _shown(
        self,
        question: str,
        part: _Part,
        cells: Sequence[Cell],
        figures: Callable[[int], list[str]],
    ) -> str:
        """What is the student's own in one cell."""
        blank, cell = self._blank, cells[part.at]
        given = blank.questions[question]
        text = _text(cell.source.partition(QUESTION_END)[0] if part.above_marker else cell.source)
        is_given = any(text in blank.texts.get(place, ()) for place in given.places)
        if cell.kind == "code":
            drawn = figures(part.at)
            is_own = text and (drawn or not is_given)
            return "\n\n".join([code_cell(text), *drawn] if is_own else drawn)
        if is_given:
            return ""
        if part.place is not None and part.place not in blank.answers:
            prompt = _text(cell.source.rpartition(QUESTION_END)[2])
            text = "\n".join(_added_to(prompt, blank.lines_at.get(part.place, set())))
        for placeholder in (_OTTERS_PLACEHOLDER, _OTTERS_PLACEHOLDER.strip("_")):
            text = text.replace(placeholder, "")
        return text.strip()


def _added_to(prompt: str, given: set[str]) -> Iterator[str]:
    """The lines that a student typed into a prompt, or at the end of one of its lines."""
    lines = prompt.split("\n")
    missing = sorted(given.difference(map(str.strip, lines), [""]))[:_COMPARED_LINES]
    for number, line in enumerate(lines):
        if line.strip() and line.strip() in given:
            continue
        if start := next((text for text in missing if line.startswith(text)), ""):
            yield line.removeprefix(start).strip()
        elif number >= _COMPARED_LINES or not any(_is_reworded(text, line) for text in missing):
            yield line


def _is_reworded(given: str, line: str) -> bool:
    if len(line) > 2 * len(given):
        return False
    matcher = SequenceMatcher(None, words_in(given), words_in(line))
    return matcher.quick_ratio() >= _REWORDED and matcher.ratio() >= _REWORDED


def _text(source: str) -> str:
    lines = _MARKER.sub("", source).split("\n")
    return "\n".join(map(str.rstrip, lines)).strip("\n")


@lru_cache(maxsize=4)
def _indexed(
    blanks: tuple[tuple[Cell, ...], ...], questions: tuple[tuple[str, QuestionCells], ...]
) -> _Blank:
    return _Blank(blanks, dict(questions))
