"""What `dist --marks` puts into the zip: a sheet's marks, or all that a class record holds."""

import zlib
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from msgspec import Raw
from msgspec.structs import replace

from attention_grader.classroom.keys import hashed_key, own_keys, submission_keys
from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import UserError
from attention_grader.marking.bundled import MARKS_FORMAT, BundledMarks, BundledRow, sheet_row
from attention_grader.marking.outline import Marked, instructions, outlined_questions
from attention_grader.marking.reading import read_sheets
from attention_grader.marking.rows import Reading, Row
from attention_grader.numerals import counted, numbered
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import SittingFacts, Work
from attention_grader.scoring.findings import Findings, TestResult
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import digest, encode_stored
from attention_grader.tables.cells import quoted


def bundle_sheet(
    sheet: Path, rubric: Rubric, variants: Collection[int], encoding: str | None = None
) -> tuple[BundledMarks, list[str]]:
    """The marks, and lines that tell the instructor what to set. `variants` are the sitting's."""
    reading = read_sheets([sheet], rubric, encoding=encoding)
    _check_rows(reading)
    marked = [row for row in reading.rows if row.credits or row.comments]
    rows = [row for row in marked if not row.snapshot or row.snapshot.variant in (None, *variants)]
    if not rows and not reading.problems:
        which = f" for {numbered('variant', variants)}" if marked else ""
        reading.problems.append(f"{sheet} holds no marks{which}. Fill it in first.")
    reading.problems += [
        f"{row.place}: {quoted(row.names[0])} has an adjustment, an extension or a capped retake, "
        "which no sheet holds. Import the sheet, and give --marks the results folder."
        for row in reading.rows
        if row.snapshot and row.snapshot.needs_record and row.snapshot.variant in variants
    ]
    reading.refuse_if_wrong("No marks were added to the zip.")
    listed = [
        Marked(f"{row.place}: {row.names[0]}", tuple(row.credits), row.from_gradescope)
        for row in rows
    ]
    bundled = BundledMarks(outlined=outlined_questions(listed, rubric), rows=[*map(_packed, rows)])
    students = len({row.keys[0] for row in bundled.rows})
    lines = [
        *reading.notes,
        f"The sheet has marks for {counted(students, 'student')}. Whoever it does not name by "
        "their email, student id or submission id on Gradescope stays pending.",
    ]
    if others := len(marked) - len(rows):
        lines.append(f"Left out: {counted(others, 'row')} about another sitting.")
    return bundled, lines + instructions(listed, bundled.outlined, rubric)


def bundle_record(record: ClassRecord, sitting: int) -> tuple[BundledMarks, list[str]]:
    rows, listed, used, unnamed = [], [], set(), []
    # By upload: its students, each with a digest of their marks and adjustments.
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    places: dict[TestResult, int] = {}
    for student in record.entries.students():
        sittings = record.sittings(student)
        aliases = record.entries.aliases(student)
        # Everyone, since a retake that the record has not seen yet has marks to carry too.
        keys = [key for one in aliases for key in (student, *own_keys(one), *submission_keys(one))]
        emails = [hashed_key(alias.email) for alias in aliases if alias.email]
        packed = zlib.compress(encode_stored([*map(_without_names, sittings)]))
        tests = [
            [places.setdefault(test, len(places)) for test in work.findings.tests]
            for facts in sittings
            for work in facts.works
        ]
        rows.append(BundledRow([*dict.fromkeys(map(hashed_key, keys))], [], emails, packed, tests))
        for facts in sittings:
            used |= {facts.rubric, *(each.rubric for each in facts.works)}
            used |= {each.rubric for each in facts.adjustments}
        if attempt := record.standing(student).in_sitting(sitting):
            there = attempt.marked_on_gradescope
            listed.append(Marked(student, tuple(attempt.marks.credits), there))
            if not any(one.email or one.student_id or not one.lms_ids for one in aliases):
                unnamed.append(student)
            if attempt.work and attempt.work.origin:
                groups[attempt.work.origin][student] = _digest_of_marks(attempt)
    if not listed:
        raise UserError(
            f"{record.store.path.parent} holds nobody's attempt in sitting {sitting}. Grade the "
            "submissions with this zip first."
        )
    rubric = record.rubric(sitting)
    rubrics = {key: record.rubrics[key] for key in sorted(used)}
    outlined = outlined_questions(listed, rubric)
    lines = [
        f"Sitting {sitting} has {counted(len(listed), 'student')}. Gradescope will show their "
        "marks, comments, adjustments, extensions and which attempt counts."
    ]
    if unnamed:
        lines.append(
            f"No email or student id is known for {', '.join(unnamed)}, so they stay pending "
            "there. `grade --roster` adds these."
        )
    lines += [
        f"{', '.join(members)} share one result on Gradescope, but their marks or adjustments "
        "differ, so it stays pending there. Give them their grades from the gradebook."
        for members in groups.values()
        if len(set(members.values())) > 1
    ]
    shared = [Raw(encode_stored(test)) for test in places]
    bundled = BundledMarks(MARKS_FORMAT, outlined, rows, sitting, rubrics, shared)
    return bundled, lines + instructions(listed, outlined, rubric)


def _digest_of_marks(attempt: Attempt) -> str:
    terms = attempt.terms
    parts = sorted(attempt.marks.credits.items()), sorted(terms.adjusted.items())
    return digest(repr((*parts, terms.penalty, terms.cap)).encode())


def _without_names(facts: SittingFacts) -> SittingFacts:
    """Without the student's and the markers' names, and without comments that were replaced."""
    comments = {each.question: each for each in facts.changes if each.comment is not None}
    marks = [each for each in facts.changes if each.comment is None]
    return replace(
        facts,
        works=tuple(map(_without_text, facts.works)),
        changes=tuple(
            replace(c, student="", by="", browser="", edit="", takes_back="")
            for c in (*marks, *comments.values())
        ),
        adjustments=tuple(replace(each, student="", by="") for each in facts.adjustments),
        extensions=tuple(replace(each, student="", by="") for each in facts.extensions),
    )


def _without_text(work: Work) -> Work:
    """File names, answers and printed output may name their author. Tests are kept apart."""
    found = work.findings
    written = dict.fromkeys(found.written, "…")
    bare = Findings(found.status, found.language, found.variant, written=written)
    return replace(work, findings=bare, origin="")


def _check_rows(reading: Reading) -> None:
    seen: dict[tuple[str, str], Row] = {}
    for row in reading.rows:
        first = seen.setdefault((row.table, hashed_key(row.names[0])), row)
        if first is not row:
            reading.problems.append(f"{row.place}: duplicate of row {first.number}. Keep one.")
    for row in reading.rows:
        keys = row.snapshot.keys if row.snapshot else ()
        owners = [seen[row.table, key] for key in keys if (row.table, key) in seen]
        if owners and hashed_key(row.names[0]) not in keys:
            reading.problems.append(f"{row.place}: {row.misplaced(owners[0].names[0])}")


def _packed(row: Row) -> BundledRow:
    keys = [hashed_key(name) for name in row.personal_names]
    answers = {}
    if snapshot := row.snapshot:
        # A fingerprint that was copied from another student's row does not name this one.
        keys = list(snapshot.keys) if keys[0] in snapshot.keys else keys
        answers = {
            question: answer
            for question, answer in snapshot.answers.items()
            if not row.has_carried(question)
        }
    return sheet_row(keys, row.credits, row.comments, answers)
