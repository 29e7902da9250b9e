"""Students and points as the files and messages for an LMS show them."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from attention_grader.classroom.line import Line
from attention_grader.intake.models import Person
from attention_grader.text import figure, headed

# As many as the most exact LMS stores.
_PLACES = 5


@lru_cache(1024)
def as_decimal(points: Fraction) -> Decimal:
    rounded = round(points, _PLACES)
    return Decimal(rounded.numerator) / rounded.denominator


def totals_that_mislead(lines: Sequence[Line]) -> list[str]:
    """An LMS knows only points, so it would show these students on the wrong side of the mark."""
    headings = {
        "fail": "Not passed, though the total reaches the pass mark",
        "pass": "Passed, though the total is under the pass mark",
    }
    said = []
    for verdict, heading in headings.items():
        if own := [line for line in lines if line.despite_total and line.verdict == verdict]:
            entries = [f"{label(n.person)}: {figure(n.total)}, {n.despite_total}" for n in own]
            said += headed(heading, entries)
    return said


def label(person: Person) -> str:
    return f"{person.name} ({person.id})" if person.name else person.id
