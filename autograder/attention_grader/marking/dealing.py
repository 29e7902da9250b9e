"""What is still to be marked, shared out among several markers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from attention_grader.classroom.record import ClassRecord
from attention_grader.intake.models import Person
from attention_grader.marking.likeness import likeness
from attention_grader.marking.snapshot import snapshot_cell
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import Probe
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import ManualItem
from attention_grader.text import Language, Text

# Students with one answer share a row, and their fingerprints must fit into one cell.
_MOST_IN_A_ROW = 50
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class AskedQuestion:
    name: str
    item: ManualItem
    marks_allowed: tuple[float, ...]


@dataclass
class DealtAnswer:
    """A written answer, with everyone who gave it."""

    question: AskedQuestion
    text: str
    probe: Probe | None
    # Why there is no graded notebook, if there is none.
    problem: Text | None
    language: Language
    comment: str
    # Each with their fingerprint cell.
    people: list[tuple[Person, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Hearing:
    """One student's questions that have no written answer, such as an oral."""

    questions: tuple[AskedQuestion, ...]
    person: Person
    marks: Marks
    fingerprint: str


@dataclass(frozen=True)
class Share:
    answers: Sequence[DealtAnswer]
    hearings: Sequence[Hearing]


def deal(record: ClassRecord, markers: int, sitting: int | None) -> list[Share]:
    """Question after question, so that few people mark each, and mark it alike."""
    alike: dict[AskedQuestion, dict[object, list[DealtAnswer]]] = defaultdict(dict)
    hearings = []
    for person, _, attempt in record.attempts(sitting):
        rubric = attempt.rubric
        questions = [
            AskedQuestion(n, i, rubric.marks_allowed(n)) for n, i in attempt.manual.items()
        ]
        for question in (each for each in questions if each.item.written):
            rows = alike[question]
            if _is_open(attempt, question):
                _add(rows, question, person, attempt)
        spoken = tuple(each for each in questions if not each.item.written)
        if any(_is_open(attempt, question) for question in spoken):
            hearings.append(Hearing(spoken, person, attempt.marks, snapshot_cell(person, attempt)))
    answers = [answer for own in alike.values() for rows in own.values() for answer in rows]
    shares = map(Share, _parts(answers, markers), _parts(hearings, markers))
    return [share for share in shares if share.answers or share.hearings]


def _is_open(attempt: Attempt, question: AskedQuestion) -> bool:
    return question.name not in attempt.marks.credits and question.name not in attempt.adjustments


def _add(
    alike: dict[object, list[DealtAnswer]],
    question: AskedQuestion,
    person: Person,
    attempt: Attempt,
) -> None:
    found, name = attempt.findings, question.name
    probe, problem = (found.probes.get(name), found.problem) if found else (None, None)
    comment = attempt.marks.comments.get(name, "")
    # An answer that is like no other is its student's alone.
    rows = alike.setdefault((likeness(attempt, name) or person.id, comment), [])
    text, language = (found.written.get(name, ""), found.language) if found else ("", "en")
    if not rows or len(rows[-1].people) == _MOST_IN_A_ROW:
        rows.append(DealtAnswer(question, text, probe, problem, language, comment))
    rows[-1].people.append((person, snapshot_cell(person, attempt, only=name)))


def _parts(items: Sequence[_Item], count: int) -> list[Sequence[_Item]]:
    return [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]
