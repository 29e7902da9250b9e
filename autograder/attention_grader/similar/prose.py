"""Prose as overlapping runs of words, most of which outlive a light rewording."""

import re
from collections.abc import Iterator, Sequence

from attention_grader.similar.passages import Passage, Span, Trace, packed
from attention_grader.text import Text

HAN = "\u4e00-\u9fff"
# Numbers, punctuation and layout are no part of the wording. Nor is a long run of packed text.
_TOKEN = re.compile(rf"[{HAN}]|[A-Za-z0-9+/=]{{40,}}|[^\W\d_{HAN}]+")
_LONGEST_WORD = 30
# Words are compared by their first letters, so that their endings may change.
_STEM = 6
# How far a word and a Chinese character go towards a run, and what that character weighs in words.
_WORD_SIZE, _HAN_SIZE, _HAN_WEIGHT = 5, 4, 0.65
# The weight of a run by its size: 2, 3 and 5 words, or 3, 4 and 6 characters. People may arrive at
# one sentence, but what runs on for 30 words counts again.
_RUNS = {9: 1 / 3, 15: 1 / 3, 24: 1 / 3, 150: 1}
_SHORTEST_RUN = min(_RUNS)


def wording_passage(title: Text, text: str, remarks: Sequence[Span] | None = None) -> Passage:
    """In code, only the `remarks` are wording."""
    spans = [(0, len(text))] if remarks is None else remarks
    traces = packed(trace for span in spans for trace in _traces(text, *span))
    return Passage("wording", title, text, traces, remarks is not None, spans)


def _traces(text: str, start: int, end: int) -> Iterator[Trace]:
    found = _TOKEN.finditer(text, start, end)
    tokens = [token for token in found if len(token[0]) <= _LONGEST_WORD]
    stems = tuple(token[0][:_STEM].casefold() for token in tokens)
    sizes = [_HAN_SIZE if "\u4e00" <= stem <= "\u9fff" else _WORD_SIZE for stem in stems]
    for first, token in enumerate(tokens):
        weight = _HAN_WEIGHT if sizes[first] == _HAN_SIZE else 1
        last, size = first, 0
        for wanted, share in _RUNS.items():
            while size < wanted and last < len(tokens):
                size += sizes[last]
                last += 1
            if size < wanted:
                break
            span = token.start(), tokens[last - 1].end()
            yield hash(stems[first:last]), weight * share, *span, wanted == _SHORTEST_RUN
