"""`marks.json` in the autograder zip, and a submitter's standing on Gradescope."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import msgspec
from msgspec import Raw, Struct, structs

from attention_grader.classroom.keys import hashed_key, own_keys, submission_keys
from attention_grader.intake.models import Person
from attention_grader.marking import format_1
from attention_grader.marking.wording import MESSAGES
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Change, SittingFacts, Work
from attention_grader.scoring.findings import TestResult
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.standing import Standing, standing
from attention_grader.scoring.stored import stored_format
from attention_grader.text import Text

MARKS_FILE = "marks.json"
MARKS_FORMAT = 3


class BundledRow(Struct, frozen=True, omit_defaults=True):
    """One student of a class record, or one row of a sheet."""

    # Hashes of what the student is called: the zip needs no list of the class.
    keys: list[str]
    # From a sheet.
    changes: list[Change] = []
    # From a record: the hashes of their emails, and their `SittingFacts` as compressed JSON.
    emails: list[str] = []
    sittings: bytes = b""
    # For each work in `sittings`, its tests' places in `BundledMarks.tests`. Before format 3, the
    # works held their tests themselves.
    tests: list[list[int]] = []


class BundledMarks(Struct, frozen=True):
    format: int = MARKS_FORMAT
    # Questions whose points Gradescope adds itself.
    outlined: tuple[str, ...] = ()
    rows: list[BundledRow] = []
    # From a record: its number for the zip's sitting, and the rubrics that its facts refer to.
    sitting: int = 0
    rubrics: dict[str, Rubric] = {}
    # Each `TestResult` once, since most of one student's are another's too.
    tests: list[Raw] = []


def sheet_row(
    keys: list[str], marks: dict[str, float], comments: dict[str, str], answers: dict[str, str]
) -> BundledRow:
    """`answers` are the fingerprints of those that were marked, where they are known."""
    changes = [Change("", 0, q, credit, answer=answers.get(q, "")) for q, credit in marks.items()]
    changes += (Change("", 0, question, comment=text) for question, text in comments.items())
    return BundledRow(keys, changes)


def read_bundled(content: bytes) -> BundledMarks:
    if stored_format(content, newest=MARKS_FORMAT, name=MARKS_FILE) == 1:
        old = msgspec.json.decode(content, type=format_1.BundledMarks)
        rows = [sheet_row(row.keys, row.credits, row.comments, row.answers) for row in old.rows]
        return BundledMarks(outlined=old.outlined, rows=rows)
    return msgspec.json.decode(content, type=BundledMarks)


def submitters_standing(
    bundled: BundledMarks, people: Sequence[Person], here: SittingFacts, rubric: Rubric
) -> tuple[Standing, Attempt]:
    """`here` holds the submissions that Gradescope knows of, the one being graded last.

    Returns the standing, and its attempt in the zip's sitting.
    """
    here = structs.replace(here, sitting=bundled.sitting or here.sitting)
    rubrics = bundled.rubrics | {here.rubric: rubric}

    def standing_with(rows: list[BundledRow]) -> tuple[Standing, Attempt]:
        own = standing(_sittings(rows, here, bundled.tests), rubrics, including=here.sitting)
        return own, next(each for each in own.attempts if each.sitting == here.sitting)

    def held_back(why: Text) -> tuple[Standing, Attempt]:
        return _alone(replace(standing_with([])[1], marks=Marks(held_back=why)))

    rows = [_rows_of(person, bundled.rows) for person in people]
    if any(map(_disagree, rows)):
        return held_back(MESSAGES("rows_disagree"))
    (own, first), *others = map(standing_with, rows)
    if not others:
        return own, first
    # A group has one result, so it shows only what is true of every member.
    attempts = [attempt for _, attempt in others]
    if any(
        (each.marks.credits, each.terms) != (first.marks.credits, first.terms) for each in attempts
    ):
        return held_back(MESSAGES("group_differs"))
    comments = {
        question: text
        for question, text in first.marks.comments.items()
        if all(each.marks.comments.get(question) == text for each in attempts)
    }
    # A reason may be one member's private business.
    adjustments = {
        question: own
        if all(each.adjustments[question].reason == own.reason for each in attempts)
        else structs.replace(own, reason="–")
        for question, own in first.adjustments.items()
    }
    marks = structs.replace(first.marks, comments=comments)
    return _alone(
        replace(first, marks=marks, adjustments=adjustments, stale_adjustments={}, extension=None)
    )


def _alone(attempt: Attempt) -> tuple[Standing, Attempt]:
    return Standing((attempt,), attempt), attempt


def _rows_of(person: Person, rows: list[BundledRow]) -> list[BundledRow]:
    """The rows that name the person; failing those, the rows that name the submission."""
    email = hashed_key(person.email)
    # Two accounts may share a student id.
    if any(email in row.emails for row in rows):
        return [row for row in rows if email in row.emails]
    for keys in (own_keys(person), submission_keys(person)):
        hashes = set(map(hashed_key, keys))
        if found := [row for row in rows if not hashes.isdisjoint(row.keys)]:
            return found
    return []


def _disagree(rows: list[BundledRow]) -> bool:
    if len(rows) > 1 and any(row.sittings for row in rows):
        return True
    marks = [change for row in rows for change in row.changes if change.comment is None]
    return any(
        one.question == other.question
        and one.credit != other.credit
        and one.answer.startswith(other.answer)
        for one in marks
        for other in marks
    )


def _sittings(rows: list[BundledRow], here: SittingFacts, tests: list[Raw]) -> list[SittingFacts]:
    if not (rows and rows[0].sittings):
        return [structs.replace(here, changes=tuple(c for row in rows for c in row.changes))]
    by_number = {facts.sitting: facts for facts in _unpacked(rows[0], tests)}
    recorded = by_number.get(here.sitting, structs.replace(here, works=()))
    works = _merged(recorded, here.works)
    by_number[here.sitting] = structs.replace(
        recorded,
        rubric=here.rubric,
        works=works,
        has_several_variants=here.has_several_variants,
        assigned=here.assigned,
    )
    return [by_number[number] for number in sorted(by_number)]


def _unpacked(row: BundledRow, tests: list[Raw]) -> list[SittingFacts]:
    places = iter(row.tests)

    def with_tests(work: Work) -> Work:
        own = (msgspec.json.decode(tests[at], type=TestResult) for at in next(places, ()))
        findings = structs.replace(work.findings, tests=(*work.findings.tests, *own))
        return structs.replace(work, findings=findings)

    known = msgspec.json.decode(zlib.decompress(row.sittings), type=list[SittingFacts])
    return [structs.replace(each, works=tuple(map(with_tests, each.works))) for each in known]


def _merged(facts: SittingFacts, here: Sequence[Work]) -> tuple[Work, ...]:
    """The record's order holds for what it has seen. A submission that it has not seen is new."""
    (*earlier, graded), recorded = here, facts.works
    twin = next((old for old in recorded if old.digest and old.digest == graded.digest), None)
    if twin and (twin.rubric != facts.rubric or graded.findings.fault):
        # The record keeps an earlier build's result for it, or has one where this run failed.
        graded = structs.replace(twin, time=graded.time)
    elif twin:
        # Marks belong to the answers as they were read for the marker.
        graded = structs.replace(graded, answers=twin.answers)
    works = [work for work in earlier if not any(_is_same(old, work) for old in recorded)]
    works += [
        structs.replace(graded, time=old.time, code=old.code, former_code=old.former_code)
        if _is_same(old, graded)
        else old
        for old in recorded
    ]
    return (*works, *([] if any(_is_same(old, graded) for old in recorded) else [graded]))


def _is_same(recorded: Work, work: Work) -> bool:
    same_time = None in (recorded.time, work.time) or recorded.time == work.time
    return same_time and recorded.digest == work.digest
