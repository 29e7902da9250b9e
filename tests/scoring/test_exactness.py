"""Random students, scored a second time in whole sixteen-hundredths from the chapter's table."""

import random
from fractions import Fraction

from msgspec.structs import replace

from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from tests.records import DIAGNOSIS, HAND, LAB, ORAL, QUIZ, RUBRIC, SHAPES, findings

UNIT = 1600
WORTH = {
    name: worth
    for names, worth in [
        (QUIZ, 960),
        (DIAGNOSIS, 640),
        (ORAL, 400),
        (SHAPES + HAND, 200),
        (LAB, 320),
    ]
    for name in names
}


def random_shares(rng):
    skill = rng.uniform(0.6, 1)
    misses = {name: [0, 0.5] if name in SHAPES else [0] for name in WORTH}
    return {name: 1 if rng.random() < skill else rng.choice(misses[name]) for name in WORTH}


def scored(shares):
    manual = {name: shares[name] for name in DIAGNOSIS + ORAL}
    return score(RUBRIC, findings(shares=shares), Marks(manual))


def test_totals_and_verdicts_equal_integer_arithmetic():
    rng, verdicts = random.Random(1), set()
    for _ in range(400):
        shares = random_shares(rng)
        units = sum(int(WORTH[name] * share) for name, share in shares.items())
        passes = units >= 8 * UNIT and all(shares[name] for name in LAB)
        result = scored(shares)
        assert result.total == Fraction(units, UNIT)
        assert result.verdict == ("pass" if passes else "fail")
        verdicts.add(result.verdict)
    assert verdicts == {"pass", "fail"}


def test_one_more_right_answer_adds_its_points_and_never_loses_a_pass():
    rng = random.Random(2)
    for _ in range(200):
        shares, name = random_shares(rng), rng.choice(list(WORTH))
        before, after = scored(shares), scored(shares | {name: 1})
        assert after.total - before.total == Fraction(int(WORTH[name] * (1 - shares[name])), UNIT)
        assert (before.verdict, after.verdict) != ("pass", "fail")


def test_the_order_of_tests_does_not_matter():
    rng = random.Random(3)
    found = findings(shares=random_shares(rng))
    shuffled = replace(found, tests=tuple(rng.sample(found.tests, len(found.tests))))
    assert score(RUBRIC, shuffled, Marks()).total == score(RUBRIC, found, Marks()).total


def test_a_question_split_in_thirds_still_earns_its_full_points():
    found = findings()
    thirds = [replace(found.tests[0], name=f"part_{n}", weight=0.1) for n in range(3)]
    quiz = score(RUBRIC, replace(found, tests=(*thirds, *found.tests[1:])), Marks()).sections[
        "quiz"
    ]
    assert (quiz.score, quiz.met) == (3, True)
