"""Which of a student's submissions in one sitting is the latest."""

from collections.abc import Iterable
from datetime import datetime

from attention_grader.classroom.facts import Submitted


def oldest_first(as_seen: Iterable[Submitted]) -> list[Submitted]:
    """In the order in which they were first seen, but for what the downloads say against that."""
    ordered: list[Submitted] = []
    for new in as_seen:
        contents = [old.content for old in ordered]
        if new.replaces in contents:
            ordered[contents.index(new.replaces)] = new
            continue
        place = next((at for at, old in enumerate(ordered) if _is_later(old, new)), len(ordered))
        # The same upload in another download, perhaps with another late flag, is no newer.
        twins = [at for at, old in enumerate(ordered[:place]) if _is_same_upload(old, new)]
        ordered.insert(twins[-1] + 1 if twins else place, new)
    return ordered


def _is_later(first: Submitted, second: Submitted) -> bool:
    ours, theirs = first.handed_in, second.handed_in
    # Results taken in from format 1 have only the last part of their order.
    shared = min(len(ours.order), len(theirs.order)) if ours.source == theirs.source else 0
    if shared and ours.order[-shared:] != theirs.order[-shared:]:
        return ours.order[-shared:] > theirs.order[-shared:]
    if shared and _is_active(first) and _is_active(second):
        # Two exports that know of the same submissions: the student has activated another.
        return False
    our_time, their_time = _time(first), _time(second)
    if our_time is None or their_time is None:
        return False
    # A time without a zone is taken to be in the other's.
    our_time = our_time.replace(tzinfo=our_time.tzinfo or their_time.tzinfo)
    return our_time > their_time.replace(tzinfo=their_time.tzinfo or our_time.tzinfo)


def _is_same_upload(first: Submitted, second: Submitted) -> bool:
    ours, theirs = first.handed_in, second.handed_in
    same_place = (ours.source, ours.order, ours.time) == (theirs.source, theirs.order, theirs.time)
    return same_place and first.content == second.content and not second.given_at


def _is_active(submission: Submitted) -> bool:
    """Not one of the earlier submissions that Gradescope's export lists without their files."""
    return submission.has_notebook or not submission.digest


def _time(submission: Submitted) -> datetime | None:
    return submission.given_at or submission.handed_in.time
