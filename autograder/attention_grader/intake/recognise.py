"""Whether a notebook is this assignment's, in which language, and how much of it is answered."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from attention_grader.intake import stock_otter
from attention_grader.intake.messages import say
from attention_grader.intake.models import Cell, Handout, Paper, Papers, RefusalError
from attention_grader.intake.stamp import Stamp, find_stamps
from attention_grader.numerals import spans
from attention_grader.text import Language, Text

_HAN = re.compile("[\u4e00-\u9fff]")
_WORD = re.compile(r"\w+")
_DEFINED = re.compile(r"def\s+(\w+)|([\w, ]+)(?::[^=]*)?=(?!=)")
# A Chinese character says about as much as this many Latin letters.
_LETTERS_PER_HAN = 5


class Recognition(NamedTuple):
    handout: Handout
    language: Language
    # Why it is not certain that the notebook is this assignment, or this variant.
    doubt: Text | None = None


def recognise(name: str, cells: Sequence[Cell], papers: Papers) -> Recognition:
    """Raise `RefusalError` for a notebook of another variant or assignment."""
    stamps = [s for cell in cells if " variant " in cell.source for s in find_stamps(cell.source)]
    if not stamps:
        return _recognise_by_names(name, cells, papers)
    # A student on a retake pastes in cells of the earlier notebook, stamps and all.
    editions = Counter((stamp.name, stamp.paper) for stamp in stamps)
    handouts = (papers.handout(paper) for _, paper in editions if paper in papers.held)
    ours = {(each.name, each.paper): each for each in handouts}
    ours = {edition: handout for edition, handout in ours.items() if edition in editions}
    edition = max(editions, key=lambda found: (editions[found], found in ours))
    if edition in ours and len(ours) > 1:
        # Answer cells that are pasted from a neighbour's paper do not make it that paper.
        edition = max(ours, key=lambda found: (ours[found].cells_in_common(cells), editions[found]))
    [(stamp, _)] = Counter(s for s in stamps if (s.name, s.paper) == edition).most_common(1)
    if (handout := ours.get(edition)) is None:
        raise RefusalError("wrong-variant", _mismatch(name, stamp, papers), stamp.language)
    # Two weeks' masters that were copied from one template may have one name, and so one stamp.
    is_ours = _uses_answer_names(cells, handout) or _has_handouts_text(cells, handout)
    if not (is_ours or (handout.prompts and stock_otter.is_assignment(cells, handout))):
        message = say("other_assignment", file=name, name=handout.name)
        raise RefusalError("wrong-variant", message, stamp.language)
    doubt = say("mixed_variants", expected=handout.variant) if len(editions) > 1 else None
    return Recognition(handout, stamp.language, doubt)


def count_coded(cells: Sequence[Cell], handout: Handout) -> int:
    """How many answers in code the student has worked on."""
    if handout.prompts:
        return stock_otter.count_edited(cells, handout)
    return len(answered_names(cells, handout))


def answered_names(cells: Sequence[Cell], handout: Handout) -> set[str]:
    """The answers whose definition has a line of the student's own. Nothing is run."""
    given = _given_lines(*handout.cells.values())
    own = {name for line, names in _code_lines(cells) if line not in given for name in names}
    return own.intersection(handout.answer_names)


@lru_cache(maxsize=4)
def _given_lines(*blanks: tuple[Cell, ...]) -> frozenset[str]:
    return frozenset(line for blank in blanks for line, _ in _code_lines(blank))


def _code_lines(cells: Sequence[Cell]) -> Iterator[tuple[str, list[str]]]:
    """Each line of code, with the names that its top-level statement defines."""
    for cell in cells:
        names: list[str] = []
        for line in cell.source.splitlines() if cell.kind == "code" else ():
            code = line.partition("#")[0].rstrip()
            if code[:1].isidentifier():
                defined = _DEFINED.match(code)
                names = _WORD.findall(defined[1] or defined[2]) if defined else []
            if code:
                yield "".join(code.split()), names


def _uses_answer_names(cells: Sequence[Cell], handout: Handout) -> bool:
    code = (cell.source for cell in reversed(cells) if cell.kind == "code")
    return any(set(_WORD.findall(source)).intersection(handout.answer_names) for source in code)


def _has_handouts_text(cells: Sequence[Cell], handout: Handout) -> bool:
    """Whether all of the handout's text is there, as when a student has deleted only the code."""
    own = {cell.source.strip() for cell in cells}
    written = handout.written_cells.values()
    return any(
        all(
            c.source.strip() in own
            for at, c in enumerate(blank)
            if c.kind != "code" and at not in written
        )
        for blank in handout.cells.values()
    )


def _recognise_by_names(name: str, cells: Sequence[Cell], papers: Papers) -> Recognition:
    language, handout = language_of_prose(cells), papers.any_handout
    if handout.prompts and len(handout.cells) == 1:
        [language] = handout.cells
    if not (stock_otter.is_assignment if handout.prompts else _uses_answer_names)(cells, handout):
        message = say("other_assignment", file=name, name=handout.name)
        raise RefusalError("wrong-variant", message, language)
    if len(papers.held) > 1:
        if not (paper := _unstamped_paper(cells, papers)):
            raise RefusalError("wrong-variant", say("unknown_variant", file=name), language)
        handout = papers.handout(paper)
    if handout.prompts and (other := stock_otter.other_name(cells, handout)):
        return Recognition(handout, language, say("other_name", other=other, name=handout.name))
    # A student who retypes the notebook from the lesson has no stamp, and the numbers of variant 0.
    doubt = say("unstamped", expected=handout.variant) if handout.variant else None
    return Recognition(handout, language, doubt)


def _unstamped_paper(cells: Sequence[Cell], papers: Papers) -> Paper | None:
    """The one whose questions the notebook shows; among equals, the student's own."""
    common = {paper: papers.handout(paper).cells_in_common(cells) for paper in papers.held}
    most = max(common.values())
    best = [paper for paper, count in common.items() if count == most]
    own = (paper for paper in best if paper.variant == papers.assigned)
    return best[0] if len(best) == 1 else next(own, None)


def language_of_prose(cells: Sequence[Cell]) -> Language:
    prose = "".join(cell.source for cell in cells if cell.kind != "code")
    if not prose.strip():
        return "zh" if any(_HAN.search(cell.source) for cell in cells) else "en"
    letters = len(re.sub("[^A-Za-z]+", "", prose))
    return "zh" if len(_HAN.findall(prose)) * _LETTERS_PER_HAN > letters else "en"


def _mismatch(name: str, stamp: Stamp, papers: Papers) -> Text:
    assignment, variants = papers.any_handout.name, {paper.variant for paper in papers.held}
    if stamp.name != assignment:
        return say("other_assignment", file=name, name=assignment)
    if stamp.variant in variants:
        return say("other_draw", file=name, name=assignment, expected=stamp.variant)
    expected = ", ".join(spans(variants, "–"))
    return say("other_variant", file=name, name=assignment, found=stamp.variant, expected=expected)
