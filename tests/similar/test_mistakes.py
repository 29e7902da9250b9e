"""What one shared mistake weighs, beside the other mistakes of the class."""

import numpy as np
import pytest

from attention_grader.scoring.findings import Exhibit, Mistake, Rank
from attention_grader.similar.evidence import RULES, PairEvidence
from attention_grader.similar.mistakes import less_chance, mistake_passages
from attention_grader.similar.passages import keys_of, titled


def on_paper(written, right="2.679"):
    exhibits = Exhibit(titled("Your out"), written), Exhibit(titled("The right out"), right)
    return Mistake("unknown", titled("Check the arithmetic."), exhibits, Rank.UNKNOWN)


def in_code(message, came_out="[0.8945]", rank=Rank.NAMED):
    shown = {"Input": "f([1.3, 0.8])", "What came out": came_out, "Expected": "[0.7712]"}
    exhibits = tuple(Exhibit(titled(label), value) for label, value in shown.items())
    return Mistake("scale", titled(message), exhibits, rank)


def passages(mistake):
    return list(mistake_passages({mistake: titled("Output")}, {"out"}, ()))


def is_enough(*mistakes):
    """Whether the first is. Each is one student's."""
    [first], *_ = less_chance([passages(each) for each in mistakes])
    return first.traces["weight"][0] >= RULES["mistake"].enough


def test_a_short_slip_is_enough_only_where_few_others_slip():
    slips = [on_paper(f"3.{number}") for number in range(11, 21)]
    short, long = [on_paper("1.87")] * 2, [on_paper("[1.8743, 0.4137]")] * 2
    assert is_enough(*short) and not is_enough(*short, *slips)
    assert is_enough(*long, *slips)


def test_other_copies_do_not_hide_one():
    assert is_enough(*(on_paper(f"3.{number}") for number in range(11, 21) for _ in "ab"))


def test_a_wrong_answer_that_many_give_on_other_papers_is_usual():
    rights = ["2.679", "2.679", "4.113", "5.221", "6.872"]
    assert not is_enough(*(on_paper("1.8743", right) for right in rights))


@pytest.mark.parametrize(
    ("mistake", "alone", "beside_another"),
    [
        (in_code("Divided by 1.67."), True, True),
        (in_code("Wrong.", rank=Rank.UNKNOWN), True, True),
        (in_code("Divided by 1.414, which is √Tk."), True, False),
        (in_code("It fails.", "x[137]\nIndexError: 137", Rank.UNKNOWN), False, False),
    ],
)
def test_a_named_mistake_is_enough_only_if_no_other_is_as_rare(mistake, alone, beside_another):
    assert is_enough(mistake, mistake) == alone
    assert is_enough(mistake, mistake, in_code("Not scaled.", "[0.9]")) == beside_another


@pytest.mark.parametrize(("partner", "is_listed"), [(1, True), (20, False)])
def test_a_mistake_on_two_papers_is_rare_in_the_whole_class(partner, is_listed):
    authors = [[] for _ in range(200)]
    authors[0] = authors[partner] = passages(in_code("Divided by 1.67."))
    evidence = PairEvidence("mistake", authors, keys_of([]), [], np.arange(200) % 20)
    assert (evidence.strengths(())[0, partner] >= 1) == is_listed
