"""The page that an instructor reads, against the gradebook that they upload."""

import csv
import statistics
from collections import Counter
from fractions import Fraction

import pytest

from attention_grader.cli import main
from tests.records import RUBRIC
from tests.report.classes import open_report, random_class


def gradebook(folder, *options):
    out = folder.path / f"gradebook{len(options)}.csv"
    assert main(["gradebook", str(folder.path), "--out", str(out), *options]) == 0
    with out.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def named(page, selector):
    return page.locator(f"{selector} .people li").all_text_contents()


@pytest.fixture(scope="module", params=range(6))
def term(request, tmp_path_factory):
    folder = random_class(tmp_path_factory.mktemp("class"), request.param)
    return folder, gradebook(folder)


def test_verdicts_groups_and_retakes_are_the_gradebooks(page, term):
    folder, book = term
    open_report(page, folder)
    for verdict in ("pass", "fail", "pending"):
        expected = [student for student, row in book.items() if row["verdict"] == verdict]
        assert named(page, f".verdict.{verdict}") == expected
    sizes = Counter(route for row in book.values() for route in row["remediation"].split("; "))
    for route in RUBRIC.routes:
        assert page.inner_text(f"#route-{route} .count") == str(sizes[route])
    assert page.inner_text("#pending").endswith(f": {len(gradebook(folder, '--retakes'))}.")
    sat_twice = [student for student, row in book.items() if row["attempts"] == "2"]
    assert page.locator("#retakes td:first-child").all_text_contents() == sat_twice


def test_each_distribution_is_a_column_of_the_gradebook_but_for_those_it_names(page, term):
    folder, book = term
    open_report(page, folder)
    for column, card in {"total": "#total", **{k: f"#scores-{k}" for k in RUBRIC.sections}}.items():
        left_out = named(page, card)
        assert {book[student]["verdict"] for student in left_out} <= {"pending"}
        counted = [row for student, row in book.items() if student not in left_out]
        points = [Fraction(row[column]) for row in counted]
        shown = [float(figure) for figure in page.locator(f"{card} dd").all_inner_texts()]
        assert shown[0] == len(points)
        assert shown[1] == pytest.approx(float(statistics.mean(points)), abs=0.00501)
        assert shown[2] == float(statistics.median(points))
        if column == "lab":
            assert shown[3] == sum(row["lab_passed"] == "true" for row in book.values())


def test_everyone_who_fails_has_one_reason_that_their_line_bears_out(page, term):
    folder, book = term
    open_report(page, folder)
    failing = {student: row for student, row in book.items() if row["verdict"] == "fail"}
    assert sorted(named(page, "#why-fail")) == list(failing)
    high = sum(Fraction(row["total"]) >= 8 for row in failing.values())
    assert (f"pass mark: {high} of {len(failing)}." in page.inner_text("#rule")) == bool(high)
    for fold in page.locator("#why-fail details").all():
        reason = fold.locator(".title").inner_text()
        for row in (failing[student] for student in fold.locator("li").all_text_contents()):
            earned = sum(Fraction(row[key]) for key in RUBRIC.sections)
            charged = earned - int(row["late"].split()[0] if row["late"] else 0)
            assert reason.startswith("Enough") == (charged >= 8)
            assert ("ateness" in reason) == (charged < 8 <= earned)
            if not reason.startswith("No work"):
                assert ("Lab" in reason) == (row["lab_passed"] == "false")
                assert ("Oral" in reason) == (row.get("oral_passed") == "false")
