"""Thirds are rounded for people, and stay exact for programs."""

from fractions import Fraction

import pytest

from attention_grader.marking.adjust import adjust_student
from attention_grader.numerals import rounded
from tests.records import findings, record, results_folder
from tests.submitting import read_results, summary


@pytest.mark.parametrize(
    ("points", "shown"),
    [
        (Fraction(13, 6), "2.17"),
        (Fraction(37, 3), "12.33"),
        (Fraction(95, 16), "5.9375"),
        (Fraction(1, 8), "0.125"),
        (0.1 + 0.2, "0.3"),
        (0, "0"),
        (8 - Fraction(1, 300), "7.997"),
        (Fraction(31, 4) - Fraction(1, 3000), "7.7497"),
        (Fraction(1, 300), "0.003"),
    ],
)
def test_rounding_keeps_short_numbers_and_never_reaches_a_round_one(points, shown):
    assert rounded(points) == shown


def test_a_third_is_rounded_in_all_that_is_read_but_no_change_is_hidden(tmp_path, capsys):
    with results_folder(
        tmp_path, [record("a", findings(shares={"baseline": 1 / 3}))]
    ).open() as own:
        own.publish()
    results = read_results(tmp_path / "a")
    assert summary(results)["total"] == pytest.approx(5 + 13 / 15)
    page = (tmp_path / "a/feedback.html").read_text(encoding="utf-8")
    for text in (page.partition("</style>")[2], "\n".join(t["output"] for t in results["tests"])):
        assert "5.87" in text and "666" not in text
    for points, change in (("0.0681", "5.86667 pending to 5.8681"), ("0.2", "5.87 pending to 6")):
        adjust_student(tmp_path, "a", "Why", points=[f"baseline={points}"])
        assert f"from {change} pending" in capsys.readouterr().out
