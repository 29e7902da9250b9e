"""A student's mistakes as passages. Two are the same if they give the same wrong result."""

import re
from collections.abc import Collection, Iterator

from attention_grader.scoring.findings import Findings, Mistake, Rank
from attention_grader.similar.flow import digits
from attention_grader.similar.passages import Passage, packed

# What a mistake weighs, where 1 is enough to list a pair. No single one is: two people who
# misunderstand one thing get the same wrong numbers, to any number of places.
_MOST = 0.7
# One that the course has a name for, in a function and on paper.
_NAMED_IN_CODE, _NAMED_ON_PAPER = 0.45, 0.15
_PER_DIGIT = 0.18
_NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*")


def mistake_passages(findings: Findings, answer_names: Collection[str]) -> Iterator[Passage]:
    titles = {m: test.outcome.title for test in findings.tests[::-1] for m in test.outcome.mistakes}
    for mistake, title in titles.items():
        # Without a result to show, it is a wrong option or a missing answer, which many have.
        if mistake.exhibits:
            shown = "\n\n".join(f"{each.label.en}:\n{each.value}" for each in mistake.exhibits)
            text = f"{mistake.message.en}\n\n{shown}"
            weight = _weight(mistake, answer_names)
            yield Passage("mistake", title, text, packed([(hash(text), weight, 0, 0)]), True)


def _weight(mistake: Mistake, answer_names: Collection[str]) -> float:
    written, *others = mistake.exhibits
    if not any(word in answer_names for word in re.findall(r"\w+", written.label.en)):
        # A function's, with the input that shows it.
        return _NAMED_IN_CODE if mistake.rank == Rank.NAMED else _MOST
    if mistake.rank == Rank.NAMED:
        return _NAMED_ON_PAPER
    right = {number for each in others for number in _NUMBER.findall(each.value)}
    wrong = set(_NUMBER.findall(written.value)) - right
    return min(_MOST, _PER_DIGIT * max(1, sum(digits(float(number)) for number in wrong)))
