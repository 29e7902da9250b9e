from itertools import pairwise

import msgspec
import numpy as np
import pytest

from attention_grader.compiling.quiz.bank import Bank, read_bank
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.errors import UserError
from solutions.paper.given import Sizes, TwoTokens, axis_sizes
from tests.chapter3.answering import (
    BANK,
    PAGE,
    PAGE_SHAPES,
    PAGE_STEPS,
    RETAKE,
    SECRET,
    draw,
    hand_keys,
    lost,
    marked,
    right_letters,
    shape_keys,
    softmax,
    worked,
)

QUIZ = [f"quiz_{number}" for number in range(1, 6)]


@pytest.fixture(scope="module")
def retakes():
    return [draw(BANK, variant, SECRET) for variant in range(1, 51)]


def test_variant_0_does_not_depend_on_the_secret():
    assert draw(BANK, 0, b"another secret") == PAGE


def test_another_secret_gives_another_retake():
    other = draw(BANK, 1, b"another secret")
    assert other.sizes != RETAKE.sizes
    assert other.tokens != RETAKE.tokens
    assert right_letters(other) != right_letters(RETAKE)


def test_a_draw_never_changes():
    """Notebooks that are already handed out must still match a zip that is built again."""
    assert RETAKE.sizes == Sizes(B=2, Tq=8, Tk=6, H=5, D=3)
    assert RETAKE.tokens == TwoTokens(Q=((2, 1), (2, 0)), K=((1, 1), (2, 0)), V=((4, 0), (1, 2)))
    assert "".join(right_letters(RETAKE).values()) == "ACBAAD"


def test_in_50_variants_the_keys_and_honest_work_earn_full_marks(retakes):
    for given in retakes:
        keys = right_letters(given) | shape_keys(given.sizes) | hand_keys(given.tokens)
        assert len(keys) == 21
        assert lost(marked(keys, given)) == []
        assert lost(marked(worked(given), given)) == []
        assert lost(marked(worked(given, decimals=3), given)) == []


def test_in_50_variants_the_pages_numbers_and_shapes_earn_nothing(retakes):
    for given in retakes:
        outcomes = marked(PAGE_SHAPES | PAGE_STEPS, given)
        assert {outcome.credit for outcome in outcomes.values()} == {0}


def test_all_sizes_differ(retakes):
    assert all(len(set(axis_sizes(given.sizes).values())) == 6 for given in retakes)


def test_the_numbers_are_fresh_and_small(retakes):
    assert len({given.sizes for given in retakes}) >= 48
    assert len({given.tokens for given in retakes}) >= 48
    entries = np.array([msgspec.structs.astuple(given.tokens) for given in retakes])
    assert set(entries.flat) <= set(range(6))


def test_a_wrong_mask_or_axis_shows_plainly_on_the_matrices(retakes):
    for given in retakes:
        keys = hand_keys(given.tokens)
        assert np.abs(keys["hand_output"][0] - keys["hand_unmasked_output"]).min() > 0.3
        assert keys["hand_unmasked_weights"].min() > 0.15
        for scores in (keys["hand_masked"], keys["hand_scaled"]):
            assert np.abs(softmax(scores, axis=0).sum(axis=1) - 1).max() > 0.1


def test_a_retake_repeats_neither_variant_0_nor_the_retake_before(retakes):
    for before, given in pairwise(retakes):
        for name in QUIZ:
            assert given.items[name].id not in (PAGE.items[name].id, before.items[name].id)


def test_the_key_lands_on_every_letter(retakes):
    for name in PAGE.items:
        assert {given.items[name].key for given in retakes} == set("ABCD")


def test_a_topic_with_one_item_cannot_be_retaken():
    bank = Bank({"quiz_1": BANK.questions["quiz_1"][:1]})
    with pytest.raises(UserError, match=r"quiz_1 has only the item that variant 0 asks"):
        draw(bank, 1, SECRET)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda item: item.update(id="repeated-token"), "[1].id: `repeated-token` is used twice"),
        (lambda item: item["options"][1].pop("family"), "quiz_1[1].options: 2 have"),
        (lambda item: item["options"].pop(0), "quiz_1[1].options: 0 have"),
        (lambda item: item.update(options=item["options"][:1]), "options: there are 1"),
        (lambda item: item["prompt"].update(zh=" "), "quiz_1[1].prompt.zh"),
        (
            lambda item: item["options"][2]["explanation"].update(en=""),
            "options[2].explanation.en",
        ),
        (lambda item: item["options"].append(item["options"][1]), "two have the same"),
    ],
)
def test_a_damaged_item_is_refused_by_name_and_field(damage, message, tmp_path):
    data = msgspec.json.decode(msgspec.json.encode({"format": 1, "questions": BANK.questions}))
    damage(data["questions"]["quiz_1"][1])
    (tmp_path / "assignment").mkdir()
    (tmp_path / "assignment/quiz.yaml").write_bytes(msgspec.yaml.encode(data))
    with pytest.raises(UserError) as error:
        read_bank(YamlFiles(tmp_path), None)
    assert message in str(error.value)
