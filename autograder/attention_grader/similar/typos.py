"""Misspelt words, and Chinese characters that were typed for another of the same sound."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from pypinyin import lazy_pinyin
from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from attention_grader.similar.passages import Passage, Trace, packed
from attention_grader.similar.prose import HAN

# Not code between backticks, nor part of a name such as `n_heads`, `np.triu` or `relu(`.
_WORD = re.compile(r"`[^`\n]*`|(?<![A-Za-z0-9_.\\])([A-Za-z][a-z]{2,24})(?![A-Za-z0-9_(']|\.\w)")
_TWO_CHARACTERS = re.compile(rf"(?=([{HAN}]{{2}}))")
# With fewer letters, any abbreviation is one slip away from some word.
_LETTERS = 5
# Two characters are a term if the course puts them together this often, and one of them in at
# least this part of its uses.
_TERM_USES, _TERM_PART = 4, 0.5
# These stand beside any character, and many people always write one of the first for another.
_PARTICLES = frozenset("的地得它他她做作了是在不有个这也就都")
# Without a dictionary, a Chinese typo is less certain.
_CHINESE_WEIGHT = 0.8


class Typos:
    """A typo is one slip away from a word of the dictionary, of the course or of the class."""

    def __init__(self, texts: Sequence[str], authors: Sequence[Sequence[Passage]], rare: int):
        users = Counter(
            word for own in authors for word in {w for each in own for w, _ in _spellings(each)}
        )
        taught = Counter(word for text in texts for word, _ in _found(text, 0, len(text)))
        self._right = {word for word, count in users.items() if count > rare} | taught.keys()
        self._english = sorted(word for word in self._right if word.isascii())
        self._terms = {_by_sound(word, at) for word in _terms(taught, texts) for at in (0, 1)}
        self._dictionary = _dictionary()
        shared = {word for word, count in users.items() if count > 1} - self._right
        self._misspelt = {word for word in shared if word.isascii() and self._is_misspelt(word)}
        self._unusual = {w for w in shared if not w.isascii() and _PARTICLES.isdisjoint(w)}

    def of(self, wording: Passage) -> Passage:
        traces = packed(self._traces(wording))
        return Passage("typo", wording.title, wording.text, traces, wording.is_code)

    def _traces(self, wording: Passage) -> Iterator[Trace]:
        for word, start in _spellings(wording):
            if word in self._misspelt:
                yield hash(word), 1, start, start + len(word), False
            elif word in self._unusual and self._has_wrong_character(wording.text, start):
                yield hash(word), _CHINESE_WEIGHT, start, start + len(word), False

    def _is_misspelt(self, word: str) -> bool:
        if self._dictionary.known(_forms(word)) or _forms(word) & self._right:
            return False
        near = process.extract(word, self._english, scorer=OSA.distance, score_cutoff=1)
        if len(word) < _LETTERS:
            return any(sorted(word) == sorted(other) for other, *_ in near)
        return bool(near or self._dictionary.candidates(word))

    def _has_wrong_character(self, text: str, start: int) -> bool:
        """Whether two characters sound like a term, and the odd one is no part of another word."""
        word = text[start : start + 2]
        beside = text[max(start - 1, 0) : start + 1], text[start + 1 : start + 3]
        return any(
            _by_sound(word, at) in self._terms and beside[at] not in self._right for at in (0, 1)
        )


def _terms(uses: Counter[str], texts: Sequence[str]) -> Iterator[str]:
    characters = Counter("".join(texts))
    for word, count in uses.items():
        least = max(_TERM_USES, _TERM_PART * min(characters[each] for each in word))
        if not word.isascii() and count >= least:
            yield word


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker(distance=1)


def _forms(word: str) -> set[str]:
    """The dictionary is American, and lacks the plurals of jargon."""
    american = re.sub(r"(?<=[iy])s(?=e|ing|ation|able)", "z", word).replace("our", "or")
    return {word, american, word.removesuffix("s")}


def _spellings(wording: Passage) -> Iterator[tuple[str, int]]:
    for start, end in wording.prose:
        yield from _found(wording.text, start, end)


def _found(text: str, start: int, end: int) -> list[tuple[str, int]]:
    found = (*_WORD.finditer(text, start, end), *_TWO_CHARACTERS.finditer(text, start, end))
    return [(each[1].lower(), each.start()) for each in found if each[1]]


def _by_sound(characters: str, at: int) -> str:
    return characters[:at] + _sound(characters[at]) + characters[at + 1 :]


@cache
def _sound(character: str) -> str:
    return f"[{lazy_pinyin(character)[0]}]"
