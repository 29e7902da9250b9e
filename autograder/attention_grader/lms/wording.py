"""Students and points as the files and messages for an LMS show them."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from attention_grader.classroom.line import Line
from attention_grader.intake.models import Person
from attention_grader.numerals import rounded
from attention_grader.terminal import headed

# As many as the most exact LMS stores.
_PLACES = 5
_DESPITE_TOTAL = {
    "fail": "Not passed, though the total reaches the pass mark",
    "pass": "Passed, though the total is under the pass mark",
}


@lru_cache(1024)
def as_decimal(points: Fraction) -> Decimal:
    rounded = round(points, _PLACES)
    return Decimal(rounded.numerator) / rounded.denominator


class MisleadingTotals:
    """An LMS knows only points, so it would show these students on the wrong side of the mark."""

    def __init__(self) -> None:
        self._entries: dict[str, list[str]] = {verdict: [] for verdict in _DESPITE_TOTAL}

    def note(self, line: Line) -> None:
        if line.despite_total:
            entry = f"{label(line.person)}: {rounded(line.total)}, {line.despite_total}"
            self._entries[line.verdict].append(entry)

    def lines(self) -> list[str]:
        lists = (headed(_DESPITE_TOTAL[key], own) for key, own in self._entries.items() if own)
        return [line for own in lists for line in own]


def label(person: Person) -> str:
    return f"{person.name} ({person.id})" if person.name else person.id
