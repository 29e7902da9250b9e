"""Numbers and untrusted text, made fit to show."""

import re
from fractions import Fraction

from attention_grader.limits import SHOWN_CHARS

# Controls but for tab and newline, marks that reverse the direction of text, and lone
# surrogates, which UTF-8 cannot hold.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text, cut to a readable length, with U+FFFD for what cannot be shown."""
    if len(text) > SHOWN_CHARS:
        text = text[:SHOWN_CHARS] + " […]"
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def number(points: Fraction) -> int | float:
    """Exact points as a JSON number: 3, or the float that prints as 5.6."""
    return points.numerator if points.denominator == 1 else float(points)
