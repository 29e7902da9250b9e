"""What an edit from a browser may do to the marks that stand. Nothing is written here."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from attention_grader import limits
from attention_grader.errors import UserError
from attention_grader.marking.comments import merged_comment
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Change
from attention_grader.scoring.history import History
from attention_grader.scoring.marks import WHOLE_SUBMISSION

_Short = Annotated[str, Meta(max_length=100)]


class Edit(Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    """A `Change` as the browser asks for it, with what its marker saw in that place before."""

    student: str
    question: str
    credit: float | None = None
    comment: Annotated[str, Meta(max_length=limits.COMMENT_CHARS)] | None = None
    answer: Annotated[str, Meta(pattern="^[0-9a-f]{0,64}$")] = ""
    previous: float | str | None = None
    marker: _Short = ""
    # That of the attempt on screen, which a retake may have overtaken since.
    sitting: int | None = None
    id: _Short = ""
    browser: _Short = ""
    takes_back: _Short = ""
    # The time of the mark that the marker was shown and chose to replace.
    replacing: _Short = ""


def change_for(edit: Edit, student: str, attempt: Attempt, default_marker: str) -> Change:
    item = attempt.rubric.manual.get(edit.question)
    by = edit.marker.strip() or default_marker
    change = Change(
        student, attempt.sitting, edit.question, browser=edit.browser, edit=edit.id, by=by
    )
    if edit.comment is not None and (item or edit.question == WHOLE_SUBMISSION):
        current = attempt.history.comments.get(edit.question, "")
        comment = merged_comment(current, edit.comment.strip(), str(edit.previous or ""))
        return replace(change, comment=comment)
    if item is None or item.written != bool(edit.answer):
        raise UserError(f"{edit.question} is not a question of this kind.")
    allowed = attempt.rubric.marks_allowed(edit.question)
    if edit.credit not in (None, *allowed):
        listed = " or ".join(f"{credit:g}" for credit in allowed)
        raise UserError(f"The rubric allows {listed} for {edit.question}, not {edit.credit:g}.")
    return replace(change, credit=edit.credit, answer=edit.answer)


def mark_in_the_way(
    edit: Edit, change: Change, history: History, default_marker: str
) -> Change | None:
    """A different mark that is another marker's, or that this one has not seen.

    Having it on screen is not enough: it may have appeared there a moment before the key.
    """
    agreeing = _agreeing(_given(history, change.question, change.answer))
    if change.comment is not None or not agreeing or agreeing[0].credit in (None, change.credit):
        return None
    others = [mark for mark in agreeing if not _same_marker(mark, change, default_marker)]
    if not others and agreeing[0].credit == edit.previous:
        return None
    in_the_way = (others or agreeing)[-1]
    return None if in_the_way.time == edit.replacing else in_the_way


def taking_back(edit: Edit, attempts: Sequence[Attempt]) -> Change | None:
    """The mark as it would be had that edit never been made, still signed by whoever gave it.

    None if the edit was never saved.
    """
    for history in (attempt.history for attempt in attempts):
        for undone in (each for each in history.changes if each.edit == edit.takes_back):
            given = _given(history, undone.question, undone.answer)
            rest = [mark for mark in given if mark is not undone]
            return replace(
                rest[-1] if rest else replace(undone, credit=None),
                student=undone.student,
                sitting=undone.sitting,
                answer=undone.answer,
                edit=edit.id,
                takes_back=edit.takes_back,
                time="",
            )
    return None


def replacements(history: History, question: str, answer: str) -> Iterator[tuple[Change, Change]]:
    """Each marker's last mark on the answer that no longer stands, with the one that does."""
    given = _given(history, question, answer)
    for mark in {(each.by, each.browser): each for each in given}.values():
        if mark.credit not in (None, given[-1].credit):
            yield mark, _agreeing(given)[0]


def _given(history: History, question: str, answer: str) -> list[Change]:
    """The marks and clearings of this answer that nobody has taken back, oldest first."""
    own = [each for each in history.changes if each.question == question and each.comment is None]
    taken_back = {each.takes_back for each in own if each.takes_back}
    return [
        each
        for each in own
        if answer.startswith(each.answer) and not each.takes_back and each.edit not in taken_back
    ]


def _agreeing(given: Sequence[Change]) -> list[Change]:
    """The last mark and the equal ones just before it. It belongs to all of their markers."""
    return list(takewhile(lambda mark: mark.credit == given[-1].credit, reversed(given)))[::-1]


def _same_marker(first: Change, second: Change, default_marker: str) -> bool:
    """Everyone who types no name gets the default one, so their browsers tell them apart."""
    return first.by == second.by and (first.by != default_marker or first.browser == second.browser)
