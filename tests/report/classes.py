"""Made-up classes with all that a term brings, and ways to read their reports."""

import random
from datetime import datetime, timedelta, timezone
from decimal import Decimal

from msgspec.structs import replace

from attention_grader.classroom.facts import Added, Graded, Identified, Submitted
from attention_grader.classroom.store import pack
from attention_grader.intake.models import HandedIn, Person
from attention_grader.report.page import write_report
from attention_grader.scoring.facts import Adjustment, Change
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import LateRule, RetakeRule
from tests.records import (
    AXES,
    ROLES,
    RUBRIC,
    SCALE,
    UNSTABLE,
    Folder,
    findings,
    refused,
    with_section,
)

DUE = datetime(2026, 10, 16, 23, 59, tzinfo=timezone.utc)
LATE_RULE = LateRule(DUE, per_day=Decimal(1))
UNTOUCHED = findings(shares={test.name: 0 for test in findings().tests})


def ids(people):
    return {person.id for person in people}


def items_of(figures, sitting=1):
    return {item.id: item for item in figures.sittings[sitting].items.values()}


def open_report(page, folder):
    write_report(folder.path, folder.path / "report.html")
    page.goto((folder.path / "report.html").as_uri())


def sit(folder, student, found, given=None, *, sitting=1, days_late=0):
    """Hand in `found`, or nothing if it is None, and give the marks."""
    with folder.open() as opened, opened.record.writing():
        record = opened.record
        record.add(Identified(student, Person(student), "upload"))
        if found is None:
            record.add(Added(student, sitting, named=True))
        else:
            content = record.store.put(pack(found))
            when = HandedIn(time=DUE + timedelta(days=days_late))
            untouched = found is UNTOUCHED
            record.add(
                Submitted(student, sitting, content, False, student, when, untouched=untouched),
                Graded(content, record.build(sitting).id, content),
            )
        marks = given.credits if given else {}
        record.add(*(Change(student, sitting, name, mark) for name, mark in marks.items()))


def random_class(path, seed, size=40):
    """An exam and a retake, under rules that the seed chooses too."""
    chance, folder = random.Random(seed), Folder(path)
    rules = RetakeRule(chance.choice(["best", "latest"]), chance.choice([None, Decimal(7)]))
    rubric = with_section("oral", required=chance.random() < 0.5)
    for sitting, share in ((1, 1), (2, 0.3)):
        folder.start(sitting, replace(rubric, late=LATE_RULE, retakes=rules))
        with folder.open() as opened:
            key = opened.record.build(sitting).rubric
        for student in (f"s{number:02}" for number in range(size) if chance.random() < share):
            found, late = _random_notebook(chance), chance.choice([0, 0, 0, 1, 2])
            sit(folder, student, found, _random_marks(chance), sitting=sitting, days_late=late)
            if found and chance.random() < 0.15:
                appeal = Adjustment(student, sitting, "baseline", Decimal("0.2"), "Upheld", key)
                folder.add(replace(appeal, code=pack(found).digest))
    return folder


def _random_notebook(chance):
    if chance.random() < 0.2:
        statuses = ("unreadable", "wrong-variant", "grader-fault")
        return chance.choice([None, UNTOUCHED, *map(refused, statuses)])
    slips = {"quiz_1": ROLES, "quiz_2": ROLES, "shape_1": AXES}
    slips |= {"baseline": SCALE, "stability": UNSTABLE}
    return findings(wrong={name: slip for name, slip in slips.items() if chance.random() < 0.2})


def _random_marks(chance):
    asked = [name for name in RUBRIC.manual if chance.random() < 0.98]
    return Marks({name: float(chance.random() < 0.85) for name in asked})
