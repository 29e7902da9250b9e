"""The student's written answers: what is left of the notebook without the handout's own text.

The notebook is read as a run of landmarks (places in the handout, known by a cell's id or by a
line of its text) and of the student's passages. A passage answers the question that it stands in.
"""

import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attention_grader.intake.landmarks import Landmarks, landmarks
from attention_grader.intake.models import Cell, Handout

_NOWHERE = -1
_COMMENT = re.compile(r"\s*#+ ?")
_QUOTES = ('"""', "'''")
# Several words, or Chinese, before anything that code would have.
_SENTENCE = re.compile(r"[^=(\[\"'#%!]{0,80}?(?:(?:[A-Za-z]{1,20} ){3}|[\u4e00-\u9fff]{3})")


class Written(NamedTuple):
    answers: dict[str, str]
    # The student's prose that stands in no question.
    elsewhere: str


class _Passage(NamedTuple):
    text: str
    # Remarks among code count as the answer only where there is no other.
    among_code: bool = False


def written_answers(cells: Sequence[Cell], handout: Handout) -> Written:
    known = landmarks(handout)
    prose: dict[str | None, list[str]] = defaultdict(list)
    remarks: dict[str | None, list[str]] = defaultdict(list)
    for question, passage in _by_question(list(_outline(cells, known)), known):
        (remarks if passage.among_code else prose)[question].append(passage.text)
    answers = {question: prose[question] or remarks[question] for question in known.slots}
    return Written(
        {question: _joined(passages) for question, passages in answers.items() if passages},
        _joined(prose[None]),
    )


def _joined(passages: list[str]) -> str:
    # A copied cell says nothing new.
    return "\n\n".join(dict.fromkeys(passages))


def _by_question(
    outline: Sequence[int | _Passage], known: Landmarks
) -> Iterator[tuple[str | None, _Passage]]:
    before = _NOWHERE
    waiting: list[_Passage] = []
    for step in [*outline, _NOWHERE]:
        if isinstance(step, _Passage):
            waiting.append(step)
            continue
        for passage in waiting:
            after = _NOWHERE if passage.among_code else step
            yield _question_between(before, after, known), passage
        before, waiting = step, []


def _question_between(before: int, after: int, known: Landmarks) -> str | None:
    behind, ahead = known.questions.get(before), known.questions.get(after)
    if behind and before <= known.slots[behind]:
        return behind
    # With the prompt gone, the probe that follows an answer still tells whose it is.
    return ahead if ahead and after > known.slots[ahead] else behind


def _outline(cells: Sequence[Cell], known: Landmarks) -> Iterator[int | _Passage]:
    # A copied cell may keep its id, which then says nothing.
    uses = Counter(cell.id for cell in cells)
    for cell in cells:
        place = known.by_id.get(cell.id) if uses[cell.id] == 1 else None
        if cell.source in known.sources:
            place = known.by_source.get(cell.source, place)
            if place is not None:
                yield place
        elif cell.kind == "code":
            yield from _outline_code(cell.source, place, known)
        else:
            yield from _outline_prose(cell.source, place, known)


def _outline_prose(source: str, place: int | None, known: Landmarks) -> Iterator[int | _Passage]:
    if place is not None:
        yield place
    given = Counter(known.lines_at.get(_NOWHERE if place is None else place, ()))
    own: list[str] = []
    whole = source.strip()
    for line in source.split("\n"):
        text = line.strip()
        found = known.by_prose.get(text)
        answering = place in known.slots.values() or (bool(own) and known.may_answer(place))
        # An answer may quote another part of the handout without leaving its question.
        quoted = answering and found is not None and found not in known.questions
        if found is not None and found != place and not quoted:
            yield from _passage(own)
            yield found
            place, own, given = found, [], Counter(known.lines_at[found])
        # In an answer, a short line such as `$$` is the student's even if the handout has it too.
        shared = known.may_answer(place) and text != whole
        handed_out = known.telling_prose if shared else known.lines
        if given[text] > 0:
            given[text] -= 1
        elif (text or own) and (quoted or text not in handed_out):
            own.append(_without_handout(line, given, known))
    yield from _passage(own)


def _without_handout(line: str, given: Counter[str], known: Landmarks) -> str:
    """What was typed on the same line as the placeholder, or at the end of the prompt's."""
    for placeholder in known.placeholders:
        for text in (placeholder, placeholder.strip("_*")):
            if text in line:
                line = line.replace(text, "").strip()
    for text in given:
        if text in known.telling_prose and line.startswith(text):
            return line.removeprefix(text).strip()
    return line


def _outline_code(source: str, place: int | None, known: Landmarks) -> Iterator[int | _Passage]:
    lines = source.split("\n")
    if place in known.slots.values():
        yield from _outline_prose("\n".join(map(_uncommented, lines)), place, known)
        return
    found = (known.by_code[text] for line in lines if (text := line.strip()) in known.by_code)
    if place is None:
        place = next(found, None)
    if place is not None:
        yield place
        if place not in known.questions:
            return
    own = [line for line in lines if line.strip() not in known.lines]
    whole = source.strip()
    if whole.startswith(_QUOTES) and whole.endswith(_QUOTES):
        yield from _passage(whole[3:-3].split("\n"))
    else:
        remarks = [_uncommented(line) for line in own if _is_remark(line)]
        has_code = any(line.strip() and not _COMMENT.match(line) for line in lines)
        yield from _passage(remarks, among_code=has_code)


def _is_remark(line: str) -> bool:
    if _COMMENT.match(line):
        return True
    return bool(_SENTENCE.match(line)) and not keyword.iskeyword(line.split()[0])


def _uncommented(line: str) -> str:
    comment = _COMMENT.match(line)
    return line[comment.end() :] if comment else line


def _passage(lines: list[str], among_code: bool = False) -> Iterator[_Passage]:
    text = "\n".join(lines).strip()
    if any(map(str.isalnum, text)):
        yield _Passage(text, among_code)
