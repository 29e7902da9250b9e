"""What a batch came to: a line for each student in it, and a note on all that needs a look."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from attention_grader.classroom.facts import Submitted
from attention_grader.classroom.record import ClassRecord
from attention_grader.grading.batch import BatchOutcome
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Work
from attention_grader.scoring.findings import Status
from attention_grader.scoring.score import Verdict
from attention_grader.text import counted, figure, moment, numbered


@dataclass(frozen=True)
class TableRow:
    student: str
    status: Status
    sections: dict[str, Fraction | None]
    total: Fraction
    verdict: Verdict
    first_mistake: str


@dataclass
class Summary:
    sections: list[str]
    has_pass_rule: bool
    lines: list[TableRow] = field(default_factory=list)
    # How many students brought nothing gradable, and have their attempt in another sitting.
    elsewhere: int = 0
    notes: list[str] = field(default_factory=list)
    # Whether the grader failed on a notebook that stands for somebody.
    has_faults: bool = False


def summarise(record: ClassRecord, outcome: BatchOutcome) -> Summary:
    rubric = record.rubric(outcome.sitting)
    summary = Summary(list(rubric.sections), rubric.pass_mark is not None)
    # By student, the origin of each content that came in this run.
    arrived: dict[str, dict[str, str]] = defaultdict(dict)
    for upload, content in outcome.uploads:
        for entry in upload.people:
            arrived[record.entries.student_of(entry)][content] = upload.submission.origin
    not_held = []
    for student in record.entries.students():
        own = record.submissions(student, outcome.sitting)
        is_behind = any(record.graded(each)[0].id != outcome.build for each in own)
        if student not in arrived and not is_behind:
            continue
        attempt = record.standing(student).in_sitting(outcome.sitting)
        notes = [*_not_standing(record, own, arrived.get(student, {}), attempt)]
        if attempt and attempt.work:
            standing = _submission_of(attempt.work, own)
            has_failed = record.entries.results(standing.content, outcome.sitting)[-1].is_fault
            summary.has_faults |= has_failed
            if attempt.work.is_gradable and record.graded(standing)[0].id != outcome.build:
                if attempt.variant in outcome.variants:
                    notes.append(_why_not_regraded(standing, has_failed=has_failed))
                else:
                    not_held.append(attempt.work.findings.variant)
            notes += _circumstances(attempt)
        summary.notes += (f"{student}: {note}" for note in notes)
        if student in arrived and attempt:
            summary.lines.append(_line(student, attempt))
        elif student in arrived:
            summary.elsewhere += 1
    if not_held:
        summary.notes.append(
            f"This build does not hold {numbered('variant', {*not_held})}, so an earlier one's "
            f"results stand for {counted(len(not_held), 'student')}."
        )
    if outcome.carried:
        summary.notes.append(
            f"Took {counted(outcome.carried, 'result')} from Gradescope's own run."
        )
    if outcome.regraded:
        summary.notes.append(f"Regraded {counted(outcome.regraded, 'other stored notebook')}.")
    return summary


def _why_not_regraded(submission: Submitted, *, has_failed: bool) -> str:
    if has_failed:
        cause = "the grader failed with this one."
    elif submission.has_notebook:
        cause = "their notebook lacks a question that was added since."
    elif submission.digest:
        cause = "Gradescope's export holds no files of an earlier submission."
    else:
        cause = (
            "their notebook is not stored. Grade its download again; if that gives them another "
            "id, join the two with adjust --same-as."
        )
    return f"keeps the result and the rubric of an earlier build, because {cause}"


def _circumstances(attempt: Attempt) -> Iterator[str]:
    if attempt.has_anothers_paper:
        yield attempt.anothers_paper
    late = attempt.lateness
    if late.days and late.time:
        cost = f", {figure(attempt.score.penalty)} off" if late.penalty else ""
        yield f"{counted(late.days, 'day')} late ({moment(late.time)}){cost}."
    elif late.flagged:
        yield "flagged as late, with no time to charge it by."
    if attempt.beaten:
        yield "the late resubmission does not beat the punctual one, which counts."
    for question in attempt.stale_adjustments:
        yield f"the adjustment of {question} is stale, as the code or question has changed."


def _not_standing(
    record: ClassRecord, own: list[Submitted], arrived: dict[str, str], attempt: Attempt | None
) -> Iterator[str]:
    """Why each of this run's uploads that is not the student's graded work is not."""
    by_content = {each.content: each for each in own}
    shown = [each.work for each in (attempt, attempt and attempt.beaten) if each and each.work]
    standing = {_submission_of(work, own).content for work in shown}
    for content, origin in arrived.items():
        if content not in by_content:
            continue
        work, name = record.work(by_content[content]), origin.rpartition("/")[2]
        found = work.findings
        problem = found.fault or (found.problem.en if found.problem else "")
        if content in standing:
            yield from filter(None, [problem])
        elif work.digest and work.digest in {each.digest for each in shown}:
            continue
        elif not work.is_gradable:
            yield f"{name} replaces nothing. {problem or 'It is the untouched handout.'}"
        elif shown and _submission_of(shown[0], own).given_at:
            yield f"{name} is no later than the file that was given with --as, which stands."
        else:
            yield f"{name} is earlier than the submission that stands. --as would put it first."


def _submission_of(work: Work, own: list[Submitted]) -> Submitted:
    key = (work.digest, work.origin, work.time)
    return next(s for s in reversed(own) if (s.digest, s.origin, s.handed_in.time) == key)


def _line(student: str, attempt: Attempt) -> TableRow:
    result = attempt.score
    return TableRow(
        student,
        attempt.findings.status if attempt.findings else "unreadable",
        {key: part.score for key, part in result.sections.items()},
        result.total,
        result.verdict,
        result.mistakes[0].mistake.family if result.mistakes else "",
    )
