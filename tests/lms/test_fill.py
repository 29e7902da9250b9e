"""Filling an LMS's export."""

from dataclasses import replace

import openpyxl
import pytest

from attention_grader.errors import UserError
from attention_grader.lms.gradebook import write_gradebook
from attention_grader.scoring.facts import Change
from attention_grader.tables.io import read_tables, write_table
from tests.lms.classes import graded
from tests.lms.exports import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    EXPORTS,
    MOODLE_GRADEBOOK,
    MOODLE_WORKSHEET,
)
from tests.lms.importers import grades, imported, rows_of
from tests.records import (
    SCALE,
    Folder,
    findings,
    record,
    refused,
)
from tests.submitting import PROGRAM, run


def fill(results, export, *grades, column=None, **options):
    """What the LMS takes from the filled export with these earlier grades, and what is printed."""
    path, out = results.parent / export.filename, results.parent / f"filled {export.filename}"
    path.write_bytes(export.render(*grades))
    lines = write_gradebook(results, out, path, column, **options)
    return imported(export, out.read_bytes()), "\n".join(lines)


def edited(export, *pairs):
    template = export.template
    for old, new in pairs:
        assert old in template
        template = template.replace(old, new)
    return replace(export, template=template)


@pytest.fixture
def mara(tmp_path):
    """A class of one, with 9.6 points."""
    found = findings(lab=SCALE)
    return graded(tmp_path, [record("7700101", found, email="mmock@example.org")])


@pytest.mark.parametrize("export", EXPORTS, ids=lambda export: export.filename)
def test_only_final_grades_are_written_and_everyone_else_is_listed(tmp_path, export):
    records = [
        record("7700101", findings(lab=SCALE), email="MMock@example.org"),
        record("ndemo@example.org", name="Noé D'Emo", email="ndemo@example.org"),
        record("0000123", email="odummy@example.org"),
        record("7700105", refused("wrong-variant"), email="swang@example.org"),
        record("visitor"),
    ]
    content, printed = fill(graded(tmp_path, records, ["0000123"]), export)
    assert content == grades("9.6", "10")
    lists = printed[printed.index("Unmatched") : printed.index("Not passed")].splitlines()
    assert [line.split()[0] for line in lists if line[0] != " "] == [
        "Unmatched",
        "Missing",
        "Pending",
    ]
    visitor, pat, ola, wang = (line for line in lists if line[0] == " ")
    assert (visitor, "Pat" in pat, "Ola" in ola) == ("  visitor: 10", True, True)
    assert wang.endswith("wrong-variant")


@pytest.mark.parametrize(
    "person",
    [
        {"student": "123"},
        {"student": "odummy"},
        {"student": "ODummy@example.org"},
        {"student": "0000123_第三章"},
        {"student": "dummy_ola"},
        {"student": "x", "name": "Ola  DUMMY"},
        {"student": "0000123", "name": "Another Name", "email": "alias@example.org"},
    ],
)
def test_a_student_is_matched_by_any_key_or_a_unique_name(tmp_path, person):
    content, _ = fill(graded(tmp_path, [record(**person)]), BRIGHTSPACE)
    assert content == grades(None, None, "10")


@pytest.mark.parametrize(
    ("export", "student"), [(MOODLE_WORKSHEET, "odummy"), (CANVAS, "odummy@example.org")]
)
def test_a_login_and_an_address_meet_where_each_side_has_only_one(tmp_path, export, student):
    assert fill(graded(tmp_path, [record(student)]), export)[0] == grades(None, None, "10")


TWO_MARAS = edited(BRIGHTSPACE, ("Proxy,Pat", "Mock,Mara"))


@pytest.mark.parametrize(
    ("export", "people"),
    [
        (TWO_MARAS, [{"student": "a", "name": "Mara Mock"}]),
        (BRIGHTSPACE, [{"student": key, "name": "Mara Mock"} for key in "ab"]),
        (BRIGHTSPACE, [{"student": "a", "name": "Mara Mock", "student_id": "999"}]),
        (BRIGHTSPACE, [{"student": "7700101", "email": "swang@example.org"}]),
        (BRIGHTSPACE, [{"student": "7700101"}, {"student": "mmock"}]),
        (BRIGHTSPACE, [{"student": "canvas-7700101", "lms_ids": {"canvas": "7700101"}}]),
        (CANVAS, [{"student": "a", "name": "mockmara", "lms_ids": {"canvas": "99"}}]),
        (MOODLE_WORKSHEET, [{"student": "a", "name": "Team Blue", "lms_ids": {"moodle": "31"}}]),
        (BRIGHTSPACE, [{"student": "mmock@elsewhere.org"}]),
        (edited(MOODLE_WORKSHEET, ("pproxy@", "mmock@mail.")), [{"student": "mmock"}]),
    ],
    ids=[
        "two rows of one name",
        "two submissions of one name",
        "a name with another id",
        "an id and an email that disagree",
        "two submissions of one student",
        "another system's number",
        "a name with another canvas id",
        "a moodle team's number",
        "an address in another domain",
        "one mailbox in two domains",
    ],
)
def test_an_unclear_identity_is_listed_not_guessed(tmp_path, export, people):
    content, printed = fill(graded(tmp_path, [record(**person) for person in people]), export)
    assert content == grades()
    assert "Unmatched" in printed


def test_namesakes_are_told_apart_by_their_ids(tmp_path):
    records = [record("7700104", findings(lab=SCALE), name="Mara Mock")]
    records += [record("7700101", name="Mara Mock")]
    assert fill(graded(tmp_path, records), TWO_MARAS)[0] == grades("10", None, None, "9.6")


@pytest.mark.parametrize("title", ["第3章", "CHAPTER  3", "Lab: Chapter 3, attention"])
def test_the_column_is_found_by_either_title(mara, title):
    export = edited(CANVAS, ("Chapter 3 (503)", f'"{title} (503)"'))
    assert fill(mara, export)[0] == grades("9.6")


@pytest.mark.parametrize("name", ["Attention", "attention (503)"])
def test_the_column_can_be_named(mara, name):
    export = edited(CANVAS, ("Chapter 3 (", "Attention ("))
    assert fill(mara, export, "5", column=name)[0] == grades("9.6")


@pytest.mark.parametrize(
    ("export", "words"),
    [
        (edited(CANVAS, ("Chapter 3 (", "Chapter 3.1 (")), 'no grade column.*"Chapter 30 '),
        (edited(CANVAS, ("Chapter 30", "Chapter 3")), r"Several.*\(530\).*\(503\)"),
        (edited(CANVAS, ("Chapter 3 (", "Essay ("), ("r 30", "r 3 quiz")), "already holds"),
        (edited(BLACKBOARD, ("10 Score] |73", "10 Letter] |73")), "does not take points"),
        (replace(CANVAS, template="a,b\nMara,1\n"), "not a gradebook export"),
        (replace(CANVAS, template="name,mark\nMara,1\n"), 'no grade column.*"mark"'),
        (replace(CANVAS, template=CANVAS.template.split("\n")[0]), "no students"),
        (replace(CANVAS, template=""), "is empty"),
        (replace(CANVAS, template="Name,SID,Email,Total Score\n"), "Gradescope"),
    ],
)
def test_an_export_without_one_clear_column_is_an_error_and_nothing_is_written(mara, export, words):
    with pytest.raises(UserError, match=words):
        fill(mara, export)
    assert not list(mara.parent.glob("filled*"))


def test_a_column_needs_an_export(mara):
    with pytest.raises(UserError, match="--lms"):
        write_gradebook(mara, mara.parent / "out.csv", None, "Chapter 3")


@pytest.mark.parametrize(
    "export",
    [
        edited(CANVAS, (",10.00,", ",25.00,")),
        edited(MOODLE_WORKSHEET, (",10.00,", ",25.00,")),
        edited(BLACKBOARD, ("Pts: 10", "Pts: 25")),
        edited(BRIGHTSPACE, ("MaxPoints:10", "MaxPoints:25")),
    ],
    ids=lambda export: export.filename,
)
def test_totals_are_scaled_to_the_columns_points(mara, export):
    content, printed = fill(mara, export)
    assert content == grades("24")
    assert "out of 25" in printed


def test_decimal_commas_are_answered_in_kind(mara):
    export = edited(CANVAS, (",", ";"), ("; ", ", "), (".", ","))
    assert fill(mara, export)[0] == grades("9,6")


def test_excused_and_locked_cells_are_left_alone(mara):
    locked = edited(MOODLE_WORKSHEET, ("Yes", "No"))
    for export, cell in ((CANVAS, "EX"), (CANVAS, "N/A"), (BLACKBOARD, "Exempt"), (locked, "3")):
        content, printed = fill(mara, export, cell)
        assert content == grades()
        assert "Excused or locked" in printed


def test_a_changed_grade_is_listed(mara):
    assert "7.00 is now 9.6" in fill(mara, CANVAS, "7.00")[1]
    assert "is now" not in fill(mara, CANVAS, "9.60")[1]


@pytest.mark.parametrize(
    "export",
    [
        edited(MOODLE_GRADEBOOK, ('"First name"', "Grades of week 3\n\nFIRST NAME")),
        edited(
            MOODLE_WORKSHEET,
            ("Identifier", "标识符"),
            (",Grade,", ",成绩,"),
            ("Last modified (grade)", "最后修改（成绩）"),
            ("Participant ", "参与人"),
        ),
        edited(
            BLACKBOARD, ("Username", "Usuario"), ("Total Pts: 10 Score", "Puntos: 10 Puntuación")
        ),
        edited(BRIGHTSPACE, ("OrgDefinedId,", "Unused,")),
    ],
    ids=["title rows", "moodle in chinese", "blackboard in spanish", "no student ids"],
)
def test_other_forms_of_an_export_are_filled_too(mara, export):
    assert fill(mara, export)[0] == grades("9.6")


def test_a_row_of_totals_is_no_missing_student(mara):
    export = replace(CANVAS, template=CANVAS.template + "Total,,,,,49.50,,\n\nChecked on Monday\n")
    assert "1 of 5 students" in fill(mara, export)[1]


def test_a_workbook_is_filled_as_a_workbook(mara, tmp_path):
    (tmp_path / "moodle.csv").write_bytes(MOODLE_GRADEBOOK.render())
    [table] = read_tables(tmp_path / "moodle.csv")
    write_table(tmp_path / "moodle.xlsx", table.rows[0], table.rows[1:])
    write_gradebook(mara, tmp_path / "out.xlsx", tmp_path / "moodle.xlsx", None)
    expected = [[*row[:5], row[-1]] for row in table.rows[:2]]
    expected[1][4] = 9.6
    assert list(map(list, openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)) == expected


def written(results, export):
    return rows_of((results.parent / f"filled {export.filename}").read_bytes())


@pytest.mark.parametrize("export", EXPORTS, ids=lambda export: export.filename)
def test_the_file_holds_no_other_grade_and_keeps_the_exports_form(mara, export):
    fill(mara, export, None, "3")
    header, *rows = written(mara, export)
    assert len([row for row in rows if "Points Possible" not in row[0]]) == 1
    assert len([cell for cell in header if "Chapter" in cell or "Grade" in cell]) == 1
    assert not any("total" in cell.replace("Total Pts", "").lower() for cell in header)
    content, original = (mara.parent / f"filled {export.filename}").read_bytes(), export.render()
    assert content[:8] == original[:8] and content[-2:].count(b"\r") == original[-2:].count(b"\r")


def test_an_export_is_not_cut_down_in_place(mara):
    path = mara.parent / "canvas.csv"
    path.write_bytes(CANVAS.render())
    with pytest.raises(UserError, match="another file"):
        write_gradebook(mara, path, path, None)
    assert path.read_bytes() == CANVAS.render()


def test_who_fails_with_enough_points_is_always_listed(mara):
    line = "7700101: 9.6, missed the minimum in Lab"
    assert line in fill(mara, CANVAS)[1]
    assert line in "\n".join(write_gradebook(mara, mara.parent / "own.xlsx", None, None))


@pytest.fixture
def pair(tmp_path):
    """Mara fails with 9.6, and Ola passes."""
    mara = record("7700101", findings(lab=SCALE), email="mmock@example.org")
    return graded(tmp_path, [mara, record("0000123", email="odummy@example.org")])


SCALED = edited(MOODLE_WORKSHEET, ('"Maximum Grade"', "Scale"), ("10.00", '"Not yet\nCompetent"'))


@pytest.mark.parametrize(
    ("export", "earlier", "failed", "passed"),
    [
        (CANVAS, "complete", "incomplete", "complete"),
        (MOODLE_GRADEBOOK, "Fail", "Fail", "Pass"),
        (BRIGHTSPACE, "合格", "不合格", "合格"),
        (CANVAS, "S", "U", "S"),
        (CANVAS, "P", "F", "P"),
        (SCALED, None, "Not yet", "Competent"),
        (edited(SCALED, ("Not yet\nCompetent", "Pass\nFail")), None, "Fail", "Pass"),
        (edited(BRIGHTSPACE, ("<Numeric", "<PassFail")), None, "0", "10"),
        (
            edited(BLACKBOARD, ("10 Score] |73", "10 Complete/Incomplete] |73")),
            None,
            "Incomplete",
            "Complete",
        ),
    ],
)
def test_a_column_of_pass_and_fail_gets_the_verdict_in_its_own_words(
    pair, export, earlier, failed, passed
):
    assert fill(pair, export, None, earlier)[0] == grades(failed, None, passed)


@pytest.mark.parametrize("letter", ["B+", "a", "F", "优秀", "85%"])
def test_a_column_of_letters_is_never_overwritten_with_numbers(pair, letter):
    with pytest.raises(UserError, match="letters or percentages"):
        fill(pair, CANVAS, None, letter)


def test_one_word_among_points_does_not_make_a_column_of_verdicts(pair):
    assert fill(pair, CANVAS, None, "Incomplete", None, "7")[0] == grades("9.6", None, "10")


@pytest.mark.parametrize(
    ("points", "expected"), [("0.00", ["incomplete", "complete"]), ("1.00", ["0", "1"])]
)
def test_a_second_column_gets_the_verdict(pair, points, expected):
    export = edited(CANVAS, ("Chapter 30", "Passed"), (",,20.00,10.00", f",,{points},10.00"))
    content, printed = fill(pair, export, verdict_column="passed")
    assert content == grades("9.6", None, "10") and "does not say so" not in printed
    assert [row[5] for row in written(pair, export)[2:]] == expected


@pytest.mark.parametrize(
    ("export", "name", "words"),
    [
        (CANVAS, "Verdict", "no grade column.*--verdict-column"),
        (MOODLE_WORKSHEET, "Verdict", "no second grade column"),
    ],
)
def test_a_verdict_column_that_cannot_be_is_an_error(pair, export, name, words):
    with pytest.raises(UserError, match=words):
        fill(pair, export, verdict_column=name)


COMMENTED = edited(
    BLACKBOARD,
    ('|73"', '|73"\t"Grading Notes"\t"Feedback to Learner"\t"Feedback Format"'),
    ('"{}"', '"{}"\t"private"\t""\t"SMART_TEXT"'),
)


@pytest.mark.parametrize("export", [MOODLE_WORKSHEET, COMMENTED], ids=["moodle", "blackboard"])
def test_the_comment_holds_the_verdict_its_reason_and_the_markers_words_as_text(pair, export):
    Folder(pair).add(Change("7700101", 1, "oral_2", comment="<b>q</b> & k\n=1"))
    fill(pair, export)
    header, row, _ = written(pair, export)
    [comment] = (cell for cell in row if "Chapter 3: feedback" in cell)
    for words in (
        "Not passed",
        "the minimum in Lab",
        "Well argued.",
        "&lt;b&gt;q&lt;/b&gt; &amp; k<br>=1",
    ):
        assert words in comment
    assert header[row.index(comment)] in ("Feedback comments", "Feedback to Learner")
    assert "private" not in row and "SMART_TEXT" not in row


def test_a_teachers_own_comment_stays_however_often_ours_is_written(pair):
    fill(pair, MOODLE_WORKSHEET)
    first = written(pair, MOODLE_WORKSHEET)[1][-1]
    assert first.startswith('Two\nlines, and a "quote".<br>Chapter 3')
    again = edited(MOODLE_WORKSHEET, ('Two\nlines, and a ""quote"".', first.replace('"', '""')))
    assert "earlier comment" not in fill(pair, again)[1]
    assert written(pair, again)[1][-1] == first


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig"])
def test_a_registrars_sheet_is_filled_and_stays_whole(pair, encoding):
    text = "成绩登记表\r\n序号,学号,姓名,第 3 章,结论,备注\r\n"
    text += "1,7700101,马拉,{},{},补考\r\n2,7700104,帕特,,,\r\n"
    path = pair.parent / "sheet.csv"
    path.write_bytes(text.format("", "").encode(encoding))
    write_gradebook(pair, path, path, "第 3 章", verdict_column="结论")
    assert path.read_bytes() == text.format("9.6", "fail").encode(encoding)


def test_a_heading_cannot_steer_the_terminal(mara):
    path = mara.parent / "canvas.csv"
    path.write_bytes(edited(CANVAS, ("Chapter 3 (", "Chapter 3 \x1b[2J (")).render())
    said = run(PROGRAM, "gradebook", mara, "--out", mara.parent / "out.csv", "--lms", path).stdout
    assert "[2J" in said and "\x1b" not in said


def test_the_assignments_own_column_can_be_given_the_verdict_alone(pair):
    assert fill(pair, CANVAS, verdict_column="Chapter 3")[0] == grades("0", None, "10")


def test_a_note_in_a_cell_is_never_replaced_without_a_word(pair):
    content, printed = fill(pair, MOODLE_GRADEBOOK, "缺考")
    assert content == grades(None, None, "10") and "缺考" in printed
    content, printed = fill(pair, BLACKBOARD, "Por calificar")
    assert content == grades("9.6", None, "10") and "Por calificar is now 9.6" in printed


def test_a_teachers_plain_comment_stays_text_when_the_format_becomes_html(pair):
    export = edited(COMMENTED, ('"private"\t""', '"private"\t"a<b\nsee me"'))
    fill(pair, export)
    assert written(pair, export)[1][-2].startswith("a&lt;b<br>see me<br>")


@pytest.mark.parametrize(
    ("text", "grade"),
    [
        ("Name,ID,Section,Chapter 3\nMara,7700101,A,{}\n", "9.6"),
        ('Name,Prof X\n\nLogin,Groups,Chapter 3\nmmock,"1,2",{}\n', "9.6"),
        ("学号,姓名,平时成绩,\n,,第 2 章,第 3 章\n7700101,马拉,8,{}\n", "9.6"),
        ("Matric No;Chapter 3\n7700101;{}\n", "9,6"),
    ],
)
def test_class_lists_are_filled_as_people_lay_them_out(mara, text, grade):
    path = mara.parent / "list.csv"
    path.write_bytes(text.format("").encode())
    write_gradebook(mara, path, path, None)
    assert path.read_bytes() == text.format(grade).encode()


def test_of_several_worksheets_the_one_with_the_column_is_filled(mara):
    book, path = openpyxl.Workbook(), mara.parent / "list.xlsx"
    book.active.append(["Email", "office@example.org"])
    for row in (["SID", "Chapter 3"], ["7700101"]):
        (book["Class"] if "Class" in book else book.create_sheet("Class")).append(row)
    book.save(path)
    write_gradebook(mara, path, path, None)
    assert openpyxl.load_workbook(path)["Class"]["B2"].value == 9.6
