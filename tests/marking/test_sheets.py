import openpyxl
import pytest

from attention_grader.errors import UserError
from attention_grader.marking.adjust import adjust_student
from attention_grader.marking.sheets import export_sheet
from tests import records
from tests.marking.classes import ALL_RIGHT, ANN, QUESTIONS, Course, answering


def refusal(course, *sheets, **options):
    before = course.credits()
    with pytest.raises(UserError) as error:
        course.take(*sheets, **options)
    assert course.credits() == before
    return str(error.value)


def test_an_exported_sheet_has_the_documented_columns(course):
    course.give("bo", oral_2=0, comment="很好")
    row = course.exported()["bo"]
    assert list(row) == ["student", *QUESTIONS, "comment", "fingerprint"]
    assert (row["oral_1"], row["oral_2"], row["comment"]) == ("", "0", "很好")


def test_an_import_publishes_marks_comments_and_the_verdict(course):
    course.give("ann", **ALL_RIGHT, comment="Clear <b>answers</b>")
    assert (course.summary("ann")["total"], course.summary("ann")["verdict"]) == (10, "pass")
    page = (course.results / "ann" / "feedback.html").read_text(encoding="utf-8")
    assert "Clear &lt;b&gt;answers" in page


@pytest.mark.parametrize("name", ["marks.csv", "marks.xlsx"])
def test_export_then_import_changes_nothing(course, name):
    course.give("ann", **ALL_RIGHT, comment="- first\n=second, 第三")
    course.folder.hand_in(answering(ANN, diagnosis_1="changed"))
    before = course.entries()["ann"].history.changes
    export_sheet(course.results, course.root / name)
    assert course.take(course.root / name).startswith("Nothing changed")
    assert course.entries()["ann"].history.changes == before


@pytest.mark.parametrize(
    "name",
    ["BO", "Bo@Example.EDU", "#00012345", "12345", "12345.0", "1.2345E+04", "１２３４５", "502"],
)
def test_a_student_is_found_however_the_id_was_typed(course, name):
    course.give(name, oral_1=1)
    assert course.credits() == {"bo": {"oral_1": 1}}


def test_an_id_that_fits_two_students_is_refused(tmp_path):
    course = Course(tmp_path, [records.record("007"), records.record("07")])
    assert "could be 007 or 07" in refusal(course, course.text("s.csv", "student,oral_1\n7,1"))


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("student,oral_1,oral_2,comment\r\nann,1,0,不错\r\n", "gbk"),
        ("Student\tOral 1\tORAL_2\tComment\r\nann\tTRUE\tFALSE\t不错\r\n", "utf-16"),
        ("sep=;\nstudent;oral_1;oral_2;comment\nann;1,0;0,00;不错\n;;;\n", "utf-8-sig"),
        ("第 3 章\n\n,comment,,oral_2,name,student,oral_1\n\n,不错,,０,Ann, ann ,1.0\n", "utf-8"),
    ],
)
def test_a_sheet_as_really_saved_gives_the_same_marks(course, content, encoding):
    course.take(course.text("marks.csv", content, encoding))
    assert course.credits() == {"ann": {"oral_1": 1, "oral_2": 0}}
    assert course.marks("ann").comments == {"": "不错"}


def test_every_worksheet_with_marks_is_read(course):
    book = openpyxl.Workbook()
    book.active.append(["How to mark"])
    for column, value in (("oral_1", True), ("diagnosis_1", 0)):
        sheet = book.create_sheet(column)
        sheet.append(["student", column])
        sheet.append([12345, value])
    book.save(course.root / "marks.xlsx")
    assert "[Sheet]: ignored" in course.take(course.root / "marks.xlsx")
    assert course.credits() == {"bo": {"oral_1": 1, "diagnosis_1": 0}}


def test_every_bad_row_is_reported_at_once_and_nothing_is_imported(course):
    rows = ["student,oral_1,oral_9", "ann,1", "nobody,1", "", "20260101,0", "bo,0.5", ",1"]
    rows += ["2.026E+07,1", "cy,1,,shifted"]
    message = refusal(course, course.text("bad.csv", "\n".join(rows)))
    for expected in (
        "row 1: the rubric has no question 'oral_9'",
        "row 3: unknown student 'nobody'",
        "row 5: duplicate of row 2",
        "row 6: oral_1 is '0.5'",
        "row 7: the student is missing",
        "row 8: a spreadsheet has rounded",
        "row 9: 'shifted' is in a column without a heading",
    ):
        assert expected in message


def test_another_kind_of_file_is_refused(course):
    assert "not a marks sheet" in refusal(course, course.text("other.csv", "name,grade\nann,1\n"))


def test_an_added_student_reaches_a_verdict(course):
    row = {
        "student": "20260104",
        **dict.fromkeys(records.DIAGNOSIS, 0),
        **dict.fromkeys(records.ORAL, 1),
    }
    course.take(course.sheet("absent.csv", row), add_students=True)
    summary = course.summary("20260104")
    assert (summary["total"], summary["verdict"]) == (2, "fail")


@pytest.mark.parametrize("name", ["../outside", "marks.sqlite"])
def test_an_added_student_cannot_be_a_path(course, name):
    sheet = course.sheet("s.csv", {"student": name, "oral_1": 1})
    assert "not a student id" in refusal(course, sheet, add_students=True)


@pytest.mark.parametrize("together", [True, False])
def test_two_markers_sheets_merge_and_blanks_erase_nothing(course, together):
    row = course.exported()["ann"]
    first = course.sheet("a.csv", row | {"oral_1": 1, "oral_2": 1, "comment": "Fluent."})
    second = course.sheet("b.csv", row | {"oral_2": 1, "diagnosis_1": 0, "comment": "No probe."})
    for sheets in [(first, second)] if together else [(first,), (second,), (first,)]:
        course.take(*sheets)
    assert course.credits() == {"ann": {"oral_1": 1, "oral_2": 1, "diagnosis_1": 0}}
    assert course.marks("ann").comments == {"": "Fluent.\nNo probe."}


def test_a_conflict_decides_nothing_until_it_is_settled(course):
    row = course.exported()["ann"]
    first = course.sheet("a.csv", row | {"oral_1": 1})
    second = course.sheet("b.csv", row | {"oral_1": 0, "oral_2": 1})
    assert "in conflict with 0 in" in refusal(course, first, second, overwrite=True)
    course.take(first)
    assert "in conflict with the saved mark: 1, by tester (a.csv)" in refusal(course, second)
    assert "oral_1 of ann is now 0" in course.take(second, overwrite=True)
    assert course.credits() == {"ann": {"oral_1": 0, "oral_2": 1}}


def test_marks_exported_from_another_copy_of_the_folder_merge_or_conflict(course, tmp_path):
    copy = Course(tmp_path / "copy")
    copy.give("ann", oral_1=1)
    copy.give("bo", oral_1=1, comment="From the copy")
    course.give("ann", oral_1=0)
    rows = copy.exported()
    assert "conflict" in refusal(course, course.sheet("s.csv", rows["ann"]))
    course.take(course.sheet("s.csv", rows["bo"]))
    assert course.marks("bo") == copy.marks("bo")


def test_a_marker_corrects_a_mark_and_a_comment_in_a_new_export(course):
    course.give("ann", oral_1=1, comment="Frist")
    course.take(course.sheet("s.csv", course.exported()["ann"] | {"oral_1": 0, "comment": "First"}))
    assert course.credits() == {"ann": {"oral_1": 0}}
    assert course.marks("ann").comments == {"": "First"}


def test_an_old_sheet_does_not_undo_newer_marks(course):
    course.give("ann", oral_1=1, comment="Old")
    old = course.exported()["ann"]
    correction = course.sheet("correction.csv", old | {"oral_1": 0, "comment": "New"})
    course.take(correction)
    assert "Kept the newer mark" in course.take(course.sheet("old.csv", old | {"oral_2": 1}))
    assert course.credits() == {"ann": {"oral_1": 0, "oral_2": 1}}
    assert course.marks("ann").comments == {"": "New"}
    course.give("ann", oral_1=1)
    assert "conflict" in refusal(course, correction)


def test_marks_for_an_answer_that_changed_after_the_export_are_stale(course):
    sheet = course.sheet("s.csv", course.exported()["ann"] | ALL_RIGHT)
    course.folder.hand_in(answering(ANN, diagnosis_2="new", diagnosis_3="new"))
    course.give("ann", diagnosis_3=0)
    assert "diagnosis_2 of ann is stale" in course.take(sheet)
    assert course.marks("ann").stale == ("diagnosis_2",)
    assert course.marks("ann").credits["diagnosis_3"] == 0
    assert course.summary("ann")["verdict"] == "pending"
    assert course.exported()["ann"]["diagnosis_2"] == ""


def test_a_damaged_fingerprint_vouches_for_no_answer(course):
    assert "damaged" in course.give("ann", diagnosis_1=1, oral_1=1, fingerprint="1.2E+09")
    assert course.credits() == {"ann": {"oral_1": 1}}


def test_exporting_over_a_sheet_loses_no_mark_that_was_never_imported(course):
    filled = course.sheet("export.csv", course.exported()["ann"] | {"oral_1": 1})
    course.exported()
    [copy] = course.root.glob("export-before-*.csv")
    course.take(copy)
    copy.replace(filled)
    assert course.exported()["ann"]["oral_1"] == "1"
    assert not list(course.root.glob("export-before-*"))


def test_a_student_column_that_was_sorted_alone_exchanges_no_marks(course):
    rows = course.exported()
    ann, bo = rows["ann"] | {"oral_1": 1}, rows["bo"] | {"oral_1": 0}
    sheet = course.sheet("s.csv", ann | {"student": "bo"}, bo | {"student": "ann"})
    message = refusal(course, sheet)
    assert "row 2: the row is for 'bo', but its fingerprint is that of 'ann'" in message
    course.take(course.sheet("s.csv", bo, ann | {"student": "ANN@example.edu"}))
    assert course.credits() == {"ann": {"oral_1": 1}, "bo": {"oral_1": 0}}


def test_a_fingerprint_outlives_a_change_of_case_but_not_a_lost_end(course):
    row = course.exported()["ann"] | {"diagnosis_1": 1}
    assert "damaged" in course.take(
        course.sheet("s.csv", row | {"fingerprint": row["fingerprint"][:-8]})
    )
    assert course.credits() == {}
    course.take(course.sheet("s.csv", row | {"fingerprint": row["fingerprint"].upper()}))
    assert course.credits() == {"ann": {"diagnosis_1": 1}}


def test_a_probe_that_was_mended_by_indentation_alone_makes_its_mark_stale(course):
    def with_probe(code):
        probes = {"diagnosis_1": records.replace(records.probe(), code=code)}
        return records.replace(ANN, findings=records.findings(probes=probes))

    course.folder.hand_in(with_probe("def probe(f):\n    if f:\n        pass\n        assert f"))
    course.give("ann", diagnosis_1=0)
    course.folder.hand_in(
        with_probe("def probe(f): \n\n    if f:\n        pass\n        assert f\n")
    )
    assert course.marks("ann").stale == ()
    course.folder.hand_in(with_probe("def probe(f):\n    if f:\n        pass\n    assert f"))
    assert course.marks("ann").stale == ("diagnosis_1",)


def test_a_sheets_marks_go_to_the_attempt_that_it_was_made_from(course):
    old = course.exported()["ann"]
    course.folder.start(2)
    course.folder.hand_in(ANN, sitting=2)
    course.take(course.sheet("old.csv", old | {"oral_1": 1}))
    course.give("ann", oral_2=1)
    course.take(course.text("s.csv", "student,oral_3\nann,0"), sitting=1)
    first, second = course.folder.standings()["ann"].attempts
    assert (first.marks.credits, second.marks.credits) == (
        {"oral_1": 1, "oral_3": 0},
        {"oral_2": 1},
    )
    assert list(course.exported(sitting=2)) == ["ann"]
    assert "exported from sitting 1, not 2" in refusal(course, course.root / "old.csv", sitting=2)


def test_carried_marks_in_a_sheet_stay_carried_unless_they_are_changed(course):
    course.give("ann", **ALL_RIGHT)
    course.folder.start(2)
    course.folder.hand_in(ANN, sitting=2)
    course.take(course.sheet("s.csv", course.exported()["ann"] | {"oral_1": 0}))
    course.folder.hand_in(answering(ANN, diagnosis_1="changed"), sitting=2)
    assert course.marks("ann").credits == ALL_RIGHT | {"oral_1": 0}
    assert ALL_RIGHT.keys() - course.marks("ann").carried.keys() == {"oral_1"}


def test_a_sheet_from_before_a_join_still_imports(course):
    course.folder.hand_in(records.record("dee"))
    rows = course.exported()
    adjust_student(course.results, "dee", "One person", same_as="ann")
    course.take(course.sheet("s.csv", rows["ann"] | {"oral_1": 1}, rows["dee"] | {"oral_2": 0}))
    assert course.credits() == {"ann": {"oral_1": 1, "oral_2": 0}}
