"""Split workbooks, filled in as markers would, and half marks and encodings in any sheet."""

import csv
import io

import openpyxl
import pytest

from attention_grader.errors import UserError
from attention_grader.marking.workbooks import export_workbooks
from attention_grader.marking.worksheet import Column, Worksheet
from attention_grader.tables.new_workbook import new_workbook
from tests import records
from tests.marking.classes import ALL_RIGHT, ANN, BO, CY, Course, answering, student


@pytest.fixture
def team(tmp_path):
    """Ann and Bo give the same answers, but for the second. Cy's first is blank."""
    cy = records.replace(CY, findings=records.findings(written={}))
    return Course(tmp_path, [ANN, answering(BO, diagnosis_2="=看 K 的转置"), cy])


def split(course, markers=2, sitting=None):
    said = export_workbooks(course.results, course.root / "marks.xlsx", markers, sitting)
    return sorted(course.root.glob("marks-?.xlsx")), "\n".join(said)


def rows(book):
    """Each row to mark, as its cells by heading."""
    for sheet in book.worksheets[1:]:
        headings = [cell.value for cell in sheet[2]]
        yield from (dict(zip(headings, row, strict=True)) for row in sheet.iter_rows(min_row=3))


def fill_in(path, marker=None, mark=1, **comments):
    book = openpyxl.load_workbook(path)
    book.worksheets[0]["B1"] = marker
    for row in rows(book):
        for heading, value in (dict.fromkeys(ALL_RIGHT, mark) | comments).items():
            if heading in row:
                row[heading].value = value
    book.save(path)
    return path


def test_every_answer_is_dealt_once_with_all_that_its_marker_needs(team):
    paths, _ = split(team)
    books = [openpyxl.load_workbook(path) for path in paths]
    second = [row for book in books for row in rows(book) if "diagnosis_2" in row]
    assert [(row["student"].value, row["answer"].value) for row in second] == [
        ("ann", "My answer to diagnosis_2"),
        ("bo", "=看 K 的转置"),
        ("cy", "(No written answer)"),
    ]
    assert second[1]["answer"].data_type == "s"
    first = next(rows(books[0]))
    assert (first["student"].value, first["name"].value) == ("ann\nbo", "Ann Aster\n小波 李")
    assert "def probe_scores" in first["probe"].value
    assert "Missed: no scale" in first["evidence"].value
    assert "(2, 3)" in first["printed"].value
    assert "Checkpoint of diagnosis_1" in books[0]["diagnosis_1"]["E1"].value
    guide = str([*books[0].worksheets[0].values])
    assert "中文 Checkpoint of oral_8" in guide and "Model answer of diagnosis_1" in guide
    assert [len([*rows(book)]) for book in books] == [6, 8]


def test_a_notice_stands_in_the_place_of_each_students_picture(tmp_path):
    both = [answering(each, diagnosis_2="![a](attachment:a.png)") for each in (ANN, BO)]
    [path] = split(Course(tmp_path, both), 1)[0]
    second = [row for row in rows(openpyxl.load_workbook(path)) if "diagnosis_2" in row]
    assert [row["answer"].value[:10] for row in second] == ["[A picture"] * 2


def test_the_workbooks_bring_back_every_mark_with_its_marker_in_any_order(team):
    first, second = split(team)[0]
    fill_in(first, "王老师", diagnosis_1_comment="- 很好", oral_2_comment="Unsure")
    said = team.take(fill_in(second)) + team.take(first)
    assert "ignored" not in said
    assert team.credits() == dict.fromkeys(["ann", "bo", "cy"], ALL_RIGHT)
    bo = team.entries()["bo"]
    assert bo.marks.comments == {"diagnosis_1": "- 很好"}
    assert bo.history.latest("diagnosis_1").by == "王老师 (marks-1.xlsx [diagnosis_1])"
    assert bo.history.latest("diagnosis_5").by.startswith("tester (marks-2.xlsx")
    assert "Nothing changed" in team.take(first, second)
    assert "Everything is marked" in split(team)[1]


def test_a_shared_mark_is_stale_for_the_one_whose_answer_has_changed(team):
    [path] = split(team, 1)[0]
    team.folder.hand_in(answering(ANN, diagnosis_1="Other words"))
    assert "diagnosis_1 of ann is stale" in team.take(fill_in(path))
    assert (team.marks("ann").stale, team.marks("bo").stale) == (("diagnosis_1",), ())


def test_a_workbook_never_replaces_a_mark_that_was_given_meanwhile(team):
    [path] = split(team, 1)[0]
    team.give("bo", diagnosis_1=0)
    with pytest.raises(UserError, match="diagnosis_1 of bo is 1, in conflict"):
        team.take(fill_in(path))
    assert team.credits() == {"bo": {"diagnosis_1": 0}}


def test_dealing_again_leaves_out_what_is_marked_and_keeps_unimported_work(team):
    [path] = split(team, 1)[0]
    team.give("ann", **ALL_RIGHT)
    assert "kept as" not in split(team, 1)[1]
    assert not any("ann" in row["student"].value for row in rows(openpyxl.load_workbook(path)))
    fill_in(path)
    assert "kept as" in split(team, 1)[1]
    team.take(*team.root.glob("marks-1-before-*"))
    assert team.credits() == dict.fromkeys(["ann", "bo", "cy"], ALL_RIGHT)


def test_a_worksheet_saved_as_a_chinese_csv_is_still_imported(team):
    [path] = split(team, 1)[0]
    sheet = openpyxl.load_workbook(fill_in(path, diagnosis_1_comment="很好"))["diagnosis_1"]
    with (team.root / "saved.csv").open("w", encoding="gbk", errors="replace", newline="") as file:
        csv.writer(file, delimiter=";").writerows(sheet.values)
    team.take(team.root / "saved.csv")
    assert [each.marks.comments for each in team.entries().values()] == [
        {"diagnosis_1": "很好"}
    ] * 3


@pytest.mark.parametrize(
    ("students", "cause"),
    [("bo\nann", "fingerprint is that of"), ("ann\nbo\ncy", "3 students"), ("ann", "1 student")],
)
def test_a_row_whose_students_were_edited_is_refused(team, students, cause):
    [path] = split(team, 1)[0]
    book = openpyxl.load_workbook(fill_in(path))
    next(rows(book))["student"].value = students
    book.save(path)
    with pytest.raises(UserError, match=cause):
        team.take(path)


def test_the_same_answer_of_very_many_students_fits_a_spreadsheets_cells(tmp_path):
    course = Course(tmp_path, [student(f"s{n}", n, f"Name {n}", f"2026{n:04}") for n in range(60)])
    [path] = split(course, 1)[0]
    own = [row for row in rows(openpyxl.load_workbook(path)) if "diagnosis_1" in row]
    assert len(own) == 2 and len(own[0]["fingerprint"].value) < 20_000


def test_a_question_with_a_wording_for_each_of_many_papers_gets_a_worksheet_for_each():
    with new_workbook(content := io.BytesIO(), 150) as book:
        for number in range(150):
            Worksheet(book, "diagnosis/1", [Column(14)]).add([f"variant {number}"])
    sheets = openpyxl.load_workbook(content).worksheets
    assert [sheet.title for sheet in sheets[:2]] == ["diagnosis_1", "diagnosis_1 2"]
    assert [sheet["A1"].value for sheet in sheets] == [f"variant {n}" for n in range(150)]


@pytest.mark.parametrize("half", ["0.5", "0,5", "½", "1/2"])
def test_half_marks_are_taken_only_where_the_rubric_allows_them(team, half):
    team.folder.start(1, records.with_section("oral", half_marks=True))
    team.give("ann", oral_1=half)
    assert team.credits() == {"ann": {"oral_1": 0.5}}
    with pytest.raises(UserError, match="A mark is 1, 0 or blank"):
        team.give("ann", diagnosis_1=half)
    with pytest.raises(UserError, match=r"A mark is 1, 0\.5, 0 or blank"):
        team.give("ann", oral_2="0.25")


def test_a_guessed_encoding_is_named_with_a_cell_and_can_be_stated(team):
    said = team.take(team.text("a.csv", "student,comment\nann,You didn’t scale\n", "cp1252"))
    assert "read as Windows-1252, which gives 'You didn’t scale'" in said
    for student_id, words, encoding in (("bo", "缺席", "gbk"), ("cy", "這題回答不完整", "big5")):
        sheet = team.text("a.csv", f"student,comment\n{student_id},{words}\n", encoding)
        assert "read as" not in team.take(sheet, encoding=encoding)
        assert team.marks(student_id).comments == {"": words}
    with pytest.raises(UserError, match="not a table in utf-8"):
        team.take(sheet, encoding="utf-8")


def test_sorted_and_hidden_worksheets_lose_nothing_and_private_notes_stay_private(team):
    team.folder.hand_in(answering(BO, diagnosis_2="odd \ufffe sign"))
    [path] = split(team, 1)[0]
    book = openpyxl.load_workbook(fill_in(path))
    oral, first = book.worksheets[-1], book["diagnosis_1"]
    oral.move_range("A2:Z2", rows=9)
    book["diagnosis_2"].sheet_state = "hidden"
    first["J2"], first["J3"] = "Comments", "Copied?"
    notes = book.create_sheet("Mine")
    notes.append(["Student", "Comments"])
    notes.append(["ann", "Copied?"])
    book.save(path)
    said = team.take(path)
    assert "[Mine]: ignored" in said and "ignored columns 'Comments'" in said
    assert team.credits() == dict.fromkeys(["ann", "bo", "cy"], ALL_RIGHT)
    assert team.marks("ann").comments == {}


def test_a_corrected_comment_replaces_its_markers_own_and_an_old_one_never_comes_back(team):
    [path] = split(team, 1)[0]
    team.give("cy", oral_1_comment="From another")
    for words in ("trnspose", "transpose", "trnspose"):
        team.take(fill_in(path, "Wang", oral_1_comment=words))
    assert team.marks("cy").comments == {"oral_1": "From another\ntranspose"}
