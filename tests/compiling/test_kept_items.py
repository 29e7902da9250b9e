"""Whatever happens to the bank, a handed-out letter keeps its meaning."""

import pytest
from msgspec.structs import replace

from attention_grader.compiling.quiz.bank import Bank, Ruling
from attention_grader.compiling.quiz.keeping import kept_item
from attention_grader.judging.quiz import QuizItem, QuizOption
from attention_grader.text import Text

PROMPT = "What is masked?"


def words(text):
    return Text(text, text)


def item(*options, prompt=PROMPT):
    """The right option ends in `!`."""
    made = (
        QuizOption(words(each.rstrip("!")), words("Why."), None if "!" in each else "mask")
        for each in options
    )
    return QuizItem("masked", words(prompt), (*made,))


ASKED = item("The past", "The future!", "Nothing at all")


def kept(now, ruling=None, asked=ASKED, is_past=False):
    bank = Bank({"quiz_1": (now,)}, rulings={"masked": ruling or Ruling()})
    return kept_item(asked, bank, is_past=is_past)[0]


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (item("The future!", "Nothing at all", "The past"), ASKED),
        (item("The future!", "Nothing at all", "The past", "Everything"), ASKED),
        (item("The future!", "The past"), ASKED),
        (item("Rows!", "Columns", "Heads", prompt="What is summed?"), ASKED),
        (item("The past!", "The future", "Nothing at all", prompt="What is not masked?"), ASKED),
        (
            item("Nothing, at all", "The pasts", "The futures!", prompt="What is hidden?"),
            item("The pasts", "The futures!", "Nothing, at all", prompt="What is hidden?"),
        ),
        (
            item("The future", "Nothing at all", "The past!"),
            item("The past!", "The future", "Nothing at all"),
        ),
    ],
    ids=["reordered", "longer", "shorter", "rewritten", "negated", "reworded", "key corrected"],
)
def test_a_paper_follows_only_a_rewording_or_a_corrected_key(now, expected):
    assert kept(now) == expected


def test_an_accepted_option_is_known_by_its_text_wherever_it_stands():
    now = item("Nothing at all", "The future!", "The past")
    assert kept(now, Ruling(accepted={words("The past"): True})).accepted == ("A",)


def test_a_ruling_is_taken_back_unless_the_item_was_mended():
    ruled = replace(ASKED, void=True, accepted=("C",))
    assert kept(ASKED, asked=ruled) == ASKED
    assert kept(ASKED, asked=ruled, is_past=True) == ruled
    assert kept(replace(ASKED, prompt=words("What is hidden?")), asked=ruled) == ruled
    explicit = Ruling(False, {words("Nothing at all"): False})
    assert kept(ASKED, explicit, asked=ruled, is_past=True) == ASKED


def test_mending_the_key_after_accepting_it_takes_nobodys_points():
    ruled = replace(ASKED, accepted=("A",))
    assert kept(item("The past!", "The future", "Nothing at all"), asked=ruled) == ruled
