"""Whether a notebook is this assignment's, in which language, and how much of it is answered."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attention_grader.intake.messages import say
from attention_grader.intake.models import Cell, Handout, RefusalError
from attention_grader.intake.stamp import Stamp, find_stamps
from attention_grader.text import Language, Text

_HAN = re.compile("[\u4e00-\u9fff]")
_WORD = re.compile(r"\w+")
_DEFINED = re.compile(r"def\s+(\w+)|([\w, ]+)(?::[^=]*)?=(?!=)")
# A Chinese character says about as much as this many Latin letters.
_LETTERS_PER_HAN = 5


class Recognition(NamedTuple):
    language: Language
    # Why it is not certain that the notebook is this variant.
    doubt: Text | None = None


def recognise(name: str, cells: Sequence[Cell], handout: Handout) -> Recognition:
    """Raise `RefusalError` for a notebook of another variant or assignment."""
    stamps = [s for cell in cells if " variant " in cell.source for s in find_stamps(cell.source)]
    if not stamps:
        return _recognise_by_names(name, cells, handout)
    ours = (handout.name, handout.variant, handout.draw)
    # A student on a retake pastes in cells of the earlier notebook, stamps and all.
    editions = Counter(stamp[:3] for stamp in stamps)
    edition = max(editions, key=lambda found: (editions[found], found == ours))
    stamp = Counter(stamp for stamp in stamps if stamp[:3] == edition).most_common(1)[0][0]
    if edition != ours:
        raise RefusalError("wrong-variant", _mismatch(name, stamp, handout), stamp.language)
    # Two weeks' masters that were copied from one template may have one name, and so one stamp.
    if not _uses_answer_names(cells, handout) and not _has_handouts_text(cells, handout):
        message = say("other_assignment", file=name, name=handout.name)
        raise RefusalError("wrong-variant", message, stamp.language)
    mixed = len(editions) > 1
    return Recognition(stamp.language, say("mixed_variants", expected=ours[1]) if mixed else None)


def answered_names(cells: Sequence[Cell], handout: Handout) -> set[str]:
    """The answers whose definition has a line of the student's own. Nothing is run."""
    given = {line for blank in handout.cells.values() for line, _ in _code_lines(blank)}
    own = {name for line, names in _code_lines(cells) if line not in given for name in names}
    return own.intersection(handout.answer_names)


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


def _recognise_by_names(name: str, cells: Sequence[Cell], handout: Handout) -> Recognition:
    language = _language_of_prose(cells)
    if not _uses_answer_names(cells, handout):
        message = say("other_assignment", file=name, name=handout.name)
        raise RefusalError("wrong-variant", message, language)
    # A student who retypes the notebook from the lesson has no stamp, and the numbers of variant 0.
    doubt = say("unstamped", expected=handout.variant) if handout.variant else None
    return Recognition(language, doubt)


def _language_of_prose(cells: Sequence[Cell]) -> Language:
    prose = "".join(cell.source for cell in cells if cell.kind != "code")
    if not prose.strip():
        return "zh" if any(_HAN.search(cell.source) for cell in cells) else "en"
    letters = len(re.sub("[^A-Za-z]+", "", prose))
    return "zh" if len(_HAN.findall(prose)) * _LETTERS_PER_HAN > letters else "en"


def _mismatch(name: str, stamp: Stamp, handout: Handout) -> Text:
    if stamp.name != handout.name:
        key = "other_assignment"
    else:
        key = "other_draw" if stamp.variant == handout.variant else "other_variant"
    return say(key, file=name, name=handout.name, found=stamp.variant, expected=handout.variant)
