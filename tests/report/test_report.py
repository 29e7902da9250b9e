"""The report of a small class whose figures are known by construction."""

import random
from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

from attention_grader.classroom.facts import Added, Identified
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.report.near_miss import deciding_items
from attention_grader.report.page import class_figures, write_report
from attention_grader.scoring.facts import Change
from attention_grader.scoring.findings import Mistake
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import Family
from attention_grader.scoring.score import score
from attention_grader.text import Text
from tests.records import (
    DIAGNOSIS,
    HAND,
    LAB,
    ORAL,
    QUIZ,
    ROLES,
    RUBRIC,
    SCALE,
    UNSTABLE,
    choice,
    findings,
    marks,
    only_attempt,
    record,
    refused,
    results_folder,
    text,
    with_section,
)
from tests.report.classes import ids, items_of, open_report

UNCLEAR = Mistake("unknown", text("Something is off."), rank=2)

# Student: findings, marks. The comments give automatic points, then the total.
CLASS = {
    "perfect": (findings(), marks()),  # 6, 10
    "edge": (findings(wrong={"quiz_2": ROLES}), marks(4, 4)),  # 5.4, 8
    "scale": (findings(lab=SCALE, wrong={"quiz_2": ROLES}), marks()),  # 5, 9
    "overflow": (findings(wrong={"stability": UNSTABLE}), marks()),  # 5.8, 9.8
    "low": (findings(wrong={"quiz_1": ROLES, "quiz_2": ROLES}), marks(4, 5)),  # 4.8, 7.65
    "unmarked": (findings(wrong={"baseline": SCALE}), Marks()),  # 5.8
    "changed": (
        findings(wrong={"hand_1": UNCLEAR}, needs_a_look=True, notes=(text("A cell stopped."),)),
        marks(),
    ),  # 5.875, with a stale mark
    "unreadable": (refused("unreadable"), Marks()),
    "variant": (refused("wrong-variant"), Marks()),
    "fault": (replace(refused("grader-fault"), fault="KeyError: 7"), Marks()),
    "absent": (None, marks(None, 6)),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    path = tmp_path_factory.mktemp("class") / "成绩 #1"
    folder = results_folder(path, [record(s, found) for s, (found, _) in CLASS.items() if found])
    folder.add(Identified("absent", Person("absent"), "typed"), Added("absent", 1))
    for student, (_, given) in CLASS.items():
        changes = [Change(student, 1, name, credit) for name, credit in given.credits.items()]
        if student == "changed":
            changes[0] = replace(changes[0], answer="an earlier answer")
        folder.add(*changes)
    return path


@pytest.fixture(scope="module")
def figures(results):
    return class_figures(results)


@pytest.fixture(scope="module")
def report(results):
    out = results.parent / "reports" / "report.html"
    write_report(results, out)
    return out


def test_verdicts_count_everyone(figures):
    assert (figures.students, figures.misconceptions.graded) == (11, 7)
    assert ids(figures.verdicts["pass"]) == {"perfect", "edge"}
    assert ids(figures.verdicts["fail"]) == {"scale", "overflow", "low"}
    assert len(figures.verdicts["pending"]) == 6


def test_distributions_hold_the_gradebooks_zeros_and_name_whom_they_leave_out(figures):
    def counts(column):
        (scores,) = column.scales.values()
        return {float(points): count for points, count in scores.bins().items()}, scores.met

    columns = figures.columns
    assert {key: counts(column) for key, column in columns.sections.items()} == {
        "quiz": ({0: 2, 1.8: 1, 2.4: 2, 3: 4}, 6),
        "diagnosis": ({1.6: 2, 2: 3}, 5),
        "oral": ({1: 1, 1.25: 1, 1.5: 1, 2: 4}, 5),
        "derivation": ({0: 2, 1.875: 1, 2: 6}, 6),
        "lab": ({0: 2, 0.6: 1, 0.8: 2, 1: 4}, 4),
    }
    assert ids(columns.sections["quiz"].left_out["untried"]) == {"variant", "fault"}
    assert counts(columns.total) == ({7.5: 1, 8: 1, 9: 1, 9.5: 1, 10: 1}, 0)
    (total,) = columns.total.scales.values()
    assert (total.mean, total.median) == (Fraction("8.89"), 9)


def test_misconceptions_are_ranked_by_students_and_not_by_questions(figures):
    assert [
        (family.title.en, ids(family.students)) for family in figures.misconceptions.ranked()
    ] == [
        ("Roles of Q, K and V", {"edge", "scale", "low"}),
        ("Scaling", {"scale", "unmarked"}),
        ("Unstable softmax", {"overflow"}),
    ]
    assert ids(figures.misconceptions.unexplained().students) == {"changed"}


def test_an_items_choices_difficulty_and_discrimination(figures):
    item = items_of(figures)["item_quiz_2"]
    assert [option.chosen for option in item.options.values()] == [4, 3, 0, 0]
    assert item.difficulty == Fraction(4, 7)
    right, other_points = [1, 0, 0, 1, 0, 1, 1], [5.4, 5.4, 5, 5.2, 4.8, 5.2, 5.275]
    assert item.discrimination == pytest.approx(np.corrcoef(right, other_points)[0, 1])
    assert items_of(figures)["item_quiz_3"].discrimination is None


def test_discrimination_is_undefined_when_the_other_points_are_all_equal(tmp_path):
    wrong = findings(wrong={"quiz_1": ROLES})
    results_folder(tmp_path, [record("a"), record("b"), record("c", wrong)])
    assert items_of(class_figures(tmp_path))["item_quiz_1"].discrimination is None


def test_items_are_matched_by_id_and_options_by_text_across_variants(tmp_path):
    plain = choice("item_quiz_1", "B")
    options = dict(zip("ABCD", reversed(plain.options.values()), strict=True))
    asked = {
        "plain": plain,
        "shuffled": replace(plain, options=options, key="D", chosen="C"),
        "blank": replace(plain, chosen=None),
        "other": choice("another_item", "A"),
    }
    records = [record(s, findings(outcomes={"quiz_1": {"choice": c}})) for s, c in asked.items()]
    items = items_of(class_figures(results_folder(tmp_path, records).path))
    item = items["item_quiz_1"]
    assert item.options[plain.options["B"]].chosen == 2
    assert (item.asked, item.unanswered, item.difficulty, item.shuffled) == (3, 1, 0, True)
    assert items["another_item"].asked == 1


def test_students_are_grouped_by_the_routes_that_they_have_a_reason_to_take(figures):
    nothing = {"unreadable", "absent"}
    assert {route: ids(group.sent) for route, group in figures.groups.items() if group.sent} == {
        "qkv": {"edge", "scale", "low"},
        "pipeline": {"edge", "scale", "overflow", "low", "unmarked", "changed"} | nothing,
        "lab": nothing,
        "cheat-sheet": nothing,
    }


def test_who_is_one_item_short(figures):
    assert {
        miss.person.id: (miss.pending, [t.en for titles in miss.deciding.values() for t in titles])
        for miss in figures.near_misses
    } == {
        "overflow": (False, ["stability"]),
        "low": (False, ["quiz_1", "quiz_2", "Title of diagnosis_5"]),
        "unmarked": (True, ["baseline"]),
    }


@pytest.mark.parametrize("rubric", [RUBRIC, with_section("oral", required=True)])
def test_one_item_short_equals_trying_every_item(rubric):
    def student(missed):
        given = Marks({name: float(name not in missed) for name in DIAGNOSIS + ORAL})
        return findings(shares=dict.fromkeys(missed, 0)), given

    def passes(missed):
        return score(rubric, *student(missed)).verdict == "pass"

    rng, short = random.Random(5), 0
    for _ in range(100):
        missed = set(rng.sample(QUIZ + DIAGNOSIS + ORAL + HAND + LAB[:2], rng.randint(1, 8)))
        expected = set() if passes(missed) else {m for m in missed if passes(missed - {m})}
        listed = deciding_items(only_attempt(rubric, *student(missed)).latest).values()
        assert {title.en.split()[-1] for titles in listed for title in titles} == expected
        short += bool(expected)
    assert short > 10


def test_who_needs_a_look(figures):
    assert {(c.person.id, c.kind, *(d.en for d in c.details)) for c in figures.concerns} == {
        ("unreadable", "unreadable", "The problem behind unreadable."),
        ("variant", "wrong-variant", "The problem behind wrong-variant."),
        ("fault", "grader-fault", "KeyError: 7"),
        ("changed", "notes", "A cell stopped."),
        ("changed", "stale", "Title of diagnosis_1"),
        ("absent", "absent"),
    }


def test_the_same_class_gives_the_same_file_and_a_short_summary(results, report):
    again = report.with_name("again.html")
    assert write_report(results, again) == [
        f"Wrote {again}: 2 pass, 3 fail, 6 pending.",
        "Failing with a total at or above the pass mark: 2.",
        "Reteach first: Roles of Q, K and V (3 of 7).",
        "Submissions that need a person's look: 5.",
    ]
    assert again.read_bytes() == report.read_bytes()


def test_an_instructor_clicks_from_a_misconception_to_a_students_feedback(page, report):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert requests == [page.url]
    assert "“Roles of Q, K and V”: it shows in 3 of 7" in page.inner_text("#reteach .lead")
    labels = page.locator(".ranking svg:visible text").all_text_contents()
    assert labels[:4] == ["3 (43%)", "2 (29%)", "1 (14%)", "Roles of Q, K and V"]
    page.locator("#families summary").nth(1).click()
    page.locator("#families").get_by_role("link", name="unmarked").click()
    assert SCALE.message.en in page.inner_text("#mistakes")


def test_the_page_shows_the_figures(page, report):
    page.goto(report.as_uri())
    assert page.locator(".verdict b").all_inner_texts() == ["2", "3", "6"]
    assert page.locator("#scores-quiz dd").all_inner_texts() == ["9", "2.07", "2.4", "6"]
    assert page.locator("#scores-quiz svg text").all_text_contents()[-3:] == ["1", "2", "4"]
    assert page.locator(".item").first.locator("dd").all_inner_texts() == ["7", "0.57", "0.50"]
    assert page.locator("[data-item=item_quiz_3] dd").all_inner_texts() == ["7", "1.00", "n/a"]
    assert page.locator("#near-failed a").all_inner_texts() == ["low", "overflow"]
    assert page.locator("#near-pending a").all_inner_texts() == ["unmarked"]
    assert "KeyError: 7" in page.inner_text("#look-grader-fault")
    page.get_by_role("link", name="Remediation groups").click()
    page.click("#route-qkv summary")
    assert page.locator("#route-qkv li:visible").all_inner_texts() == ["edge", "low", "scale"]


def test_the_switch_turns_text_and_charts_to_chinese_on_a_phone(page, report):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(report.as_uri())
    page.get_by_label("中文").check()
    assert page.inner_text("h1") == "第 3 章 班级报告"
    assert "中文 Scaling" in page.locator(".ranking svg:visible text").all_text_contents()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_class_of_one_without_marks(page, tmp_path):
    open_report(page, results_folder(tmp_path, [record("only")]))
    assert page.locator(".verdict b").all_inner_texts() == ["0", "0", "1"]
    assert page.locator("#automatic dd").all_inner_texts() == ["1", "6.00", "6"]
    assert "Nobody has a full set of scores" in page.inner_text("#scores-oral")
    assert "named no misconception" in page.inner_text("#reteach")


def test_a_class_in_which_nothing_could_be_graded(page, tmp_path):
    open_report(page, results_folder(tmp_path, [record("only", refused("unreadable"))]))
    assert "No notebook has been graded." in page.inner_text("#reteach")
    assert page.locator("#reteach svg, .item").count() == 0


@pytest.mark.filterwarnings("error")
def test_markup_and_dollars_stay_text_in_lists_and_charts(page, tmp_path):
    words = r"<img src=x> $\oops{$ 缩放"
    rubric = replace(RUBRIC, families={"scale": Family(Text(words, words))})
    found = findings(lab=Mistake("scale", Text(words, words)))
    open_report(page, results_folder(tmp_path, [record("a", found, name=words)], rubric))
    assert page.locator("img").count() == 0
    assert words in page.locator(".ranking svg:visible text").all_text_contents()
    assert f"{words} · a" in page.text_content("#verdicts")


def test_a_file_that_is_not_a_page_is_not_overwritten(results):
    before = (results / "rubric.json").read_bytes()
    with pytest.raises(UserError, match=r"ending in \.html"):
        write_report(results, results / "rubric.json")
    assert (results / "rubric.json").read_bytes() == before


def test_a_folder_without_students_says_what_to_run(tmp_path):
    with pytest.raises(UserError, match="attention-grader grade"):
        write_report(results_folder(tmp_path, []).path, tmp_path / "report.html")
