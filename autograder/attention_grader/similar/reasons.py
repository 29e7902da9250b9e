"""Why a pair is listed, in words."""

from collections.abc import Iterator, Sequence

from attention_grader.similar.pairs import Match, Pair
from attention_grader.similar.passages import Kind, titled
from attention_grader.similar.wording import MESSAGES
from attention_grader.text import Text, listed

_NAMED = 4


def reasons(pair: Pair) -> list[Text]:
    """A sentence for each kind of evidence."""
    return pair.papers + [
        MESSAGES("reason", kind=heading(pair, kind), where=_first_few(list(_places(kind, matches))))
        for kind, matches in pair.matches.items()
    ]


def heading(pair: Pair, kind: Kind) -> Text:
    return MESSAGES(f"solution_{kind}" if pair.other else kind)


def place(match: Match) -> Text:
    passage = match.first
    is_comment = passage.is_code and passage.kind in ("wording", "typo")
    return MESSAGES("comments", title=passage.title) if is_comment else passage.title


def _places(kind: Kind, matches: Sequence[Match]) -> Iterator[Text]:
    for match in matches:
        if kind in ("typo", "cell_id"):
            spans = match.first.stretches(match.keys)
            yield from (titled(f"“{match.first.text[start:end]}”") for start, end in spans)
        else:
            yield place(match)


def _first_few(places: Sequence[Text]) -> Text:
    places = list(dict.fromkeys(places))
    named, more = listed(places[:_NAMED], "; "), len(places[_NAMED:])
    return MESSAGES("and_more", listed=named, count=more) if more else named
