"""Points, counts and times, as people read them."""

import math
from collections.abc import Collection, Iterable
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from itertools import groupby


def figure(points: Fraction | Decimal | float | None) -> str:
    """Points to six digits, as they are typed; a dash for points that are not known."""
    return "–" if points is None else f"{float(points):g}"


def rounded(points: Fraction | Decimal | float | None) -> str:
    """Points as a person reads them: 2.17 for thirds, but 0.125 and 0.0625 as they are.

    Rounding never gives a multiple of 0.05, so 7.997 cannot pass for a pass mark of 8.
    """
    if points is None or math.isclose(number := float(points), round(number * 2000) / 2000):
        return figure(points)
    shorter = (round(number, places) for places in range(2, 6))
    return figure(next((n for n in shorter if not math.isclose(n * 20, round(n * 20))), number))


def moment(time: datetime) -> str:
    """2026-10-16 23:59+08:00, without the zone where none is known."""
    return time.isoformat(sep=" ", timespec="minutes")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def spans(numbers: Iterable[int], dash: str = "-") -> list[str]:
    """`1-4` and `9`."""
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    ends = ([number for _, number in run] for _, run in runs)
    return [f"{first}{dash}{rest[-1]}" if rest else str(first) for first, *rest in ends]


def number_list(numbers: Iterable[int]) -> str:
    """`1-4,9`, as `--variant` takes them."""
    return ",".join(spans(numbers))


def numbered(noun: str, numbers: Collection[int]) -> str:
    """`variant 3`, or `variants 1-4,9`."""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {number_list(numbers)}"
