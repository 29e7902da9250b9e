"""A student's mistakes as passages. Two are the same if they give the same wrong result."""

import re
from collections.abc import Collection, Iterator

from attention_grader.scoring.findings import Findings, Mistake, Rank
from attention_grader.similar.flow import digits
from attention_grader.similar.passages import Passage, packed
from attention_grader.text import Language, Text

# What a mistake weighs, where 1 is enough to list a pair. No single one is: two people who
# misunderstand one thing get the same wrong numbers, to any number of places.
_MOST_ON_PAPER, _PER_DIGIT, _IN_CODE = 0.95, 0.24, 0.7
# One that the course has a name for.
_NAMED_ON_PAPER, _NAMED_IN_CODE = 0.15, 0.45
_NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*")


def mistake_passages(findings: Findings, answer_names: Collection[str]) -> Iterator[Passage]:
    titles = {m: test.outcome.title for test in findings.tests[::-1] for m in test.outcome.mistakes}
    for mistake, title in titles.items():
        # Without a result to show, it is a wrong option or a missing answer, which many have.
        if mistake.exhibits:
            found = Text(en=_in_words(mistake, "en"), zh=_in_words(mistake, "zh"))
            traces = packed([(hash(found.en), _weight(mistake, answer_names), 0, 0)])
            yield Passage("mistake", title, found.en, traces, found=found)


def _in_words(mistake: Mistake, language: Language) -> str:
    exhibits = (f"{each.label[language]}\n{each.value}" for each in mistake.exhibits)
    return "\n\n".join([mistake.message[language], *exhibits])


def _weight(mistake: Mistake, answer_names: Collection[str]) -> float:
    written, *others = mistake.exhibits
    if not any(word in answer_names for word in re.findall(r"\w+", written.label.en)):
        # A function's, with the input that shows it.
        return _NAMED_IN_CODE if mistake.rank == Rank.NAMED else _IN_CODE
    if mistake.rank == Rank.NAMED:
        return _NAMED_ON_PAPER
    right = {number for each in others for number in _NUMBER.findall(each.value)}
    wrong = set(_NUMBER.findall(written.value)) - right
    return min(_MOST_ON_PAPER, _PER_DIGIT * max(1, sum(digits(float(number)) for number in wrong)))
