"""The student's written answers: what is left of the notebook without the handout's own text.

The notebook is read as a run of landmarks (places in the handout, known by a cell's id or by a
line of its text) and of the student's passages. A passage answers the question that it stands in.
This file and landmarks.py are also shipped in the student's notebook, so they need nothing else
but the standard library.
"""

import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from attention_grader.intake.landmarks import Landmarks, landmarks

if TYPE_CHECKING:
    from attention_grader.intake.models import Cell, Handout

_NOWHERE = -1
_COMMENT = re.compile(r"\s*#+ ?")
_QUOTES = ('"""', "'''")
# Several words, or Chinese, before anything that code would have.
_SENTENCE = re.compile(r"[^=(\[\"'#%!]{0,80}?(?:(?:[A-Za-z]{1,20} ){3}|[\u4e00-\u9fff]{3})")
_TO_DO = (
    r"\W{0,20}(?:(?:todo|to-do|fixme|tbd|xxx|(?:write )?your (?:code|answer) here)(?![a-z])"
    r"|待完成|待补充|待办|待写|未完成|还没写)"
)
_BARE_TO_DO = re.compile(_TO_DO + r"\W*", re.I)
# A reminder to oneself, or a statement that was commented out.
_IDLE_REMARK = re.compile(
    rf"(?i:{_TO_DO})|\s*(?a:(?:assert|return|def) .*[=(\[]|[\w.]+(?:, ?\w+)* = |[\w.]+\()"
)
_LIST_ITEM = re.compile(r"\s*(?:[(（]?\d[.)）、]|[-*•①-⑨])")
# Two Chinese characters count as a word.
_WORD = re.compile(r"[\u4e00-\u9fff]{1,2}|[^\W\d\u4e00-\u9fff]+")
# Among code, a shorter run of remarks only labels that code.
_WORDS_OF_AN_ANSWER = 6
# Markdown's two forms, and HTML's. Code is matched too, so that what it quotes is passed over.
_CODE_OR_PICTURE = re.compile(
    r"^(~{4,})python\n[\s\S]*?\n\1$|```[\s\S]*?```|`[^`\n]*`|(?P<picture>"
    r"!\[[^\[\]\n]*\](?:\([^()\n]*(?:\([^()\n]*\)[^()\n]*)*\)|\[[^\[\]\n]*\])|<img\b[^<>]*>)",
    re.I | re.M,
)
# What goes with a picture and says nothing: tags, a list's number, the line with its address.
_PICTURE_FRAME = re.compile(
    r"</?(?:p|div|center|br|figure|a)\b[^<>]*>|^\d[.)] |^\[[^\[\]\n]+\]: .*", re.M
)


class Written(NamedTuple):
    answers: dict[str, str]
    # The student's prose that stands in no question.
    elsewhere: str


class _Passage(NamedTuple):
    text: str
    # Such as `# TODO`: part of an answer, but none by itself.
    idle: bool = False


class _Code(NamedTuple):
    """A cell with code. The remarks among it count as the answer only where there is no other."""

    lines: list[str]


_Step = int | _Passage | _Code


def written_answers(cells: Sequence["Cell"], handout: "Handout") -> Written:
    known = landmarks(handout)
    prose: dict[str | None, list[_Passage]] = defaultdict(list)
    code: dict[str | None, list[_Code]] = defaultdict(list)
    for question, own in _by_question(_outline(cells, known), known):
        if isinstance(own, _Code):
            code[question].append(own)
        else:
            prose[question].append(own)
    answers = {
        name: _joined(prose[name]) or _joined(_remarks_among(code[name], known))
        for name in known.slots
    }
    return Written({name: text for name, text in answers.items() if text}, _joined(prose[None]))


def replace_pictures(answer: str, replacement: Callable[[str], str]) -> str:
    """`replacement` is given the Markdown or HTML of each picture."""
    if not _may_have_picture(answer):
        return answer
    return _CODE_OR_PICTURE.sub(
        lambda found: replacement(found[0]) if found["picture"] else found[0], answer
    )


def count_pictures(answer: str) -> int:
    matches = _CODE_OR_PICTURE.finditer(answer) if _may_have_picture(answer) else ()
    return sum(bool(found["picture"]) for found in matches)


def is_only_picture(answer: str) -> bool:
    """Whether a marker who does not see its pictures would have nothing to read."""
    rest = _PICTURE_FRAME.sub("", replace_pictures(answer, lambda _: ""))
    return count_pictures(answer) > 0 and not any(map(str.isalnum, rest))


def _may_have_picture(answer: str) -> bool:
    return "![" in answer or "<" in answer


def _joined(passages: list[_Passage]) -> str:
    if all(passage.idle for passage in passages):
        return ""
    # A copied cell says nothing new.
    return "\n\n".join(dict.fromkeys(passage.text for passage in passages))


def _by_question(
    outline: Iterable[_Step], known: Landmarks
) -> Iterator[tuple[str | None, _Passage | _Code]]:
    before = _NOWHERE
    waiting: list[_Passage | _Code] = []
    for step in [*outline, _NOWHERE]:
        if not isinstance(step, int):
            waiting.append(step)
            continue
        for own in waiting:
            after = _NOWHERE if isinstance(own, _Code) else step
            yield _question_between(before, after, known), own
        before, waiting = step, []


def _question_between(before: int, after: int, known: Landmarks) -> str | None:
    behind, ahead = known.questions.get(before), known.questions.get(after)
    if behind and before <= known.slots[behind]:
        return behind
    # With the prompt gone, the probe that follows an answer still tells whose it is.
    return ahead if ahead and after > known.slots[ahead] else behind


def _outline(cells: Sequence["Cell"], known: Landmarks) -> Iterator[_Step]:
    # A copied cell may keep its id, which then says nothing.
    uses = Counter(cell.id for cell in cells)
    for cell in cells:
        place = known.by_id.get(cell.id) if uses[cell.id] == 1 else None
        if cell.source in known.sources:
            place = known.by_source.get(cell.source, place)
            if place is not None:
                yield place
        elif place is not None and _is_reworded(cell, place, known):
            yield place
        elif cell.kind == "code":
            yield from _outline_code(cell.source, place, known)
        else:
            yield from _outline_prose(cell.source, place, known)


def _is_reworded(cell: "Cell", place: int, known: Landmarks) -> bool:
    """Outside the questions, text that an earlier build had in other words is not the student's."""
    if cell.kind == "code" or place in known.questions:
        return False
    lines = {line.strip() for line in cell.source.split("\n")}
    if any(known.by_prose.get(line) in known.questions for line in lines):
        return False
    return not any(map(lines.issuperset, known.editions_at(place)))


def _outline_prose(source: str, place: int | None, known: Landmarks) -> Iterator[_Step]:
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


def _outline_code(source: str, place: int | None, known: Landmarks) -> Iterator[_Step]:
    if place is not None and place not in known.questions:
        yield place
        return
    lines = source.split("\n")
    if place in known.slots.values():
        yield from _outline_prose("\n".join(map(_uncommented, lines)), place, known)
        return
    if place is None:
        found = (known.by_code[text] for line in lines if (text := line.strip()) in known.by_code)
        place = next(found, None)
    if place is not None:
        yield place
        if place not in known.questions:
            return
    whole = source.strip()
    if whole.startswith(_QUOTES) and whole.endswith(_QUOTES):
        yield from _passage(whole[3:-3].split("\n"))
    elif any(line.strip() and not _COMMENT.match(line) for line in lines):
        yield _Code(lines)
    else:
        yield from _remarks(lines, known, least_words=1)


def _remarks_among(code: list[_Code], known: Landmarks) -> list[_Passage]:
    return [each for cell in code for each in _remarks(cell.lines, known, _WORDS_OF_AN_ANSWER)]


def _remarks(lines: list[str], known: Landmarks, least_words: int) -> Iterator[_Passage]:
    own = [line for line in lines if line.strip() not in known.lines]
    remarks = [_uncommented(line) for line in own if _is_remark(line)]
    return _passage(remarks, idle=_most_words(own) < least_words)


def _most_words(lines: list[str]) -> int:
    """In one run of remarks, or in one list, whose items may have code between them."""
    runs = [
        [text for text in map(_uncommented, run) if not _IDLE_REMARK.match(text)]
        for are_remarks, run in groupby(filter(str.strip, lines), _is_remark)
        if are_remarks
    ]
    items = [text for run in runs for text in run if _LIST_ITEM.match(text)]
    return max(len(_WORD.findall(" ".join(run))) for run in [*runs, items])


def _is_remark(line: str) -> bool:
    if _COMMENT.match(line):
        return True
    return bool(_SENTENCE.match(line)) and not keyword.iskeyword(line.split()[0])


def _uncommented(line: str) -> str:
    comment = _COMMENT.match(line)
    return line[comment.end() :] if comment else line


def _passage(lines: list[str], idle: bool = False) -> Iterator[_Passage]:
    text = "\n".join(lines).strip()
    if any(map(str.isalnum, text)):
        yield _Passage(text, idle or bool(_BARE_TO_DO.fullmatch(text)))
