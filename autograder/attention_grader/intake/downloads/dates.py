"""The date in a Brightspace folder's name, which is in the language of whoever downloaded it."""

import re
import unicodedata
from collections import defaultdict
from datetime import datetime
from functools import cache
from typing import NamedTuple

# The languages that Brightspace is offered in, and some neighbours.
_LOCALES = (
    "en en_GB ar cy da de de_AT es es_MX fr fr_CA hi it ja ko nb nl pt pt_PT sv tr zh zh_Hant"
)
# Words between the parts of a date: "16 de outubro de 2026 às 1020", "2026年10月16日 1020".
_JOINING = re.compile("a|alle|as|at|de|del|den|er|kl|las?|om|um|uhr|uur|年|日|号|년|일")
# The last number. A file name cannot hold its colon; French and Chinese have signs of their own.
_CLOCK = re.compile(r"(?<!\d)(\d\d?)(?:[:_.]| ?h ?|[时時点시] ?)?([0-5]\d)[分분]?(?=\D*$)")
_NUMBERED_MONTH = re.compile(r"(?<!\d)(\d\d?) ?[月월]")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_PART = re.compile(r"\d+|[年日号]|[^\s\d.,،、_()年日号-]+")
# Accents, which not every zip keeps, and the marks that set the direction of Arabic.
_IGNORED = re.compile("[\u0300-\u036f\u200e\u200f\u061c]")


class _Vocabulary(NamedTuple):
    """Each word with all that it means in any of the languages."""

    months: dict[str, set[int]]
    # The hours to add: 0 before noon, 12 after.
    halves: dict[str, set[int]]
    weekdays: set[str]


def has_day_and_time(text: str) -> bool:
    """Whether it has the numbers of a date and a time of day, in whatever language."""
    plain = _plain(text)
    day = _CLOCK.sub(" ", plain)
    return day != plain and bool(_YEAR.search(day)) and len(re.findall(r"\d+", day)) > 1


def read_date(text: str) -> datetime | None:
    """`Oct 15, 2026 205 PM` is five past two. None unless there is exactly one way to read it."""
    plain = _plain(text)
    clock = _CLOCK.search(plain)
    if not clock:
        return None
    rest = _CLOCK.sub(" ", plain)
    parts = _PART.findall(_NUMBERED_MONTH.sub(" ", rest))
    numbers = [int(part) for part in parts if part.isdecimal()]
    words = [part for part in parts if not (part.isdecimal() or _JOINING.fullmatch(part))]
    known = _vocabulary()
    if any(all(word not in kind for kind in known) for word in words):
        return None
    months = {month for word in words for month in known.months.get(word, ())}
    months.update(map(int, _NUMBERED_MONTH.findall(rest)))
    halves = {half for word in words for half in known.halves.get(word, ())}
    hour, minute = int(clock[1]), int(clock[2])
    if len(halves) > 1 or (halves and not 0 < hour <= 12):
        return None
    hour = hour % 12 + halves.pop() if halves else hour
    readings = {date for day in _days(numbers, months) if (date := valid_date(*day, hour, minute))}
    return readings.pop() if len(readings) == 1 else None


def valid_date(*parts: int) -> datetime | None:
    """From the year, the month, the day and as much of the time as is known."""
    try:
        return datetime(*parts)  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        return None


def _days(numbers: list[int], months: set[int]) -> list[tuple[int, int, int]]:
    """Each year, month and day that the numbers could be."""
    match numbers:
        case [day, year] if year >= 2000:
            return [(year, month, day) for month in months]
        case [year, day] if year >= 2000:
            return [(year, month, day) for month in months]
        case [year, month, day] if year >= 2000 and not months:
            return [(year, month, day)]
        case [first, second, year] if year >= 2000 and not months:
            return [(year, first, second), (year, second, first)]
    return []


def _plain(text: str) -> str:
    """In lower case, without accents, and with `p. m.` as one word."""
    letters = _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return re.sub(r"(?<![a-z])([ap])\. ?m\b", r"\1m", unicodedata.normalize("NFC", letters))


@cache
def _vocabulary() -> _Vocabulary:
    # Not installed on Gradescope, where no download is read.
    from babel import Locale

    def word(name: str) -> str:
        return "".join(_PART.findall(_plain(name)))

    known = _Vocabulary(defaultdict(set), defaultdict(set), set())
    for locale in map(Locale.parse, _LOCALES.split()):
        for width in ("wide", "abbreviated"):
            for number, name in locale.months["format"][width].items():
                known.months[word(name)].add(number)
            known.weekdays.update(map(word, locale.days["format"][width].values()))
            periods = locale.day_periods["format"][width]
            for half in periods.keys() & {"am", "pm"}:
                known.halves[word(periods[half])].add(12 if half == "pm" else 0)
    return known
