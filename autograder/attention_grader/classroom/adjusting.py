"""Appeals, extensions and joins by hand, for `adjust` and for the marking page alike."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from difflib import get_close_matches

from msgspec import Struct

from attention_grader import limits
from attention_grader.classroom.facts import Decision, Joined
from attention_grader.classroom.keys import new_person
from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import UserError
from attention_grader.numerals import figure, moment
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Adjustment, Change, Extension
from attention_grader.tables.cells import fold, number

# The year comes first, so that day and month cannot be confused.
_TIME = re.compile(
    r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)日?"
    r"(?:[ t]*(\d\d?)(:\d\d(?::\d\d)?) ?(?:(z)|([+-]\d\d):?(\d\d)?)?)?"
)


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    """As typed. An empty value takes back what it names, and None leaves that alone."""

    student: str
    reason: str
    points: dict[str, str] = {}
    due: str | None = None
    same_as: str | None = None
    sitting: int | None = None
    by: str = ""


def adjust(record: ClassRecord, request: Request) -> list[str]:
    """Do all that is asked or nothing, inside `record.writing`. Returns lines to print."""
    reason = request.reason.strip()
    if not reason:
        raise UserError("Say why, with --reason. It is logged, and the student reads it.")
    if len(reason) > limits.COMMENT_CHARS:
        raise UserError(f"The reason is over {limits.COMMENT_CHARS} characters. Shorten it.")
    lines = _add_for_extension(record, request)
    student, done = find_student(record, request.student), []
    if request.same_as is not None:
        done += _joins(record, request, student, reason)
        lines += _marks_that_stay(record, student, done) + _marks_that_differ(record, done)
        record.add(*done)
        student = record.entries.student_of(student)
    if request.points or request.due is not None:
        attempt = _attempt(record, student, request.sitting)
        student = record.entries.named(student, request.student)
        changes: list[Decision] = [*_adjustments(attempt, student, request, reason)]
        if request.due is not None:
            due = _due(request.due, record.rubric(attempt.sitting).late is None)
            if due != (attempt.extension.due if attempt.extension else None):
                changes.append(Extension(student, attempt.sitting, due, reason, by=request.by))
        record.add(*changes)
        done += changes
    return [*(f"{each.student}: {described(each)}." for each in done), *lines] or [
        "Nothing changed."
    ]


def find_student(record: ClassRecord, text: str) -> str:
    found = record.directory().find_typed(text).who
    if not found:
        raise UserError(
            f"There is no student {text!r} in {record.store.path.parent}. "
            "Name them by their id as the gradebook lists it, their student id or their email."
        )
    if len(found) > 1:
        raise UserError(f"{text!r} could be {' or '.join(found)}. Name one of these.")
    return found[0]


def decisions(record: ClassRecord, student: str) -> list[Decision]:
    """The student's log, oldest first."""
    own = record.entries.numbered_facts(student).values()
    return [fact for fact in own if isinstance(fact, Decision)]


def described(fact: Decision) -> str:
    if isinstance(fact, Joined):
        return f"joined with {fact.into}" if fact.into else "set apart again"
    if isinstance(fact, Extension):
        what = f"due at {moment(fact.due)}" if fact.due else "extension taken back"
    elif fact.points is None:
        what = f"adjustment of {fact.question} taken back"
    else:
        what = f"{fact.question} set to {figure(fact.points)}"
    return f"{what} in sitting {fact.sitting}"


def _add_for_extension(record: ClassRecord, request: Request) -> list[str]:
    """An extension is usually given before anything is handed in."""
    is_only_extension = request.due and not request.points and request.same_as is None
    is_an_id = re.search(r"[\d@]", request.student)
    if not (is_only_extension and is_an_id) or record.directory().find_typed(request.student).who:
        return []
    person = new_person([request.student])
    sitting = record.add_student(person, request.sitting, request.by)
    return [f"Added {person.id}, who has no submission, to sitting {sitting}."]


def _marks_that_stay(record: ClassRecord, student: str, joins: list[Decision]) -> list[str]:
    """Marks given under the joint id may have been meant for the entry that is set apart."""
    lines = []
    for join in joins:
        since = record.entries.by_id[join.student].joined
        if since and isinstance(join, Joined) and not join.into:
            own = (f for f in record.facts_of(student) if isinstance(f, Change | Adjustment))
            given = (f for f in own if f.student == student and f.time >= since.time)
            if questions := ", ".join(dict.fromkeys(f.question or "comment" for f in given)):
                lines.append(
                    f"{student} keeps what was given while {join.student} was joined with them. "
                    f"Check whose it is: {questions}."
                )
    return lines


def _marks_that_differ(record: ClassRecord, joins: list[Decision]) -> list[str]:
    lines = []
    for join in (each for each in joins if isinstance(each, Joined) and each.into):
        for ours in record.standing(join.student).attempts:
            theirs = record.standing(join.into).in_sitting(ours.sitting)
            given = theirs.marks.credits if theirs else {}
            differing = (q for q, mark in ours.marks.credits.items() if given.get(q, mark) != mark)
            if questions := ", ".join(differing):
                lines.append(
                    f"{join.student} and {join.into} were marked differently for {questions}. "
                    "Of two marks for one answer, the later stands."
                )
    return lines


def _joins(record: ClassRecord, request: Request, student: str, reason: str) -> list[Decision]:
    if request.same_as:
        other = find_student(record, request.same_as)
        return [] if other == student else [Joined(student, other, reason, by=request.by)]
    # Naming one of the joined ids sets that one apart; any other name of the student, all of them.
    parts = record.entries.parts_of(student)[1:]
    named = [part for part in parts if fold(part.id) == fold(request.student)]
    return [Joined(part.id, "", reason, by=request.by) for part in named or parts]


def _attempt(record: ClassRecord, student: str, sitting: int | None) -> Attempt:
    standing = record.standing(student)
    if sitting is None and len(standing.attempts) == 1:
        return standing.latest
    if sitting is None:
        numbers = " and ".join(str(each.sitting) for each in standing.attempts)
        raise UserError(f"{student} has attempts in sittings {numbers}. Name one with --sitting.")
    # An extension may be given before anything is handed in.
    return record.attempt(student, sitting)


def _adjustments(
    attempt: Attempt, student: str, request: Request, reason: str
) -> Iterator[Adjustment]:
    worth, work = attempt.rubric.question_points, attempt.work
    given = attempt.adjustments | attempt.stale_adjustments
    for typed, text in request.points.items():
        question = _question(typed, dict.fromkeys([*worth, *([] if text.strip() else given)]))
        points = _points(question, text, worth)
        present = attempt.adjustments.get(question)
        if points is None and question not in given:
            continue
        if present and (present.points, present.reason) == (points, reason):
            continue
        code = work.code if work else ""
        yield Adjustment(
            student,
            attempt.sitting,
            question,
            points,
            reason,
            attempt.rubric_key,
            code,
            attempt.answers.get(question, ""),
            by=request.by,
        )


def _question(typed: str, questions: Mapping[str, object]) -> str:
    by_key = {fold(question): question for question in questions}
    if fold(typed) in by_key:
        return by_key[fold(typed)]
    close = get_close_matches(fold(typed), by_key, n=1)
    hint = f"Did you mean {by_key[close[0]]}? " if close else ""
    raise UserError(f"There is no question {typed!r}. {hint}There are: {', '.join(questions)}.")


def _points(question: str, text: str, worth: Mapping[str, Decimal]) -> Decimal | None:
    if not text.strip():
        return None
    points = number(text)
    if points is None or not 0 <= points <= worth[question]:
        raise UserError(
            f"{question} is worth {figure(worth[question])}, so it cannot get {text!r}. "
            f"Give it from 0 to {figure(worth[question])} points."
        )
    return points


def _due(text: str, needs_zone: bool) -> datetime | None:
    """A date alone means the end of that day. A time without a zone is in the rubric's."""
    if not text.strip():
        return None
    try:
        if not (parts := _TIME.fullmatch(fold(text))):
            raise ValueError(text)
        year, month, day, hour, rest, utc, zone_hours, zone_minutes = parts.groups("")
        zone = "+00:00" if utc else zone_hours and f"{zone_hours}:{zone_minutes or '00'}"
        clock = f"{hour:0>2}{rest}{zone}" if hour else "23:59:59"
        due = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{clock}")
    except ValueError:
        raise UserError(
            f"{text!r} is not a time. Write it with the year first, as in 2026-10-20T23:59+08:00 "
            "or 2026-10-20."
        ) from None
    return due.astimezone() if needs_zone and not due.tzinfo else due
