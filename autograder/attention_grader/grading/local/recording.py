"""Turning what the workers found into facts. Whatever the record has already is left out."""

from datetime import datetime

from msgspec.structs import replace

from attention_grader.classroom.facts import Identified, Submitted
from attention_grader.classroom.record import ClassRecord, login_name
from attention_grader.grading.local.tasks import TaskResult
from attention_grader.intake.models import Person
from attention_grader.intake.upload import Submission
from attention_grader.scoring.facts import Work


def record_findings(record: ClassRecord, sitting: int, result: TaskResult) -> None:
    for packed in result.packed:
        record.store.put(packed)
    if (new := result.graded) and not record.entries.is_graded(new.content, sitting, new.build):
        last = record.entries.results(new.content, sitting)[-1:]
        if [(old.build, old.findings) for old in last] != [(new.build, new.findings)]:
            record.add(new)


def record_upload(
    record: ClassRecord,
    sitting: int,
    submission: Submission,
    people: dict[str, Person],
    result: TaskResult,
    given_at: datetime | None,
) -> None:
    """`people` are the submitters, by entry."""
    for _, each in (*result.earlier, (None, result)):
        record_findings(record, sitting, each)
    for entry, person in people.items():
        known = record.entries.by_id.get(entry)
        if not (known and any(fact.person == person for fact in known.people)):
            record.add(Identified(entry, person, "upload"))
        for time, each in (*result.earlier, (submission.handed_in.time, result)):
            new = Submitted(
                entry,
                sitting,
                each.content,
                each.has_notebook,
                submission.origin,
                replace(submission.handed_in, time=time),
                each.notebook.digest,
                each.notebook.code,
                each.notebook.untouched,
                given_at,
                by=login_name(),
            )
            if _is_news(record, new):
                record.add(replace(new, replaces=_known_as(record, new)))


def _known_as(record: ClassRecord, new: Submitted) -> str:
    """The result without a notebook that this upload gave before notebooks were stored, if any."""
    if new.given_at or not new.has_notebook:
        return ""
    for old in record.submissions(new.student, new.sitting):
        if old.digest or not (was := record.work(old)).is_gradable:
            continue
        if old.handed_in.time or old.handed_in.order:
            is_same = old.origin.rpartition("/")[2] == new.origin.rpartition("/")[2]
        else:
            is_same = _outline(was) == _outline(record.work(new))
        if is_same:
            return old.content
    return ""


def _outline(work: Work) -> object:
    return work.answers, sorted((test.name, test.outcome.credit) for test in work.findings.tests)


def _is_news(record: ClassRecord, new: Submitted) -> bool:
    if new.given_at:
        own = record.submissions(record.entries.student_of(new.student), new.sitting)
        last = own[-1] if own else None
        return not (last and last.given_at and last.content == new.content)
    seen = [
        old for old in record.entries.by_id[new.student].submissions if old.sitting == new.sitting
    ]
    if new.digest and not new.has_notebook:
        # Gradescope's history repeats what an earlier export brought with its notebook.
        return not any(
            (old.digest, old.handed_in.time) == (new.digest, new.handed_in.time) for old in seen
        )
    same = [old for old in seen if old.content == new.content]
    if new.handed_in.time or new.handed_in.order:
        return not any(old.handed_in == new.handed_in for old in same)
    # With nothing to say when it came, a file counts from when it was first seen.
    return not same
