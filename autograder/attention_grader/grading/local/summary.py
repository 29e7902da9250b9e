"""What a batch came to: a line for each student in it, and a note on all that needs a look."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from attention_grader.classroom.facts import Submitted
from attention_grader.classroom.line import AttemptLine, WorkLine
from attention_grader.classroom.record import ClassRecord
from attention_grader.grading.local.batch import BatchOutcome
from attention_grader.numerals import counted, numbered


@dataclass
class Summary:
    sections: list[str]
    has_pass_rule: bool
    # By student.
    lines: dict[str, AttemptLine] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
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
        line = record.line(student)
        attempt = line.attempts.get(outcome.sitting)
        works = attempt.works if attempt else ()
        shown = [(record.submission_of(student, outcome.sitting, w.key), w) for w in works]
        notes = [*_not_standing(record, own, arrived.get(student, {}), shown)]
        if attempt and works:
            standing = shown[0][0]
            has_failed = record.entries.results(standing.content, outcome.sitting)[-1].is_fault
            summary.has_faults |= has_failed
            if works[0].is_gradable and record.graded(standing)[0].id != outcome.build:
                if attempt.variant in outcome.variants:
                    notes.append(_why_not_regraded(standing, has_failed=has_failed))
                else:
                    not_held.append(works[0].variant)
            notes += attempt.circumstances
        summary.notes += (f"{student}: {note}" for note in notes)
        if student in arrived and attempt:
            summary.lines[student], summary.names[student] = attempt, line.person.name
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
        noun = "other stored notebook" if outcome.uploads else "stored notebook"
        summary.notes.append(f"Regraded {counted(outcome.regraded, noun)}.")
    elif not (outcome.uploads or summary.notes):
        summary.notes.append(
            "Nothing needed a regrade. If you changed the course, run `dist` first."
        )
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


def _not_standing(
    record: ClassRecord,
    own: list[Submitted],
    arrived: dict[str, str],
    shown: Sequence[tuple[Submitted, WorkLine]],
) -> Iterator[str]:
    """Why each of this run's uploads that is not the student's graded work is not."""
    by_content = {each.content: each for each in own}
    standing = {each.content: work for each, work in shown}
    for content, origin in arrived.items():
        if content not in by_content:
            continue
        work = standing.get(content) or WorkLine.of(record.work(by_content[content]))
        name, problem = origin.rpartition("/")[2], work.problem
        if content in standing:
            yield from filter(None, [problem])
        elif work.digest and work.digest in {each.digest for each, _ in shown}:
            continue
        elif not work.is_gradable:
            yield f"{name} replaces nothing. {problem or 'It is the untouched handout.'}"
        elif shown and shown[0][0].given_at:
            yield f"{name} is no later than the file that was given with --as, which stands."
        else:
            yield f"{name} is earlier than the submission that stands. --as would put it first."
