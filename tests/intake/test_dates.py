from datetime import datetime

import pytest
from babel.dates import format_date, format_time

from attention_grader.intake.downloads.dates import has_day_and_time, read_date


@pytest.mark.parametrize(
    "text",
    [
        "Mar 2, 2027 105 PM",
        "March 2, 2027 1_05 p.m.",
        "Tuesday, 2 March 2027 1305",
        "2 maart 2027 1305",
        "2 mrt. 2027 om 13.05 uur",
        "2. März 2027 1305",
        "2. Marz 2027 1305",
        "2 mars 2027 13 h 05",
        "2 de marzo de 2027 105 p.\xa0m.",
        "2 de março de 2027 às 1305",
        "den 2 mars 2027 kl. 1305",
        "2 Mart 2027 1305",
        "2027年3月2日 下午105",
        "2027年3月2日 下午 105",
        "2027 年 3 月 2 日 13时05分",
        "三月 2, 2027 105 下午",
        "3月 2, 2027 1305",
        "2027年3月2日 午後105",
        "2027년 3월 2일 오후 105",
        "2 मार्च 2027 105 pm",
        "2 مارس، 2027 105 م",
        "2027-03-02 1305",
    ],
)
def test_one_moment_in_many_languages(text):
    assert has_day_and_time(text)
    assert read_date(text) == datetime(2027, 3, 2, 13, 5)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sept 9, 2027 1205 AM", datetime(2027, 9, 9, 0, 5)),
        ("Sep 9, 2027 1205 PM", datetime(2027, 9, 9, 12, 5)),
        ("1er août 2027 005", datetime(2027, 8, 1, 0, 5)),
        ("16 okt 2026 2027", datetime(2026, 10, 16, 20, 27)),
        ("16.10.2026 930", datetime(2026, 10, 16, 9, 30)),
    ],
)
def test_the_edges_of_the_clock(text, expected):
    assert read_date(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "03-04-2027 1000",
        "Feb 30, 2027 1000 AM",
        "Mar 2, 2027 1305 PM",
        "Mar 2, 2027 2505",
        "Mar 2, 2027",
        "2 maaliskuuta 2027 1305",
        "2027年3月2日 夜里105",
    ],
)
def test_a_date_is_never_guessed(text):
    assert read_date(text) is None


@pytest.mark.parametrize(
    "locale",
    [
        "ar",
        "cy",
        "da",
        "de",
        "en",
        "es",
        "es_MX",
        "fr",
        "fr_CA",
        "hi",
        "it",
        "ja",
        "ko",
        "nb",
        "nl",
        "pt",
        "sv",
        "tr",
        "zh",
    ],
)
def test_every_month_of_each_documented_language(locale):
    for month in range(1, 13):
        moment = datetime(2027, month, 3, 2 * month - 1, 5)
        clock = format_time(moment, "short", locale=locale).replace(":", "")
        assert read_date(f"{format_date(moment, 'long', locale)} {clock}") == moment
