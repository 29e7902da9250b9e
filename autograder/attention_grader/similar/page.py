"""The pairs side by side, on one self-contained page."""

from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup, escape

from attention_grader.feedback.display import printable
from attention_grader.feedback.html import both_languages, load_template
from attention_grader.intake.models import Person
from attention_grader.limits import SHOWN_CHARS
from attention_grader.similar.matching import Keys
from attention_grader.similar.pairs import Comparison
from attention_grader.similar.passages import Passage
from attention_grader.similar.reasons import heading, place, reasons
from attention_grader.similar.wording import MESSAGES
from attention_grader.text import Text

TEMPLATE = Path(__file__).with_name("templates") / "similar.html"
PAIRS_SHOWN = 200
# Of one kind in one pair. Those after the first few are folded.
MATCHES_OPEN, MATCHES_SHOWN = 3, 20
# Of a long passage, this much is shown before its first mark.
_LEAD_CHARS = 400


def similar_page(comparison: Comparison, title: Text) -> str:
    return load_template(TEMPLATE).render(
        comparison=comparison,
        assignment=title,
        both=both_languages,
        say=lambda key, **values: both_languages(MESSAGES(key, **values)),
        words=MESSAGES,
        names=_names,
        reasons=reasons,
        heading=heading,
        place=place,
        marked=_marked,
        pairs_shown=PAIRS_SHOWN,
        matches_open=MATCHES_OPEN,
        matches_shown=MATCHES_SHOWN,
    )


def _names(people: Sequence[Person]) -> str:
    """With their ids, since names repeat."""
    return ", ".join(
        printable(" · ".join(dict.fromkeys(filter(None, [each.name, each.id])))) for each in people
    )


def _marked(passage: Passage, keys: Keys) -> Markup:
    text = passage.text.rstrip()
    spans = [(start, end) for start, end in passage.stretches(keys) if start < end]
    at = len(text) - len(text.lstrip("\n"))
    parts = []
    if spans and len(text) > SHOWN_CHARS and spans[0][0] > _LEAD_CHARS:
        at, parts = spans[0][0] - _LEAD_CHARS, [Markup("[…] ")]
    limit = at + SHOWN_CHARS
    for start, end in (span for span in spans if span[0] < limit):
        end = min(end, limit)
        before, own = printable(text[at:start]), printable(text[start:end])
        parts.append(Markup("{}<mark>{}</mark>").format(before, own))
        at = end
    parts.append(escape(printable(text[at:limit]) + (" […]" if len(text) > limit else "")))
    return Markup("").join(parts)
