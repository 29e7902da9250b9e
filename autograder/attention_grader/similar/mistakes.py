"""A student's mistakes as passages. Two are the same if they give the same wrong result.

A mistake weighs d if two students who go wrong there by themselves agree once in 10^d times.
"""

import ast
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from attention_grader.scoring.findings import Exhibit, Findings, Mistake, Rank
from attention_grader.similar.code import parsed
from attention_grader.similar.flow import digits
from attention_grader.similar.matching import FEW
from attention_grader.similar.passages import Passage, packed
from attention_grader.text import Language, Text

# The weight of a usual mistake: one that the course names, or whose numbers anybody might get.
# It is higher in code, which can go wrong in more such ways than an answer on paper.
_USUAL, _USUAL_IN_CODE = 0.25, 2.25
# Any other weighs its digits, up to a limit: two people who misunderstand one thing get the same
# wrong numbers to any number of places.
_FEWEST_DIGITS, _MOST_ON_PAPER, _MOST = 3, 5, 4
# A number within this part of the right one may have come from rounding too early.
_ROUNDING = 0.03
_SIMPLE_FRACTIONS = frozenset({0.25, 0.33, 0.5, 0.67, 0.75})
# A whole number that divides this is a product of small sizes.
_SMALL_FACTORS = (2 * 3 * 5) ** 30
_NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*")
_ERROR = re.compile(r"^\w*Error\b", re.MULTILINE)


def mistakes_in(findings: Findings) -> dict[Mistake, Text]:
    """Each with the title of the first test that shows it."""
    return {m: test.outcome.title for test in findings.tests[::-1] for m in test.outcome.mistakes}


def mistake_passages(
    titles: Mapping[Mistake, Text], answer_names: Collection[str], at_hand: Collection[float]
) -> Iterator[Passage]:
    """`at_hand` are the numbers in the right and the usual answers to the student's paper."""
    # Without a result to show, it is a wrong option or a missing answer, which many have.
    for mistake in (each for each in titles if each.exhibits):
        title, exhibits = titles[mistake], mistake.exhibits
        if not any(word in answer_names for word in re.findall(r"\w+", exhibits[0].label.en)):
            yield _passage(title, mistake, exhibits, _weight_in_code(mistake))
        elif mistake.rank == Rank.NAMED:
            yield _passage(title, mistake, exhibits, _USUAL)
        else:
            # Each answer by itself, since the two may have other wrong ones as well.
            for written, right in zip(exhibits[::2], exhibits[1::2], strict=False):
                weight = _weight_on_paper(written.value, right.value, at_hand)
                yield _passage(title, mistake, (written, right), weight)


def less_chance(authors: Sequence[Sequence[Passage]]) -> list[list[Passage]]:
    """The mistakes, lighter by how many chances this class had to make two alike.

    Among n students who slip at one question, any of their n(n - 1)/2 pairs may agree. Other pairs
    that do agree are not counted, since they may be copies too.
    """
    users = Counter(key for own in authors for key in {_key(each) for each in own})
    rare = {_key(each): each for own in authors for each in own if users[_key(each)] <= FEW}
    usual_in_code = sum(_weight(each) == _USUAL_IN_CODE for each in rare.values())
    rivals: dict[Text, list[int]] = defaultdict(list)
    for key, each in rare.items():
        if _weight(each) >= _FEWEST_DIGITS and users[key] != 2:
            rivals[each.title].append(users[key])
    # Each slip that three have made shows that slips there repeat.
    chances = {
        title: math.log10(math.comb(sum(counts) + 2, 2)) + sum(count > 2 for count in counts)
        for title, counts in rivals.items()
    }

    def lighter(passage: Passage) -> Passage:
        weight, traces = _weight(passage), passage.traces.copy()
        if weight == _USUAL_IN_CODE:
            # That only two made it means little where other usual mistakes are as rare.
            weight /= max(1, usual_in_code)
        elif weight >= _FEWEST_DIGITS:
            weight = min(_MOST, max(0, weight - chances.get(passage.title, 0)))
        traces["weight"] = weight / max(1, users[_key(passage)] - 1)
        return replace(passage, held=traces)

    return [[lighter(each) for each in own] for own in authors]


def _key(passage: Passage) -> int:
    return int(passage.traces["key"][0])


def _weight(passage: Passage) -> float:
    return float(passage.traces["weight"][0])


def _passage(title: Text, mistake: Mistake, exhibits: Sequence[Exhibit], weight: float) -> Passage:
    def in_words(language: Language) -> str:
        shown = (f"{each.label[language]}\n{each.value}" for each in exhibits)
        return "\n\n".join([mistake.message[language], *shown])

    found = Text(en=in_words("en"), zh=in_words("zh"))
    # Without the right result, which differs from paper to paper.
    key = hash((mistake.family, *exhibits[: max(1, len(exhibits) - 1)]))
    return Passage("mistake", title, found.en, packed([(key, weight, 0, 0, False)]), found=found)


def _weight_on_paper(written: str, right: str, at_hand: Collection[float]) -> float:
    wanted = _numbers(right)
    rounded = [n for n in _numbers(written) for w in wanted if abs(n - w) <= _ROUNDING * w]
    own = _arbitrary_digits(written, [*rounded, *at_hand])
    return min(own, _MOST_ON_PAPER) if own >= _FEWEST_DIGITS else _USUAL


def _weight_in_code(mistake: Mistake) -> float:
    """Its exhibits are the input that shows it, what came out, and what should have."""
    given, *results = (each.value for each in mistake.exhibits)
    if any(_ERROR.search(each) for each in results):
        return _USUAL
    if mistake.rank == Rank.NAMED:
        # The message may give a number that the grader measured: "divided by 1.67".
        sizes = (len(node.elts) for node in ast.walk(parsed(given)) if isinstance(node, ast.List))
        own = _arbitrary_digits(mistake.message.en, [math.sqrt(size) for size in sizes])
    else:
        own = _arbitrary_digits("".join(results[:1]), _numbers(" ".join([given, *results[1:]])))
    return _MOST if own >= _FEWEST_DIGITS else _USUAL_IN_CODE


def _arbitrary_digits(text: str, at_hand: Collection[float]) -> int:
    """Those of its numbers that were not at hand, and that no simple reckoning gives."""
    known = {round(abs(number), 2) for number in at_hand} | _SIMPLE_FRACTIONS
    new = (number for number in _numbers(text) if round(number, 2) not in known)
    return sum(digits(number) for number in new if not _is_product(number))


def _numbers(text: str) -> set[float]:
    return {min(float(each), 1e300) for each in _NUMBER.findall(text)}


def _is_product(number: float) -> bool:
    return number.is_integer() and (not number or _SMALL_FACTORS % int(number) == 0)
